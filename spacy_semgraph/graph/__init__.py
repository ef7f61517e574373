"""The data types: programs as terms, and as nodes and edges."""

from .nodes import Edge, Node, Unresolved, UnusedSpan, flatten, unflatten
from .term import CONTAINER_NAMES, LEAF_KINDS, MAX_DEPTH, Anchor, Kind, Term

__all__ = [
    "CONTAINER_NAMES",
    "LEAF_KINDS",
    "MAX_DEPTH",
    "Anchor",
    "Edge",
    "Kind",
    "Node",
    "Term",
    "Unresolved",
    "UnusedSpan",
    "flatten",
    "unflatten",
]
