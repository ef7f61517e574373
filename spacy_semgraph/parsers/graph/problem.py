"""What every graph decoder takes and returns."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

Link = tuple[int, int, int]
"""An arc in numbers: its head, its child and its label."""


class Shape(NamedTuple):
    """What the training graphs show to be possible.

    loops: An arc from a vertex to itself.
    mutual: Two opposite arcs on one pair.
    parts: A graph that is not connected.
    crossing: Arcs that cross when drawn over the words.
    """

    loops: bool = False
    mutual: bool = False
    parts: bool = False
    crossing: bool = True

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


def count_overlaps(pairs: Iterable[tuple[int, int]]) -> tuple[int, int]:
    """Of arcs between these words, how many pairs nest and how many cross."""
    spans = sorted({(min(pair), max(pair)) for pair in pairs})
    ends = [(b, d) for (a, b), (c, d) in combinations(spans, 2) if a < c < b]
    return sum(d < b for b, d in ends), sum(d > b for b, d in ends)
