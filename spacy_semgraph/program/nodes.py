"""A program as nodes and edges, and back."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from ..errors import SemGraphError
from .term import CONTAINER_NAMES, LEAF_KINDS, MAX_DEPTH, Anchor, Kind, Term

_BOOLEANS = {"True": True, "False": False}


@dataclass(frozen=True, kw_only=True)
class Node:
    """A concept, with the value that it carries and the words that it stands on.

    A call carries its first argument if that is a literal. Any other literal is a node
    of its own, whose concept is its keyword or else its kind. In a ``Net`` no call
    carries a literal.

    start, end: Token indices, the end excluded. None where they are not known.
    start_char, end_char: The same in characters.
    confidence: How sure the parser is of this node, from 0 to 1. None if none made it.
    copied: Whether a parser took the name from the user's text: that of the literal, or with no
        literal the concept.
    """

    concept: str
    kind: Kind = field(default=Kind.CALL, repr=False)
    literal: str | None = None
    literal_kind: Kind | None = field(default=None, repr=False)
    unordered: bool = field(default=False, repr=False)
    start: int | None = None
    end: int | None = None
    start_char: int | None = None
    end_char: int | None = None
    confidence: float | None = None
    copied: bool = field(default=False, repr=False)

    @property
    def value(self) -> str | int | float | bool | None:
        """The literal as a Python value."""
        if self.literal is None or self.literal_kind is Kind.STRING:
            return self.literal
        if self.literal_kind is Kind.SYMBOL:
            return _BOOLEANS.get(self.literal, self.literal)
        whole = self.literal.lstrip("+-").isdigit()
        return int(Decimal(self.literal)) if whole else float(self.literal)


@dataclass(frozen=True)
class Edge:
    """An argument. ``head`` and ``child`` are indices of nodes.

    The label is the argument's keyword or role, or else its position from "0".
    """

    head: int
    child: int
    label: str
    is_keyword: bool = field(default=False, repr=False)


class UnusedSpan(NamedTuple):
    """Words that seem to matter, and that the program does not account for."""

    text: str
    start: int
    end: int
    start_char: int
    end_char: int


class Unresolved(NamedTuple):
    """A name that a slot's catalog lacks or leaves ambiguous, with what may have been meant."""

    slot: str
    text: str
    candidates: tuple[str, ...]


def anchor_of(node: Node) -> Anchor | None:
    """Where a node stands, if its characters are known."""
    if node.start_char is None or node.end_char is None:
        return None
    return Anchor(node.start_char, node.end_char, node.start, node.end)


def flatten(program: Term) -> tuple[tuple[Node, ...], tuple[Edge, ...]]:
    """List the nodes, parents first, and the edges in the order of the arguments."""
    nodes: list[Node] = []
    edges: list[Edge] = []

    def visit(term: Term) -> None:
        first = term.args[0] if term.kind is Kind.CALL and term.args else None
        carries = first is not None and first.is_leaf and first.keyword is None
        literal = term if term.is_leaf else first if carries else None
        anchor = (literal and literal.anchor) or term.anchor
        index = len(nodes)
        nodes.append(
            Node(
                concept=(term.keyword or term.kind.value) if term.is_leaf else term.name,
                kind=term.kind,
                literal=literal.name if literal else None,
                literal_kind=literal.kind if literal else None,
                unordered=term.unordered,
                confidence=term.confidence,
                copied=(literal or term).copied,
                **(anchor._asdict() if anchor else {}),
            )
        )
        position = int(carries)
        for arg in term.args[position:]:
            label = str(position) if arg.keyword is None else arg.keyword
            edges.append(Edge(index, len(nodes), label, arg.keyword is not None))
            position += arg.keyword is None
            visit(arg)

    visit(program)
    return tuple(nodes), tuple(edges)


def unflatten(nodes: Sequence[Node], edges: Sequence[Edge]) -> Term:
    """Undo ``flatten``."""
    children = sorted(edge.child for edge in edges)
    if children != list(range(1, len(nodes))) or any(not 0 <= e.head < e.child for e in edges):
        raise SemGraphError("The edges do not make a tree with parents before their children.")
    edges_from = defaultdict(list)
    for edge in edges:
        edges_from[edge.head].append(edge)
    for index, node in enumerate(nodes):
        if fault := _fault(node, edges_from[index]):
            raise SemGraphError(f"Node {index} {fault}.")

    def build(index: int, keyword: str | None, depth: int) -> Term:
        if depth > MAX_DEPTH:
            raise SemGraphError(f"The graph is more than {MAX_DEPTH} deep.")
        node = nodes[index]
        anchor = anchor_of(node)
        args = [
            build(edge.child, edge.label if edge.is_keyword else None, depth + 1)
            for edge in edges_from[index]
        ]
        if node.literal is not None and node.literal_kind is not None:
            args.insert(0, Term(node.literal_kind, node.literal, anchor=anchor, copied=node.copied))
        if node.kind not in LEAF_KINDS:
            term = Term(node.kind, node.concept, tuple(args), keyword, node.unordered, anchor)
            copied = node.copied and node.literal is None
            return replace(term, confidence=node.confidence, copied=copied)
        return replace(args[0], keyword=keyword, confidence=node.confidence)

    return build(0, None, 0)


def _fault(node: Node, edges: Sequence[Edge]) -> str | None:
    """What keeps a node with these edges from being a term, if anything."""
    carries = node.literal is not None
    keywords = [edge.label for edge in edges if edge.is_keyword]
    places = [edge.label for edge in edges if not edge.is_keyword]
    if node.kind in LEAF_KINDS and (edges or not carries or node.literal_kind is not node.kind):
        return "is a literal: it needs a value of its kind and no children"
    if carries and (node.literal_kind not in LEAF_KINDS or node.kind in CONTAINER_NAMES):
        return "has a value that it cannot carry"
    if carries and node.literal_kind is Kind.NUMBER and not is_finite(str(node.literal)):
        return f"has {node.literal!r}, which is not a finite number"
    if len(set(keywords)) < len(keywords):
        return "has a keyword twice"
    if places != [str(place + carries) for place in range(len(places))]:
        return "has positional edges that are not numbered in order"
    if places if node.kind is Kind.RECORD else keywords and node.kind is not Kind.CALL:
        return f"has edges that a {node.kind.value} cannot have"
    return None


def is_finite(text: str) -> bool:
    """Whether ``text`` spells a finite number."""
    try:
        return text.isascii() and math.isfinite(float(text)) and Decimal(text).is_finite()
    except (InvalidOperation, ValueError):
        return False
