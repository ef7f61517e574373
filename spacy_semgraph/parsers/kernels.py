"""The compiled part of the confidence."""

import numpy as np

from .compiled import kernel


@kernel
def times_triangle(vectors: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """The vectors times an upper triangular matrix.

    NumPy's product would wake the threads of its BLAS, which then spin against PyTorch's.
    """
    products, width = np.full(vectors.shape, np.float32(0)), len(matrix)
    for i in range(width):
        start = i - i % 16
        row = matrix[i, start:]
        for word in range(len(vectors)):
            weight, own = vectors[word, i], products[word, start:]
            for j in range(len(row)):
                own[j] += weight * row[j]
    return products


@kernel
def least_squares(vectors: np.ndarray, centres: np.ndarray) -> float:
    """The mean squared distance of the vectors to their nearest centres, which are columns."""
    total = 0.0
    for vector in vectors:
        squares = np.full(centres.shape[1], np.float32(0))
        for i in range(len(vector)):
            value, column = vector[i], centres[i]
            for j in range(len(column)):
                squares[j] += (column[j] - value) * (column[j] - value)
        total += float(squares.min())
    return total / len(vectors)
