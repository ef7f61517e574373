"""Decide whether two labelled multigraphs are the same but for the numbers of their nodes.

This is by hand because ``networkx.is_isomorphic`` takes 50 to 80 times as long on the longest CFQ
and COGS graphs, and over 10 s, not 0.5 ms, to tell six triangles from four and a hexagon.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence

from .nodes import Edge

_KEY_ROUNDS = 2

_Arcs = list[list[tuple[str, bool, int]]]  # for each node: label, whether outgoing, other end
_Colours = dict[int, int]


class Shape:
    """A graph as it is compared. Isomorphic graphs have the same ``key``, in one process."""

    __slots__ = ("edges", "key", "labels", "order")

    def __init__(self, labels: Sequence[Hashable], edges: Sequence[Edge]) -> None:
        colours = list(map(hash, labels))
        for _ in range(_KEY_ROUNDS):
            known, colours = colours, colours.copy()
            for edge in edges:
                colours[edge.head] += hash((known[edge.child], edge.label, 0))
                colours[edge.child] += hash((known[edge.head], edge.label, 1))
        self.labels = labels
        self.edges = edges
        self.order = sorted(range(len(labels)), key=colours.__getitem__)
        self.key = hash(tuple(sorted(colours)))

    def matches(self, other: Shape) -> bool:
        """Exact. It searches only if pairing the nodes by colour does not settle it."""
        if self.key != other.key:
            return False
        if self._renumbered() == other._renumbered():
            return True
        split = len(self.labels)
        arcs: _Arcs = [[] for _ in range(split + len(other.labels))]
        for shift, edges in ((0, self.edges), (split, other.edges)):
            for edge in edges:
                arcs[edge.head + shift].append((edge.label, True, edge.child + shift))
                arcs[edge.child + shift].append((edge.label, False, edge.head + shift))
        return _match(arcs, _number(dict(enumerate([*self.labels, *other.labels]))), split)

    def _renumbered(self) -> tuple[list[Hashable], list[tuple[int, int, str]]]:
        rank = {node: place for place, node in enumerate(self.order)}
        edges = sorted((rank[edge.head], rank[edge.child], edge.label) for edge in self.edges)
        return [self.labels[node] for node in self.order], edges


def _match(arcs: _Arcs, colours: _Colours, split: int) -> bool:
    """Whether the coloured nodes below ``split`` can be mapped onto the other coloured nodes."""
    colours = _refine(arcs, colours)
    cells: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for node, colour in colours.items():
        cells[colour][node >= split].append(node)
    if any(len(left) != len(right) for left, right in cells.values()):
        return False
    guess = {a: b for left, right in cells.values() for a, b in zip(left, right, strict=True)}
    if all(
        Counter((label, out, guess[end]) for label, out, end in arcs[a] if end in colours)
        == Counter(arc for arc in arcs[b] if arc[2] in colours)
        for a, b in guess.items()
    ):
        return True
    # The colours now say how each node is joined to those that have only one possible image.
    # Without these the graphs may fall apart, and no choice in one part affects another.
    free = {node: colour for node, colour in colours.items() if len(cells[colour][0]) > 1}
    parts = list(_components(arcs, free))
    if len(parts) > 2:
        return _match_parts(arcs, free, parts, split)
    left, right = min((c for c in cells.values() if len(c[0]) > 1), key=lambda c: len(c[0]))
    return any(_match(arcs, {**free, left[0]: -1, image: -1}, split) for image in right)


def _match_parts(arcs: _Arcs, colours: _Colours, parts: list[list[int]], split: int) -> bool:
    alike = defaultdict(list)
    for part in parts:
        alike[tuple(sorted(colours[node] for node in part))].append(part)
    for group in alike.values():
        images = [part for part in group if part[0] >= split]
        if 2 * len(images) != len(group):
            return False
        for part in (part for part in group if part[0] < split):
            for image in images:
                if _match(arcs, {node: colours[node] for node in part + image}, split):
                    images.remove(image)
                    break
            else:
                return False
    return True


def _refine(arcs: _Arcs, colours: _Colours) -> _Colours:
    """Split the colours until nodes of one colour have the same arcs to every colour."""
    while True:
        views: dict[int, Hashable] = {}
        for node, colour in colours.items():
            seen = [(label, out, colours[end]) for label, out, end in arcs[node] if end in colours]
            views[node] = (colour, *sorted(seen))
        finer = _number(views)
        if len(set(finer.values())) == len(set(colours.values())):
            return finer
        colours = finer


def _number(views: dict[int, Hashable]) -> _Colours:
    palette: dict[Hashable, int] = {}
    return {node: palette.setdefault(view, len(palette)) for node, view in views.items()}


def _components(arcs: _Arcs, nodes: Collection[int]) -> Iterator[list[int]]:
    unseen = set(nodes)
    while unseen:
        part = [unseen.pop()]
        for node in part:
            found = {end for _, _, end in arcs[node] if end in unseen}
            unseen -= found
            part += found
        yield part
