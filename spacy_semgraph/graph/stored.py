"""Read nodes and edges from plain data, which may be damaged."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Integral, Real
from types import NoneType
from typing import Any

from .nodes import Edge, Node, Unresolved, UnusedSpan
from .term import Kind

_TYPES: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(["concept", "label", "status"], str),
    **dict.fromkeys(["literal", "text"], (str, NoneType)),
    **dict.fromkeys(["unordered", "is_keyword"], bool),
    **dict.fromkeys(["head", "child", "offset"], Integral),
    **dict.fromkeys(["start", "end", "start_char", "end_char"], (Integral, NoneType)),
    **dict.fromkeys(["nodes", "edges", "alternatives"], (list, tuple)),
    **dict.fromkeys(["missing", "unresolved", "unused_spans"], (list, tuple)),
    "confidence": (Real, NoneType),
}


def check_fields(data: Mapping[str, Any]) -> Mapping[str, Any]:
    """Give back the data of a graph, a node or an edge, or raise a TypeError."""
    for key, value in data.items():
        if not isinstance(value, _TYPES.get(key, object)):
            raise TypeError(f"{key} is {value!r:.60}")
    return data


def read_node(data: Mapping[str, Any]) -> Node:
    fields = {**check_fields(data), "kind": Kind(data.get("kind", Kind.CALL))}
    if data.get("literal_kind") is not None:
        fields["literal_kind"] = Kind(data["literal_kind"])
    return Node(**fields)


def read_edge(data: Mapping[str, Any]) -> Edge:
    return Edge(**check_fields(data))


def read_names(data: Any) -> tuple[str, ...]:
    if not isinstance(data, list | tuple) or not all(isinstance(name, str) for name in data):
        raise TypeError(f"{data!r:.60} is not a list of names")
    return tuple(data)


def read_unresolved(data: Any) -> Unresolved:
    slot, text = read_names(data[:-1])
    return Unresolved(slot, text, read_names(data[-1]))


def read_unused(data: Any) -> UnusedSpan:
    return UnusedSpan(**check_fields(dict(zip(UnusedSpan._fields, data, strict=True))))
