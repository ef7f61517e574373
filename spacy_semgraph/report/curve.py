"""How well confidence tells right answers from wrong ones."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from .outcome import Outcome


class Point(NamedTuple):
    """What answering only at a confidence of ``threshold`` or more would give.

    coverage: The share of all rows that are answered.
    precision: The share of those answers that are right.
    """

    threshold: float
    coverage: float
    precision: float


def precision_coverage(outcomes: Sequence[Outcome]) -> list[Point]:
    """Give a point for each confidence that an answer has, from the highest down."""
    points = []
    right = answered = 0.0
    total = sum(row.weight for row in outcomes)
    for confidence, good, bad in _ties(outcomes):
        right += good
        answered += good + bad
        points.append(Point(confidence, answered / total, right / answered))
    return points


def at_precision(outcomes: Sequence[Outcome], wanted: float) -> Point | None:
    """Find the most coverage with at least the wanted precision, if any threshold has it."""
    points = reversed(precision_coverage(outcomes))
    return next((point for point in points if point.precision >= wanted), None)


def auroc(outcomes: Sequence[Outcome]) -> float | None:
    """The chance that a right answer is more confident than a wrong one; a tie counts half.

    None unless there are both right and wrong answers.
    """
    right = wrong = wins = 0.0
    for _, good, bad in _ties(outcomes):
        wins += bad * (right + good / 2)
        right += good
        wrong += bad
    return wins / (right * wrong) if right and wrong else None


def _ties(outcomes: Sequence[Outcome]) -> list[tuple[float, float, float]]:
    """Count the right and the wrong answers at each confidence, from the highest down."""
    counts: dict[tuple[float, bool], float] = defaultdict(float)
    for row in (row for row in outcomes if row.predicted):
        counts[row.confidence, row.predicted == row.gold] += row.weight
    levels = sorted({confidence for confidence, _ in counts}, reverse=True)
    return [(level, counts[level, True], counts[level, False]) for level in levels]
