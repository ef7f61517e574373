"""From score arrays to programs, and from gold programs to what the scores should be.

``tree`` and ``graph`` are the two formalisms. The rest is what they share.
"""
