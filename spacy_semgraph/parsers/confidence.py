"""How likely a parse is to be right. docs/confidence.md explains the signs."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from .settings import FITTING
from .trust import USUAL_TRUST

WEIGHTS = {
    "bias": 3.0,
    "surprise": -0.24,
    "confusion": -0.2,
    "unused": -1.1,
    "guessed_rarity": -1.8,
    "unseen_first_word": -1.5,
    "unseen_stop_words": -0.55,
    "unseen_numbers": -7.0,
    "lost_negations": -5.0,
    "no_known_word": -0.85,
    "no_telling_word": -1.4,
    "only_new_values": -0.6,
    "misspelt_names": -2.0,
    "partial_names": -1.0,
    "new_concepts": -0.75,
    "far": -1.7,
    "lead_in": -0.3,
    "negations_in_lead_in": -0.5,
    "refusing": -0.5,
}
"""What each sign adds to the log-odds that a parse is right, until rows adjust them.

The signs come from ``Calibration.signs``, ``known_words.read_signs`` and each formalism's parser.
One that is not listed here has a weight only in some stored models.
"""

# In some domains these signs are common. Their weights hold for this share of rows, and grow
# with the surprise of the sign where fewer rows have it.
_BY_SHARE, _SHARE = ("no_known_word", "no_telling_word"), 0.1
_NODE_WEIGHTS = (1.5, -0.6)


class Doubts(NamedTuple):
    """What speaks against a program, in nats: for the whole, and for each node.

    split: Apart from the total, the doubt whether a value of several words is several values.
    """

    total: float
    nodes: np.ndarray
    split: float = 0.0


class Evidence(NamedTuple):
    """What the confidence of a parse rests on.

    signs: What its words show, by the names of ``WEIGHTS``.
    vectors: Of its words. Shape (words, width).
    copied: The words that its values are copied from.
    n_new: How many of those values no training row has.
    start: The first word after a lead-in.
    """

    doubts: Doubts
    signs: Mapping[str, float]
    vectors: np.ndarray
    copied: Collection[int] = ()
    n_new: int = 0
    start: int = 0


class DevParse(NamedTuple):
    """The parse of a dev row: whether its graph is right, and whether each node is."""

    evidence: Evidence
    right: bool
    right_nodes: Sequence[bool]
    in_scope: bool = True


class Novelty(NamedTuple):
    """The log of the mean squared Mahalanobis distance of words from those of the training rows."""

    mean: np.ndarray
    whitening: np.ndarray

    @classmethod
    def fit(cls, sentences: Sequence[np.ndarray]) -> Novelty:
        words = np.concatenate(sentences)
        covariance = np.cov(words.T, bias=True)
        covariance += (FITTING.shrinkage * np.diag(covariance).mean() + 1e-6) * np.eye(
            len(covariance)
        )
        return cls._of(words.mean(axis=0), covariance)

    @classmethod
    def _of(cls, mean: np.ndarray, covariance: np.ndarray) -> Novelty:
        whitening = np.linalg.inv(np.linalg.cholesky(covariance)).T
        return cls(mean.astype("float32"), whitening.astype("float32", order="C"))

    def widened(self, sentences: Sequence[np.ndarray]) -> Novelty:
        """These sentences become usual too, and none that was usual gets farther."""
        words = np.concatenate(sentences).astype(float) - self.mean
        root = np.linalg.inv(self.whitening.astype(float))
        return self._of(self.mean, root.T @ root + words.T @ words / len(words))

    def __call__(self, vectors: np.ndarray) -> float:
        from .kernels import mean_square

        centred = np.ascontiguousarray(vectors - self.mean, dtype=np.float32)
        return math.log(1e-6 + mean_square(centred, self.whitening))


@dataclass(frozen=True, kw_only=True)
class Calibration:
    """Logistic models of a graph and of a node being right.

    graph: The weight of each sign. One that is not listed weighs nothing.
    usual_novelty: The mean and the standard deviation for sentences in scope.
    margin: How many such deviations above that mean a sentence begins to be far.
    with_values: Whether copied words count toward the novelty. A value may be anything, so they
        do only if the dev rows have shown how far new ones lie.
    trust: The second scorer's share of a program's score.
    """

    graph: Mapping[str, float] = field(default_factory=WEIGHTS.copy)
    node: tuple[float, ...] = _NODE_WEIGHTS
    novelty: Novelty | None = None
    usual_novelty: tuple[float, float] = (0.0, 1.0)
    margin: float = 0.5
    with_values: bool = False
    trust: float = USUAL_TRUST

    @classmethod
    def fit(cls, dev: Sequence[DevParse], training: Sequence[Evidence]) -> Calibration:
        """Either may be empty. With few dev rows, the result stays near the defaults."""
        found = [parse.evidence for parse in dev]
        usual = [parse.evidence for parse in dev if parse.in_scope]
        vectors = [evidence.vectors for evidence in training]
        start = cls._fit_novelty(usual, vectors) if len(vectors) > 1 else cls()
        weights = WEIGHTS.copy()
        for name in _BY_SHARE:
            share = max(_share(name, usual), _share(name, training))
            weights[name] *= math.log(share) / math.log(_SHARE)
        start = replace(start, graph=weights)
        if not dev:
            return start
        scale, shift = _fit_scale(list(map(start.log_odds, found)), [parse.right for parse in dev])
        graph = {name: scale * own + shift * (name == "bias") for name, own in weights.items()}
        right = [right for parse in dev for right in parse.right_nodes]
        nodes = np.concatenate([_node_features(evidence.doubts) for evidence in found])
        return replace(start, graph=graph, node=_fit_nodes(nodes, right))

    def after_training(self, rows: Sequence[Evidence]) -> Calibration:
        """The best to be had without dev rows, once the network has learned these sentences."""
        if self.novelty is None:
            return replace(self.fit([], rows), trust=self.trust) if self.graph == WEIGHTS else self
        vectors = [evidence.vectors for evidence in rows]
        return replace(self, novelty=self.novelty.widened(vectors)) if rows else self

    @classmethod
    def _fit_novelty(cls, dev: Sequence[Evidence], training: Sequence[np.ndarray]) -> Calibration:
        """A few dev rows may all lie close. So one half of the training rows, as seen from the
        other, gives a first estimate of what is usual.
        """
        novelty, with_values = (
            Novelty.fit(training),
            sum(e.n_new for e in dev) >= FITTING.new_values,
        )
        from_half = Novelty.fit(training[::2])
        halved = np.array([from_half(vectors) for vectors in training[1::2]])
        mean = max(halved.mean(), math.log(len(novelty.mean)) + FITTING.least_novelty)
        variance = max(halved.std(), FITTING.least_spread) ** 2
        seen = np.array([novelty(_counted(evidence, with_values)) for evidence in dev])
        weight = len(seen) + FITTING.prior_rows
        mean = (seen.sum() + FITTING.prior_rows * mean) / weight
        variance = (((seen - mean) ** 2).sum() + FITTING.prior_rows * variance) / weight
        usual = float(mean), math.sqrt(variance)
        return cls(novelty=novelty, usual_novelty=usual, with_values=with_values)

    def signs(self, evidence: Evidence) -> dict[str, float]:
        doubts, distance, (mean, spread) = evidence.doubts, 0.0, self.usual_novelty
        if self.novelty is not None:
            distance = (self.novelty(_counted(evidence, self.with_values)) - mean) / spread
        return {
            **evidence.signs,
            "bias": 1.0,
            "refusing": max(0.0, evidence.signs.get("refusal", -9.0) + 4),
            "surprise": math.log(max(doubts.total, 0) + 1e-4),
            "surprise_with_splits": math.log(max(doubts.total + doubts.split, 0) + 1e-4),
            "confusion": max(0.0, doubts.total - FITTING.confused),
            "distance": distance,
            "far": max(0.0, distance - self.margin),
        }

    def log_odds(self, evidence: Evidence) -> float:
        return sum(self.graph.get(name, 0.0) * x for name, x in self.signs(evidence).items())

    def refuses(self, evidence: Evidence) -> bool:
        return evidence.signs.get("refusal", 0.0) > 0 and self.log_odds(evidence) < 0

    def of_graph(self, evidence: Evidence) -> float:
        return float(_sigmoid(np.array(self.log_odds(evidence))))

    def of_nodes(self, doubts: Doubts) -> list[float]:
        return list(_sigmoid(_node_features(doubts) @ np.array(self.node)).tolist())

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"novelty": self.novelty and list(self.novelty)}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Calibration:
        return cls(
            graph=dict(data["graph"]),
            node=tuple(data["node"]),
            novelty=Novelty(*map(np.array, data["novelty"])) if data["novelty"] else None,
            usual_novelty=tuple(data["usual_novelty"]),
            margin=data["margin"],
            with_values=data["with_values"],
            trust=data["trust"],
        )


def _share(sign: str, rows: Sequence[Evidence]) -> float:
    count = sum(evidence.signs.get(sign, 0.0) for evidence in rows)
    return (count + FITTING.prior_rows * _SHARE) / (len(rows) + FITTING.prior_rows)


def _counted(evidence: Evidence, with_values: bool) -> np.ndarray:
    """The vectors that count toward the novelty. Some always do."""
    apart = {*range(evidence.start), *(() if with_values else evidence.copied)}
    if not apart or len(apart) == len(evidence.vectors):
        return evidence.vectors
    return np.delete(evidence.vectors, list(apart), axis=0)


def _node_features(doubts: Doubts) -> np.ndarray:
    features = np.ones((len(doubts.nodes), 2))
    features[:, 1] = np.log(np.maximum(doubts.nodes, 0) + 1e-4)
    return features


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.asarray(np.exp(-np.logaddexp(0, -logits)))


def _misfit(log_odds: np.ndarray, right: Sequence[bool]) -> float:
    return float(np.logaddexp(0, np.where(right, -log_odds, log_odds)).sum())


def _fit_scale(log_odds: Sequence[float], right: Sequence[bool]) -> tuple[float, float]:
    """Dev rows are in scope, so they cannot show what the signs of a request that is not should
    cost. They set how sure the parser may be. Only many errors move the point of even odds.
    """
    from scipy.optimize import minimize

    def cost(fitted: np.ndarray) -> float:
        scale, shift = fitted
        prior = (
            FITTING.prior_strength * (scale - 1) ** 2 / 2
            - (1 + FITTING.tolerance * len(right)) * shift
        )
        return float(_misfit(scale * np.array(log_odds) + shift, right) + prior)

    scale, shift = minimize(cost, np.array([1.0, 0.0]), bounds=[FITTING.scales, (None, 0)]).x
    return float(scale), float(shift)


def _fit_nodes(features: np.ndarray, right: Sequence[bool]) -> tuple[float, ...]:
    """The most probable weights under a normal prior. More doubt never raises the confidence."""
    from scipy.optimize import minimize

    prior, strengths = np.array(_NODE_WEIGHTS), np.array([0.25, FITTING.prior_strength])

    def cost(weights: np.ndarray) -> float:
        return _misfit(features @ weights, right) + float(strengths @ (weights - prior) ** 2 / 2)

    return tuple(map(float, minimize(cost, prior, bounds=[(None, None), (None, prior[1] / 3)]).x))
