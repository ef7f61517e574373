"""The compiled junction-tree oracle, and Frank-Wolfe over it (thesis §4.3.1).

Eliminating a vertex makes a clique of it and its remaining neighbours, which are the
separator between that clique and the clique of the next of them to be eliminated.
"""

import numpy as np

from ..compiled import kernel
from .kernels import advance, charge


@kernel
def triangulate(ends: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """Eliminate the vertex with the smallest clique table, again and again.

    sizes: How many positions each vertex may take.
    RETURNS: The order; whether a vertex is in another's separator; all the tables' entries.
    """
    n = len(sizes)
    joined, left = np.full((n, n), False), np.full(n, True)
    for arc in range(len(ends)):
        joined[ends[arc, 0], ends[arc, 1]] = joined[ends[arc, 1], ends[arc, 0]] = True
    order, work = np.full(n, 0), 0.0
    for step in range(n):
        least = np.inf
        for vertex in range(n):
            entries = 1.0 * sizes[vertex]
            for other in range(n):
                entries *= sizes[other] if joined[vertex, other] else 1
            if left[vertex] and entries < least:
                least, order[step] = entries, vertex
        gone = order[step]
        left[gone], work = False, work + least
        for one in range(n):
            if joined[gone, one]:
                joined[one, gone] = False
                for other in range(n):
                    joined[one, other] |= joined[gone, other] and one != other
    return order, joined, work


@kernel
def _entry(separator: np.ndarray, sizes: np.ndarray, choice: np.ndarray) -> int:
    index = 0
    for vertex in range(len(sizes)):
        if separator[vertex]:
            index = index * sizes[vertex] + choice[vertex]
    return index


@kernel
def best_placement(
    nodes: np.ndarray,
    ends: np.ndarray,
    tables: np.ndarray,
    order: np.ndarray,
    separators: np.ndarray,
) -> np.ndarray:
    """The best position of each vertex, if vertices may share one."""
    n, n_positions = nodes.shape
    domains, sizes, rank = np.full((n, n_positions), 0), np.full(n, 0), np.full(n, 0)
    for vertex in range(n):
        rank[order[vertex]] = vertex
        for position in range(n_positions):
            domains[vertex, sizes[vertex]] = position
            sizes[vertex] += nodes[vertex, position] > -np.inf
    starts, parents = np.full(n + 1, 0), np.full(n, -1)
    for vertex in range(n):
        entries = 1
        for other in range(n):
            if separators[vertex, other]:
                entries *= sizes[other]
                if parents[vertex] < 0 or rank[other] < rank[parents[vertex]]:
                    parents[vertex] = other
        starts[vertex + 1] = starts[vertex] + entries
    messages, pointers = np.full(starts[n], -np.inf), np.full(starts[n], 0)
    choice, totals = np.full(n, 0), np.full(n_positions, 0.0)
    for vertex in order:
        for entry in range(starts[vertex], starts[vertex + 1]):
            rest = entry - starts[vertex]
            for other in range(n - 1, -1, -1):
                if separators[vertex, other]:
                    rest, choice[other] = divmod(rest, sizes[other])
            for i in range(sizes[vertex]):
                totals[i] = nodes[vertex, domains[vertex, i]]
            for arc in range(len(ends)):
                head, child = ends[arc, 0], ends[arc, 1]
                if min(rank[head], rank[child]) == rank[vertex]:
                    for i in range(sizes[vertex]):
                        choice[vertex] = i
                        totals[i] += tables[
                            arc, domains[head, choice[head]], domains[child, choice[child]]
                        ]
            for below in range(n):
                for i in range(sizes[vertex] if parents[below] == vertex else 0):
                    choice[vertex] = i
                    totals[i] += messages[starts[below] + _entry(separators[below], sizes, choice)]
            for i in range(sizes[vertex]):
                if totals[i] > messages[entry]:
                    messages[entry], pointers[entry] = totals[i], i
    placement = np.full(n, 0)
    for step in range(n - 1, -1, -1):
        vertex = order[step]
        choice[vertex] = pointers[starts[vertex] + _entry(separators[vertex], sizes, choice)]
        placement[vertex] = domains[vertex, choice[vertex]]
    return placement


@kernel
def frank_wolfe(
    nodes: np.ndarray,
    ends: np.ndarray,
    tables: np.ndarray,
    order: np.ndarray,
    separators: np.ndarray,
    n_steps: int,
    smoothing: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Like the tree's ``frank_wolfe``, with this oracle."""
    point, excess = np.full(nodes.shape, 0.0), np.full(nodes.shape[1], 0.0)
    kept, score, best = np.full(0, 0), 0.0, -np.inf
    for step in range(n_steps):
        beta = smoothing / np.sqrt(step + 1.0)
        vertex = best_placement(charge(nodes, excess, beta), ends, tables, order, separators)
        value = 0.0
        for node in range(len(nodes)):
            value += nodes[node, vertex[node]]
        for arc in range(len(ends)):
            value += tables[arc, vertex[ends[arc, 0]], vertex[ends[arc, 1]]]
        score, bound, apart = advance(point, excess, score, vertex, value, beta, step == 0)
        if apart and value > best:
            kept, best = vertex, value
        if best >= bound - 1e-9:
            break
    return point, kept
