"""How far to trust the second scorer against the first."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .settings import FITTING

USUAL_TRUST = FITTING.usual_weights[1] / sum(FITTING.usual_weights)


class SecondScorer(NamedTuple):
    """The weights of its network by name, and its share of a program's score, from 0 to 1."""

    weights: Mapping[str, np.ndarray]
    trust: float


Contest = Sequence[tuple[float, float, bool]]
"""For each program found for a dev row: its two scores, and whether it is right."""


def fit_trust(contests: Sequence[Contest]) -> float:
    """The mix under which the right programs are likeliest. Few rows move it little."""
    from scipy.optimize import minimize

    tables = [np.array(own) for own in contests if len({right for *_, right in own}) == 2]

    def cost(logs: np.ndarray) -> float:
        total = float(np.square(logs - np.log(FITTING.usual_weights)).sum())
        for table in tables:
            scores = table[:, :2] @ np.exp(logs)
            right = np.logaddexp.reduce(scores[table[:, 2] > 0]) - np.logaddexp.reduce(scores)
            total -= np.logaddexp(right, np.log(FITTING.flukes))
        return total

    first, second = np.exp(minimize(cost, np.log(FITTING.usual_weights)).x)
    return float(second / (first + second))
