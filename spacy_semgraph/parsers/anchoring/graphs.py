"""Find the positions on which a general gold graph scores best (thesis §4.3)."""

from __future__ import annotations

import time
from collections.abc import Callable
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from .anchorer import SMOOTHING, assign

_WIDEST = 300_000  # entries of the junction tree's tables, past which it is too slow
_TOLERANCE = 1e-6


class GraphAnchoringProblem(NamedTuple):
    """Give each vertex a position of its own.

    links: The head, the child and the label of each arc. Shape (arcs, 3).
    node_scores: Shape (vertices, positions); minus infinity where a vertex may not stand.
    arc_scores: Finite. Shape (heads, children, labels).
    """

    links: np.ndarray
    node_scores: np.ndarray
    arc_scores: np.ndarray

    def score(self, placement: np.ndarray) -> float:
        heads, children, labels = self.links.T
        arcs = self.arc_scores[placement[heads], placement[children], labels]
        return float(self.node_scores[np.arange(len(placement)), placement].sum() + arcs.sum())

    def narrowed(self, margin: float) -> GraphAnchoringProblem:
        """Without the positions that score far below a vertex's own in the best assignment."""
        placement = assign(self.node_scores)
        if placement is None:
            return self
        floor = self.node_scores[np.arange(len(placement)), placement, None] - margin
        return self._replace(
            node_scores=np.where(self.node_scores >= floor, self.node_scores, -np.inf)
        )

    def factors(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The scores of vertices, loops included; the ends of the other arcs; their scores."""
        nodes, loops = self.node_scores.astype(float), self.links[:, 0] == self.links[:, 1]
        for vertex, _, label in self.links[loops]:
            nodes[vertex] += self.arc_scores[:, :, label].diagonal()
        links = self.links[~loops]
        tables = self.arc_scores.transpose(2, 0, 1)[links[:, 2]].astype(float, order="C")
        # Rule out what is cheap to: the two ends of an arc on one position.
        tables[:, np.arange(nodes.shape[1]), np.arange(nodes.shape[1])] = -1e4
        return np.ascontiguousarray(nodes), np.ascontiguousarray(links[:, :2]), tables


GraphAnchorer = Callable[[GraphAnchoringProblem], np.ndarray | None]
"""Returns the position of each vertex, or None if they do not fit."""


def anchor_junction_tree(problem: GraphAnchoringProblem, n_steps: int = 20) -> np.ndarray | None:
    """Frank-Wolfe over the junction tree, rounded by linear assignment (§4.3.1).

    A graph that is too wide for that goes to ``anchor_factor_graph``.
    """
    from .junction_tree import frank_wolfe, triangulate

    nodes, ends, tables = problem.factors()
    sizes = (nodes > -np.inf).sum(axis=1)
    if sizes.min() == 0 or sizes.max() == 1:
        return assign(nodes)
    order, separators, work = triangulate(ends, sizes)
    if work > _WIDEST:
        return anchor_factor_graph(problem, seconds=0.0)
    point, vertex = frank_wolfe(nodes, ends, tables, order, separators, n_steps, SMOOTHING)
    return _best(problem, vertex, assign(point + 1e-3 * nodes))


def anchor_factor_graph(
    problem: GraphAnchoringProblem, n_steps: int = 30, seconds: float = 0.2
) -> np.ndarray | None:
    """MAP by max-product messages (§4.3.2). If their bound is not met, SCIP has some seconds."""
    from .max_product import pass_messages

    nodes, ends, tables = problem.factors()
    best = assign(nodes)
    if best is None:
        return None
    beliefs, rest = pass_messages(nodes, ends, tables, n_steps)
    rounded = assign(beliefs)
    assert rounded is not None  # the beliefs rule out the same positions as the scores
    best = max(best, rounded, key=problem.score)
    bound = beliefs[np.arange(len(rounded)), rounded].sum() + rest
    if seconds > 0 and problem.score(best) < bound - _TOLERANCE:
        return _best(problem, best, _solve(nodes, ends, tables, time.monotonic() + seconds))
    return best


def _best(problem: GraphAnchoringProblem, *placements: np.ndarray | None) -> np.ndarray | None:
    found = [placement for placement in placements if placement is not None and len(placement)]
    return max(found, key=problem.score, default=None)


def _solve(
    nodes: np.ndarray, ends: np.ndarray, tables: np.ndarray, deadline: float
) -> np.ndarray | None:
    from pyscipopt import quicksum

    from ..solver import new_model, optimize

    model = new_model()
    at = [
        {p: model.addVar(vtype="B", obj=row[p]) for p in np.flatnonzero(row > -np.inf)}
        for row in nodes
    ]
    for own in at:
        model.addCons(quicksum(own.values()) == 1)
    for position in set().union(*at):
        model.addCons(quicksum(own[position] for own in at if position in own) <= 1)
    for (head, child), table in zip(ends, tables, strict=True):
        both = {pair: model.addVar(obj=table[pair]) for pair in product(at[head], at[child])}
        for p, variable in at[head].items():
            model.addCons(quicksum(both[p, q] for q in at[child]) == variable)
        for q, variable in at[child].items():
            model.addCons(quicksum(both[p, q] for p in at[head]) == variable)
    if not optimize(model, deadline)[1]:
        return None
    solution: Any = model.getBestSol()
    return np.array([next(p for p in own if solution[own[p]] > 0.5) for own in at])
