"""The compiled part of Frank-Wolfe decoding (thesis §4.2, §5.3.3)."""

import numpy as np

from ...compiled import kernel, line_search


@kernel
def max_arborescence(weights: np.ndarray) -> np.ndarray:
    """Chu-Liu-Edmonds: the head of each node in the best spanning arborescence.

    weights: Shape (nodes + 1, nodes), by head and child. The last head is the root,
        and its arcs must be finite.
    """
    n = weights.shape[1]
    reduced = weights.copy()
    # A contracted cycle is a new group. Groups up to n are the nodes and the root.
    group = np.arange(n + 1)
    enclosing = np.full(2 * n + 1, -1)
    source = np.full(2 * n + 1, -1)
    target = np.full(2 * n + 1, -1)
    n_groups = n + 1
    current = 0
    while current < n_groups:
        if current != n:
            best = -np.inf
            for child in range(n):
                if group[child] == current:
                    for head in range(n + 1):
                        if group[head] != current and reduced[head, child] > best:
                            best = reduced[head, child]
                            source[current], target[current] = head, child
            for child in range(n):
                if group[child] == current:
                    for head in range(n + 1):
                        reduced[head, child] -= best
            above = group[source[current]]
            while above != current and source[above] >= 0:
                above = group[source[above]]
            if above == current:
                while enclosing[above] < 0:
                    enclosing[above] = n_groups
                    above = group[source[above]]
                for node in range(n):
                    if enclosing[group[node]] >= 0:
                        group[node] = n_groups
                n_groups += 1
        current += 1
    heads = np.full(n, n)
    entered = np.full(2 * n + 1, False)
    for current in range(n_groups - 1, -1, -1):
        if current != n and not entered[current]:
            inner = target[current]
            heads[inner] = source[current]
            while inner != current:
                entered[inner] = True
                inner = enclosing[inner]
    return heads


@kernel
def _oracle(
    candidates: tuple, arcs: tuple, valency: tuple, prices: np.ndarray, vertex: np.ndarray
) -> None:
    """Fill ``vertex`` with the candidate and arc of each position in the best forest.

    prices: The multiplier of each constraint, laid out as in ``_evaluate``.
    """
    positions, variants, scores, starts, ends = candidates
    heads, children, roles, arc_scores = arcs
    accepts, minimum, maximum = valency
    n, n_roles = len(vertex), accepts.shape[1]
    words = 2 * (n + 1) * n_roles
    filler = np.full((n, n_roles), -1)
    filler_score = np.full((n, n_roles), -np.inf)
    for c in range(len(positions)):
        position, variant, score = positions[c], variants[c], scores[c]
        for role in range(n_roles):
            cell = 2 * (position * n_roles + role)
            score += prices[cell] * maximum[variant, role]
            score -= prices[cell + 1] * minimum[variant, role]
        for word in range(starts[c], ends[c]):
            score -= prices[words + word]
        for role in range(n_roles):
            if accepts[variant, role] and score > filler_score[position, role]:
                filler[position, role], filler_score[position, role] = c, score
    weights = np.full((n + 1, n), -np.inf)
    best_arc = np.full((n + 1, n), -1)
    for child in range(n):
        weights[n, child] = 0.0  # the position stays empty
    for a in range(len(heads)):
        head, child = heads[a] % (n + 1), children[a]
        cell = 2 * (head * n_roles + roles[a])
        weight = arc_scores[a] + filler_score[child, roles[a]] - prices[cell] + prices[cell + 1]
        if weight > weights[head, child]:
            weights[head, child], best_arc[head, child] = weight, a
    chosen = max_arborescence(weights)
    for child in range(n):
        a = best_arc[chosen[child], child]
        vertex[child, 0] = filler[child, roles[a]] if a >= 0 else -1
        vertex[child, 1] = a


@kernel
def _evaluate(
    candidates: tuple, arcs: tuple, valency: tuple, vertex: np.ndarray, excess: np.ndarray
) -> float:
    """Return the score of a vertex, and fill ``excess`` with Az - b.

    For each head and role come the children over the maximum, then those short of the
    minimum; the root is the last head. Then, for each word, the values on it beyond one.
    """
    _, variants, scores, starts, ends = candidates
    heads, _, roles, arc_scores = arcs
    _, minimum, maximum = valency
    n, n_roles = len(vertex), minimum.shape[1]
    words = 2 * (n + 1) * n_roles
    for i in range(len(excess)):
        excess[i] = 0.0 if i < words else -1.0
    excess[2 * n * n_roles], excess[2 * n * n_roles + 1] = -1.0, 1.0
    score = 0.0
    for position in range(n):
        c, a = vertex[position, 0], vertex[position, 1]
        if c < 0:
            continue
        score += scores[c] + arc_scores[a]
        cell = 2 * (heads[a] % (n + 1) * n_roles + roles[a])
        excess[cell] += 1
        excess[cell + 1] -= 1
        for role in range(n_roles):
            cell = 2 * (position * n_roles + role)
            excess[cell] -= maximum[variants[c], role]
            excess[cell + 1] += minimum[variants[c], role]
        for word in range(starts[c], ends[c]):
            excess[words + word] += 1
    return score


@kernel
def frank_wolfe(
    candidates: tuple,
    arcs: tuple,
    valency: tuple,
    vertices: np.ndarray,
    word_prices: np.ndarray,
    smoothing: float,
) -> tuple[int, np.ndarray, np.ndarray, float]:
    """Maximise the score less a penalty on broken constraints, over spanning forests.

    word_prices: The multipliers that the words' constraints start from.
    vertices: Receives what the oracle returns at each step. Shape (steps, positions, 2).
    RETURNS: The number of steps taken, the weight of each vertex in the last point, the
        number of constraints that each breaks, and the lowest Lagrangian bound.
    """
    n_steps, n, _ = vertices.shape
    size = 2 * (n + 1) * valency[0].shape[1] + len(word_prices)
    prices, excess, target = np.full(size, 0.0), np.full(size, 0.0), np.full(size, 0.0)
    start = np.full(size, 0.0)
    for word in range(len(word_prices)):
        start[size - len(word_prices) + word] = word_prices[word]
    weights, broken = np.full(n_steps, 0.0), np.full(n_steps, 0)
    score, bound, best = 0.0, np.inf, -np.inf
    for step in range(n_steps):
        beta = smoothing / np.sqrt(step + 1.0)
        for i in range(size):
            prices[i] = max(0.0, start[i] + excess[i] / beta)
        _oracle(candidates, arcs, valency, prices, vertices[step])
        value = _evaluate(candidates, arcs, valency, vertices[step], target)
        lagrangian = value
        for i in range(size):
            lagrangian -= prices[i] * target[i]
            broken[step] += target[i] > 0
        bound = min(bound, lagrangian)
        if broken[step] == 0:
            best = max(best, value)
        shift = beta * start
        stride = line_search(value - score, excess + shift, target + shift, beta) if step else 1.0
        score += stride * (value - score)
        for i in range(size):
            excess[i] += stride * (target[i] - excess[i])
        for earlier in range(step):
            weights[earlier] *= 1 - stride
        weights[step] = stride
        if best >= bound - 1e-9:
            return step + 1, weights, broken, bound
    return n_steps, weights, broken, bound
