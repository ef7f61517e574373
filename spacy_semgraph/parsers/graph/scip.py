"""The integer programs for supertags and for arcs (thesis §6.3.2, §6.4)."""

from collections import defaultdict
from typing import Any

import numpy as np
from pyscipopt import quicksum

from ..solver import new_model, optimize
from .problem import Choices, GraphProblem, GraphSolution, Supertags, components


class _Side:
    """A variable for each bag that each vertex may have."""

    def __init__(self, model: Any, choices: Choices) -> None:
        self.choices = choices
        self.options = [
            {bag: model.addVar(vtype="B", obj=row[bag]) for bag in np.flatnonzero(row > -np.inf)}
            for row in choices.scores
        ]
        for own in self.options:
            model.addCons(quicksum(own.values()) == 1)

    def count(self, table: Any, vertex: int | None = None) -> Any:
        """The sum of a number for each bag, on one vertex or on all."""
        options = self.options if vertex is None else [self.options[vertex]]
        weights = table.tolist()
        return quicksum(weights[b] * z for own in options for b, z in own.items() if weights[b])

    def chosen(self, solution: Any) -> np.ndarray:
        return np.array([next(b for b in own if solution[own[b]] > 0.5) for own in self.options])


def solve_supertags(problem: GraphProblem, deadline: float) -> tuple[Supertags | None, bool]:
    """The best supertags that meet the companionship principle, and whether that is proved."""
    model, n = new_model(), len(problem.words)
    sites, roots = _Side(model, problem.sites), _Side(model, problem.roots)
    for one, other in ((sites, roots), (roots, sites)):
        for least, most in zip(one.choices.least.T, other.choices.most.T, strict=True):
            model.addCons(one.count(least) <= other.count(np.minimum(most, n)))
    if not problem.shape.parts:
        model.addCons(sites.count(np.minimum(problem.sites.most, n).sum(axis=1)) >= n - 1)
        bare_sites, bare_roots = (~side.choices.most.any(axis=1) * 1 for side in (sites, roots))
        for vertex in range(n if n > 1 else 0):
            model.addCons(sites.count(bare_sites, vertex) + roots.count(bare_roots, vertex) <= 1)
    status, found = optimize(model, deadline)
    if not found:
        return None, False
    solution = model.getBestSol()
    return Supertags(sites.chosen(solution), roots.chosen(solution)), status == "optimal"


def solve_arcs(problem: GraphProblem, deadline: float) -> GraphSolution | None:
    """The best supertags and arcs together. Parts are joined up as they turn up."""
    model, n, shape = new_model(), len(problem.words), problem.shape
    sites, roots = _Side(model, problem.sites), _Side(model, problem.roots)
    gives, takes = ((side.scores > -np.inf) @ (side.most > 0) for side in problem[:2])
    possible = gives[:, None] & takes[None] & (problem.arcs > -np.inf)
    possible[np.arange(n), np.arange(n)] &= shape.loops
    arcs = {
        (h, c, label): model.addVar(vtype="B", obj=problem.arcs[h, c, label])
        for h, c, label in np.argwhere(possible).tolist()
    }
    leaving, entering, on_pair = (defaultdict[Any, list[Any]](list) for _ in range(3))
    for (head, child, label), arc in arcs.items():
        leaving[head, label].append(arc)
        entering[child, label].append(arc)
        on_pair[(head, child) if shape.mutual else frozenset((head, child))].append(arc)
    for side, used, own in ((sites, gives, leaving), (roots, takes, entering)):
        for vertex, label in np.argwhere(used).tolist():
            total, most = quicksum(own[vertex, label]), np.minimum(side.choices.most[:, label], n)
            model.addCons(total >= side.count(side.choices.least[:, label], vertex))
            model.addCons(total <= side.count(most, vertex))
    for parallel in (group for group in on_pair.values() if len(group) > 1):
        model.addCons(quicksum(parallel) <= 1)
    while True:
        status, found = optimize(model, deadline)
        if not found:
            return None
        solution: Any = model.getBestSol()
        links = [link for link, arc in arcs.items() if solution[arc] > 0.5]
        parts = components(n, (link[:2] for link in links))
        if shape.parts or len(parts) == 1:
            supertags = Supertags(sites.chosen(solution), roots.chosen(solution))
            return GraphSolution(supertags, links, status == "optimal")
        model.freeTransform()
        for part in parts:
            bridges = [arc for (h, c, _), arc in arcs.items() if (h in part) != (c in part)]
            if not bridges:
                return None
            model.addCons(quicksum(bridges) >= 1)
