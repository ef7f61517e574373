"""Draw a graph as SVG, with no ids, style sheets or scripts, so that any page can inline it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from html import escape
from itertools import pairwise

from .graph import LEAF_KINDS, Edge, Kind, Node, UnusedSpan

_Span = tuple[int, int]

_MARGIN, _GAP, _BOX, _LEVEL, _TIER = 16, 12, 26, 20, 5
_MAX_LABEL, _MAX_WORDS = 40, 160
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_SANS = 'font-family="Arial,Helvetica,sans-serif"'
_LINE = 'fill="none" stroke-width="1.3" stroke-linejoin="round"'
# The layers, from back to front. A page can recolour one by its class, "sg-" and its name.
_LAYERS = {
    "stems": f'stroke="#8fa9dd" {_LINE}',
    "marks": 'fill="#fff1c9" stroke="#c98a00" stroke-dasharray="3 2"',
    "arcs": f'stroke="#667085" {_LINE}',
    "halos": 'fill="#fff"',
    "labels": 'fill="#475467" font-size="11"',
    "boxes": 'fill="#eaf0fd" stroke="#8fa9dd"',
    "concepts": 'fill="#1d3f8f" font-size="13" font-weight="bold"',
    "values": 'fill="#0b6b45" font-size="13"',
    "words": f'fill="#1a2233" font-size="16" {_SANS}',
    "notes": f'fill="#8a5a00" font-size="12" {_SANS}',
}


def draw(
    nodes: Sequence[Node],
    edges: Sequence[Edge],
    text: str | None,
    *,
    unused: Sequence[UnusedSpan] = (),
    note: str = "",
) -> str:
    """Draw the nodes over their words, or as a tree above the text if none has an anchor.

    Parents come before their children, as in ``SemGraph.nodes``. The note goes at the bottom.
    """
    text = text or ""
    spans = [_span(node, text) for node in nodes]
    marked = [span for words in unused if (span := _span(words, text))]
    canvas = _Canvas(mirrored=_is_right_to_left(text))
    if any(spans):
        bottom = _draw_sentence(canvas, nodes, edges, text, spans, marked, 0)
    else:
        bottom = _draw_tree(canvas, nodes, edges)
        if text.strip():
            bottom = _draw_sentence(canvas, (), (), text, (), marked, bottom + 12 * bool(nodes))
    if note:
        note = _clip(note, _MAX_WORDS)
        canvas.text("notes", note, _width(note, 12) / 2, bottom + 18, _width(note, 12))
        bottom += 22
    return canvas.finish(bottom, _clip(text, _MAX_WORDS) or note or "A program")


def as_markup(text: str) -> str:
    """Escape text for XML or HTML, with a visible stand-in for what neither can hold."""
    text = _UNWRITABLE.sub(lambda m: chr(0x2400 + ord(m[0])) if m[0] < " " else "\ufffd", text)
    return escape(text)


class _Canvas:
    """Collects shapes and their extent. A mirrored one runs from right to left."""

    def __init__(self, mirrored: bool) -> None:
        self.sign = -1 if mirrored else 1
        self.layers: dict[str, list[str]] = {name: [] for name in _LAYERS}
        self.left = self.right = self.top = 0.0

    def _cover(self, x: float, y: float, width: float) -> float:
        x *= self.sign
        self.left, self.right = min(self.left, x - width / 2), max(self.right, x + width / 2)
        self.top = min(self.top, y)
        return x

    def text(self, layer: str, text: str, x: float, y: float, width: float) -> None:
        place = f'x="{self._cover(x, y - 10, width):.0f}" y="{y:.0f}"'
        if self.sign < 0 and layer == "words":
            place += ' direction="rtl"'
        self.layers[layer].append(f"<text {place}>{as_markup(text)}</text>")

    def box(self, layer: str, x: float, y: float, width: float, height: float) -> None:
        place = f'x="{self._cover(x, y, width) - width / 2:.0f}" y="{y:.0f}"'
        self.layers[layer].append(f'<rect {place} width="{width:.0f}" height="{height}" rx="6"/>')

    def path(self, layer: str, commands: str, *points: tuple[float, float]) -> None:
        """Add a path: ``commands`` has a ``{}`` for each point."""
        places = (f"{self._cover(x, y, 0):.0f} {y:.0f}" for x, y in points)
        self.layers[layer].append(f'<path d="{commands.format(*places)}"/>')

    def node(self, node: Node, x: float, y: float, width: float) -> None:
        self.box("boxes", x, y, width, _height(node))
        for row, (layer, line) in enumerate(_lines(node)):
            self.text(layer, line, x, y + 17 + 17 * row, 0)

    def label(self, edge: Edge, x: float, y: float) -> None:
        self.box("halos", x, y - 7, _label_width(edge), 14)
        self.text("labels", _clip(edge.label, _MAX_LABEL), x, y + 4, 0)

    def finish(self, bottom: float, title: str) -> str:
        x, y = round(self.left - _MARGIN), round(self.top - _MARGIN)
        width, height = round(self.right + _MARGIN - x), round(bottom + _MARGIN - y)
        size = f'width="{width}" height="{height}"'
        layers = "".join(
            f'<g class="sg-{name}" {_LAYERS[name]}>{"".join(shapes)}</g>'
            for name, shapes in self.layers.items()
            if shapes
        )
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="semgraph" role="img" {size} '
            f'viewBox="{x} {y} {width} {height}" direction="ltr" text-anchor="middle" '
            'font-family="Menlo,Consolas,Liberation Mono,monospace">'
            f"<title>{as_markup(title)}</title>"
            f'<rect class="sg-paper" x="{x}" y="{y}" {size} rx="8" fill="#fff"/>{layers}</svg>'
        )


def _draw_sentence(
    canvas: _Canvas,
    nodes: Sequence[Node],
    edges: Sequence[Edge],
    text: str,
    spans: Sequence[_Span | None],
    marked: Sequence[_Span],
    top: float,
) -> float:
    """Draw a row of nodes over a row of words, and give the bottom."""
    homes = _homes(spans, edges)
    own = sorted({span for span in spans if span}, key=lambda span: (span[1] - span[0], span))
    tiers = dict(zip(own, _levels(own), strict=True))
    widths = [_node_width(node) for node in nodes]
    order = sorted(range(len(nodes)), key=lambda i: sum(homes[i]))
    rooms = widths.copy()
    for edge in edges:
        between = abs(order.index(edge.head) - order.index(edge.child)) - 1
        rooms[edge.child] = max(rooms[edge.child], 2 * (_label_width(edge) - 46 * between) - 8)
    words_top = top + (max(map(_height, nodes)) + 14 + _TIER * max(tiers.values()) if own else 0)
    cuts = sorted({0, len(text), *(cut for span in (*own, *marked) for cut in span)})
    # Spans that overlap make one column, in which their nodes stand side by side.
    borders = [cut for cut in cuts if not any(a < cut < b for a, b in (*own, *marked))]
    xs, lefts, rights, x = [0.0] * len(nodes), {}, {}, 0.0
    for start, end in pairwise(borders):
        pieces = list(pairwise(cut for cut in cuts if start <= cut <= end))
        words = [_clip(text[a:b], _MAX_WORDS) for a, b in pieces]
        sizes = [_width(word, 16) + 6 * bool(word) for word in words]
        members = [i for i in order if start <= homes[i][0] < end]
        row = sum(rooms[i] + _GAP for i in members) - _GAP
        column = max(row, sum(sizes))
        at = x + (column - sum(sizes)) / 2
        for (a, b), word, size in zip(pieces, words, sizes, strict=True):
            if word:
                canvas.text("words", word, at + size / 2, words_top + 17, size)
            lefts[a], rights[b], at = at, at + size, at + size
        at = x + (column - row) / 2
        for i in members:
            xs[i], at = at + rooms[i] / 2, at + rooms[i] + _GAP
        x += column + _GAP * bool(column)
    for node, span, x, width in zip(nodes, spans, xs, widths, strict=True):
        canvas.node(node, x, top, width)
        if span:
            left, right, y = lefts[span[0]], rights[span[1]], words_top + 3 - _TIER * tiers[span]
            canvas.path("stems", "M{}v-4L{}v4", (left, y + 4), (right, y))
            foot, start_y = min(max(x, left + 4), right - 4), top + _height(node)
            canvas.path("stems", "M{}C{} {} {}", (x, start_y), (x, y), (foot, start_y), (foot, y))
    for start, end in marked:
        left, right = lefts[start], rights[end]
        canvas.box("marks", (left + right) / 2, words_top, right - left + 2, 24)
        canvas.text("notes", "unused", (left + right) / 2, words_top + 38, 40)
    _draw_arcs(canvas, edges, xs, widths, top)
    return words_top + (40 if marked else 22)


def _draw_arcs(
    canvas: _Canvas, edges: Sequence[Edge], xs: list[float], widths: list[float], y: float
) -> None:
    """Join nodes that stand in a row. Each arc has its own place on a node, so few cross."""
    neighbours: list[list[int]] = [[] for _ in xs]
    for edge in edges:
        neighbours[edge.head].append(edge.child)
        neighbours[edge.child].append(edge.head)
    ports = {}
    for i, others in enumerate(neighbours):
        step = min(12, (widths[i] - 8) / max(len(others), 1))
        for rank, (_, _, j) in enumerate(sorted((xs[j] > xs[i], -xs[j], j) for j in others)):
            ports[i, j] = xs[i] + step * (rank - (len(others) - 1) / 2)
    arcs = [(ports[e.head, e.child], ports[e.child, e.head], e) for e in edges]
    arcs.sort(key=lambda arc: abs(arc[0] - arc[1]))
    levels = _levels([(min(a, b), max(a, b)) for a, b, _ in arcs])
    for (a, b, edge), level in zip(arcs, levels, strict=True):
        peak, bend = y - 6 - _LEVEL * level, max(-12, min(12, (b - a) / 2))
        rise = [(a, y), (a, peak + 12), (a, peak), (a + bend, peak)]
        fall = [(b - bend, peak), (b, peak), (b, peak + 12), (b, y - 1)]
        canvas.path("arcs", "M{}L{}Q{} {}L{}Q{} {}L{}m-3-6l3 6 3-6", *rise, *fall)
        canvas.label(edge, (a + b) / 2, peak)


def _draw_tree(canvas: _Canvas, nodes: Sequence[Node], edges: Sequence[Edge]) -> float:
    """Draw each node over its children, and give the bottom."""
    rooms = [_node_width(node) + _GAP for node in nodes]
    below = [0.0] * len(nodes)
    for edge in sorted(edges, key=lambda edge: -edge.child):
        rooms[edge.child] = max(rooms[edge.child], below[edge.child], _label_width(edge) + _GAP)
        below[edge.head] += rooms[edge.child]
    xs = [(max(room, under) - _GAP) / 2 for room, under in zip(rooms, below, strict=True)]
    ys, taken = [0.0] * len(nodes), [0.0] * len(nodes)
    for edge in sorted(edges, key=lambda edge: edge.child):
        head, child = edge.head, edge.child
        x = xs[child] = xs[head] - below[head] / 2 + taken[head] + rooms[child] / 2
        taken[head] += rooms[child]
        y = ys[head] + _height(nodes[head])
        end = ys[child] = y + (30 if rooms[child] == below[head] else 42)
        curve = [(xs[head], y), (xs[head], y + 16), (x, y), (x, end - 24), (x, end - 1)]
        canvas.path("arcs", "M{}C{} {} {}L{}m-3-6l3 6 3-6", *curve)
        canvas.label(edge, x, end - 17)
    for node, x, y in zip(nodes, xs, ys, strict=True):
        canvas.node(node, x, y, _node_width(node))
    return max((y + _height(node) for node, y in zip(nodes, ys, strict=True)), default=0)


def _span(item: Node | UnusedSpan, text: str) -> _Span | None:
    start, end = item.start_char, item.end_char or 0
    return (start, end) if start is not None and 0 <= start < end <= len(text) else None


def _homes(spans: Sequence[_Span | None], edges: Sequence[Edge]) -> list[_Span]:
    """Where each node goes. One without an anchor joins a child, or else its head."""
    homes = list(spans)
    for edge in sorted(edges, key=lambda edge: (-edge.head, edge.child)):
        homes[edge.head] = homes[edge.head] or homes[edge.child]
    for edge in sorted(edges, key=lambda edge: edge.child):
        homes[edge.child] = homes[edge.child] or homes[edge.head]
    return [home or (0, 1) for home in homes]


def _levels(intervals: Sequence[tuple[float, float]]) -> list[int]:
    """Put each interval one level above the earlier ones that it overlaps, from 1."""
    levels: list[int] = []
    for start, end in intervals:
        under = (n for (a, b), n in zip(intervals, levels, strict=False) if a < end and start < b)
        levels.append(1 + max(under, default=0))
    return levels


def _lines(node: Node) -> list[tuple[str, str]]:
    concept = [("concepts", _clip(node.concept, _MAX_LABEL))]
    if node.literal is None:
        return concept
    value = _clip(node.literal, _MAX_LABEL)
    line = ("values", f"'{value}'" if node.literal_kind is Kind.STRING else value)
    return [line] if node.kind in LEAF_KINDS else [*concept, line]


def _height(node: Node) -> int:
    return _BOX + 17 * (len(_lines(node)) - 1)


def _node_width(node: Node) -> float:
    return 18 + max(16, *(_width(line, 13, fixed=True) for _, line in _lines(node)))


def _label_width(edge: Edge) -> float:
    return 8 + _width(_clip(edge.label, _MAX_LABEL), 11, fixed=True)


def _width(text: str, size: int, fixed: bool = False) -> float:
    """Estimate a width, since the reader's fonts are not known."""
    ems = 0.0
    for char in text:
        if unicodedata.east_asian_width(char) in ("W", "F") or char < " ":
            ems += 1.25 if char >= "\U0001f000" else 1
        elif unicodedata.category(char) in ("Mn", "Me", "Cf"):
            continue
        elif fixed or not char.isascii():
            ems += 0.61 if fixed and char < "\u0530" else 0.68
        elif char in " !',./:;I[]fijlt|()-r":
            ems += 0.28
        else:
            ems += 0.9 if char in "%@MWmw" else 0.7 if char.isupper() else 0.56
    return ems * size


def _clip(text: str, limit: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else f"{text[: limit // 2]}…{text[-limit // 2 + 1 :]}"


def _is_right_to_left(text: str) -> bool:
    directions = map(unicodedata.bidirectional, text[:_MAX_WORDS])
    return next((d for d in directions if d in ("L", "R", "AL")), "L") != "L"
