"""What each sign adds to the log-odds that a parse is right, and how dev rows adjust that."""

from collections.abc import Mapping, Sequence

import numpy as np

from .settings import FITTING

FOR_PROGRAMS = {
    "bias": 2.59,
    "surprise": -0.16,
    "rivalry": -0.36,
    "other_concepts": -0.52,
    "log_unused": -0.7,
    "unseen_stop_words": -0.57,
    "unseen_names": -2.26,
    "distance": -0.53,
}
FOR_LABELS = {"bias": 2.41, "weakness": -0.49, "other_concepts": -0.41, "unlike_label": -0.98}
"""benchmarks/weights.py fits both on the dev rows of several corpora, with rows to refuse."""

RARE = {
    "refused": -0.8,
    "unseen_numbers": -3.0,
    "lost_negations": -3.0,
    "misspelt_names": -2.0,
    "partial_names": -1.0,
    "no_support": -2.5,
    "repeats": -3.0,
    "new_concepts": -0.75,
    "new_outline": -0.5,
    "confusion": -0.1,
}
"""Signs of a wrong answer that too few of those rows show to fit them. They start from these."""

OF_THE_DATA = ("new_values",)
"""Signs that mean a slip in some applications and nothing in others. Only dev rows weigh them."""

NODE_WEIGHTS = (1.5, -0.6)


def fit_weights(
    start: Mapping[str, float],
    signs: Sequence[Mapping[str, float]],
    right: Sequence[bool],
    made_up: Sequence[bool],
    has_refusals: bool,
) -> dict[str, float]:
    """Adjust the weights against each other, and then set how sure the parser may be.

    Dev rows are mostly in scope, and would have it answer anything. So a weight keeps some of
    its size, and only many errors move the point of even odds. Only real rows to refuse
    can show that it may be surer than it starts.
    """
    from scipy.optimize import minimize

    start = {**start, **dict.fromkeys(OF_THE_DATA, -0.5)}
    names = [name for name in start if name != "bias"]
    usual = np.array([name not in OF_THE_DATA for name in names], dtype=float)
    terms = np.array([[start[name] * own.get(name, 0.0) for name in names] for own in signs])
    counts, sides = np.where(made_up, FITTING.made_up, 1.0), np.where(right, 1.0, -1.0)
    firmness = np.array([FITTING.prior_strength * (0.5 if n in RARE else 2) for n in names])
    firmness[usual == 0] = FITTING.open_prior

    def cost(fitted: np.ndarray) -> float:
        factors, bias = fitted[:-1], fitted[-1]
        misfit = counts @ np.logaddexp(0, -sides * (terms @ factors + bias))
        return float(misfit + (firmness @ (factors - usual) ** 2 + (bias - start["bias"]) ** 2) / 2)

    least = usual * [FITTING.least_factors[name in RARE] for name in names]
    bounds = [(own, None) for own in (*least, None)]
    factors = minimize(cost, np.append(usual, start["bias"]), bounds=bounds).x[:-1]
    scale, shift = _fit_scale(
        sides * (terms @ factors + start["bias"]), sides, counts, has_refusals
    )
    fitted = {n: float(scale * own * start[n]) for n, own in zip(names, factors, strict=True)}
    return {"bias": scale * start["bias"] + shift, **fitted}


def _misfit(log_odds: np.ndarray, right: Sequence[bool]) -> float:
    return float(np.logaddexp(0, np.where(right, -log_odds, log_odds)).sum())


def _fit_scale(
    margins: np.ndarray, sides: np.ndarray, counts: np.ndarray, may_rise: bool
) -> tuple[float, float]:
    """sides: 1 for a right parse, and else -1. margins: Its log-odds times that."""
    from scipy.optimize import minimize

    def cost(fitted: np.ndarray) -> float:
        scale, shift = fitted
        prior = FITTING.prior_strength * (scale - 1) ** 2 / 2
        prior -= (1 + FITTING.tolerance * counts.sum()) * shift
        return float(counts @ np.logaddexp(0, -scale * margins - sides * shift) + prior)

    scales = FITTING.scales if may_rise else (FITTING.scales[0], 1.0)
    scale, shift = minimize(cost, np.array([1.0, 0.0]), bounds=[scales, (None, 0)]).x
    return float(scale), float(shift)


def fit_nodes(features: np.ndarray, right: Sequence[bool]) -> tuple[float, ...]:
    """The most probable weights under a normal prior. More doubt never raises the confidence."""
    from scipy.optimize import minimize

    prior, strengths = np.array(NODE_WEIGHTS), np.array([0.25, FITTING.prior_strength])

    def cost(weights: np.ndarray) -> float:
        return _misfit(features @ weights, right) + float(strengths @ (weights - prior) ** 2 / 2)

    return tuple(map(float, minimize(cost, prior, bounds=[(None, None), (None, prior[1] / 3)]).x))
