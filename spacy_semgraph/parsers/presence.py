"""A linear model of which concepts a sentence has, wherever they stand."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from .settings import PRESENCE


class Presence(NamedTuple):
    """One logistic regression for each tag, over a sentence's mean vectors.

    The network must choose a word for a concept, and learns a rare one badly. This is fitted to
    its optimum once the encoder is fixed, and errs on other sentences.

    weights: Shape (tags, features). Those of a tag that no row has are 0.
    """

    weights: np.ndarray
    biases: np.ndarray

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """The log-odds of each tag."""
        logits = np.einsum("tf,f->t", self.weights, features) + self.biases
        return np.asarray(logits.clip(-PRESENCE.most, PRESENCE.most))


def features_of(vectors: np.ndarray, gist: np.ndarray | None) -> np.ndarray:
    """The mean of a sentence's vectors at the top of the encoder, and halfway up."""
    mean = vectors.mean(axis=0)
    return np.concatenate([mean, mean if gist is None else gist], dtype=np.float32)


def doubt(logits: np.ndarray, tags: Collection[int]) -> float:
    """The log of 1 plus the surprise of a program's having these tags and no others.

    A tag that no row has is at even odds, but its absence is no surprise.
    """
    least = np.logaddexp(0, -PRESENCE.most)  # which a tag costs however sure the model is
    against = np.where(logits == 0, -PRESENCE.most, logits)
    against[list(tags)] = -logits[list(tags)]
    return float(np.log1p(max(0.0, (np.logaddexp(0, against) - least).sum())))
