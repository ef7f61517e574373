"""The tree decoders. Each returns a well-formed tree or none, with a bound on the best."""

import time
from collections.abc import Sequence

import numpy as np

from ..settings import GREEDY
from .greedy import decode_greedy
from .problem import TOLERANCE, Choice, Solution, TreeProblem
from .pruning import Regrets
from .unconstrained import decode_unconstrained

_FIRST_LIMIT = 6.0
_FAVOUR = 10.0
WORK = 5_000_000  # past this, the search would take longer than SCIP tends to
_LEAST_WORK, _WORK_PER_SECOND = 100_000, 1e8
_CELLS_PER_SECOND = 1e8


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


def work_for(seconds: float, most: int = WORK) -> int:
    """How many choices the compiled search may look at."""
    return int(min(most, _LEAST_WORK + _WORK_PER_SECOND * seconds))


def decode_cascade(
    problem: TreeProblem, seconds: float, n_steps: int = 30, work: int = WORK
) -> Solution:
    """Search near the unconstrained optimum, then try Frank-Wolfe, then SCIP, up to a proof.

    All work on the choices of low regret. The limit on regret grows until the choices left
    out could not have done better. With ``n_steps`` and ``work`` at 0, SCIP works alone.
    """
    start, enough = None, max(GREEDY.least_nodes, GREEDY.nodes_per_second * seconds)
    if work:
        from .search import decode_search

        began, work = time.monotonic(), work_for(seconds, work)
        start = decode_search(problem, work)
        if start.optimal:
            return start
        seconds -= min(time.monotonic() - began, work / _WORK_PER_SECOND)  # the rest was compiling
    search = _Search(problem)
    search.solution = start or search.solution
    if seconds > 0 and not search.solution.optimal:
        _deepen(search, seconds, n_steps)
    if not search.solution.optimal:
        search.offer(decode_greedy(problem, enough=enough))
    return search.solution


def _deepen(search: _Search, seconds: float, n_steps: int) -> None:
    from .scip import Program

    if n_steps:
        from .frank_wolfe import compile_kernels, relax

        compile_kernels()
    deadline = time.monotonic() + seconds
    limit = max(_FIRST_LIMIT, 1.3 * (search.regrets.ceiling - search.solution.bound))
    while not search.solution.optimal and time.monotonic() < deadline:
        limit = min(limit, search.gap)
        if not _has_time(search.regrets, limit, n_steps, deadline):
            return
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


def _has_time(regrets: Regrets, limit: float, n_steps: int, deadline: float) -> bool:
    """Pruning and Frank-Wolfe cannot be interrupted: start only what there is time for."""
    candidates, valency = regrets.problem.candidates, regrets.problem.valency
    kept = regrets.of_candidates <= limit
    n_positions = len(np.unique(candidates.positions[kept]))
    n_roles = valency.maximum[np.unique(candidates.variants[kept])].any(axis=0).sum()
    cells = n_roles * (n_positions**2 + n_steps * kept.sum()) + n_steps * n_positions**2
    return bool(time.monotonic() + cells / _CELLS_PER_SECOND < deadline)


def decode_scip(problem: TreeProblem, seconds: float) -> Solution:
    """Solve the integer program."""
    return decode_cascade(problem, seconds, n_steps=0, work=0)


def decode_argmax(problem: TreeProblem, seconds: float) -> Solution:
    """A baseline that leaves the grammar out of the choice. An ill-formed result is no parse."""
    search = _Search(problem)
    search.offer(decode_unconstrained(search.regrets))
    return search.solution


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
