"""From CLEVR's lists of nodes to the language of the thesis (§3.5.3, Appendix C).

The nodes that stand for no word are dropped: ``unique``, a ``scene`` that is filtered, and the
``count`` or ``query`` under a comparison. Filters nest in the order of their words, so "How big
is the brown shiny sphere?" is ``query(size, brown(metal(sphere())))``.
"""

from typing import Any

_COUNTS = {
    "equal_integer": "count_equal",
    "greater_than": "count_greater",
    "less_than": "count_less",
}
_WITH_ATTRIBUTE = {
    "equal": "query_attribute_equal",
    "query": "query",
    "same": "relate_attribute_equal",
}


def to_funql(nodes: list[dict[str, Any]]) -> str:
    """The last node is the root. Raises LookupError for a damaged program."""

    if not all(0 <= i < index for index, node in enumerate(nodes) for i in node["inputs"]):
        raise IndexError("a node comes before its input")

    def write(index: int) -> str:
        name, inputs = _function(nodes[index]), nodes[index]["inputs"]
        kind, _, attribute = name.partition("_")
        if kind == "filter":
            values = []
            while _function(nodes[index]).startswith("filter_"):
                values.append(_value(nodes[index]))
                index = nodes[index]["inputs"][0]
            text = "" if _function(nodes[index]) == "scene" else write(index)
            for value in values:  # CLEVR filters by the last word last
                text = f"{value}({text})"
            return text
        if name in _COUNTS or kind == "equal":
            inputs = [nodes[i]["inputs"][0] for i in inputs]
        args = ", ".join(map(write, inputs))
        if name == "unique":
            return args
        if name == "relate":
            return f"relate_{_value(nodes[index])}({args})"
        if name not in _COUNTS and kind in _WITH_ATTRIBUTE:
            return f"{_WITH_ATTRIBUTE[kind]}({attribute}, {args})"
        return f"{_COUNTS.get(name, name)}({args})"

    return write(len(nodes) - 1)


def _function(node: dict[str, Any]) -> str:
    """The released files say ``function``, and the generator's own say ``type``."""
    return str(node.get("function") or node["type"])


def _value(node: dict[str, Any]) -> str:
    return str(node["value_inputs"][0])
