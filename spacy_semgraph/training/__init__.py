"""A whole run from a file of rows: review, planning, the loop, checkpoints and progress."""
