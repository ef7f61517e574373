"""How likely a parse is to be right."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .chart import Chart
from .decoding import Choice

_SHRINKAGE = 0.1
_PRIOR_STRENGTH = 4.0
_MARGIN = 1.0
# Dev rows are in scope, so a fit to them underrates the signs of a request that is not.
_UNUSED_COST, _UNSEEN_COST, _GUESSED_COST, _NOVELTY_COST = 0.7, 0.5, 2.0, 1.5


class Doubts(NamedTuple):
    """What speaks against a tree, in nats: for the whole, and for each node."""

    total: float
    nodes: np.ndarray


def measure_doubts(chart: Chart, tree: Sequence[Choice]) -> Doubts:
    """The surprise of the tree under the network's softmaxes.

    A concept counts by how often the network expects it anywhere in the sentence, since
    doubt about its anchor is no doubt about the program.
    """
    from .surprise import add_surprises

    chosen, heads, roles = np.array(tree).T
    positions, labels = chart.problem.candidates.positions, chart.problem.valency.labels
    nodes = np.array([positions[chosen], chart.tags[chosen], heads, labels[roles]])
    doubts = chart.value_doubts(chosen)
    absent = add_surprises(chart.scores.concepts, chart.scores.arcs, nodes, doubts)
    return Doubts(float(doubts.sum()) + absent, doubts)


class Novelty(NamedTuple):
    """The Mahalanobis distance of a sentence's vectors from those of the training rows."""

    mean: np.ndarray
    whitening: np.ndarray

    @classmethod
    def fit(cls, sentences: Sequence[np.ndarray]) -> Novelty:
        words = np.concatenate(sentences)
        covariance = np.cov(words.T, bias=True)
        covariance += (_SHRINKAGE * np.diag(covariance).mean() + 1e-6) * np.eye(len(covariance))
        whitening = np.linalg.inv(np.linalg.cholesky(covariance)).T
        return cls(words.mean(axis=0).astype("float32"), whitening.astype("float32", order="C"))

    def __call__(self, vectors: np.ndarray) -> float:
        from .surprise import mean_square

        centred = np.ascontiguousarray(vectors - self.mean, dtype=np.float32)
        return math.log(1e-6 + mean_square(centred, self.whitening))


class Evidence(NamedTuple):
    """What the confidence of a parse rests on.

    n_unseen: The content words outside values that no training row has.
    n_guessed: Those of them that a concept stands on.
    """

    doubts: Doubts
    n_unused: int
    vectors: np.ndarray
    n_unseen: int = 0
    n_guessed: int = 0


@dataclass(frozen=True)
class Calibration:
    """Logistic models of a graph and of a node being right.

    The defaults serve until there are dev rows, and are the prior when there are few.
    """

    graph: tuple[float, ...] = (0.5, -0.7, -0.7, 0.0)
    node: tuple[float, ...] = (1.5, -0.6)
    novelty: Novelty | None = None
    usual_novelty: tuple[float, float] = (0.0, 1.0)

    @classmethod
    def fit(
        cls,
        parses: Sequence[tuple[Evidence, bool, Sequence[bool]]],
        training_vectors: Sequence[np.ndarray],
    ) -> Calibration:
        """parses: Of dev rows, each with whether its graph and each of its nodes is right."""
        novelty = Novelty.fit(training_vectors) if training_vectors else None
        usual = [novelty(evidence.vectors) if novelty else 0.0 for evidence, _, _ in parses]
        mean, spread = float(np.mean(usual)), float(np.std(usual)) + 0.02
        distances = zip(parses, (np.array(usual) - mean) / spread, strict=True)
        graphs = np.array([_graph_features(evidence, far) for (evidence, _, _), far in distances])
        nodes = np.concatenate([_node_features(evidence) for evidence, _, _ in parses])
        return cls(
            _fit_logistic(graphs, [right for _, right, _ in parses], cls.graph),
            _fit_logistic(nodes, [right for _, _, own in parses for right in own], cls.node),
            novelty,
            (mean, spread),
        )

    def of_graph(self, evidence: Evidence) -> float:
        mean, spread = self.usual_novelty
        distance = (self.novelty(evidence.vectors) - mean) / spread if self.novelty else 0.0
        logit = _graph_features(evidence, distance) @ np.array(self.graph)
        logit -= _UNUSED_COST * evidence.n_unused + _UNSEEN_COST * evidence.n_unseen
        logit -= _GUESSED_COST * evidence.n_guessed + _NOVELTY_COST * max(0, distance - _MARGIN)
        return float(_sigmoid(logit))

    def of_nodes(self, evidence: Evidence) -> list[float]:
        return list(_sigmoid(_node_features(evidence) @ np.array(self.node)).tolist())

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"novelty": self.novelty and list(self.novelty)}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Calibration:
        novelty = Novelty(*map(np.array, data["novelty"])) if data["novelty"] else None
        return cls(tuple(data["graph"]), tuple(data["node"]), novelty, tuple(data["usual_novelty"]))


def _graph_features(evidence: Evidence, distance: float) -> np.ndarray:
    """distance: The sentence's novelty, in standard deviations from that of the dev rows."""
    return np.array([1, np.log(max(evidence.doubts.total, 0) + 1e-4), evidence.n_unused, distance])


def _node_features(evidence: Evidence) -> np.ndarray:
    features = np.ones((len(evidence.doubts.nodes), 2))
    features[:, 1] = np.log(np.maximum(evidence.doubts.nodes, 0) + 1e-4)
    return features


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.asarray(np.exp(-np.logaddexp(0, -logits)))


def _fit_logistic(
    features: np.ndarray, right: Sequence[bool], prior: tuple[float, ...]
) -> tuple[float, ...]:
    """The most probable weights under a normal prior. More doubt never raises the confidence."""
    from scipy.optimize import minimize

    signs = np.where(right, 1.0, -1.0)
    strengths = np.array([0.25] + [_PRIOR_STRENGTH] * (len(prior) - 1))

    def cost(weights: np.ndarray) -> float:
        misfit = np.logaddexp(0, -signs * (features @ weights)).sum()
        return float(misfit + strengths @ (weights - prior) ** 2 / 2)

    bounds = [(None, None)] + [(None, weight / 3) for weight in prior[1:]]
    return tuple(map(float, minimize(cost, np.array(prior), bounds=bounds).x))
