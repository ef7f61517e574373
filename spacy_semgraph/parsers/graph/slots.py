"""The places in general graphs where constants are copied, by the names that catalogs use."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .sketch import Arc, Vertex


class Place(NamedTuple):
    """A sort of constant, with the concept and the role that lead to it, where those count."""

    sort: str
    head: str = ""
    role: str = ""

    @property
    def slots(self) -> list[str]:
        """The narrowest first."""
        return [f"{self.head}.{self.role}", self.role] if self.role else [self.sort]


def places_of(index: int, vertices: Sequence[Vertex], arcs: Iterable[Arc]) -> list[Place]:
    sort = vertices[index].sort
    return [Place(sort, vertices[h].concept, role) for h, child, role in arcs if child == index]


def slots_of(
    index: int, vertices: Sequence[Vertex], arcs: Iterable[Arc], by_role: bool
) -> list[str]:
    """The slots of a predicted vertex. Unless they go by role, only a copied constant has one."""
    vertex = vertices[index]
    places = places_of(index, vertices, arcs) if by_role else [Place(vertex.sort)] * vertex.copied
    return [slot for place in places for slot in place.slots] if vertex.is_constant else []
