"""Turn a term into a net, and a net that is a tree into a term."""

from collections import defaultdict
from dataclasses import replace

from ..errors import ProgramError
from .net import CONVERSES, Net, plain_node, turned
from .nodes import Edge, Node, anchor_of
from .term import CONTAINER_NAMES, MAX_DEPTH, Kind, Term

_CONTAINERS = {name: kind for kind, name in CONTAINER_NAMES.items()}


def to_net(program: Term) -> Net:
    """Make a node of every term. An edge's label is a keyword, or else a position from "0"."""
    nodes: list[Node] = []
    edges: list[Edge] = []

    def visit(term: Term) -> None:
        index = len(nodes)
        node = plain_node(term.name, term.kind if term.is_leaf else Kind.CALL)
        anchor = term.anchor._asdict() if term.anchor else {}
        nodes.append(replace(node, confidence=term.confidence, copied=term.copied, **anchor))
        position = 0
        for arg in term.args:
            label = str(position) if arg.keyword is None else arg.keyword
            edges.append(Edge(index, len(nodes), label))
            position += arg.keyword is None
            visit(arg)

    visit(program)
    return Net(tuple(nodes), tuple(edges), 0)


def to_term(net: Net) -> Term:
    """Undo ``to_net``. The children under a repeated label make one unordered list.

    Raises ``ProgramError``, with the reason, if the net is no tree.
    """
    net = replace(net, edges=net.facts if net.top is None else _away_from(net.top, net.edges))
    root = _root(net)
    below: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for edge in net.edges:
        below[edge.head][edge.label].append(edge.child)
    reached = []

    def build(index: int, keyword: str | None, depth: int) -> Term:
        if depth > MAX_DEPTH:
            raise _no_tree(f"it is more than {MAX_DEPTH} levels deep")
        reached.append(index)
        node, groups = net.nodes[index], below[index]
        kind = _CONTAINERS.get(node.concept, node.kind) if node.kind is Kind.CALL else node.kind
        args: list[Term] = []
        while kind is not Kind.RECORD and len(groups.get(str(len(args)), ())) == 1:
            args.append(build(groups.pop(str(len(args)))[0], None, depth + 1))
        for label, children in groups.items():
            if len(children) == 1:
                args.append(build(children[0], label, depth + 1))
            else:
                items = tuple(build(child, None, depth + 2) for child in children)
                args.append(Term(Kind.LIST, CONTAINER_NAMES[Kind.LIST], items, label, True))
        misplaced = kind is Kind.SEQUENCE and (index != root or len(args) < 2)
        if misplaced or (groups and kind in (Kind.LIST, Kind.SEQUENCE)):
            kind = Kind.CALL
        marks = anchor_of(node), node.confidence
        return Term(kind, node.concept, tuple(args), keyword, False, *marks, copied=node.copied)

    term = build(root, None, 1)
    if len(reached) < len(net.nodes):
        raise _no_tree("it has a cycle")
    return term


def _away_from(top: int, edges: tuple[Edge, ...]) -> tuple[Edge, ...]:
    """Turn the edges that lead to the top and have a converse, so that equal nets give one tree."""
    if not any(edge.label in CONVERSES for edge in edges):
        return edges
    neighbours = defaultdict(list)
    for edge in edges:
        neighbours[edge.head].append(edge.child)
        neighbours[edge.child].append(edge.head)
    depths, reached = {top: 0}, [top]
    for node in reached:
        for other in neighbours[node]:
            if other not in depths:
                depths[other] = depths[node] + 1
                reached.append(other)
    return tuple(
        turned(e) if e.label in CONVERSES and depths.get(e.head, 0) > depths.get(e.child, 0) else e
        for e in edges
    )


def _root(net: Net) -> int:
    roots = set(range(len(net.nodes)))
    for edge in net.edges:
        if edge.child not in roots:
            raise _no_tree(f"several edges lead to {net.nodes[edge.child].concept!r:.60}")
        if net.nodes[edge.head].kind is not Kind.CALL:
            raise _no_tree(f"an edge leaves the constant {net.nodes[edge.head].concept!r:.60}")
        roots.remove(edge.child)
    if len(roots) != 1:
        raise _no_tree("it is not connected" if roots else "it has a cycle")
    if net.top is not None and net.top not in roots:
        raise _no_tree(f"an edge leads to its top, {net.nodes[net.top].concept!r:.60}")
    return roots.pop()


def _no_tree(reason: str) -> ProgramError:
    return ProgramError(f"The graph is not a tree: {reason}.")
