"""Let every position choose freely, and see whether that is well-formed."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ....grammar import share_out
from .problem import ROOT, ROOT_ROLE, Choice, TreeProblem
from .pruning import Regrets


def decode_unconstrained(regrets: Regrets) -> list[Choice] | None:
    """The free choices, if they are well-formed. With every priced word, they reach the ceiling."""
    problem = regrets.problem
    best = np.flatnonzero((regrets.of_candidates <= 0) & (regrets.totals > 0))
    positions, firsts = np.unique(problem.candidates.positions[best], return_index=True)
    nodes = []
    for position, candidate in zip(positions, best[firsts], strict=True):
        scores = problem.arc_scores[:, position]
        head, label = divmod(int(scores.argmax()), scores.shape[1])
        nodes.append((int(candidate), ROOT if head == problem.n_positions else head, label))
    return assign_types(problem, nodes)


def assign_types(
    problem: TreeProblem, nodes: Sequence[tuple[int, int, int]]
) -> list[Choice] | None:
    """Make a well-formed tree of (candidate, head, label) triples, if that can be done.

    The variants of an overloaded concept tie, so a candidate may give way to another
    with the same position, score and words.
    """
    candidates, valency = problem.candidates, problem.valency
    words = [w for c, _, _ in nodes for w in range(candidates.starts[c], candidates.ends[c])]
    children: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for candidate, head, label in nodes:
        children[head].append((candidate, label))
    if len(set(words)) < len(words) or len(children[ROOT]) != 1:
        return None

    def readings(candidate: int) -> dict[int, list[Choice]]:
        """For each twin of the candidate that fits, the choices below it."""
        position = int(candidates.positions[candidate])
        below = [(readings(child), label) for child, label in children[position]]
        twins = np.flatnonzero(candidates.scores == candidates.scores[candidate])
        for column in (candidates.positions, candidates.starts, candidates.ends):
            twins = twins[column[twins] == column[candidate]]
        found = {}
        for twin in twins.tolist():
            variant = candidates.variants[twin]
            roles = np.flatnonzero(valency.maximum[variant]).tolist()
            options = [[filler(child, label, role) for role in roles] for child, label in below]
            given = share_out(
                [[i for i, c in enumerate(option) if c is not None] for option in options],
                [
                    (valency.minimum[variant, role], valency.maximum[variant, role])
                    for role in roles
                ],
            )
            if given is not None:
                found[twin] = [
                    choice
                    for (child, _), option, i in zip(below, options, given, strict=True)
                    if (c := option[i]) is not None
                    for choice in (Choice(c, position, roles[i]), *child[c])
                ]
        return found

    def filler(options: dict[int, list[Choice]], label: int, role: int) -> int | None:
        fitting = (c for c in options if valency.accepts[candidates.variants[c], role])
        return next(fitting, None) if valency.labels[role] == label else None

    ((top, label),) = children[ROOT]
    options = readings(top)
    root = filler(options, label, ROOT_ROLE)
    if root is None or 1 + len(options[root]) < len(nodes):
        return None
    return [Choice(root, ROOT, ROOT_ROLE), *options[root]]
