"""The best connected graph, where supertags only bound the arcs that a vertex may have."""

import heapq
import time
from itertools import count

import numpy as np

from .problem import GraphProblem, GraphSolution, Link, Supertags


def decode_spanning(
    problem: GraphProblem, supertags: Supertags, deadline: float
) -> GraphSolution | None:
    """Branch and bound: of two arcs that a vertex may not both have, one is ruled out.

    No arc is required. A vertex that has no sites is a leaf with one head, and any other may have
    each of its roots any number of times.
    Past the deadline, it is always the weaker arc that goes.
    """
    sites, roots = problem.sites.most[supertags.sites], problem.roots.most[supertags.roots]
    arcs = np.where((sites[:, None] > 0) & (roots > 0), problem.arcs, -np.inf)
    leaves, order, optimal = ~sites.any(axis=1), count(), True
    queue: list[tuple[float, int, list[Link], list[Link]]] = []

    def add(banned: list[Link]) -> None:
        left = arcs.copy()
        for link in banned:
            left[link] = -np.inf
        if (links := _span(left, leaves, problem.shape.mutual)) is not None:
            heapq.heappush(queue, (-sum(arcs[link] for link in links), next(order), banned, links))

    add([])
    while queue:
        *_, banned, links = heapq.heappop(queue)
        clash = _clash(links, sites)
        if not clash:
            return GraphSolution(supertags, links, optimal)
        if time.monotonic() >= deadline:
            clash, optimal = [min(clash, key=arcs.__getitem__)], False
            queue.clear()
        for link in clash:
            add([*banned, link])
    return None


def _span(arcs: np.ndarray, leaves: np.ndarray, mutual: bool) -> list[Link] | None:
    """All arcs that score above none, and by Kruskal's rule the best that join their parts."""
    scores, labels = arcs.max(axis=2), arcs.argmax(axis=2)
    parts, pairs = np.arange(len(arcs)), list[tuple[int, int]]()
    for index in np.argsort(-scores, axis=None, kind="stable")[: (scores > -np.inf).sum()].tolist():
        head, child = divmod(index, len(arcs))
        spare = not leaves[child] and (mutual or (child, head) not in pairs)
        if parts[head] != parts[child] or (spare and scores[head, child] > 0):
            if leaves[child] and any(other == child for _, other in pairs):
                continue
            pairs.append((head, child))
            parts[parts == parts[child]] = parts[head]
    return [(*pair, int(labels[pair])) for pair in pairs] if (parts == parts[0]).all() else None


def _clash(links: list[Link], most: np.ndarray) -> list[Link]:
    """Arcs of one label that are too many for their head."""
    groups: dict[tuple[int, int], list[Link]] = {}
    for link in links:
        key = link[0], link[2]
        groups.setdefault(key, []).append(link)
        if len(groups[key]) > most[key]:
            return groups[key]
    return []
