"""The steps of a BERT's prediction on which PyTorch spends longer than their arithmetic takes."""

import numpy as np

from ..parsers.compiled import vector_kernel


@vector_kernel
def attend(rows: np.ndarray, lengths: np.ndarray, mixed: np.ndarray) -> None:
    """Add self-attention within each sentence to ``mixed``. Shape (pieces, heads, width).

    rows: The queries, keys and values. Shape (pieces, 3, heads, width).
    """
    _, n_heads, width = mixed.shape
    scale, weights = np.float32(width**-0.5), np.empty(len(rows), np.float32)
    end = 0
    for length in lengths:
        start, end = end, end + length
        for head in range(n_heads):
            for i in range(start, end):
                top = np.float32(-np.inf)
                for j in range(start, end):
                    dot = np.float32(0)
                    for d in range(width):
                        dot += rows[i, 0, head, d] * rows[j, 1, head, d]
                    weights[j] = dot
                    top = dot if dot > top else top
                total = np.float32(0)
                for j in range(start, end):
                    weights[j] = np.exp(scale * (weights[j] - top))
                    total += weights[j]
                for j in range(start, end):
                    share = weights[j] / total
                    for d in range(width):
                        mixed[i, head, d] += share * rows[j, 2, head, d]


@vector_kernel
def quantize(rows: np.ndarray, bits: np.ndarray, whole: np.ndarray, steps: np.ndarray) -> None:
    """Fill ``whole`` with bytes whose zero is 128, and ``steps`` with what 1 is worth in each row.

    bits: The rows seen as int32. These sort as the floats do, in a loop that can be vectorised.
    """
    for i in range(len(rows)):
        top = np.int32(0)
        for j in range(rows.shape[1]):
            top = max(top, np.int32(bits[i, j] & 0x7FFFFFFF))
        steps[i] = np.int32(top).view(np.float32) / 127 + 1e-20
        scale = np.float32(1) / steps[i]
        for j in range(rows.shape[1]):
            whole[i, j] = np.int32(rows[i, j] * scale + np.float32(128.5))
