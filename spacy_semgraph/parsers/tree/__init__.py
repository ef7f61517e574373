"""Programs that are trees under a grammar (thesis chapters 4 and 5).

A sentence meets ``learned``, ``candidates`` and ``decoding`` in turn. ``teaching`` is for training.
"""
