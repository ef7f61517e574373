"""Compiled max-product messages for anchoring (thesis §4.3.2).

The updates are those of MPLP (Globerson and Jaakkola 2007), which converge and give a bound.
"""

import numpy as np

from ..compiled import kernel


@kernel
def pass_messages(
    nodes: np.ndarray, ends: np.ndarray, tables: np.ndarray, n_steps: int
) -> tuple[np.ndarray, float]:
    """Move the arcs' scores onto the vertices.

    RETURNS: Beliefs of shape (vertices, positions), and a number such that no placement
        scores more than that and the sum of its beliefs.
    """
    n_vertices, n = nodes.shape
    beliefs, prices = nodes.copy(), np.full(n, 0.0)
    messages, tops = np.full((len(ends), 2, n), 0.0), np.full((2, n), 0.0)
    for _ in range(n_steps):
        for arc in range(len(ends)):
            head, child = ends[arc, 0], ends[arc, 1]
            for p in range(n):
                beliefs[head, p] -= messages[arc, 0, p]
                beliefs[child, p] -= messages[arc, 1, p]
                tops[0, p] = tops[1, p] = -np.inf
            for p in range(n):
                for q in range(n if beliefs[head, p] > -np.inf else 0):
                    total = tables[arc, p, q] + beliefs[head, p] + beliefs[child, q]
                    tops[0, p], tops[1, q] = max(tops[0, p], total), max(tops[1, q], total)
            for side in range(2):
                for p in range(n):
                    if tops[side, p] > -np.inf:
                        messages[arc, side, p] = tops[side, p] / 2 - beliefs[ends[arc, side], p]
                        beliefs[ends[arc, side], p] = tops[side, p] / 2
        # The factor that lets a position hold one vertex sets a price that only one will pay.
        for p in range(n):
            first = second = 0.0
            for vertex in range(n_vertices):
                elsewhere = beliefs[vertex, p] - 1e3
                for q in range(n):
                    elsewhere = max(elsewhere, beliefs[vertex, q]) if q != p else elsewhere
                if beliefs[vertex, p] > -np.inf:
                    offer = beliefs[vertex, p] + prices[p] - elsewhere
                    first, second = max(first, offer), max(second, min(first, offer))
            price = (first + second) / 2 if second > 0 else 0.0
            for vertex in range(n_vertices):
                beliefs[vertex, p] += prices[p] - price
            prices[p] = price
    rest = 0.0
    for arc in range(len(ends)):
        top = -np.inf
        for p in range(n):
            for q in range(n):
                if nodes[ends[arc, 0], p] + nodes[ends[arc, 1], q] > -np.inf:
                    top = max(top, tables[arc, p, q] - messages[arc, 0, p] - messages[arc, 1, q])
        rest += top
    for vertex in range(n_vertices):
        for p in range(n):
            beliefs[vertex, p] += prices[p]
    return beliefs, rest
