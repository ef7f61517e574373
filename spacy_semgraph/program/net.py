"""A program as a general graph, which may have shared nodes and cycles."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from .isomorphism import Shape
from .nodes import Edge, Node, is_finite
from .term import LEAF_KINDS, Kind

INEQUALITY = "!="
CONVERSES = {"domain": "mod", "mod": "domain"}
"""AMR's two roles of which each is the other turned round."""


@dataclass(frozen=True, eq=False)
class Net:
    """Nodes and labelled edges. Equality compares meaning: it is exact isomorphism.

    A variable is a node of kind ``CALL`` with no literal. A constant is a node of a leaf's
    kind, whose concept and literal are both its text.

    top: The index of the node that the graph is about, where the notation names one.
    """

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    top: int | None = None

    @cached_property
    def facts(self) -> tuple[Edge, ...]:
        """The edges, in one spelling for all that say the same.

        With a top, that is a ``mod`` for each ``domain``. Without one the graph is a conjunction,
        in which a repeat adds nothing and an inequality holds both ways.
        """
        if self.top is not None:
            return tuple(turned(edge) if edge.label == "domain" else edge for edge in self.edges)
        mirrored = (turned(edge) for edge in self.edges if edge.label == INEQUALITY)
        return tuple({(e.head, e.child, e.label): e for e in (*self.edges, *mirrored)}.values())

    @cached_property
    def _shape(self) -> Shape:
        labels = [(n.kind, n.concept, i == self.top) for i, n in enumerate(self.nodes)]
        return Shape(labels, self.facts)

    def __hash__(self) -> int:
        return self._shape.key

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Net):
            return NotImplemented
        if len(self.nodes) != len(other.nodes) or len(self.facts) != len(other.facts):
            return False
        return self._shape.matches(other._shape)

    def __reduce__(self) -> tuple[Any, ...]:
        return Net, (self.nodes, self.edges, self.top)  # the cached key is void in another process

    def fault(self) -> str | None:
        """What keeps this from being a program, if anything."""
        size = len(self.nodes)
        if not size:
            return "has no nodes"
        if not all(0 <= edge.head < size and 0 <= edge.child < size for edge in self.edges):
            return "has an edge to or from a node that does not exist"
        if self.top is not None and not 0 <= self.top < size:
            return "has a top that does not exist"
        for node in self.nodes:
            if node.kind is Kind.CALL and node.literal is None:
                continue
            spelled = node.literal == node.concept and node.literal_kind is node.kind
            if not spelled or node.kind not in LEAF_KINDS:
                return f"has {node.concept!r:.60}, which is neither a variable nor a constant"
            if node.kind is Kind.NUMBER and not is_finite(node.concept):
                return f"has {node.concept!r:.60}, which is not a finite number"
        return None


def turned(edge: Edge) -> Edge:
    """Say the same from the other end. The label must be ``INEQUALITY`` or among ``CONVERSES``."""
    return Edge(edge.child, edge.head, CONVERSES.get(edge.label, edge.label))


@lru_cache(maxsize=4096)
def plain_node(concept: str, kind: Kind = Kind.CALL) -> Node:
    """Make a variable or, with a leaf's kind, a constant. It has no anchor."""
    if kind is Kind.CALL:
        return Node(concept=concept)
    return Node(concept=concept, kind=kind, literal=concept, literal_kind=kind)
