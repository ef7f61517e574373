"""The arrays that the network gives for a sentence whose program is a general graph."""

from typing import Any, NamedTuple

import numpy as np


class GraphScores(NamedTuple):
    """Logits, or gradients of them. No concept on a position, and no arc on a pair, score 0.

    concepts: A tag on a position (μ). Shape (positions, tags).
    arcs: A label on a pair (φ). Shape (heads, children, labels).
    sites, roots: The two sides of a supertag (λ). Shape (positions, bags).
    """

    concepts: np.ndarray
    arcs: np.ndarray
    sites: np.ndarray
    roots: np.ndarray


class GraphSizes(NamedTuple):
    """How many positions a word has, and how many there are of each thing to score.

    loose: Whether the graphs are loose. No supertags then tie the arcs to the concepts.
    """

    positions: int
    tags: int
    labels: int
    sites: int
    roots: int
    loose: bool = False

    def shapes(self, n_words: int) -> list[tuple[int, ...]]:
        n = n_words * self.positions
        return [(n, self.tags), (n, n, self.labels), (n, self.sites), (n, self.roots)]

    def cuts(self, n_words: int) -> list[tuple[Any, ...]]:
        """What of each padded array belongs to a sentence."""
        return [tuple(map(slice, shape)) for shape in self.shapes(n_words)]
