"""How unlike the training rows a sentence is: word by word, and for its label as a whole."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .settings import FITTING


class Novelty(NamedTuple):
    """The log of the mean squared Mahalanobis distance of words from their nearest centres.

    centres: Of clusters of the training rows' words, whitened. Shape (width, centres).
    """

    centres: np.ndarray
    whitening: np.ndarray

    @classmethod
    def fit(cls, sentences: Sequence[np.ndarray]) -> Novelty:
        words = np.concatenate(sentences)
        centres, nearest = _cluster(words)
        whitening = _whitening(words - centres[nearest])
        return cls(np.ascontiguousarray((centres @ whitening).T), whitening)

    def widened(self, sentences: Sequence[np.ndarray]) -> Novelty:
        """These sentences become usual too, and none that was usual gets farther."""
        centres = _cluster(np.concatenate(sentences))[0] @ self.whitening
        return self._replace(centres=np.ascontiguousarray(np.hstack([self.centres, centres.T])))

    def __call__(self, vectors: np.ndarray) -> float:
        from .kernels import least_squares, times_triangle

        whitened = times_triangle(np.ascontiguousarray(vectors, dtype=np.float32), self.whitening)
        return math.log(1e-6 + least_squares(whitened, self.centres))


class Labels(NamedTuple):
    """For a language whose programs are bare labels: the usual gist of each.

    A gist is a sentence's mean vector halfway up the encoder, where training has not yet drawn
    every sentence toward one of the labels.
    """

    names: list[str]
    directions: np.ndarray
    mean: np.ndarray
    whitening: np.ndarray

    @classmethod
    def fit(cls, gists: Sequence[np.ndarray], labels: Sequence[str]) -> Labels:
        names, which = np.unique(labels, return_inverse=True)
        points = _unit(np.array(gists, dtype=np.float32))
        centres = np.array([points[which == i].mean(axis=0) for i in range(len(names))])
        mean, whitening = points.mean(axis=0), _whitening(points - centres[which])
        return cls(names.tolist(), _unit((centres - mean) @ whitening), mean, whitening)

    def __call__(self, gist: np.ndarray, label: str) -> float:
        """Minus the cosine with the label's own, or 0 for a label that no row had."""
        from .kernels import times_triangle

        if label not in self.names:
            return 0.0
        centred = (_unit(gist.astype(np.float32)) - self.mean)[None]
        whitened = _unit(times_triangle(centred, self.whitening)[0])
        return -float((whitened * self.directions[self.names.index(label)]).sum())


def _unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / (1e-9 + np.linalg.norm(vectors, axis=-1, keepdims=True)))


def _cluster(words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The centres, and each word's."""
    from scipy.cluster.vq import kmeans2

    count = min(FITTING.centres, math.ceil(len(words) / FITTING.words_per_centre))
    first = words[np.random.default_rng(0).choice(len(words), count, replace=False)]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # an empty cluster keeps its first centre
        centres, nearest = kmeans2(words, first, iter=5, minit="matrix", check_finite=False)
    return centres.astype(np.float32), nearest


def _whitening(offsets: np.ndarray) -> np.ndarray:
    """It is upper triangular."""
    covariance = offsets.T.astype(float) @ offsets / len(offsets)
    covariance += (FITTING.shrinkage * np.diag(covariance).mean() + 1e-6) * np.eye(len(covariance))
    return np.linalg.inv(np.linalg.cholesky(covariance)).T.astype("float32", order="C")
