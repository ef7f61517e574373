"""What the network gives for a sentence: the terms of which its scores are sums."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .scores import Scores


class Factors(NamedTuple):
    """``Scores``, with arcs and spans left as terms, or the gradients of those.

    No array has a pair of words and a class, so sums are made only where they are needed.

    concepts, inside, codes: As in ``Scores``.
    roots: A position being the root. Shape (positions,).
    pairs: An arc by its head and its child. Shape (positions, positions).
    head_labels, child_labels: Its label by either. Shape (positions, labels).
    near: Its label by its offset in words. Shape (offsets, K, K, labels).
    slopes: What each word of its length costs, leftward and rightward. Shape (2, labels).
    ends: A span by its first and its last word. Shape (words, words).
    firsts, lasts: Its slot by either. Shape (words, slots).
    lengths: Its slot by its length. Shape (lengths, slots).
    """

    concepts: np.ndarray
    inside: np.ndarray
    codes: np.ndarray
    roots: np.ndarray
    pairs: np.ndarray
    head_labels: np.ndarray
    child_labels: np.ndarray
    near: np.ndarray
    slopes: np.ndarray
    ends: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray
    lengths: np.ndarray

    def arcs_of(
        self, labels: np.ndarray | None = None, positions: np.ndarray | None = None
    ) -> np.ndarray:
        """Masked ``Scores.arcs``, for all or for some. The labels begin with the root's."""
        from .kernels import fill_arcs

        terms = self._arc_terms(labels)
        positions = np.arange(len(self.roots)) if positions is None else positions
        arcs = np.full((len(positions) + 1, len(positions), terms[1].shape[1]), -np.inf)
        fill_arcs(terms, np.ascontiguousarray(self.roots), positions, arcs)
        return arcs

    def best_arcs(self) -> np.ndarray:
        """The highest score of an arc to each position, under any head and label."""
        from .kernels import fill_best_arcs

        best = np.full(len(self.roots), -np.inf)
        *by_label, slopes = (terms := self._arc_terms())[1:]
        highest = [own.max(axis=-1, keepdims=True) for own in by_label]
        bounds = _packed([self.pairs, *highest, slopes.min(axis=-1, keepdims=True)])
        fill_best_arcs(terms, bounds, np.ascontiguousarray(self.roots), best)
        return best

    def spans_of(self, slots: np.ndarray) -> np.ndarray:
        """Masked ``Scores.spans``, for these slots."""
        from .kernels import fill_spans

        spans = np.full((len(slots), *self.ends.shape), -np.inf)
        fill_spans(_packed([self.ends, self.firsts, self.lasts, self.lengths]), slots, spans)
        return spans.transpose(1, 0, 2)

    def gradient(self, of_scores: Scores, slots: np.ndarray) -> Factors:
        """From that of scores which have all the labels, and the spans of these slots."""
        from .kernels import add_arc_gradients

        concepts, arcs, inside, spans, codes = of_scores
        of_arcs = tuple(np.zeros(own.shape) for own in self._arc_terms())
        add_arc_gradients(np.ascontiguousarray(arcs), of_arcs)
        firsts, lasts, lengths = map(np.zeros_like, (self.firsts, self.lasts, self.lengths))
        firsts[:, slots], lasts[:, slots] = spans.sum(axis=2), spans.sum(axis=0).T
        words = np.arange(len(spans))
        offsets = (words - words[:, None]).clip(0, len(lengths) - 1)
        lengths[:, slots] = np.einsum("fsl,fln->ns", spans, np.eye(len(lengths))[offsets])
        of_spans = spans.sum(axis=1), firsts, lasts, lengths
        return Factors(concepts, inside, codes, arcs[-1, :, 0], *of_arcs + of_spans)

    def _arc_terms(self, labels: np.ndarray | None = None) -> tuple[np.ndarray, ...]:
        by_label = [self.head_labels, self.child_labels, self.near, self.slopes]
        if labels is not None:
            by_label = [own.take(labels, axis=-1) for own in by_label]
        return _packed([self.pairs, *by_label])


def _packed(arrays: Iterable[np.ndarray]) -> tuple[np.ndarray, ...]:
    """A kernel would be compiled again for each layout."""
    return tuple(map(np.ascontiguousarray, arrays))
