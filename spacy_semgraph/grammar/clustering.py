"""Group concepts into types, by the places in which they occur."""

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
    totals: Counter[Concept] = Counter()
    for here in seen.values():
        totals.update(here)
    outermost = [concept for concept, _ in roots.most_common() if concept not in totals]
    groups = [[concept] for concept, _ in totals.most_common()]
    rows = {concept: row for row, (concept,) in enumerate(groups)}
    counts = np.zeros((len(groups), len(seen)))
    for column, here in enumerate(seen.values()):
        counts[[rows[concept] for concept in here], column] = list(here.values())
    sizes, reused = counts.sum(axis=1), counts.sum(axis=0) > 1
    lone = ((counts == 1) & reused).sum(axis=1)
    free = np.array([concept not in apart for (concept,) in groups], dtype=bool)
    losses = np.array([_merger_losses(counts, sizes, free, i) for i in range(len(groups))])
    while losses.size:
        kept, gone = sorted(divmod(int(losses.argmin()), len(groups)))
        loss, misses = losses[kept, gone], lone.sum() / roots.total()
        if np.isinf(loss) or (loss > _CHANCE and misses <= MISS_RATE):
            break
        groups[kept], groups[gone] = groups[kept] + groups[gone], []
        counts[kept] += counts[gone]
        sizes[kept] += sizes[gone]
        lone[kept], lone[gone] = ((counts[kept] == 1) & reused).sum(), 0
        free[gone] = False
        losses[gone] = losses[:, gone] = np.inf
        losses[kept] = losses[:, kept] = _merger_losses(counts, sizes, free, kept)
    groups.append([concept for concept in outermost if concept not in apart])
    groups += [[concept] for concept in outermost if concept in apart]
    return [group for group in groups if group]


def _merger_losses(counts: np.ndarray, sizes: np.ndarray, free: np.ndarray, row: int) -> np.ndarray:
    """The log-likelihood of places given types that is lost by merging this type with each."""
    losses = np.full(len(counts), np.inf)
    if not free[row]:
        return losses
    others, places = np.flatnonzero(free), np.flatnonzero(counts[row])
    own, theirs = counts[row, places], counts[np.ix_(others, places)]
    theirs_covered = theirs.sum(axis=1) >= _OVERLAP * sizes[others]
    own_covered = (theirs > 0) @ own >= _OVERLAP * sizes[row]
    alike = (theirs_covered | own_covered) & (others != row)
    partners = others[alike]
    lost = _mixing(sizes[partners], sizes[row]) - _mixing(theirs[alike], own).sum(axis=1)
    losses[partners] = lost.round(6)  # so that ties go by frequency, and not by rounding errors
    return losses


def _mixing(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    both, first, second = (counts * np.log(np.maximum(counts, 1)) for counts in (a + b, a, b))
    return both - first - second
