"""Each node over its children."""

from collections.abc import Sequence

from ..program import Edge, Node
from .canvas import GAP, Canvas, label_width, node_height, node_width


def draw_tree(canvas: Canvas, nodes: Sequence[Node], edges: Sequence[Edge]) -> float:
    """Draw each node over its children, and give the bottom. Parents must come first."""
    rooms = [node_width(node) + GAP for node in nodes]
    below = [0.0] * len(nodes)
    for edge in sorted(edges, key=lambda edge: -edge.child):
        rooms[edge.child] = max(rooms[edge.child], below[edge.child], label_width(edge) + GAP)
        below[edge.head] += rooms[edge.child]
    xs = [(max(room, under) - GAP) / 2 for room, under in zip(rooms, below, strict=True)]
    ys, taken = [0.0] * len(nodes), [0.0] * len(nodes)
    for edge in sorted(edges, key=lambda edge: edge.child):
        head, child = edge.head, edge.child
        x = xs[child] = xs[head] - below[head] / 2 + taken[head] + rooms[child] / 2
        taken[head] += rooms[child]
        y = ys[head] + node_height(nodes[head])
        end = ys[child] = y + (30 if rooms[child] == below[head] else 42)
        curve = [(xs[head], y), (xs[head], y + 16), (x, y), (x, end - 24), (x, end - 1)]
        canvas.path("arcs", "M{}C{} {} {}L{}m-3-6l3 6 3-6", *curve)
        canvas.label(edge, x, end - 17)
    for node, x, y in zip(nodes, xs, ys, strict=True):
        canvas.node(node, x, y, node_width(node))
    return max((y + node_height(node) for node, y in zip(nodes, ys, strict=True)), default=0)
