"""What every decoder takes and returns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

ROOT = -1
"""The head of a tree's first node."""

ROOT_ROLE = 0
UNLIMITED = 10_000
COUNT = np.int16  # for numbers of children, of which a large grammar has millions
TOLERANCE = 1e-5


class Valency(NamedTuple):
    """A grammar in numbers. A role is an arc label with the variants that may fill it.

    labels: The label of each role. Shape (roles,).
    accepts: Whether a variant may fill a role. Shape (variants, roles).
    minimum, maximum: How many children a variant takes in a role. The same shape.
    """

    labels: np.ndarray
    accepts: np.ndarray
    minimum: np.ndarray
    maximum: np.ndarray


class Candidates(NamedTuple):
    """The nodes that a tree may use, at most one on each position. All of shape (candidates,).

    starts, ends: The words that a candidate keeps to itself, the end excluded.
    """

    positions: np.ndarray
    variants: np.ndarray
    scores: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    def take(self, indices: np.ndarray) -> Candidates:
        return Candidates(*(column[indices] for column in self))


class Choice(NamedTuple):
    """A node of a tree: a candidate, the position of its head, and the role that it fills."""

    candidate: int
    head: int
    role: int


@dataclass(frozen=True)
class TreeProblem:
    """Find the well-formed tree with the highest score. An empty position scores 0.

    arc_scores: Shape (heads + 1, children, labels). The last row, ``ROOT``, scores a
        position as the root. Impossible arcs, such as loops, score minus infinity.
    word_prices: A guess, not below 0, at what each word is worth to the candidate that
        keeps it. The optimum does not depend on it; the closer it is, the tighter the bounds.
    """

    valency: Valency
    candidates: Candidates
    arc_scores: np.ndarray
    word_prices: np.ndarray

    @property
    def n_positions(self) -> int:
        return int(self.arc_scores.shape[1])

    def score(self, tree: Sequence[Choice]) -> float:
        positions, labels = self.candidates.positions, self.valency.labels
        return float(
            sum(
                self.candidates.scores[c] + self.arc_scores[head, positions[c], labels[role]]
                for c, head, role in tree
            )
        )


def one_node_problem() -> TreeProblem:
    """It has the types of any other, so the kernels that solve it serve for all."""
    zero = np.zeros(1, dtype=np.int64)
    none = np.zeros((1, 1), dtype=COUNT)
    valency = Valency(zero, np.ones((1, 1), dtype=bool), none, none)
    candidates = Candidates(zero, zero, np.ones(1), zero, zero)
    return TreeProblem(valency, candidates, np.array([[[-np.inf]], [[0.0]]]), np.zeros(1))


@dataclass(frozen=True)
class Solution:
    """The best tree found, if any, and a score that no well-formed tree exceeds."""

    tree: Sequence[Choice] | None
    score: float
    bound: float

    @property
    def optimal(self) -> bool:
        """Whether nothing better exists. With no tree, that none exists at all."""
        return self.score >= self.bound - TOLERANCE


Decoder = Callable[[TreeProblem, float], Solution]
"""Takes a problem, and the seconds that it may spend."""
