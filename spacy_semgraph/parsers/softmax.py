"""The normaliser of a softmax."""

import numpy as np


def log_sum_exp(array: np.ndarray, axis: int | tuple[int, ...] = -1) -> np.ndarray:
    """-1e30 for an empty or impossible set. The axis is kept, with length 1."""
    top = array.max(axis=axis, keepdims=True, initial=-1e30)
    sums = np.exp(array - top).sum(axis=axis, keepdims=True)
    return np.asarray(top + np.log(np.maximum(sums, 1)))
