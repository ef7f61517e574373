"""The data types: programs as terms, and as nodes and edges."""

from .term import CONTAINER_NAMES, LEAF_KINDS, MAX_DEPTH, Anchor, Kind, Term

__all__ = ["CONTAINER_NAMES", "LEAF_KINDS", "MAX_DEPTH", "Anchor", "Kind", "Term"]
