import json
from enum import Enum

import pytest

from spacy_semgraph import Grammar, GrammarError, SemGraph

CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
TOOL = {"name": "f", "parameters": CITY}
DEFS = {
    "node": {"properties": {"next": {"anyOf": [{"$ref": "#/$defs/node"}, {"type": "null"}]}}},
    "a/b": {"enum": ["c"]},
    "small": {"type": "integer", "maximum": 9},
    "loop": {"$ref": "#/$defs/loop"},
    "broken": {"type": "text"},
}


def accepts(grammar, program):
    try:
        grammar.derive(SemGraph.from_python(program).term)
    except GrammarError:
        return False
    return True


def with_parameter(schema):
    parameters = {"properties": {"x": schema}, "required": ["x"], "$defs": DEFS}
    return Grammar.from_json_schema([{"name": "f", "parameters": parameters}])


@pytest.mark.parametrize(
    "tools",
    [
        [{"type": "function", "function": TOOL}],
        {"tools": [{"type": "function", **TOOL}]},
        [{"name": "f", "input_schema": CITY}],
        {"tools": [{"functionDeclarations": [{**TOOL, "parameters": {**CITY, "type": "OBJECT"}}]}]},
        {"result": {"tools": [{"name": "f", "inputSchema": CITY}]}},
        json.dumps([TOOL]),
    ],
)
def test_envelopes(tools):
    grammar = Grammar.from_json_schema(tools)
    assert accepts(grammar, "f(city='Rome')") and accepts(grammar, "f(city='a'); f(city='b')")
    assert not accepts(grammar, "f()") and not accepts(grammar, "f(city='a', x=1)")


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"type": "integer"}, ["1"], ["'1'", "None"]),
        ({"type": "boolean"}, ["True"], ["1"]),
        ({"type": ["string", "null"]}, ["'a'", "None"], ["1"]),
        ({"type": "STRING", "nullable": True}, ["None"], ["1"]),
        ({"enum": [None, "it's\n", -1.5, True]}, ["None", '"it\'s\\n"', "-1.5"], ["1", "'b'"]),
        ({"const": "a"}, ["'a'"], ["'b'"]),
        ({"items": {"type": "number"}, "minItems": 1, "maxItems": "2"}, ["[1]"], ["[]", "[1,2,3]"]),
        ({"type": "array", "maxItems": 10**6}, ["[]", "[1, 'a']"], ["1"]),
        ({"type": "array", "maxItems": 0}, ["[]"], ["[1]"]),
        ({"prefixItems": [{"type": "number"}, {}], "type": "array"}, ["[1, 'a']"], ["[1]"]),
        ({"type": "array", "items": CITY}, ["[{'city': 'a'}]"], ["[{}]"]),
        ({"oneOf": [{"type": "number"}, CITY]}, ["1", "{'city': 'a'}"], ["'a'"]),
        ({"allOf": [CITY, {"properties": {"n": {}}}]}, ["{'city': 'a', 'n': 1}"], ["{'n': 1}"]),
        ({"$ref": "#/$defs/node"}, ["{}", "{'next': {'next': None}}"], ["{'next': 1}"]),
        ({"$ref": "#/$defs/a~1b", "description": "."}, ["'c'"], ["'d'"]),
        ({"type": "object"}, ["{}"], ["1"]),
    ],
)
def test_schemas(schema, good, bad):
    built = with_parameter(schema)
    grammar = Grammar.from_text(built.to_text())
    assert grammar.signatures == built.signatures
    assert [v for v in good + bad if accepts(grammar, f"f(x={v})")] == good


SMALL = {"$ref": "#/$defs/small"}
ENDS = {"anyOf": [{"maximum": 1}, {"minimum": 9}]}


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"type": "integer", "minimum": 0, "maximum": 100}, ["0", "100"], ["-1", "99999", "2.5"]),
        ({"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1}, ["0.5"], ["0", "1"]),
        ({"type": "number", "maximum": 1, "exclusiveMaximum": True}, ["0.5"], ["1"]),
        ({"type": "number", "minimum": 1, "exclusiveMinimum": False}, ["1"], ["0"]),
        ({"type": "number", "multipleOf": 0.01}, ["19.99"], ["19.995"]),
        ({"maximum": 1, "maxLength": 1}, ["1", "'a'", "None"], ["2", "'ab'"]),
        ({"type": "STRING", "min_length": "2", "max_length": None}, ["'ab'"], ["'a'"]),
        ({"type": "string", "pattern": "^(?!\\.)\\p{L}+'s$"}, ['"Zoë\'s"'], ["'Zoë'"]),
        ({"enum": [1, 5], "maximum": 3}, ["1"], ["5"]),
        ({"items": SMALL, "uniqueItems": True}, ["[1, 2]"], ["[1, 1.0]", "[10]"]),
        ({"type": "array", "minItems": 2, "maxItems": 2}, ["[1, 2]"], ["[1]", "[1, 2, 3]"]),
        ({**SMALL, "maximum": 99, "minimum": 5}, ["5", "9"], ["4", "10"]),
        ({"allOf": [SMALL, SMALL, {"type": "number", "maximum": 99}]}, ["9"], ["10", "1.5"]),
        ({"type": "integer", **ENDS}, ["1", "9"], ["5", "0.5"]),
        ({"allOf": [ENDS, {"anyOf": [SMALL, {"type": "null"}]}]}, ["9", "None"], ["5", "10"]),
        ({"allOf": [{"items": SMALL}, {"items": {"minimum": 5}}]}, ["[5]"], ["[4]", "[10]"]),
        (
            {"properties": {"n": SMALL}, "anyOf": [{"properties": {"n": {"minimum": 5}}}]},
            ["{'n': 5}"],
            ["{'n': 4}", "{'n': 10}"],
        ),
        ({"allOf": [{"enum": ["a", "b"]}, {"enum": ["b", "c"]}]}, ["'b'"], ["'a'", "'c'"]),
    ],
)
def test_bounds(schema, good, bad):
    test_schemas(schema, good, bad)


X = {"$ref": "#/properties/x"}
NULLS = dict.fromkeys(["any_of", "ref", "$ref", "defs", "enum", "items", "properties", "required"])


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        (
            {"anyOf": [{"type": "string"}, {"type": "array", "items": X}]},
            ["'a'", "[]", "['a', [[[[['b']]]]]]"],
            ["1", "[[[[1]]]]"],
        ),
        ({"type": ["integer", "array"], "items": X, "maximum": 3}, ["[[[3]]]"], ["[[[4]]]"]),
        ({"anyOf": [SMALL, {"prefixItems": [X, X]}]}, ["[1, [[2, 3], 4]]"], ["[1, [2]]"]),
        ({"type": "dict", "properties": {"n": {"type": "float"}}}, ["{'n': 0.5}"], ["{'n': 'a'}"]),
        ({"type": "tuple", "items": {"type": "int"}}, ["[1, 2]"], ["[0.5]", "1"]),
        ({"type": "ArrayList", "items": {"type": ["bool", "str"]}}, ["[True, 'a']"], ["[1]"]),
        ({"type": ["string", "null"], "enum": ["c", "f"]}, ["'c'", "None"], ["'k'"]),
        ({"type": ["string", "null"], "const": "c"}, ["'c'", "None"], ["'k'"]),
        ({"type": "string", "enum": ["c"]}, ["'c'"], ["None"]),
        ({"allOf": [{"type": ["string", "null"], "enum": ["c"]}, {"type": "str"}]}, [], ["None"]),
        ({"type": ["string", "null"], "anyOf": [{"const": "c"}]}, ["'c'"], ["None"]),
        ({"enum": ["a", "b"], "anyOf": [{"enum": ["b", "c"]}]}, ["'b'"], ["'a'", "'c'"]),
        ({**NULLS, "type": "STRING"}, ["'a'"], ["1"]),
        ({**NULLS, "type": None}, ["'a'", "1"], ["{}", "[]"]),
        ({**NULLS, "any_of": [{**NULLS, "type": "INTEGER"}]}, ["1"], ["'a'"]),
        ({"type": Enum("Type", {"STRING": "STRING"}, type=str).STRING}, ["'a'"], ["1"]),
        ({"type_": "ARRAY", "unique_items": True, "prefix_items": None}, ["[1]"], ["[1, 1]"]),
        ({"const": None}, ["None"], ["1"]),
        ({"ref": "#/defs/small"}, ["9"], ["10"]),
        ({"ref": "Name", "type": "string"}, ["'a'"], ["1"]),
    ],
)
def test_schemas_as_people_write_them(schema, good, bad):
    test_schemas(schema, good, bad)


@pytest.mark.parametrize("reference", [{"ref": "#/defs/U"}, {"$ref": "#/$defs/U"}])
def test_geminis_definitions(reference):
    parameters = {"properties": {"x": reference}, "defs": {"U": {"enum": ["c", "f"]}}}
    text = Grammar.from_json_schema([{"name": "f", "parameters": parameters}]).to_text()
    assert "f(x: 'c' | 'f'?)" in text


@pytest.mark.parametrize(
    ("tool", "name"),
    [
        ({"type": "web_search"}, "web_search"),
        ({"type": "mcp", "server_label": "docs"}, "mcp"),
        ({"type": "custom", "name": "sql"}, "sql"),
        ({"type": "bash_20250124", "name": "bash"}, "bash"),
        ({"googleSearch": {}}, "googleSearch"),
        ({"function_declarations": None, "url_context": {}, "retrieval": None}, "url_context"),
        ({"functionDeclarations": [], "codeExecution": {}}, "codeExecution"),
        ({"cachePoint": {"type": "default"}}, "cachePoint"),
    ],
)
def test_a_built_in_tool_is_passed_over_with_a_note(tool, name):
    with pytest.warns(UserWarning, match=rf"\$\[0\]: Passed over '{name}'") as notes:
        grammar = Grammar.from_json_schema([tool, {"type": "function", "name": "f"}])
    assert len(notes) == 1 and [s.name for s in grammar.signatures] == ["f", ";"]
    with pytest.warns(UserWarning), pytest.raises(GrammarError, match="no tools"):
        Grammar.from_json_schema([tool])


@pytest.mark.parametrize("tool", [{"type": "function"}, {"type": "tool", "parameters": CITY}, CITY])
def test_a_function_without_a_name_is_not_taken_for_built_in(tool):
    with pytest.raises(GrammarError, match="Expected a tool with a 'name'"):
        Grammar.from_json_schema([tool, TOOL])


def test_alternative_requirements_and_no_parameters():
    either = {"properties": {"a": {}, "b": {}}, "anyOf": [{"required": [k]} for k in "ab"]}
    grammar = Grammar.from_json_schema([{"name": "f", "parameters": either}, {"name": "g"}])
    assert [accepts(grammar, p) for p in ("f(a=1)", "f(b=1)", "g()", "f()")] == [1, 1, 1, 0]


def test_lists_of_one_name_keep_their_own_items():
    def tool(name, kind):
        return {"name": name, "parameters": {"properties": {"ids": {"items": {"type": kind}}}}}

    grammar = Grammar.from_json_schema([tool("f", "string"), tool("g", "number")])
    assert accepts(grammar, "g(ids=[1])") and not accepts(grammar, "f(ids=[1])")
    assert [s.slot(0) for s in grammar.signatures if s.name == "[]"] == ["ids", "g.ids"]


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ({"type": "text"}, "$[0].parameters.properties.x.type: Expected one of"),
        ({"$ref": "#/$defs/broken"}, "$[0].parameters.$defs.broken.type"),
        ({"$ref": "other.json#/a"}, "Only references that start with '#/'"),
        ({"ref": "defs/small"}, "Only references that start with '#/'"),
        ({"anyOf": [{"type": "string"}, X]}, "leads back to itself"),
        ({"$ref": "#/$defs/absent"}, "leads nowhere"),
        ({"$ref": "#/$defs/loop"}, "leads back to itself"),
        ({"enum": []}, "allows no value"),
        ({"enum": "ab"}, "x.enum: Expected an array"),
        ({"enum": [[1]]}, "is not a string"),
        ({"type": "array", "minItems": 3, "maxItems": 2}, "x.minItems"),
        ({"maximum": "many"}, "x.maximum: Expected a number"),
        ({"pattern": "("}, "x.pattern: '(' is no regular expression"),
        ({"allOf": [ENDS] * 10}, "over 1000 alternatives"),
        ({"$ref": "#"}, "No program can give"),
        ("string", "x: Expected a schema"),
    ],
)
def test_faulty_schemas(schema, message):
    with pytest.raises(GrammarError) as caught:
        with_parameter(schema)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    "tools", [[], None, [{}], [TOOL, TOOL], [{"name": "f", "parameters": CITY["properties"]}]]
)
def test_faulty_tools(tools):
    with pytest.raises(GrammarError, match=r"^\$"):
        Grammar.from_json_schema(tools)


def test_files(tmp_path):
    path = tmp_path / "tools.JSON"
    path.write_text(json.dumps([TOOL]), encoding="utf-16")
    assert accepts(Grammar.from_file(path), "f(city='Rome')")
    path.write_text("[\n{]")
    with pytest.raises(GrammarError, match=r"tools\.JSON:2: This is not JSON"):
        Grammar.from_file(path)
