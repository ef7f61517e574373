"""The compiled part of the confidence."""

import numpy as np

from .compiled import kernel


@kernel
def mean_square(vectors: np.ndarray, matrix: np.ndarray) -> float:
    """The mean squared length of the vectors times an upper triangular matrix.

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
    total = 0.0
    for value in products.flat:
        total += float(value * value)
    return total / len(vectors)
