"""The best trees with different meanings."""

import time
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np

from .decoders import work_for
from .problem import TOLERANCE, Choice, TreeProblem
from .pruning import Regrets

_FIRST_LIMIT = 12.0


class Meanings(NamedTuple):
    """What a tree means, and what a candidate does. Trees of one meaning have the same nodes.

    numbers: Of the candidates. Those with one number mean the same, and others still may.
    """

    of_tree: Callable[[Sequence[Choice]], Hashable]
    of_node: Callable[[int], Hashable]
    numbers: np.ndarray


def best_distinct(
    problem: TreeProblem, best: Sequence[Choice], meanings: Meanings, k: int, seconds: float
) -> tuple[list[Sequence[Choice]], bool]:
    """The best tree of each of the k best meanings, and whether time allowed proving that.

    The compiled search mostly does. Where too many trees differ only in their anchors, SCIP
    goes on. It first asks each time for another bag of nodes, which fills the list quickly.
    It then goes through the trees that have the bags found and could still enter the list.
    """
    from .search import search_k_best

    search = _Search(problem, meanings, k, time.monotonic() + seconds)
    search.add(best)
    asked, exact = k, True
    while exact and len(search.found) < k:
        trees, exact = search_k_best(problem, meanings.numbers, asked, np.inf, work_for(seconds))
        for tree in trees:
            search.add(tree)
        asked *= 2
    if not exact:
        search.bags[1:] = []  # SCIP must meet them in their order
        exact = search.other_bags() and search.same_bags()
    return search.ranked(), exact


class _Search:
    def __init__(self, problem: TreeProblem, meanings: Meanings, k: int, deadline: float) -> None:
        self.problem, self.meanings, self.k, self.deadline = problem, meanings, k, deadline
        self.regrets = Regrets(problem)
        self.found: dict[Hashable, Sequence[Choice]] = {}
        self.bags: list[Counter[Hashable]] = []

    def add(self, tree: Sequence[Choice]) -> None:
        known = self.found.setdefault(meaning := self.meanings.of_tree(tree), tree)
        if self.problem.score(tree) > self.problem.score(known) + TOLERANCE:
            self.found[meaning] = tree
        bag = Counter(self.meanings.of_node(choice.candidate) for choice in tree)
        if bag not in self.bags:
            self.bags.append(bag)

    def ranked(self) -> list[Sequence[Choice]]:
        first, *others = self.found.values()
        return [first, *sorted(others, key=self.problem.score, reverse=True)][: self.k]

    def other_bags(self) -> bool:
        from .scip import Program

        largest, limit = self.regrets.largest(), _FIRST_LIMIT
        while True:
            part = self.regrets.prune(limit)
            if not Program.fits(part, self.deadline):
                return False
            program = Program(part)
            names = [self.meanings.of_node(candidate) for candidate in part.kept]
            for bag in self.bags:
                program.forbid_bag(names, bag)
            floor = -np.inf if limit >= largest else self.regrets.ceiling - limit
            while len(self.bags) < self.k:
                tree, complete = program.solve(floor, self.deadline)
                if tree is not None:
                    self.add(tree)
                if not complete:
                    return False
                if tree is None:
                    break
                program.forbid_bag(names, self.bags[-1])
            if len(self.bags) >= self.k or limit >= largest:
                return True
            limit *= 1.4

    def same_bags(self) -> bool:
        from .scip import Program

        for bag in self.bags[: self.k]:
            part = self.regrets.prune(
                min(self.regrets.ceiling - self._floor(), self.regrets.largest())
            )
            if not Program.fits(part, self.deadline):
                return False
            program = Program(part)
            program.require_bag([self.meanings.of_node(candidate) for candidate in part.kept], bag)
            while True:
                tree, complete = program.solve(self._floor(), self.deadline)
                if not complete:
                    return False
                if tree is None:
                    break
                self.add(tree)
                program.forbid_last()
        return True

    def _floor(self) -> float:
        """What a tree must score to enter the list."""
        ranked = self.ranked()
        return self.problem.score(ranked[-1]) if len(ranked) == self.k else -np.inf
