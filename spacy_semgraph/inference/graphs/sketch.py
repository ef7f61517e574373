"""The graph that is learned, which a transform makes from a program and turns back into one."""

from __future__ import annotations

from typing import NamedTuple


class Vertex(NamedTuple):
    """A concept, on a word if that is known.

    sort: What the transform makes of it. Vertices of one sort share their supertags.
    doubt: What speaks against a predicted vertex, in nats.
    """

    sort: str
    concept: str
    word: int | None = None
    doubt: float = 0.0

    @property
    def is_variable(self) -> bool:
        return self.sort.startswith("call")


class Arc(NamedTuple):
    head: int
    child: int
    label: str


class Sketch(NamedTuple):
    """An ordered pair of vertices has at most one arc."""

    vertices: tuple[Vertex, ...]
    arcs: tuple[Arc, ...]
