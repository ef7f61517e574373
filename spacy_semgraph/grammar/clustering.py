"""Group concepts into types, by the places in which they occur."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Mapping
from typing import TypeVar

import numpy as np

Place = TypeVar("Place", bound=Hashable)
Concept = TypeVar("Concept", bound=Hashable)

MISS_RATE = 0.01
"""The share of new programs that may be expected to fall outside the grammar."""

_CHANCE = 3.0  # a loss of log-likelihood that chance explains
_UNSETTLED = 0.05  # a place whose next argument is of a new type more often than this


def cluster(
    seen: Mapping[Place, Counter[Concept]], n_programs: int, apart: Collection[Concept]
) -> tuple[list[list[Concept]], dict[Place, list[int]]]:
    """Merge concepts into types, and say which types each place accepts.

    Of the types that share a place, the two whose merger loses the least likelihood
    are merged. That goes on while the loss is within chance, or while too many new
    programs would be refused, by the Good-Turing estimate: the share of programs that
    hold the only example of a type in a place.

    seen: For each place, how often each concept stood in it.
    apart: Concepts that keep a type of their own.
    RETURNS: The concepts of each type, commonest first, and the types of each place.
    """
    totals: Counter[Concept] = sum(seen.values(), Counter())
    groups = [[concept] for concept, _ in totals.most_common()]
    counts = np.array([[here[c] for here in seen.values()] for (c,) in groups], dtype=float)
    counts = counts.reshape(len(groups), len(seen))
    free = np.array([concept not in apart for (concept,) in groups], dtype=bool)
    alive = np.ones(len(groups), dtype=bool)
    losses = np.array([_merger_losses(counts, free, i) for i in range(len(groups))])
    well_known = counts.sum(axis=0) >= 1 / _UNSETTLED
    while losses.size and np.isfinite(losses.min()):
        kept, gone = sorted(map(int, np.unravel_index(losses.argmin(), losses.shape)))
        misses = (counts[:, well_known] == 1).sum() / n_programs
        if losses.min() > _CHANCE and misses <= MISS_RATE:
            break
        groups[kept] += groups[gone]
        counts[kept] += counts[gone]
        counts[gone] = 0
        free[gone] = alive[gone] = False
        for i in (kept, gone):
            losses[i] = losses[:, i] = _merger_losses(counts, free, i)
    accepted = _widen(counts[alive])
    types = [group for group, lives in zip(groups, alive, strict=True) if lives]
    return types, {place: np.flatnonzero(accepted[:, i]).tolist() for i, place in enumerate(seen)}


def _log_likelihood(counts: np.ndarray) -> np.ndarray:
    """Of the places given the type, for each row."""
    total = counts.sum(axis=-1)
    by_place = (counts * np.log(np.maximum(counts, 1))).sum(axis=-1)
    return np.asarray(by_place - total * np.log(np.maximum(total, 1)))


def _merger_losses(counts: np.ndarray, free: np.ndarray, row: int) -> np.ndarray:
    losses = np.full(len(counts), np.inf)
    partners = free & free[row] & (counts[:, counts[row] > 0].sum(axis=1) > 0)
    partners[row] = False
    others = counts[partners]
    before = _log_likelihood(others) + _log_likelihood(counts[row])
    losses[partners] = before - _log_likelihood(others + counts[row])
    return losses


def _widen(counts: np.ndarray) -> np.ndarray:
    """Let a place with few examples accept what goes with its types in other places.

    The first place is the root, where types meet that have nothing else in common.
    """
    seen = counts > 0
    together = (seen[:, 1:].astype(int) @ seen[:, 1:].T) > 0
    unsettled = (counts == 1).sum(axis=0) > _UNSETTLED * counts.sum(axis=0)
    return np.asarray(seen | (((together.astype(int) @ seen) > 0) & unsettled))
