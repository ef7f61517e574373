"""Choose a layout for a graph and its sentence."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from ..program import Edge, Node, UnusedSpan
from .canvas import MAX_WORDS, Canvas, clip, text_width
from .row import Span, draw_row, draw_sentence
from .tree import draw_tree


def draw(
    nodes: Sequence[Node],
    edges: Sequence[Edge],
    text: str | None,
    *,
    unused: Sequence[UnusedSpan] = (),
    note: str = "",
    offset: int = 0,
    top: int | None = None,
) -> str:
    """Draw the nodes over their words, or above the text if none has an anchor.

    The note goes at the bottom. The node ``top`` gets a double border. Characters are counted
    from ``offset`` before the start of the text.
    """
    text = text or ""
    if top is not None:  # one object may stand for several nodes
        nodes = [replace(node) if index == top else node for index, node in enumerate(nodes)]
    spans = [_span(node, text, offset) for node in nodes]
    marked = [span for words in unused if (span := _span(words, text, offset))]
    canvas = Canvas(_is_right_to_left(text), None if top is None else nodes[top])
    if any(spans):
        bottom = draw_sentence(canvas, nodes, edges, text, spans, marked, 0)
    else:
        bottom = _draw_unanchored(canvas, nodes, edges)
        if text.strip():
            bottom = draw_sentence(canvas, (), (), text, (), marked, bottom + 12 * bool(nodes))
    if note:
        note = clip(note, MAX_WORDS)
        canvas.text("notes", note, text_width(note, 12) / 2, bottom + 18, text_width(note, 12))
        bottom += 22
    return canvas.finish(bottom, clip(text, MAX_WORDS) or note or "A program")


def _draw_unanchored(canvas: Canvas, nodes: Sequence[Node], edges: Sequence[Edge]) -> float:
    """Draw a tree as one and any other graph as a row, and give the bottom."""
    order = _depth_first(len(nodes), edges)
    rank = {index: place for place, index in enumerate(order)}
    nodes = [nodes[index] for index in order]
    edges = [Edge(rank[edge.head], rank[edge.child], edge.label) for edge in edges]
    one_parent = sorted(edge.child for edge in edges) == list(range(1, len(nodes)))
    is_tree = one_parent and all(edge.head < edge.child for edge in edges)
    return (draw_tree if is_tree else draw_row)(canvas, nodes, edges)


def _depth_first(size: int, edges: Sequence[Edge]) -> list[int]:
    """List the nodes along the edges, starting from those that none leads to."""
    below: list[list[int]] = [[] for _ in range(size)]
    for edge in edges:
        below[edge.head].append(edge.child)
    children = {edge.child for edge in edges}
    stack = sorted(range(size), key=children.__contains__)[::-1]
    order: dict[int, None] = {}
    while stack:
        if (index := stack.pop()) not in order:
            order[index] = None
            stack += reversed(below[index])
    return list(order)


def _span(item: Node | UnusedSpan, text: str, offset: int) -> Span | None:
    if item.start_char is None or item.end_char is None:
        return None
    start, end = item.start_char - offset, item.end_char - offset
    return (start, end) if 0 <= start < end <= len(text) else None


def _is_right_to_left(text: str) -> bool:
    directions = map(unicodedata.bidirectional, text[:MAX_WORDS])
    return next((d for d in directions if d in ("L", "R", "AL")), "L") != "L"
