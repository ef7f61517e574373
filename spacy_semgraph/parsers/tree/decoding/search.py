"""Grow trees from the root down, within a limit on regret that rises until one is found.

A choice's regret is how far it falls short of the best that its position could have, as in
``pruning.Regrets``. With no regret at all, the tree is the unconstrained optimum.
"""

import numpy as np

from ...compiled import kernel
from .problem import ROOT, Choice, Solution, TreeProblem

_EPSILON = 1e-7
# The columns of a frame, which decides the next child of one node in one role.
_NODE, _ROLE, _COUNT, _LAST, _NEXT, _PLACED = range(6)


def decode_search(problem: TreeProblem, work: int) -> Solution:
    """work: About how many choices may be looked at. Each takes a few nanoseconds."""
    candidates, valency, arcs = problem.candidates, problem.valency, problem.arc_scores
    tables = (tuple(map(np.ascontiguousarray, own)) for own in (candidates, valency))
    arcs, prices = np.ascontiguousarray(arcs), np.ascontiguousarray(problem.word_prices)
    nodes, score, bound = _deepen(next(tables), next(tables), arcs, prices, work)
    n = problem.n_positions
    tree = [Choice(c, ROOT if head == n else head, role) for c, head, role in nodes.tolist()]
    return Solution(tree or None, score, bound)


@kernel
def _deepen(
    candidates: tuple, valency: tuple, arcs: np.ndarray, prices: np.ndarray, work: int
) -> tuple[np.ndarray, float, float]:
    """RETURNS: The candidate, head and role of each node of the best tree; its score; a bound."""
    positions, _, scores, starts, ends = candidates
    n, m = arcs.shape[1], len(scores)
    # losses[h, p] becomes the least regret of position p under head h.
    losses, top, best = np.full((n + 1, n), np.inf), np.full(n, -np.inf), np.full(n, 0.0)
    for head in range(n + 1):
        for child in range(n):
            for label in range(arcs.shape[2]):
                losses[head, child] = min(losses[head, child], -arcs[head, child, label])
            top[child] = max(top[child], -losses[head, child])
    short, ceiling = np.full(m, 0.0), 0.0
    for c in range(m):
        short[c] = -scores[c]
        for word in range(starts[c], ends[c]):
            short[c] += prices[word]
        best[positions[c]] = max(best[positions[c]], top[positions[c]] - short[c])
    for c in range(m):
        short[c] += best[positions[c]]
    for child in range(n):
        ceiling += best[child]
        for head in range(n + 1):
            losses[head, child] += top[child]
    for word in range(len(prices)):
        ceiling += prices[word]
    tree, kept = np.full((n, 3), 0), np.full(m, 0)
    limit, cleared = 1.0, 0.0
    while True:
        size = 0
        for c in range(m):
            if short[c] - top[positions[c]] < limit:
                kept[size] = c
                size += 1
        regrets = (short, best, losses, prices)
        found, regret, work = _search(
            candidates, valency, arcs, regrets, kept[:size], limit, work - m, tree
        )
        score = ceiling - regret if found else -np.inf
        if work <= 0 or limit > 1e3:
            return tree[:found], score, max(score, ceiling - cleared)
        if found:
            return tree[:found], score, score
        cleared, limit = limit, 1.25 * limit + 2


@kernel
def _search(
    candidates: tuple,
    valency: tuple,
    arcs: np.ndarray,
    regrets: tuple,
    kept: np.ndarray,
    limit: float,
    work: int,
    tree: np.ndarray,
) -> tuple[int, float, int]:
    """Fill ``tree`` with the tree of least regret below the limit, depth first.

    RETURNS: Its size, which is 0 if there is none; its regret; the work that is left.
    """
    positions, variants, _, starts, ends = candidates
    labels, accepts, minimum, maximum = valency
    short, best, losses, prices = regrets
    n, n_roles = len(best), len(labels)
    nodes, rank, taken = np.full((n, 3), 0), np.full(n, n), np.full(len(prices), 0)
    frames = np.full((n * (n_roles + 1) + 2, 6), 0)
    costs = np.full(len(frames), 0.0)
    frames[0, _NODE], frames[0, _LAST] = -1, -1
    depth, placed, found = 0, 0, 0
    while depth >= 0 and work > 0:
        frame, cost = frames[depth], costs[depth]
        node, role, count, last = frame[_NODE], frame[_ROLE], frame[_COUNT], frame[_LAST]
        while placed > frame[_PLACED]:
            placed -= 1
            rank[positions[nodes[placed, 0]]] = n
            for word in range(starts[nodes[placed, 0]], ends[nodes[placed, 0]]):
                taken[word] = 0
        head, least, most = n, 1, 1
        if node >= 0:
            head, variant = positions[nodes[node, 0]], variants[nodes[node, 0]]
            least, most = minimum[variant, role], maximum[variant, role]
        index, grown = frame[_NEXT] if count < most else max(frame[_NEXT], len(kept)), False
        work -= 8
        while index < len(kept) and not grown:
            c, work, index = kept[index], work - 1, index + 1
            child = positions[c]
            if child <= last or rank[child] < n or not accepts[variants[c], role]:
                continue
            total = cost + short[c] - arcs[head, child, labels[role]]
            grown = total < limit
            for word in range(starts[c], ends[c]):
                grown = grown and not taken[word]
            if grown:
                for word in range(starts[c], ends[c]):
                    taken[word] = 1
                nodes[placed, 0], nodes[placed, 1], nodes[placed, 2] = c, head, role
                rank[child], placed = placed, placed + 1
                cost, count, last = total, count + 1, child
        frame[_NEXT] = index + (not grown)
        if not grown:  # the last option is to close this role, and go on to the next
            if index > len(kept) or count < least:
                depth -= 1
                continue
            before, count, last = node, 0, -1
            node, role = (0, 0) if node < 0 else (node, role + 1)
            while node < placed and (
                role == n_roles or not maximum[variants[nodes[node, 0]], role]
            ):
                node, role = (node + 1, 0) if role == n_roles else (node, role + 1)
            if node > before:
                # A free position stays empty, or takes a head that may still get children.
                floor = cost
                for child in range(n):
                    if rank[child] == n and best[child] > 0:
                        loss, work = best[child], work - n
                        for other in range(n if node < placed else 0):
                            if rank[other] >= node:
                                loss = min(loss, losses[other, child])
                        floor += loss
                for word in range(len(prices) if node == placed else 0):
                    floor += prices[word] * (1 - taken[word])
                if floor < limit and node == placed:
                    found, limit = placed, floor - _EPSILON
                    for i in range(3 * placed):
                        tree[i // 3, i % 3] = nodes[i // 3, i % 3]
                if floor >= limit:
                    continue
        depth += 1
        frame, costs[depth] = frames[depth], cost
        frame[_NODE], frame[_ROLE], frame[_COUNT], frame[_LAST] = node, role, count, last
        frame[_NEXT], frame[_PLACED] = 0, placed
    return found, limit + _EPSILON, work
