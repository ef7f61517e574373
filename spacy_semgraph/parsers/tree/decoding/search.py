"""Grow trees from the root down, within a limit on regret that rises until one is found.

A choice's regret is how far it falls short of the best that its position could have, as in
``pruning.Regrets``. With no regret at all, the tree is the unconstrained optimum.
"""

import numpy as np

from ...compiled import kernel
from .problem import ROOT, Choice, Solution, TreeProblem

_EPSILON = 1e-7
_ODD = 0x2545F4914F6CDD1D
# The columns of a frame, which decides the next child of one node in one role.
_NODE, _ROLE, _COUNT, _LAST, _NEXT, _PLACED = range(6)


def decode_search(problem: TreeProblem, work: int) -> Solution:
    """work: About how many choices may be looked at. Each takes a few nanoseconds."""
    trees, score, bound, _ = _run(problem, problem.candidates.variants, 1, np.inf, work)
    return Solution(trees[0] if trees else None, score, bound)


def search_k_best(
    problem: TreeProblem, meanings: np.ndarray, k: int, margin: float, work: int
) -> tuple[list[list[Choice]], bool]:
    """The best tree of each of the k best meanings, and whether that is proved.

    meanings: A number for each candidate. Trees mean the same if these and the labels of their
        arcs are the same, in whatever order a node has its children.
    margin: By how much a tree may fall short of the best.
    """
    trees, _, _, exact = _run(problem, meanings, k, margin, work)
    return trees, exact


def _run(
    problem: TreeProblem, meanings: np.ndarray, k: int, margin: float, work: int
) -> tuple[list[list[Choice]], float, float, bool]:
    n, own = problem.n_positions, (problem.candidates, problem.valency)
    candidates, valency = (tuple(map(np.ascontiguousarray, table)) for table in own)
    arcs, prices, meanings = map(
        np.ascontiguousarray, (problem.arc_scores, problem.word_prices, meanings)
    )
    found = np.zeros((k, n, 3), int), np.zeros(k, int), np.zeros(k, int), np.full(k, np.inf)
    ceiling, cleared, exact = _deepen(
        candidates, valency, arcs, prices, meanings, found, margin, work
    )
    nodes, sizes, _, regrets = found
    trees = [
        [Choice(c, ROOT if h == n else h, role) for c, h, role in nodes[i, : sizes[i]].tolist()]
        for i in regrets.argsort(kind="stable").tolist()
        if sizes[i] and regrets[i] <= regrets.min() + margin
    ]
    score = ceiling - regrets.min()
    return trees, score, score if exact else max(score, ceiling - cleared), exact


@kernel
def _deepen(
    candidates: tuple,
    valency: tuple,
    arcs: np.ndarray,
    prices: np.ndarray,
    meanings: np.ndarray,
    found: tuple,
    margin: float,
    work: int,
) -> tuple[float, float, bool]:
    """found: For each tree, the candidate, head and role of each node; its size; the hash of its
        meaning; its regret.

    RETURNS: The score at no regret; a regret below which all is found; whether that suffices.
    """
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
    kept, limit, cleared = np.full(m, 0), 1.0, 0.0
    while True:
        size = 0
        for c in range(m):
            if short[c] - top[positions[c]] < limit:
                kept[size] = c
                size += 1
        regrets = (short, best, losses, prices)
        work = _search(
            candidates, valency, arcs, regrets, kept[:size], limit, work - m, meanings, found
        )
        least, most = np.inf, 0.0
        for regret in found[3]:
            least, most = min(least, regret), max(most, regret)
        if work <= 0 or limit > 1e3:
            return ceiling, cleared, False
        if most < np.inf or limit >= least + margin:
            return ceiling, limit, True
        cleared, limit = limit, min(1.25 * limit + 2, least + margin)


@kernel
def _keep(
    nodes: np.ndarray, parents: np.ndarray, codes: np.ndarray, regret: float, found: tuple
) -> float:
    """Enter a tree in place of its like, or of the worst. Gives the regret of the worst then.

    codes: For each node, a hash of its meaning and its label. Its children's are mixed in.
    """
    trees, sizes, keys, regrets = found
    for i in range(len(nodes) - 1, -1, -1):
        for _ in range(2):
            codes[i] = (codes[i] ^ (codes[i] >> 29)) * _ODD
        if i:
            codes[parents[i]] += codes[i]
    place = 0
    for i in range(len(keys)):
        if sizes[i] and keys[i] == codes[0]:
            place = i
            break
        place = i if regrets[i] > regrets[place] else place
    if regret < regrets[place]:
        sizes[place], keys[place], regrets[place] = len(nodes), codes[0], regret
        for i in range(3 * len(nodes)):
            trees[place, i // 3, i % 3] = nodes[i // 3, i % 3]
    worst = 0.0
    for own in regrets:
        worst = max(worst, own)
    return worst


@kernel
def _search(
    candidates: tuple,
    valency: tuple,
    arcs: np.ndarray,
    regrets: tuple,
    kept: np.ndarray,
    limit: float,
    work: int,
    meanings: np.ndarray,
    found: tuple,
) -> int:
    """Keep the trees of least regret below the limit, depth first. Gives the work that is left."""
    positions, variants, _, starts, ends = candidates
    labels, accepts, minimum, maximum = valency
    short, best, losses, prices = regrets
    n, n_roles = len(best), len(labels)
    nodes, rank, taken = np.full((n, 3), 0), np.full(n, n), np.full(len(prices), 0)
    frames = np.full((n * (n_roles + 1) + 2, 6), 0)
    costs = np.full(len(frames), 0.0)
    frames[0, _NODE], frames[0, _LAST] = -1, -1
    depth, placed, parents, codes = 0, 0, np.full(n, 0), np.full(n, 0)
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
                    for i in range(placed):
                        parents[i] = rank[nodes[i, 1]] if i else 0
                        codes[i] = (meanings[nodes[i, 0]] + 1) * _ODD + labels[nodes[i, 2]]
                    worst = _keep(nodes[:placed], parents, codes, floor, found)
                    limit, work = min(limit, worst - _EPSILON), work - 8 * placed
                if floor >= limit or node == placed:
                    continue
        depth += 1
        frame, costs[depth] = frames[depth], cost
        frame[_NODE], frame[_ROLE], frame[_COUNT], frame[_LAST] = node, role, count, last
        frame[_NEXT], frame[_PLACED] = 0, placed
    return work
