"""What every graph decoder takes and returns."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

Link = tuple[int, int, int]
"""An arc in numbers: its head, its child and its label."""


class Shape(NamedTuple):
    """What the training graphs show to be possible.

    loops: An arc from a vertex to itself.
    mutual: Two opposite arcs on one pair.
    parts: A graph that is not connected.
    crossing: Arcs that cross when drawn over the words.
    like_crossing: Such arcs with the same label.
    """

    loops: bool = False
    mutual: bool = False
    parts: bool = False
    crossing: bool = True
    like_crossing: bool = True

    def admits(self, n_vertices: int, links: Sequence[Link]) -> bool:
        """Crossing arcs are a matter of preference, and are not checked here."""
        pairs = {link[:2] for link in links}
        return (
            len(pairs) == len(links)
            and (self.loops or all(head != child for head, child in pairs))
            and (self.mutual or all(h == c or (c, h) not in pairs for h, c in pairs))
            and (self.parts or len(components(n_vertices, pairs)) == 1)
        )


class Choices(NamedTuple):
    """One side of the supertags.

    scores: Of each bag on each vertex (λ), or minus infinity. Shape (vertices, bags).
    least, most: How many arcs of each label a bag stands for. Shape (bags, labels).
    """

    scores: np.ndarray
    least: np.ndarray
    most: np.ndarray


class GraphProblem(NamedTuple):
    """Join vertices whose concepts are settled.

    arcs: Scores less that of no arc (φ). Shape (vertices, vertices, labels).
    words: Where each vertex stands.
    loose: Whether each vertex has one bag on each side, which requires no arc.
    """

    sites: Choices
    roots: Choices
    arcs: np.ndarray
    words: np.ndarray
    shape: Shape
    loose: bool = False


class Supertags(NamedTuple):
    """The bag of sites and the bag of roots of each vertex."""

    sites: np.ndarray
    roots: np.ndarray


class GraphSolution(NamedTuple):
    """optimal: Whether each step of the decoder was proved best."""

    supertags: Supertags
    links: list[Link]
    optimal: bool


GraphDecoder = Callable[[GraphProblem, float], GraphSolution | None]
"""Takes a problem and the seconds that it may spend. Returns None if it finds no graph."""


def components(n_vertices: int, pairs: Iterable[tuple[int, int]]) -> list[set[int]]:
    own = [{vertex} for vertex in range(n_vertices)]
    for head, child in pairs:
        if own[head] is not own[child]:
            own[head] |= own[child]
            for vertex in own[child]:
                own[vertex] = own[head]
    return list({id(part): part for part in own}.values())


def count_overlaps(arcs: Iterable[tuple[int, int, Any]]) -> tuple[int, int, int]:
    """Of arcs between these words, how many pairs nest, cross, and cross with the same label."""
    spans = sorted({(min(head, child), max(head, child), label) for head, child, label in arcs})
    ends = [(b, d, x == y) for (a, b, x), (c, d, y) in combinations(spans, 2) if a < c < b]
    crossing = [alike for b, d, alike in ends if d > b]
    return sum(d < b for b, d, _ in ends), len(crossing), sum(crossing)
