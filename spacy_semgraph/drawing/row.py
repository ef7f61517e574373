"""Nodes in a row under their arcs, over the words of a sentence or alone."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ..program import Edge, Node
from .canvas import GAP, MAX_WORDS, Canvas, clip, label_width, node_height, node_width, text_width

Span = tuple[int, int]

_LEVEL, _TIER = 20, 5


def draw_sentence(
    canvas: Canvas,
    nodes: Sequence[Node],
    edges: Sequence[Edge],
    text: str,
    spans: Sequence[Span | None],
    marked: Sequence[Span],
    top: float,
) -> float:
    """Draw a row of nodes over a row of words, and give the bottom."""
    homes = _homes(spans, edges)
    own = sorted({span for span in spans if span}, key=lambda span: (span[1] - span[0], span))
    tiers = dict(zip(own, _levels(own), strict=True))
    widths = _widths(nodes, edges)
    order = sorted(range(len(nodes)), key=lambda i: sum(homes[i]))
    rooms = _rooms(widths, order, edges)
    height = max(map(node_height, nodes)) + 14 + _TIER * max(tiers.values()) if own else 0
    words_top = top + height
    cuts = sorted({0, len(text), *(cut for span in (*own, *marked) for cut in span)})
    # Spans that overlap make one column, in which their nodes stand side by side.
    borders = [cut for cut in cuts if not any(a < cut < b for a, b in (*own, *marked))]
    xs, lefts, rights, x = [0.0] * len(nodes), {}, {}, 0.0
    for start, end in pairwise(borders):
        pieces = list(pairwise(cut for cut in cuts if start <= cut <= end))
        words = [clip(text[a:b], MAX_WORDS) for a, b in pieces]
        sizes = [text_width(word, 16) + 6 * bool(word) for word in words]
        members = [i for i in order if start <= homes[i][0] < end]
        row = sum(rooms[i] + GAP for i in members) - GAP
        column = max(row, sum(sizes))
        at = x + (column - sum(sizes)) / 2
        for (a, b), word, size in zip(pieces, words, sizes, strict=True):
            if word:
                canvas.text("words", word, at + size / 2, words_top + 17, size)
            lefts[a], rights[b], at = at, at + size, at + size
        at = x + (column - row) / 2
        for i in members:
            xs[i], at = at + rooms[i] / 2, at + rooms[i] + GAP
        x += column + GAP * bool(column)
    for node, span, x, width in zip(nodes, spans, xs, widths, strict=True):
        canvas.node(node, x, top, width)
        if span:
            left, right, y = lefts[span[0]], rights[span[1]], words_top + 3 - _TIER * tiers[span]
            canvas.path("stems", "M{}v-4L{}v4", (left, y + 4), (right, y))
            foot, start_y = min(max(x, left + 4), right - 4), top + node_height(node)
            canvas.path("stems", "M{}C{} {} {}", (x, start_y), (x, y), (foot, start_y), (foot, y))
    for start, end in marked:
        left, right = lefts[start], rights[end]
        canvas.box("marks", (left + right) / 2, words_top, right - left + 2, 24)
        canvas.text("notes", "unused", (left + right) / 2, words_top + 38, 40)
    _draw_arcs(canvas, edges, xs, widths, top)
    return words_top + (40 if marked else 22)


def draw_row(canvas: Canvas, nodes: Sequence[Node], edges: Sequence[Edge]) -> float:
    """Draw the nodes in their order, with no words, and give the bottom."""
    widths = _widths(nodes, edges)
    rooms = _rooms(widths, range(len(nodes)), edges)
    xs, left = [], 0.0
    for node, width, room in zip(nodes, widths, rooms, strict=True):
        xs.append(left + room / 2)
        canvas.node(node, xs[-1], 0, width)
        left += room + GAP
    _draw_arcs(canvas, edges, xs, widths, 0)
    return max(map(node_height, nodes))


def _widths(nodes: Sequence[Node], edges: Sequence[Edge]) -> list[float]:
    """A node is wide enough for its text, and for the ends of its arcs."""
    degrees = Counter(end for edge in edges for end in (edge.head, edge.child))
    gaps = _loop_gaps(len(nodes), edges)
    return [max(node_width(node), 8 + 7 * degrees[i] + gaps[i]) for i, node in enumerate(nodes)]


def _loop_gaps(size: int, edges: Sequence[Edge]) -> list[float]:
    """For each node, the space between the ends of its loops, which their labels need."""
    gaps = [0.0] * size
    for edge in edges:
        if edge.head == edge.child:
            gaps[edge.head] = max(gaps[edge.head], label_width(edge) + 16)
    return gaps


def _rooms(widths: list[float], order: Sequence[int], edges: Sequence[Edge]) -> list[float]:
    """The width that each node takes up, so that the labels of short arcs fit."""
    rooms = widths.copy()
    places = {index: place for place, index in enumerate(order)}
    for edge in edges:
        if (between := abs(places[edge.head] - places[edge.child]) - 1) >= 0:
            rooms[edge.child] = max(rooms[edge.child], 2 * (label_width(edge) - 46 * between) - 8)
    return rooms


def _draw_arcs(
    canvas: Canvas, edges: Sequence[Edge], xs: list[float], widths: list[float], y: float
) -> None:
    """Join nodes that stand in a row. Each arc has its own place on a node, so few cross."""
    # On a node, arcs to the left come first, then loops, then arcs to the right. The numbers of
    # the edges run outwards, so that arcs between the same two nodes nest.
    ends: list[list[tuple[int, float, int, int, bool]]] = [[] for _ in xs]
    for number, edge in enumerate(edges):
        for own, other, is_head in ((edge.head, edge.child, True), (edge.child, edge.head, False)):
            side = (xs[other] > xs[own]) - (xs[other] < xs[own])
            outwards = number if side < 0 or not (side or is_head) else -number - 1
            ends[own].append((side, -xs[other], outwards, number, is_head))
    ports = {}
    gaps = _loop_gaps(len(xs), edges)
    for x, width, gap, own_ends in zip(xs, widths, gaps, ends, strict=True):
        step = min(12, (width - gap - 8) / max(len(own_ends), 1))
        for rank, (side, _, _, number, is_head) in enumerate(sorted(own_ends)):
            shift = gap / 2 if side > 0 or not (side or is_head) else -gap / 2
            ports[number, is_head] = x + shift + step * (rank - (len(own_ends) - 1) / 2)
    arcs = [(ports[number, True], ports[number, False], edge) for number, edge in enumerate(edges)]
    arcs.sort(key=lambda arc: abs(arc[0] - arc[1]))
    reaches = [((a + b) / 2, max(abs(a - b), label_width(edge)) / 2) for a, b, edge in arcs]
    levels = _levels([(middle - reach, middle + reach) for middle, reach in reaches])
    for (a, b, edge), level in zip(arcs, levels, strict=True):
        peak, bend = y - 6 - _LEVEL * level, max(-12, min(12, (b - a) / 2))
        rise = [(a, y), (a, peak + 12), (a, peak), (a + bend, peak)]
        fall = [(b - bend, peak), (b, peak), (b, peak + 12), (b, y - 1)]
        canvas.path("arcs", "M{}L{}Q{} {}L{}Q{} {}L{}m-3-6l3 6 3-6", *rise, *fall)
        canvas.label(edge, (a + b) / 2, peak)


def _homes(spans: Sequence[Span | None], edges: Sequence[Edge]) -> list[Span]:
    """Where each node goes. One without an anchor joins a child, or else its head."""
    homes = list(spans)
    upward = sorted(edges, key=lambda edge: (-edge.head, edge.child))
    downward = sorted(edges, key=lambda edge: edge.child)
    homeless = None
    while homeless != (homeless := homes.count(None)):
        for edge in upward:
            homes[edge.head] = homes[edge.head] or homes[edge.child]
        for edge in downward:
            homes[edge.child] = homes[edge.child] or homes[edge.head]
    return [home or (0, 1) for home in homes]


def _levels(intervals: Sequence[tuple[float, float]]) -> list[int]:
    """Put each interval one level above the earlier ones that it overlaps, from 1."""
    levels: list[int] = []
    for start, end in intervals:
        under = (n for (a, b), n in zip(intervals, levels, strict=False) if a < end and start < b)
        levels.append(1 + max(under, default=0))
    return levels
