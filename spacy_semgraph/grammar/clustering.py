"""Group concepts into types, by the places in which they occur."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Mapping
from typing import TypeVar

import numpy as np

Place = TypeVar("Place", bound=Hashable)
Concept = TypeVar("Concept", bound=Hashable)

MISS_RATE = 0.002
"""The share of new programs that may be expected to fall outside the grammar."""

_CHANCE = 3.0  # a loss of log-likelihood that chance explains
_OVERLAP = 0.7  # how much of one type's use must be in places where the other occurs


def cluster(
    seen: Mapping[Place, Counter[Concept]],
    roots: Counter[Concept],
    apart: Collection[Concept],
) -> list[list[Concept]]:
    """Merge concepts into types, commonest first.

    Of the types that mostly stand in the same places, the two whose merger loses the
    least likelihood are merged. That goes on while the loss is within chance, or while
    too many new programs would be refused, by the Good-Turing estimate: the share of
    programs that hold the only example of a type in a place.

    seen: For each place, how often each concept stood in it.
    roots: The same for whole programs. Any type may be a program, so that is no likeness.
    apart: Concepts that keep a type of their own.
    """
    totals: Counter[Concept] = sum(seen.values(), Counter())
    outermost = [concept for concept, _ in roots.most_common() if concept not in totals]
    groups = [[concept] for concept, _ in totals.most_common()]
    counts = np.array([[here[c] for here in seen.values()] for (c,) in groups], dtype=float)
    free = np.array([concept not in apart for (concept,) in groups], dtype=bool)
    losses = np.array([_merger_losses(counts, free, i) for i in range(len(groups))])
    while losses.size and np.isfinite(losses.min()):
        kept, gone = sorted(map(int, np.unravel_index(losses.argmin(), losses.shape)))
        misses = (counts[:, counts.sum(axis=0) > 1] == 1).sum() / roots.total()
        if losses.min() > _CHANCE and misses <= MISS_RATE:
            break
        groups[kept], groups[gone] = groups[kept] + groups[gone], []
        counts[kept] += counts[gone]
        counts[gone], free[gone] = 0, False
        for i in (kept, gone):
            losses[i] = losses[:, i] = _merger_losses(counts, free, i)
    groups.append([concept for concept in outermost if concept not in apart])
    groups += [[concept] for concept in outermost if concept in apart]
    return [group for group in groups if group]


def _log_likelihood(counts: np.ndarray) -> np.ndarray:
    """Of the places given the type, for each row."""
    total = counts.sum(axis=-1)
    by_place = (counts * np.log(np.maximum(counts, 1))).sum(axis=-1)
    return np.asarray(by_place - total * np.log(np.maximum(total, 1)))


def _merger_losses(counts: np.ndarray, free: np.ndarray, row: int) -> np.ndarray:
    own = counts[row]
    theirs_covered = counts @ (own > 0) >= _OVERLAP * counts.sum(axis=1)
    own_covered = (counts > 0) @ own >= _OVERLAP * own.sum()
    partners = free & free[row] & (theirs_covered | own_covered)
    partners[row] = False
    others = counts[partners]
    losses = np.full(len(counts), np.inf)
    losses[partners] = (
        _log_likelihood(others) + _log_likelihood(own) - _log_likelihood(others + own)
    )
    return losses
