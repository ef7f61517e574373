"""The compiled part of anchoring (thesis §4.3.1)."""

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
    point, excess = np.full((n_nodes, n), 0.0), np.full(n, 0.0)
    kept, score, best = np.full(0, 0), 0.0, -np.inf
    for step in range(n_steps):
        beta = smoothing / np.sqrt(step + 1.0)
        vertex = best_placement(parents, labels, charge(node_scores, excess, beta), arc_scores)
        value = 0.0
        for node in range(n_nodes):
            head = vertex[parents[node]] if node else n
            value += node_scores[node, vertex[node]] + arc_scores[head, vertex[node], labels[node]]
        if value == -np.inf:
            break
        score, bound, apart = advance(point, excess, score, vertex, value, beta, step == 0)
        if apart and value > best:
            kept, best = vertex, value
        if best >= bound - 1e-9:
            break
    return point, kept


@kernel
def charge(node_scores: np.ndarray, excess: np.ndarray, beta: float) -> np.ndarray:
    """The scores less the gradient of the penalty on crowded positions."""
    priced = node_scores.copy()
    for node in range(len(priced)):
        for position in range(len(excess)):
            priced[node, position] -= max(0.0, excess[position]) / beta
    return priced


@kernel
def advance(
    point: np.ndarray,
    excess: np.ndarray,
    score: float,
    vertex: np.ndarray,
    value: float,
    beta: float,
    first: bool,
) -> tuple[float, float, bool]:
    """Move a point and its excess toward a vertex that scores ``value``.

    RETURNS: The point's new score, a Lagrangian bound, and whether the vertex's nodes are apart.
    """
    n_nodes, n = point.shape
    target, apart = np.full(n, -1.0), True
    for node in range(n_nodes):
        target[vertex[node]] += 1
        apart = apart and target[vertex[node]] <= 0
    stride = 1.0 if first else line_search(value - score, excess, target, beta)
    bound = value
    for position in range(n):
        bound -= max(0.0, excess[position]) / beta * target[position]
        excess[position] += stride * (target[position] - excess[position])
    for node in range(n_nodes):
        for position in range(n):
            point[node, position] *= 1 - stride
        point[node, vertex[node]] += stride
    return score + stride * (value - score), bound, apart
