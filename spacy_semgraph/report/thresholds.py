"""Choose a threshold whose precision holds on new rows, and not only on those at hand."""

import math
from collections.abc import Sequence

import numpy as np

from .curve import Point
from .outcome import Outcome

RISK = 0.05
"""The chance that the rows at hand overrate the precision at a threshold as much as is allowed."""


def rows_needed(precision: float) -> int:
    """How many answers it takes to show a precision, if none of them is wrong."""
    return max(1, math.ceil(math.log(RISK) / math.log(min(max(precision, 1e-9), 1 - 1e-6))))


def choose_threshold(outcomes: Sequence[Outcome], precision: float) -> Point | None:
    """The lowest at which the Clopper-Pearson bound reaches the precision, if there is one.

    A row counts by its weight, and rows of unequal weight as fewer (Kish's effective number).
    """
    answers = sorted((row for row in outcomes if row.predicted), key=lambda row: -row.confidence)
    if not answers:
        return None
    confidences = np.array([row.confidence for row in answers])
    weights = np.array([row.weight for row in answers])
    totals = weights.cumsum()
    shares = (weights * [row.predicted == row.gold for row in answers]).cumsum() / totals
    counts = totals**2 / np.square(weights).cumsum()
    holds = _least_precision(shares * counts, (1 - shares) * counts) >= precision
    holds &= np.append(np.diff(confidences) < 0, True) & (confidences > 0)
    if not holds.any():
        return None
    last = np.flatnonzero(holds)[-1]
    coverage = totals[last] / sum(row.weight for row in outcomes)
    return Point(float(confidences[last]), float(coverage), float(shares[last]))


def _least_precision(right: np.ndarray, wrong: np.ndarray) -> np.ndarray:
    from scipy.special import betaincinv

    return np.asarray(betaincinv(np.maximum(right, 1e-9), wrong + 1, RISK))
