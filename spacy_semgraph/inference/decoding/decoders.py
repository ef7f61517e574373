"""The three decoders. Each returns a well-formed tree or none, with a bound on the best."""

from __future__ import annotations

import time
from collections.abc import Sequence

import numpy as np

from .greedy import decode_greedy
from .problem import TOLERANCE, Choice, Solution, TreeProblem
from .pruning import Regrets
from .unconstrained import decode_unconstrained

_FIRST_LIMIT = 6.0
_FAVOUR = 10.0


class _Search:
    """The best tree and the best bound so far."""

    def __init__(self, problem: TreeProblem) -> None:
        self.problem = problem
        self.regrets = Regrets(problem)
        self.solution = Solution(None, -np.inf, self.regrets.ceiling)

    @property
    def gap(self) -> float:
        """The regret within which any better tree lies."""
        return min(self.regrets.ceiling - self.solution.score + TOLERANCE, self.regrets.largest())

    def offer(self, *trees: Sequence[Choice] | None) -> None:
        for tree in filter(None, trees):
            if (score := self.problem.score(tree)) > self.solution.score:
                self.solution = Solution(tree, score, self.solution.bound)

    def tighten(self, bound: float, limit: float) -> None:
        """Take in a bound that holds for the trees within a limit of regret."""
        outside = -np.inf if limit >= self.gap else self.regrets.ceiling - limit
        best = self.solution
        bound = min(best.bound, max(bound, outside, best.score))
        self.solution = Solution(best.tree, best.score, bound)


def decode_cascade(problem: TreeProblem, seconds: float, n_steps: int = 30) -> Solution:
    """Try the unconstrained optimum, then Frank-Wolfe, then SCIP, until one is proved best.

    The last two work on the choices of low regret. The limit on regret grows until the
    choices left out could not have done better. With ``n_steps`` at 0, SCIP works alone.
    """
    search = _Search(problem)
    if n_steps:
        search.offer(decode_unconstrained(search.regrets))
    if seconds > 0 and not search.solution.optimal:
        _deepen(search, seconds, n_steps)
    if not search.solution.optimal:
        search.offer(decode_greedy(problem))
    return search.solution


def _deepen(search: _Search, seconds: float, n_steps: int) -> None:
    from .scip import Program

    if n_steps:
        from .frank_wolfe import compile_kernels, relax

        compile_kernels()
    deadline = time.monotonic() + seconds
    limit = _FIRST_LIMIT
    while not search.solution.optimal and time.monotonic() < deadline:
        limit = min(limit, search.gap)
        part = search.regrets.prune(limit)
        bound = np.inf
        if n_steps:
            trees, bound, _ = relax(search.problem, part, n_steps)
            search.offer(*trees)
        if bound > search.solution.score + TOLERANCE:
            tree, complete = None, False
            if Program.fits(part, deadline):
                tree, complete = Program(part).solve(search.solution.score, deadline)
            search.offer(tree)
            if not complete:
                search.tighten(bound, limit)
                return
        search.tighten(search.solution.score, limit)
        limit *= 1.6


def decode_scip(problem: TreeProblem, seconds: float) -> Solution:
    """Solve the integer program."""
    return decode_cascade(problem, seconds, n_steps=0)


def decode_frank_wolfe(problem: TreeProblem, seconds: float, n_steps: int = 300) -> Solution:
    """Take a fixed number of Frank-Wolfe steps, and round the last point greedily."""
    search = _Search(problem)
    search.offer(decode_unconstrained(search.regrets) or decode_greedy(problem))
    if seconds > 0 and not search.solution.optimal:
        from .frank_wolfe import relax

        limit = search.gap
        trees, bound, shares = relax(problem, search.regrets.prune(limit), n_steps)
        search.offer(*trees, decode_greedy(problem, _FAVOUR * shares))
        search.tighten(bound, limit)
    return search.solution
