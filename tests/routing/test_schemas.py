import copy
import json

import pytest
from home_tools import tool

from spacy_semgraph import Grammar
from spacy_semgraph.routing.schemas import mismatch

TEXT = {"type": "string"}
NODE = {
    "type": "object",
    "properties": {
        "n": {"type": "integer"},
        "parts": {"type": "array", "items": {"$ref": "#/$defs/node"}},
    },
}
TOOLS = [
    tool("tag", items={"type": "array", "items": TEXT}),
    tool(
        "order",
        size={"enum": ["s", "m"]},
        items={"type": "array", "items": {"type": "integer", "minimum": 1, "maximum": 9}},
        plan={"$ref": "#/$defs/node"},
    ),
]
TOOLS[1]["function"]["parameters"]["$defs"] = {"node": NODE}
GRAMMAR = Grammar.from_text(Grammar.from_json_schema(TOOLS).to_text())


def changed(path, value):
    tools = copy.deepcopy(TOOLS)
    *parents, last = path.split(".")
    node = tools[1]["function"]["parameters"]
    for key in parents:
        node = node[key]
    node[last] = value
    return json.dumps(tools)


@pytest.mark.parametrize(
    "tools",
    [
        json.dumps(TOOLS),
        json.dumps(TOOLS[::-1], sort_keys=True),
        json.dumps(TOOLS[1:]),
        changed("properties.size.description", "How large"),
        changed("properties.size.enum", ["m", "s"]),
    ],
)
def test_order_descriptions_and_other_tools_change_nothing(tools):
    assert mismatch(tools, GRAMMAR) is None


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("properties.size.enum", ["s", "m", "l"]),
        ("properties.size.enum", ["s"]),
        ("properties.note", TEXT),
        ("required", ["size"]),
        ("properties.items.items", TEXT),
        ("properties.items.items.maximum", 5),
        ("properties.items.maxItems", 3),
        ("$defs.node.properties.n", TEXT),
        ("$defs.node.properties.parts.items", {**NODE, "required": ["n"]}),
    ],
)
def test_a_change_at_any_depth_is_found(path, value):
    assert "schemas of ['order']" in mismatch(changed(path, value), GRAMMAR)


@pytest.mark.parametrize(
    ("tools", "cause"),
    [
        ([*TOOLS, tool("pay")], "does not know ['pay']"),
        ([*TOOLS, {"type": "web_search"}], "Not all"),
        ([*TOOLS, TOOLS[0]], "Two tools"),
        (5, "Not all"),
    ],
)
def test_other_tools(tools, cause):
    assert cause in mismatch(json.dumps(tools), GRAMMAR)
