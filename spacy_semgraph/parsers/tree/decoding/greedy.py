"""Grow a well-formed tree from the root down, with no search."""

import numpy as np

from .problem import ROOT, ROOT_ROLE, Choice, TreeProblem

_NODE_COST = 5.0  # a guess at what a required child costs once the likely ones are used up


def decode_greedy(
    problem: TreeProblem, favour: np.ndarray | None = None, enough: float = np.inf
) -> list[Choice] | None:
    """A well-formed tree. None does not prove that there is none.

    favour: An addition to the score of each candidate, to steer the choices.
    enough: From so many nodes, it adds only those that are required.
    """
    scores = problem.candidates.scores + (0 if favour is None else favour)
    tree = _Growth(problem, scores, 0.0).grow(enough)
    # Failing that, make the tree small, with few words under its values.
    widths = problem.candidates.ends - problem.candidates.starts
    return tree or _Growth(problem, scores - 1e3 * widths, 1e6).grow(enough)


class _Growth:
    def __init__(self, problem: TreeProblem, scores: np.ndarray, size_cost: float) -> None:
        self.problem = problem
        self.variant_sizes, self.role_sizes = _smallest_sizes(problem)
        self.sizes = self.variant_sizes[problem.candidates.variants]
        self.scores = scores - size_cost * self.sizes
        self.free = np.ones(len(scores), dtype=bool)
        self.tree: list[Choice] = []
        self.room: dict[tuple[int, int], int] = {}  # by head and role
        self.fillers: dict[int, np.ndarray] = {}  # the candidates that each role accepts
        self.spare = problem.n_positions - self.role_sizes[ROOT_ROLE]

    def grow(self, enough: float) -> list[Choice] | None:
        if not self._fill(ROOT, ROOT_ROLE):
            return None
        gains: dict[tuple[int, int], float] = {}  # they only fall, so old ones are upper bounds
        while self.room and len(self.tree) < enough:
            site = max(self.room, key=lambda own: gains.get(own, np.inf))
            gain = self._best(*site, self.spare - self.role_sizes[site[1]])[1]
            if gain <= 0 or not self.room[site]:
                del self.room[site]
                continue
            if gain != gains.get(site):
                gains[site] = gain
                continue
            before = list(self.tree)
            self.room[site] -= 1
            self.spare -= self.role_sizes[site[1]]
            if not self._fill(*site):
                return before
        return self.tree

    def _best(self, head: int, role: int, spare: int) -> tuple[int, float]:
        candidates, valency = self.problem.candidates, self.problem.valency
        if role not in self.fillers:
            self.fillers[role] = np.flatnonzero(valency.accepts[:, role][candidates.variants])
        own = self.fillers[role]
        extra = self.sizes[own] - self.role_sizes[role]
        arcs = self.problem.arc_scores[head, :, valency.labels[role]]
        gains = self.scores[own] + arcs[candidates.positions[own]]
        fits = self.free[own] & (extra <= spare)
        gains = np.where(fits, gains - _NODE_COST * extra * (gains < 0), -np.inf)
        return (int(own[gains.argmax()]), float(gains.max())) if gains.size else (-1, -np.inf)

    def _fill(self, head: int, role: int) -> bool:
        """Attach the best child in a role, and all that it requires."""
        candidates, valency = self.problem.candidates, self.problem.valency
        pending = [(head, role)]
        for head, role in pending:
            chosen, gain = self._best(head, role, self.spare)
            if gain == -np.inf:
                return False
            self.tree.append(Choice(chosen, head, role))
            self.spare -= self.sizes[chosen] - self.role_sizes[role]
            position, variant = int(candidates.positions[chosen]), candidates.variants[chosen]
            start = np.maximum(candidates.starts, candidates.starts[chosen])
            end = np.minimum(candidates.ends, candidates.ends[chosen])
            self.free &= (candidates.positions != position) & (start >= end)
            for own in np.flatnonzero(valency.maximum[variant]).tolist():
                pending += [(position, own)] * valency.minimum[variant, own]
                self.room[position, own] = (
                    valency.maximum[variant, own] - valency.minimum[variant, own]
                )
        return True


def _smallest_sizes(problem: TreeProblem) -> tuple[np.ndarray, np.ndarray]:
    """The fewest nodes that complete each variant, and that fill each role."""
    valency, too_many = problem.valency, problem.n_positions + 1
    present = np.isin(np.arange(len(valency.accepts)), problem.candidates.variants)
    roles = np.full(len(valency.labels), too_many)
    while True:
        variants = np.where(present, np.minimum(1 + valency.minimum @ roles, too_many), too_many)
        smaller = np.where(valency.accepts, variants[:, None], too_many).min(axis=0)
        if np.array_equal(smaller, roles):
            return variants, roles
        roles = smaller
