"""Exact decoding as an integer program (thesis §5.3.2, with word-level arcs)."""

import time
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from pyscipopt import quicksum

from ...solver import new_model, optimize
from .problem import ROOT, TOLERANCE, Choice
from .pruning import SparseProblem

_VARIABLES_PER_SECOND = 30_000


class Program:
    """A variable for each candidate and each arc. Cycles are forbidden as they turn up."""

    @staticmethod
    def fits(part: SparseProblem, deadline: float) -> bool:
        """Building a program cannot be interrupted: start only what there is time for."""
        variables = len(part.arcs.heads) + len(part.kept)
        return time.monotonic() + variables / _VARIABLES_PER_SECOND < deadline

    def __init__(self, part: SparseProblem) -> None:
        self.part = part
        self.model = model = new_model()
        self.nodes = [model.addVar(vtype="B", obj=s) for s in part.candidates.scores.tolist()]
        self.arcs = [model.addVar(vtype="B", obj=s) for s in part.arcs.scores.tolist()]
        self.at: dict[int, list[tuple[int, Any]]] = defaultdict(list)
        self.into: dict[int, list[tuple[int, int, Any]]] = defaultdict(list)
        leaving: dict[tuple[int, int], list[Any]] = defaultdict(list)
        on_word: dict[int, list[Any]] = defaultdict(list)
        columns = (column.tolist() for column in part.candidates)
        for node, position, variant, _, start, end in zip(self.nodes, *columns, strict=True):
            self.at[position].append((variant, node))
            for word in range(start, end):
                on_word[word].append(node)
        columns = (column.tolist() for column in part.arcs)
        for arc, head, child, role, _ in zip(self.arcs, *columns, strict=True):
            self.into[child].append((head, role, arc))
            leaving[head, role].append(arc)
        self._last: dict[int, tuple[int, int]] = {}
        model.addCons(quicksum(leaving[ROOT, 0]) == 1)
        for nodes in on_word.values():
            if len(nodes) > 1:
                model.addCons(quicksum(nodes) <= 1)
        for position in self.at:
            self._constrain_child(position)
            self._constrain_head(position, leaving)

    def solve(self, to_beat: float, deadline: float) -> tuple[list[Choice] | None, bool]:
        """Look for the best tree that scores more than ``to_beat``.

        deadline: When to stop, by ``time.monotonic``.
        RETURNS: The tree, if one was found, and whether the search was complete.
        """
        model = self.model
        while True:
            if to_beat > -np.inf:
                model.setObjlimit(to_beat + TOLERANCE / 2)
            status, found = optimize(model, deadline)
            if not found:
                model.freeTransform()
                return None, status == "infeasible"
            self._last = chosen = self._chosen()
            model.freeTransform()
            cycles = find_cycles({j: int(self.part.arcs.heads[a]) for j, (_, a) in chosen.items()})
            if not cycles:
                return [self.part.restore(c, a) for c, a in chosen.values()], status == "optimal"
            for cycle in cycles:
                self._forbid_cycle(cycle)

    def forbid_last(self) -> None:
        """Rule out the tree last found, among those with as many nodes."""
        used = [self.nodes[c] + self.arcs[a] for c, a in self._last.values()]
        self.model.addCons(quicksum(used) <= 2 * len(used) - 1)

    def require_bag(self, names: Sequence[Hashable], bag: Counter[Hashable]) -> None:
        """Allow only the trees whose nodes have these names, given the name of each candidate."""
        for name, nodes in self._by_name(names, bag).items():
            self.model.addCons(quicksum(nodes) == bag[name])

    def forbid_bag(self, names: Sequence[Hashable], bag: Counter[Hashable]) -> None:
        """The opposite: a tree must have more nodes in all, or fewer of some name."""
        groups, model = self._by_name(names, bag), self.model
        fewer = {name: model.addVar(vtype="B") for name in bag}
        for name, flag in fewer.items():
            spare = min(len(groups[name]), len(self.at)) - bag[name] + 1
            model.addCons(quicksum(groups[name]) <= bag[name] - 1 + max(spare, 0) * (1 - flag))
        strangers = [node for name in groups.keys() - bag.keys() for node in groups[name]]
        more = model.addVar(vtype="B")
        model.addCons(quicksum(self.nodes) >= (bag.total() + 1) * more)
        model.addCons(more + quicksum(fewer.values()) + quicksum(strangers) >= 1)

    def _by_name(
        self, names: Sequence[Hashable], bag: Counter[Hashable]
    ) -> dict[Hashable, list[Any]]:
        groups: dict[Hashable, list[Any]] = {name: [] for name in bag}
        for name, node in zip(names, self.nodes, strict=True):
            groups.setdefault(name, []).append(node)
        return groups

    def _used(self, position: int) -> Any:
        return quicksum(node for _, node in self.at[position])

    def _constrain_child(self, position: int) -> None:
        """A used position has one head, in a role that accepts its variant."""
        arcs, accepts = self.into[position], self.part.valency.accepts
        self.model.addCons(self._used(position) <= 1)
        self.model.addCons(self._used(position) == quicksum(arc for _, _, arc in arcs))
        groups: dict[tuple[bool, ...], list[Any]] = defaultdict(list)
        fitting = accepts[[variant for variant, _ in self.at[position]]].T.tolist()
        for _, role, arc in arcs:
            groups[tuple(fitting[role])].append(arc)
        for fits, group in groups.items():
            if not all(fits):
                nodes = (
                    node for (_, node), fit in zip(self.at[position], fits, strict=True) if fit
                )
                self.model.addCons(quicksum(group) <= quicksum(nodes))

    def _constrain_head(self, position: int, leaving: dict[tuple[int, int], list[Any]]) -> None:
        """A position has as many children in each role as its variant takes."""
        variants, nodes = zip(*self.at[position], strict=True)
        minimum = self.part.valency.minimum[list(variants)]
        maximum = self.part.valency.maximum[list(variants)]
        for role in np.flatnonzero(maximum.any(axis=0)).tolist():
            arcs = leaving[position, role]
            most = np.minimum(maximum[:, role], len(arcs)).tolist()
            if arcs:
                self.model.addCons(quicksum(arcs) <= _weighted(most, nodes))
            if minimum[:, role].any():
                self.model.addCons(quicksum(arcs) >= _weighted(minimum[:, role].tolist(), nodes))

    def _forbid_cycle(self, cycle: set[int]) -> None:
        """If a position of the set is used, an arc must enter the set from outside."""
        entering = quicksum(a for j in cycle for head, _, a in self.into[j] if head not in cycle)
        for position in cycle:
            self.model.addCons(entering >= self._used(position))

    def _chosen(self) -> dict[int, tuple[int, int]]:
        """The candidate and the arc of each used position."""
        solution: Any = self.model.getBestSol()
        positions, children = self.part.candidates.positions, self.part.arcs.children
        arcs = {children[a]: a for a, arc in enumerate(self.arcs) if solution[arc] > 0.5}
        nodes = (c for c, node in enumerate(self.nodes) if solution[node] > 0.5)
        return {int(positions[c]): (c, arcs[positions[c]]) for c in nodes}


def _weighted(weights: list[int], variables: tuple[Any, ...]) -> Any:
    return quicksum(w * v for w, v in zip(weights, variables, strict=True) if w)


def find_cycles(heads: dict[int, int]) -> list[set[int]]:
    cycles, seen = [], {ROOT}
    for node in heads:
        path = []
        while node not in seen:
            seen.add(node)
            path.append(node)
            node = heads[node]
        if node in path:
            cycles.append(set(path[path.index(node) :]))
    return cycles
