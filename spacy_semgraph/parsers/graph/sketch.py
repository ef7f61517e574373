"""The graph that is learned, which a transform makes from a program and turns back into one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...text import Span

MORE = "more"
"""The sort of a vertex that only marks a further word of a value."""

TOP = "top"
"""The sort of a vertex that only points at the top, and the label of its arc."""

TOP_LOOP = ":top"
"""In a loose graph, the label of an arc from the top to itself."""


class Vertex(NamedTuple):
    """A concept, on a word if that is known.

    sort: What the transform makes of it. Vertices of one sort share their supertags.
    doubt: What speaks against a predicted vertex, in nats.
    copied: Whether a predicted concept is a name from the text, which must never be called.
    length: How many words a constant has.
    """

    sort: str
    concept: str
    word: int | None = None
    doubt: float = 0.0
    copied: bool = False
    length: int = 1

    @property
    def is_variable(self) -> bool:
        return self.sort.startswith("call")

    @property
    def is_constant(self) -> bool:
        return not self.is_variable and self.sort not in (MORE, TOP)

    @property
    def words(self) -> range:
        return range(0) if self.word is None else range(self.word, self.word + self.length)

    @property
    def span(self) -> Span:
        """For a vertex whose word is known."""
        return self.words[0], self.words[-1]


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
