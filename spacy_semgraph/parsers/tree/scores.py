"""The arrays that the network gives for a sentence."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np


class Sizes(NamedTuple):
    """How many positions a word has, and how many there are of each thing to score."""

    positions: int
    tags: int
    labels: int
    slots: int
    codes: int
    second_scorer: bool = False

    def cuts(self, n_words: int) -> list[tuple[Any, ...]]:
        """What of each padded array belongs to a sentence. The root's row stays last."""
        cuts: list[tuple[Any, ...]] = [tuple(map(slice, s)) for s in Scores.shapes(n_words, self)]
        cuts[1] = ([*range(n_words * self.positions), -1], *cuts[1][1:])
        return cuts


class Scores(NamedTuple):
    """Logits, or gradients of them. Wherever "none" is a choice, it scores 0.

    Word w has the positions from ``w * K`` to ``w * K + K - 1``.

    concepts: A tag on a position (μ). Shape (positions, tags).
    arcs: A head and a label for a position (φ). Shape (heads + 1, positions, labels),
        where the last head is the root.
    inside: A word being part of a value. Shape (words, slots).
    spans: The last word of a value that starts on a word. Shape (words, slots, words).
    codes: A value that is chosen, not read. Shape (words, codes).
    """

    concepts: np.ndarray
    arcs: np.ndarray
    inside: np.ndarray
    spans: np.ndarray
    codes: np.ndarray

    @classmethod
    def shapes(cls, n_words: int, sizes: Sizes) -> list[tuple[int, ...]]:
        n = n_words * sizes.positions
        return [
            (n, sizes.tags),
            (n + 1, n, sizes.labels),
            (n_words, sizes.slots),
            (n_words, sizes.slots, n_words),
            (n_words, sizes.codes),
        ]

    @classmethod
    def full(cls, n_words: int, sizes: Sizes, value: float) -> Scores:
        return cls(*(np.full(shape, value) for shape in cls.shapes(n_words, sizes)))

    def masked(self) -> Scores:
        """A copy in double precision, with minus infinity for what cannot be."""
        copy = Scores(*(array.astype(np.float64, order="C") for array in self))
        positions = np.arange(len(self.concepts))
        copy.arcs[positions, positions] = -np.inf
        copy.arcs[-1, :, 1:] = -np.inf
        words = np.arange(len(self.inside))
        np.copyto(copy.spans, -np.inf, where=words[:, None, None] > words)
        return copy
