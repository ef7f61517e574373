"""The graph that is learned, which a transform makes from a program and turns back into one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Vertex(NamedTuple):
    """A concept, on a word if that is known.

    sort: What the transform makes of it. Vertices of one sort share their supertags.
    doubt: What speaks against a predicted vertex, in nats.
    copied: Whether a predicted concept is a name from the text, which must never be called.
    """

    sort: str
    concept: str
    word: int | None = None
    doubt: float = 0.0
    copied: bool = False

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


def keep(
    vertices: Sequence[Vertex], arcs: Iterable[Arc], kept: Iterable[int]
) -> tuple[list[Vertex], list[Arc]]:
    """These vertices, numbered anew, and the arcs among them."""
    places = {old: new for new, old in enumerate(sorted(kept))}
    inner = (arc for arc in arcs if arc.head in places and arc.child in places)
    return [vertices[i] for i in places], [Arc(places[h], places[c], x) for h, c, x in inner]
