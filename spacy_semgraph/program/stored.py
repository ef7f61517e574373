"""Nodes and edges as plain data, which may come back damaged."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral, Real
from types import NoneType
from typing import Any

from .net import Net, plain_node
from .nodes import Edge, Node, Unresolved, UnusedSpan, unflatten
from .term import CONSTANTS, CONTAINER_NAMES, Kind, Term

_TYPES: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(["concept", "label", "status"], str),
    **dict.fromkeys(["literal", "text"], (str, NoneType)),
    **dict.fromkeys(["unordered", "is_keyword", "copied"], bool),
    **dict.fromkeys(["head", "child", "offset"], (int, Integral)),
    **dict.fromkeys(["start", "end", "start_char", "end_char", "top"], (int, Integral, NoneType)),
    **dict.fromkeys(["nodes", "edges", "alternatives"], (list, tuple)),
    **dict.fromkeys(["missing", "unresolved", "unused_spans"], (list, tuple)),
    "confidence": (float, Real, NoneType),
}
_NODE_EXTRAS = ("start", "end", "start_char", "end_char", "confidence")
_KINDS = {kind.value: kind for kind in Kind}


def check_fields(data: Mapping[str, Any]) -> Mapping[str, Any]:
    """Give back the data of a graph, a node or an edge, or raise a TypeError."""
    for key, value in data.items():
        if not isinstance(value, _TYPES.get(key, object)):
            raise TypeError(f"{key} is {value!r:.60}")
    return data


def read_program(data: Mapping[str, Any]) -> Term | Net | None:
    """Read the program, if any, from the data of a graph."""
    net = read_net(data["net"]) if "net" in data else None
    nodes = net.nodes if net else tuple(map(read_node, data["nodes"]))
    if data["version"] == 1:
        nodes = tuple(replace(node, copied=_may_be_copied(node, bool(net))) for node in nodes)
    if net:
        return replace(net, nodes=nodes)
    edges = [Edge(**check_fields(edge)) for edge in data["edges"]]
    return unflatten(nodes, edges) if nodes or edges else None


def _may_be_copied(node: Node, in_net: bool) -> bool:
    """Format 1 does not say which names came from the text, so any that a parser made may have."""
    if node.confidence is None:
        return False
    if node.literal is None:
        return in_net and node.concept not in CONTAINER_NAMES.values()
    return node.literal_kind is Kind.SYMBOL and node.literal not in CONSTANTS


def write_node(node: Node) -> dict[str, Any]:
    literal_kind = node.literal_kind and node.literal_kind.value
    return vars(node) | {"kind": node.kind.value, "literal_kind": literal_kind}


def read_node(data: Mapping[str, Any]) -> Node:
    fields = {**check_fields(data), "kind": Kind(data.get("kind", Kind.CALL))}
    if data.get("literal_kind") is not None:
        fields["literal_kind"] = Kind(data["literal_kind"])
    return Node(**fields)


def write_net(net: Net) -> dict[str, Any]:
    """Give a net as plain data, without the fields that are at their default."""
    nodes = []
    for node in net.nodes:
        fields: dict[str, Any] = {"concept": node.concept}
        if node.kind is not Kind.CALL:
            fields["kind"] = node.kind.value
        for name in _NODE_EXTRAS:
            if (value := getattr(node, name)) is not None:
                fields[name] = value
        if node.copied:
            fields["copied"] = True
        nodes.append(fields)
    data = {"nodes": nodes, "edges": [[edge.head, edge.child, edge.label] for edge in net.edges]}
    return data if net.top is None else {**data, "top": net.top}


def read_net(data: Mapping[str, Any]) -> Net:
    """Undo ``write_net``."""
    nodes, edges = [], []
    for fields in check_fields(data)["nodes"]:
        concept, kind = check_fields(fields)["concept"], _KINDS[fields.get("kind", "call")]
        if len(fields) == 1 + ("kind" in fields):
            nodes.append(plain_node(concept, kind))
        elif kind is Kind.CALL:
            nodes.append(Node(**{**fields, "kind": kind}))
        else:
            nodes.append(Node(**{**fields, "kind": kind}, literal=concept, literal_kind=kind))
    for head, child, label in data["edges"]:
        if not (type(head) is type(child) is int and isinstance(label, str)):
            check_fields({"head": head, "child": child, "label": label})
        edges.append(Edge(head, child, label))
    net = Net(tuple(nodes), tuple(edges), data.get("top"))
    if fault := net.fault():
        raise ValueError(f"it {fault}")
    return net


def read_names(data: Any) -> tuple[str, ...]:
    if not isinstance(data, list | tuple) or not all(isinstance(name, str) for name in data):
        raise TypeError(f"{data!r:.60} is not a list of names")
    return tuple(data)


def read_unresolved(data: Any) -> Unresolved:
    slot, text = read_names(data[:-1])
    return Unresolved(slot, text, read_names(data[-1]))


def read_unused(data: Any) -> UnusedSpan:
    return UnusedSpan(**check_fields(dict(zip(UnusedSpan._fields, data, strict=True))))
