"""The graph decoders: supertags and then arcs (thesis §6.3), or each arc on its own."""

import time

import numpy as np

from .matching import match
from .problem import Choices, GraphProblem, GraphSolution, Link, Supertags, count_overlaps
from .settings import GRAPHS
from .spanning import decode_spanning


def decode_supertags(
    problem: GraphProblem, seconds: float, shortcuts: bool = True
) -> GraphSolution | None:
    """Find the best supertags that meet companionship, and then the best arcs for them.

    If no well-formed graph has those supertags, both are chosen together.

    shortcuts: Whether to do without SCIP where the argmax and a matching are enough.
    """
    deadline = time.monotonic() + seconds
    if problem.loose:
        return decode_spanning(problem, best_supertags(problem), deadline)
    supertags, optimal = choose_supertags(problem, deadline, shortcuts)
    if supertags is None:
        return None
    links = _match(problem, supertags, problem.arcs) if shortcuts else None
    if links is not None:
        return _nested(problem, GraphSolution(supertags, links, optimal))
    if time.monotonic() >= deadline:
        return None
    from .scip import solve_arcs

    sites, roots = _only(problem.sites, supertags.sites), _only(problem.roots, supertags.roots)
    solution = solve_arcs(problem._replace(sites=sites, roots=roots), deadline)
    if solution is None and time.monotonic() < deadline:
        solution = solve_arcs(problem._replace(arcs=GRAPHS.arc_weight * problem.arcs), deadline)
    return solution and _nested(problem, solution._replace(optimal=optimal and solution.optimal))


def decode_independent(problem: GraphProblem, seconds: float) -> GraphSolution:
    """Give each pair its best label, or none. The graph may be ill-formed (thesis §6.5.2)."""
    pairs = np.argwhere(problem.arcs.max(axis=2, initial=0) > 0).tolist()
    links = [(head, child, int(problem.arcs[head, child].argmax())) for head, child in pairs]
    return GraphSolution(best_supertags(problem), links, True)


def choose_supertags(
    problem: GraphProblem, deadline: float, shortcuts: bool = True
) -> tuple[Supertags | None, bool]:
    """The best supertags that meet companionship, and whether that is proved."""
    if shortcuts and meets_companionship(problem, best := best_supertags(problem)):
        return best, True
    if time.monotonic() >= deadline:
        return None, False
    from .scip import solve_supertags

    return solve_supertags(problem, deadline)


def best_supertags(problem: GraphProblem) -> Supertags:
    return Supertags(problem.sites.scores.argmax(axis=1), problem.roots.scores.argmax(axis=1))


def meets_companionship(problem: GraphProblem, supertags: Supertags) -> bool:
    """Whether each label can have as many sites as roots, and those can join all vertices."""
    n = len(problem.words)
    sites = np.minimum(problem.sites.most[supertags.sites], n)
    roots = np.minimum(problem.roots.most[supertags.roots], n)
    joinable = sites.sum() >= n - 1 and (n == 1 or (sites + roots).any(axis=1).all())
    return bool(
        (problem.shape.parts or joinable)
        and (problem.sites.least[supertags.sites].sum(axis=0) <= roots.sum(axis=0)).all()
        and (problem.roots.least[supertags.roots].sum(axis=0) <= sites.sum(axis=0)).all()
    )


def _only(choices: Choices, bags: np.ndarray) -> Choices:
    chosen = np.arange(choices.scores.shape[1]) == bags[:, None]
    return choices._replace(scores=np.where(chosen, choices.scores, -np.inf))


def _match(problem: GraphProblem, supertags: Supertags, arcs: np.ndarray) -> list[Link] | None:
    links = match(problem, supertags, arcs)
    return links if links is not None and problem.shape.admits(len(arcs), links) else None


def _nested(problem: GraphProblem, solution: GraphSolution) -> GraphSolution:
    """Where training arcs never cross, or none with the same label, prefer arcs that do not.

    Under a concave cost of length, nested arcs are cheaper than crossing ones.
    """
    words = problem.words.tolist()

    def cross(links: list[Link]) -> bool:
        _, crossing, alike = count_overlaps((words[h], words[c], label) for h, c, label in links)
        return bool(alike if problem.shape.crossing else crossing)

    if (problem.shape.crossing and problem.shape.like_crossing) or not cross(solution.links):
        return solution
    lengths = np.sqrt(abs(problem.words[:, None] - problem.words))[:, :, None]
    for cost in GRAPHS.nesting_costs:
        links = _match(problem, solution.supertags, problem.arcs - cost * lengths)
        if links is not None and not cross(links):
            return GraphSolution(solution.supertags, links, False)
    return solution
