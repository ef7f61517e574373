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


@kernel
def add_surprises(
    concepts: np.ndarray,
    arcs: np.ndarray,
    nodes: np.ndarray,
    within: np.ndarray,
    doubts: np.ndarray,
) -> tuple[float, float]:
    """Add to each node's doubt that of its concept and its arc.

    nodes: The position, the tag, the head and the label of each. Shape (4, nodes).
    within: For each position, the tag of the value that runs on over it, or -1. That tag is
        not missed there: each word of a value may look like its start.
    RETURNS: The doubt of absent concepts, and what those positions would add to it.
    """
    n_positions, n_tags = concepts.shape
    expected, counts, odds = np.zeros(n_tags), np.zeros(n_tags), np.zeros(n_tags)
    merged = np.zeros(n_tags)
    for position in range(n_positions):
        top = 0.0
        for tag in range(n_tags):
            top = max(top, concepts[position, tag])
        mass = np.exp(-top)
        for tag in range(n_tags):
            odds[tag] = np.exp(concepts[position, tag] - top)
            mass += odds[tag]
        for tag in range(n_tags):
            expected[tag] += odds[tag] / mass
        if within[position] >= 0:
            merged[within[position]] += odds[within[position]] / mass
    for i in range(len(doubts)):
        counts[nodes[1, i]] += 1
    for i in range(len(doubts)):
        position, tag = nodes[0, i], nodes[1, i]
        own, rivals = arcs[nodes[2, i], position, nodes[3, i]], -np.inf
        for j in range(len(doubts) + 1):
            head = nodes[0, j] if j < len(doubts) else -1
            for label in range(arcs.shape[2]):
                rivals = np.logaddexp(rivals, arcs[head, position, label])
        doubts[i] += rivals - own - np.log(min(expected[tag] / counts[tag] + 1e-9, 1.0))
    absent, plain = 0.0, 0.0
    for tag in range(n_tags):
        absent -= np.log1p(-min(max(0.0, expected[tag] - merged[tag] - counts[tag]), 0.99))
        plain -= np.log1p(-min(max(0.0, expected[tag] - counts[tag]), 0.99))
    return absent, plain - absent
