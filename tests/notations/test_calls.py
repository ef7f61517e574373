import json

import pytest

from spacy_semgraph.errors import ProgramError
from spacy_semgraph.notations import Style, read, write
from spacy_semgraph.program import Kind

ARGS = {"city": "Köln", "days": 2}
BODY = {"name": "weather", "arguments": ARGS}
ENCODED = {"name": "weather", "arguments": json.dumps(ARGS, ensure_ascii=False)}
OPENAI = {"type": "function", "function": ENCODED}
ANTHROPIC = {"type": "tool_use", "name": "weather", "input": ARGS}
GEMINI = {"functionCall": {"name": "weather", "args": ARGS}}
MEANING = read("weather(city='Köln', days=2)")[0]


def parse(text):
    return read(text, "calls")[0]


@pytest.mark.parametrize(
    "data",
    [
        BODY,
        ENCODED,
        OPENAI,
        ANTHROPIC,
        GEMINI,
        [BODY],
        {"tool_calls": [OPENAI]},
        {"function_call": ENCODED},
        {"type": "function_call", **ENCODED},
        {"content": [ANTHROPIC]},
        {"parts": [GEMINI]},
        {"name": "weather", "parameters": ARGS},
        {"tool": "weather", "args": ARGS},
    ],
)
def test_envelopes_print_back(data):
    text = json.dumps(data, ensure_ascii=False)
    program, style = read(text)
    assert program == MEANING
    assert write(program, style) == text


@pytest.mark.parametrize(
    "data",
    [
        {"role": "assistant", "content": None, "tool_calls": [{"id": "call_1", **OPENAI}]},
        {"id": "r", "choices": [{"index": 0, "message": {"tool_calls": [OPENAI]}}]},
        {"type": "message", "content": [{"type": "text", "text": "Hm."}, {"id": "t", **ANTHROPIC}]},
        {"candidates": [{"content": {"role": "model", "parts": [{"text": "Hm."}, GEMINI]}}]},
    ],
)
def test_ids_and_prose_are_no_part_of_the_meaning(data):
    program, style = read(json.dumps(data, indent=2))
    assert program == MEANING
    assert '"id"' not in write(program, style)


def test_repr_and_curly_quotes():
    assert parse(repr(BODY)) == MEANING
    assert parse("{“name”: “weather”, “arguments”: {“city”: “Köln”, “days”: 2}}") == MEANING


def test_several_calls_or_none():
    both = parse(json.dumps([BODY, {"name": "stop"}]))
    assert both == read("weather(city='Köln', days=2); stop()")[0]
    assert parse(json.dumps(BODY) + '\n{"name": "stop"}') == both
    for text in ("[]", '{"tool_calls": []}'):
        assert parse(text).kind is Kind.LIST
        assert write(*read(text, "calls")) == text


def test_nested_calls_and_records():
    arguments = {"a": BODY, "b": {"name": "Ada"}, "c": {**BODY, "more": 1}, "d": json.dumps(BODY)}
    program = parse(json.dumps({"name": "f", "arguments": arguments}))
    assert [arg.kind.value for arg in program.args] == ["call", "record", "record", "string"]


def test_other_notations_give_valid_json():
    program = read("f(g(all, +.5, 007), True, n=None)")[0]
    assert json.loads(write(program, Style("calls"))) == {
        "name": "f",
        "$positional": [{"name": "g", "arguments": [{"$symbol": "all"}, 0.5, 7]}, True],
        "arguments": {"n": None},
    }


@pytest.mark.parametrize("text", ["stop", "f(x={'name': 'g', 'arguments': {}})"])
def test_what_cannot_be_written(text):
    with pytest.raises(ProgramError, match="calls notation"):
        write(read(text)[0], Style("calls"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"name": "f", "arguments": {"a": 1}', "JSON is invalid"),
        ('{"arguments": {}}', "no name"),
        ('{"name": "f", "city": "Rome"}', "'city' is unknown"),
        ('{"name": "f", "arguments": 3}', "JSON object"),
        ('{"name": "f", "arguments": "{oops"}', "string of arguments"),
        ('{"name": "f", "arguments": {"a": NaN}}', "out of range"),
        ('{"name": "f", "arguments": {"a": 1, "a": 2}}', "twice"),
        ('{"content": [{"type": "text", "text": "No."}]}', "found none"),
        ('{"type": "text", "content": []}', "found none"),
        ("[1]", "Expected a tool call"),
        ('{"name": "f", "$positional": [1], "arguments": [2]}', "two arrays"),
    ],
)
def test_refused(text, cause):
    with pytest.raises(ProgramError, match=cause):
        parse(text)
