"""The scores of a sentence, and how many there are."""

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
        """What of each padded array of ``Factors`` belongs to a sentence."""
        words, positions, every = slice(n_words), slice(n_words * self.positions), slice(None)
        by_slot, by_label = (words, slice(self.slots)), (positions,)
        of_nodes = (positions, slice(self.tags)), by_slot, (words, slice(self.codes))
        of_arcs = (positions,), (positions, positions), by_label, by_label, (), ()
        return [*of_nodes, *of_arcs, (words, words), by_slot, by_slot, (every, slice(self.slots))]


class Scores(NamedTuple):
    """Logits, or gradients of them. Wherever "none" is a choice, it scores 0.

    Word w has the positions from ``w * K`` to ``w * K + K - 1``.

    concepts: A tag on a position (μ). Shape (positions, tags).
    arcs: A head and a label for a position (φ). Shape (heads + 1, positions, labels),
        where the last head is the root.
    inside: A word being part of a value. Shape (words, slots).
    spans: The last word of a value that starts on a word. Shape (words, slots, words).
    codes: A value that is chosen, not read. Shape (words, codes).

    The arcs may be those of only some labels, and the spans those of only some slots.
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

    # Once masked, scores that were made up can stand in for ``Factors``.

    def arcs_of(
        self, labels: np.ndarray | None = None, positions: np.ndarray | None = None
    ) -> np.ndarray:
        arcs = self.arcs if positions is None else self.arcs[[*positions, -1]][:, positions]
        return np.array(arcs if labels is None else arcs[..., labels], order="C")

    def best_arcs(self) -> np.ndarray:
        return np.asarray(self.arcs.max(axis=(0, 2)))

    def spans_of(self, slots: np.ndarray) -> np.ndarray:
        return self.spans.take(slots, axis=1)
