"""The second scorer, which reads a whole program from left to right."""
