"""Set aside the nodes and arcs that no good tree can use."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .problem import ROOT, ROOT_ROLE, Candidates, Choice, TreeProblem, Valency


class Arcs(NamedTuple):
    """All of shape (arcs,)."""

    heads: np.ndarray
    children: np.ndarray
    roles: np.ndarray
    scores: np.ndarray


@dataclass(frozen=True)
class SparseProblem:
    """A part of a problem, with its positions and roles numbered anew.

    ``kept``, ``positions`` and ``roles`` give the old numbers.
    """

    valency: Valency
    candidates: Candidates
    arcs: Arcs
    kept: np.ndarray
    positions: np.ndarray
    roles: np.ndarray

    def restore(self, candidate: int, arc: int) -> Choice:
        head = self.arcs.heads[arc]
        return Choice(
            int(self.kept[candidate]),
            ROOT if head == ROOT else int(self.positions[head]),
            int(self.roles[self.arcs.roles[arc]]),
        )


class Regrets:
    """How far each choice falls short of the best that its position could have.

    Each candidate pays the prices of its words, and all prices are paid back. If every
    position then chose freely the score would be ``ceiling``. So a tree that uses choices
    with a total regret of r scores at most ``ceiling - r``.
    """

    def __init__(self, problem: TreeProblem) -> None:
        self.problem = problem
        candidates = problem.candidates
        paid = np.cumsum(np.append(0, problem.word_prices))
        self._net = candidates.scores - (paid[candidates.ends] - paid[candidates.starts])
        self.totals = self._net + problem.arc_scores.max(axis=(0, 2))[candidates.positions]
        self.best = np.zeros(problem.n_positions)
        np.maximum.at(self.best, candidates.positions, self.totals)
        self.ceiling = float(self.best.sum() + paid[-1])
        self.of_candidates = self.best[candidates.positions] - self.totals

    def largest(self) -> float:
        """A limit at which ``prune`` keeps everything."""
        arcs = self.problem.arc_scores[np.isfinite(self.problem.arc_scores)]
        regrets = self.of_candidates[np.isfinite(self.of_candidates)]
        return float(2 * regrets.max() + np.ptp(arcs) + 1) if regrets.size else 0.0

    def prune(self, limit: float) -> SparseProblem:
        """Keep all that a tree scoring ``ceiling - limit`` or more may use."""
        valency = self.problem.valency
        kept = np.flatnonzero(self.of_candidates <= limit)
        candidates = self.problem.candidates.take(kept)
        positions, places = np.unique(candidates.positions, return_inverse=True)
        wanted = (valency.maximum[np.unique(candidates.variants)] > 0).any(axis=0)
        wanted[ROOT_ROLE] = True
        roles = np.flatnonzero(wanted)
        valency = Valency(*(table[..., roles] for table in valency))

        as_head = np.full((len(positions) + 1, len(roles)), np.inf)
        as_head[ROOT, ROOT_ROLE] = 0
        rows, columns = np.nonzero(valency.maximum[candidates.variants])
        np.minimum.at(as_head, (places[rows], columns), self.of_candidates[kept][rows])
        as_child = np.full((len(positions), len(roles)), np.inf)
        rows, columns = np.nonzero(valency.accepts[candidates.variants])
        shortfalls = self.best[candidates.positions] - self._net[kept]
        np.minimum.at(as_child, (places[rows], columns), shortfalls[rows])

        heads, arc_roles = np.nonzero(np.isfinite(as_head))
        old_heads = np.append(positions, ROOT)[heads]
        scores = self.problem.arc_scores[old_heads, :, valency.labels[arc_roles]][:, positions]
        regrets = as_head[heads, arc_roles, None] + as_child.T[arc_roles] - scores
        rows, children = np.nonzero(regrets <= limit)
        heads[heads == len(positions)] = ROOT
        arcs = Arcs(heads[rows], children.copy(), arc_roles[rows], scores[rows, children])
        candidates = candidates._replace(positions=places)
        return SparseProblem(valency, candidates, arcs, kept, positions, roles)
