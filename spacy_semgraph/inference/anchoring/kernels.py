"""The compiled part of anchoring (thesis §4.3.1)."""

from __future__ import annotations

import numpy as np

from ..compiled import kernel, line_search


@kernel
def best_placement(
    parents: np.ndarray, labels: np.ndarray, node_scores: np.ndarray, arc_scores: np.ndarray
) -> np.ndarray:
    """The tree dynamic program: the best position of each node, if nodes may share one."""
    n_nodes, n = node_scores.shape
    inside = node_scores.copy()
    pointers = np.full((n_nodes, n + 1), 0)
    for node in range(n_nodes - 1, -1, -1):
        for head in range(n) if node else range(n, n + 1):
            best = -np.inf
            for child in range(n):
                score = inside[node, child] + arc_scores[head, child, labels[node]]
                if score > best:
                    best, pointers[node, head] = score, child
            if node:
                inside[parents[node], head] += best
    placement = np.full(n_nodes, 0)
    for node in range(n_nodes):
        placement[node] = pointers[node, placement[parents[node]] if node else n]
    return placement


@kernel
def frank_wolfe(
    parents: np.ndarray,
    labels: np.ndarray,
    node_scores: np.ndarray,
    arc_scores: np.ndarray,
    n_steps: int,
    smoothing: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Maximise the score less a penalty on positions that hold more than one node.

    RETURNS: The last point, of shape (nodes, positions), and the best vertex that kept
        the nodes apart, which is empty if none did.
    """
    n_nodes, n = node_scores.shape
    point, priced = np.full((n_nodes, n), 0.0), node_scores.copy()
    excess, target = np.full(n, 0.0), np.full(n, 0.0)
    kept = np.full(0, 0)
    score, best = 0.0, -np.inf
    for step in range(n_steps):
        beta = smoothing / np.sqrt(step + 1.0)
        for node in range(n_nodes):
            for position in range(n):
                price = max(0.0, excess[position]) / beta
                priced[node, position] = node_scores[node, position] - price
        vertex = best_placement(parents, labels, priced, arc_scores)
        for position in range(n):
            target[position] = -1.0
        value, apart = 0.0, True
        for node in range(n_nodes):
            head = vertex[parents[node]] if node else n
            value += node_scores[node, vertex[node]] + arc_scores[head, vertex[node], labels[node]]
            target[vertex[node]] += 1
            apart = apart and target[vertex[node]] <= 0
        if value == -np.inf:
            break
        if apart and value > best:
            kept, best = vertex, value
        stride = line_search(value - score, excess, target, beta) if step else 1.0
        score += stride * (value - score)
        bound = value
        for position in range(n):
            bound -= max(0.0, excess[position]) / beta * target[position]
            excess[position] += stride * (target[position] - excess[position])
        for node in range(n_nodes):
            for position in range(n):
                point[node, position] *= 1 - stride
            point[node, vertex[node]] += stride
        if best >= bound - 1e-9:
            break
    return point, kept
