"""How likely a parse is to be right. docs/confidence.md explains the signs."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from .novelty import Labels, Novelty
from .presence import Presence
from .settings import FITTING, LEARNING
from .trust import USUAL_TRUST
from .weights import FOR_LABELS, FOR_PROGRAMS, NODE_WEIGHTS, RARE, fit_nodes, fit_weights

WEIGHTS = FOR_PROGRAMS | RARE
"""Until rows adjust them. A sign that is not listed has a weight only in some stored models."""

_RELATIVE = [name for name in FOR_LABELS if name != "bias"]
"""These are counted in the standard deviations of right dev parses."""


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
    start: The first word after a lead-in.
    listed: The words of names from a catalog.
    gist, label: For ``Labels``. The label is the program's name, if that is all of it.
    tags: Those of its nodes, for ``Presence``.
    lacking: The log-odds that the sentence lacks a value, where a close rival says so.
    """

    doubts: Doubts
    signs: Mapping[str, float]
    vectors: np.ndarray
    copied: Collection[int] = ()
    start: int = 0
    listed: Collection[int] = ()
    gist: np.ndarray | None = None
    label: str = ""
    tags: Collection[int] = ()
    lacking: float = -math.inf


class DevParse(NamedTuple):
    """The parse of a dev row: whether its graph is right, and whether each node is."""

    evidence: Evidence
    right: bool
    right_nodes: Sequence[bool]
    in_scope: bool = True
    made_up: bool = False


@dataclass(frozen=True, kw_only=True)
class Calibration:
    """Logistic models of a graph and of a node being right.

    graph: The weight of each sign. One that is not listed weighs nothing.
    usual: For some signs, the mean and the standard deviation in scope.
    margin: How many such deviations above that mean a sentence begins to be far.
    with_values: Whether copied words count toward the novelty.
    refusal_from: The score at which a refusal is as likely as not.
    trust: The second scorer's share of a program's score.
    presence: It holds only for the weights that the network had when it was fitted.
    """

    graph: Mapping[str, float] = field(default_factory=WEIGHTS.copy)
    node: tuple[float, ...] = NODE_WEIGHTS
    novelty: Novelty | None = None
    labels: Labels | None = None
    usual: Mapping[str, Sequence[float]] = field(default_factory=dict)
    margin: float = 0.5
    with_values: bool = False
    refusal_from: float = 0.0
    trust: float = USUAL_TRUST
    presence: Presence | None = None

    @classmethod
    def fit(cls, dev: Sequence[DevParse], training: Sequence[Evidence]) -> Calibration:
        """Either may be empty. With few dev rows, the result stays near the defaults."""
        usual = [parse.evidence for parse in dev if parse.in_scope]
        vectors = [evidence.vectors for evidence in training]
        start = cls._fit_novelty(usual, vectors) if len(vectors) > 1 else cls()
        good = [parse.evidence for parse in dev if parse.right]
        start = replace(start._for_labels(good, training), refusal_from=_refusal_from(good))
        if not (real := [parse for parse in dev if not parse.made_up]):
            return start
        signs = [start.signs(parse.evidence) for parse in dev]
        marks = [parse.right for parse in dev], [parse.made_up for parse in dev]
        weights = fit_weights(start.graph, signs, *marks, not all(own.in_scope for own in real))
        right = [right for parse in real for right in parse.right_nodes]
        nodes = np.concatenate([_node_features(parse.evidence.doubts) for parse in real])
        return replace(start, graph=weights, node=fit_nodes(nodes, right))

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
        novelty, from_half = Novelty.fit(training), Novelty.fit(training[::2])
        halved = np.array([from_half(vectors) for vectors in training[1::2]])
        mean = max(halved.mean(), math.log(len(novelty.whitening)) + FITTING.least_novelty)
        variance = max(halved.std(), FITTING.least_spread) ** 2
        seen = np.array([novelty(_counted(evidence, False)) for evidence in dev])
        weight = len(seen) + FITTING.prior_rows
        mean = (seen.sum() + FITTING.prior_rows * mean) / weight
        variance = (((seen - mean) ** 2).sum() + FITTING.prior_rows * variance) / weight
        return cls(novelty=novelty, usual={"distance": (float(mean), math.sqrt(variance))})

    def _for_labels(self, right: Sequence[Evidence], training: Sequence[Evidence]) -> Calibration:
        """Where programs are bare labels, most words are idle, and other signs tell more."""
        gists = [own.gist for own in training if own.label and own.gist is not None]
        if len(right) < FITTING.labelled_rows or not 0 < len(gists) == len(training):
            return self
        own = replace(self, labels=Labels.fit(gists, [own.label for own in training]))
        table = np.array(
            [[signs.get(name, 0.0) for name in _RELATIVE] for signs in map(own.signs, right)]
        )
        spreads = zip(table.mean(axis=0).tolist(), (table.std(axis=0) + 1e-3).tolist(), strict=True)
        usual = {**self.usual, **dict(zip(_RELATIVE, spreads, strict=True))}
        return replace(own, graph=FOR_LABELS.copy(), usual=usual)

    def signs(self, evidence: Evidence) -> dict[str, float]:
        doubts, signs = evidence.doubts, dict(evidence.signs)
        if self.novelty is not None:
            signs["distance"] = self.novelty(_counted(evidence, self.with_values))
        if self.labels is not None and evidence.gist is not None:
            signs["unlike_label"] = self.labels(evidence.gist, evidence.label)
        for name in self.usual.keys() & signs.keys():
            signs[name] = (signs[name] - self.usual[name][0]) / self.usual[name][1]
        return signs | {
            "bias": 1.0,
            "refused": float(np.logaddexp(0, self.refusal(evidence))),
            "log_unused": math.log1p(signs.get("unused", 0.0)),
            "surprise": math.log(max(doubts.total, 0) + 1e-4),
            "surprise_with_splits": math.log(max(doubts.total + doubts.split, 0) + 1e-4),
            "confusion": max(0.0, doubts.total - FITTING.confused),
            "far": max(0.0, signs.get("distance", 0.0) - self.margin),
        }

    def log_odds(self, evidence: Evidence) -> float:
        return sum(self.graph.get(name, 0.0) * x for name, x in self.signs(evidence).items())

    def refusal(self, evidence: Evidence) -> float:
        """The log-odds that the sentence has no program."""
        return evidence.signs.get("refusal", -math.inf) - self.refusal_from

    def of_graph(self, evidence: Evidence) -> float:
        """It is never surer than that the sentence has a program at all, and lacks no value."""
        odds = min(self.log_odds(evidence), -self.refusal(evidence), -evidence.lacking)
        return float(_sigmoid(np.array(odds)))

    def of_nodes(self, doubts: Doubts) -> list[float]:
        return list(_sigmoid(_node_features(doubts) @ np.array(self.node)).tolist())

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "novelty": self.novelty and list(self.novelty),
            "labels": self.labels and list(self.labels),
            "presence": self.presence and list(self.presence),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Calibration:
        return cls(
            graph=dict(data["graph"]),
            node=tuple(data["node"]),
            novelty=Novelty(*map(np.array, data["novelty"])) if data["novelty"] else None,
            labels=Labels(labels[0], *map(np.array, labels[1:]))
            if (labels := data["labels"])
            else None,
            usual=data["usual"],
            margin=data["margin"],
            with_values=data["with_values"],
            refusal_from=data["refusal_from"],
            trust=data["trust"],
            presence=Presence(*map(np.array, data["presence"])) if data["presence"] else None,
        )


def _refusal_from(right: Sequence[Evidence]) -> float:
    """Where users add idle words, some near misses were none. Few right parses may be refused."""
    scores = sorted((own.signs.get("refusal", 0.0) for own in right), reverse=True)
    return max([0.0, *scores[max(LEARNING.evidence, math.ceil(FITTING.refused * len(scores))) :]])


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
