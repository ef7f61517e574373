"""Relax the decoding problem, for a bound and often a well-formed tree."""

from functools import cache
from typing import NamedTuple

import numpy as np

from .kernels import frank_wolfe
from .problem import Choice, TreeProblem, one_node_problem
from .pruning import Regrets, SparseProblem
from .unconstrained import assign_types

_SMOOTHING = 0.5
_RETYPED = 3  # vertices whose broken constraints may only be a wrong choice among ties


class Relaxation(NamedTuple):
    """Well-formed trees met on the way, a bound, and each candidate's share of the last point."""

    trees: list[list[Choice]]
    bound: float
    shares: np.ndarray


def relax(problem: TreeProblem, part: SparseProblem, n_steps: int) -> Relaxation:
    """Run Frank-Wolfe on a part of a problem. The bound holds for the trees in that part."""
    shares = np.zeros(len(problem.candidates.scores))
    n_positions = len(part.positions)
    if not n_positions:
        return Relaxation([], -np.inf, shares)
    vertices = np.empty((n_steps, n_positions, 2), dtype=np.int64)
    _, accepts, minimum, maximum = part.valency
    tables = (accepts, minimum, np.minimum(maximum, n_positions))
    n_steps, weights, broken, bound = frank_wolfe(
        tuple(map(np.ascontiguousarray, part.candidates)),
        tuple(map(np.ascontiguousarray, part.arcs)),
        tuple(map(np.ascontiguousarray, tables)),
        vertices,
        problem.word_prices,
        _SMOOTHING,
    )
    vertices = vertices[:n_steps]
    steps, places = np.nonzero(vertices[:, :, 0] >= 0)
    chosen, arcs = vertices[steps, places].T
    np.add.at(shares, part.kept[chosen], weights[steps])
    scores = np.bincount(steps, part.candidates.scores[chosen] + part.arcs.scores[arcs], n_steps)
    trees = []
    for step in np.lexsort((-scores, broken[:n_steps]))[:_RETYPED]:
        choices = [part.restore(c, a) for c, a in vertices[step] if c >= 0]
        nodes = [(c, head, problem.valency.labels[role]) for c, head, role in choices]
        if (tree := assign_types(problem, nodes)) is not None:
            trees.append(tree)
    return Relaxation(trees, bound, shares)


@cache
def compile_kernels() -> None:
    """Solve a one-node problem, so that compiling is not charged to a sentence's time."""
    problem = one_node_problem()
    relax(problem, Regrets(problem).prune(1.0), 1)
