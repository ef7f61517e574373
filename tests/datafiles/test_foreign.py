import json

import pytest

SCHEMA = {"type": "object", "properties": {"text": {"type": "string"}}}
TOOL = {"name": "say", "description": "Says a text (aloud)", "parameters": SCHEMA}
BARE = {"name": "stop", "description": "Stops the music"}
WORDS = [{"text": "play "}, {"text": "jazz", "entity": "genre"}]


@pytest.mark.parametrize(
    "tools",
    [
        TOOL,
        [TOOL, BARE],
        [BARE],
        [{"name": "stop", "parameters": {}}, {**BARE, "title": "Stop", "strict": True}],
        [{"type": "function", "function": TOOL}],
        [{"type": "web_search"}, {"type": "function", "strict": True, **TOOL}],
        {"model": "m", "tools": [{"name": "say", "input_schema": SCHEMA}], "tool_choice": {"a": 1}},
        {"jsonrpc": "2.0", "result": {"tools": [{"name": "say", "inputSchema": SCHEMA}]}},
        [{"functionDeclarations": [{**TOOL, "response": SCHEMA}]}],
        {"toolConfig": {"tools": [{"toolSpec": {"name": "f", "inputSchema": {"json": SCHEMA}}}]}},
        {"say": {"description": "Says a text", "parameters": SCHEMA}},
    ],
)
def test_tools_are_refused_by_name(refusal, tools):
    for content in (json.dumps(tools, indent=1), f"{json.dumps(tools)}\n" * 2):
        assert "tool definitions" in refusal(content) and "--grammar" in refusal(content)


def test_python_tools_are_refused_by_name(refusal):
    assert "--grammar" in refusal("def say(text, loud): ...\n", "tools.py")


@pytest.mark.parametrize(
    "rows",
    [
        [{"text": "stop", "program": "stop()", "tools": [TOOL]}],
        {"tools": [TOOL], "data": [{"text": "stop", "program": "stop()"}]},
        [{"description": "stop", "name": "stop()"}],
    ],
)
def test_pairs_beside_tools_are_read(pairs, rows):
    assert pairs(json.dumps(rows)) == [("stop", "stop()")]


def test_flags_read_any_keys(pairs):
    found = pairs(json.dumps([BARE]), text_column="description", program_column="name")
    assert found == [("Stops the music", "stop")]


@pytest.mark.parametrize(
    ("value", "name"),
    [
        ({"Play": [{"data": WORDS}]}, "Snips"),
        ({"intents": {"Play": {"utterances": [{"data": WORDS}]}}, "language": "en"}, "Snips"),
        ({"interactionModel": {"languageModel": {"intents": [{"name": "Play"}]}}}, "Alexa"),
        ([{"id": "1", "data": [{"text": "play", "userDefined": False}]}], "Dialogflow"),
    ],
)
def test_the_formats_of_other_assistants_are_refused_by_name(refusal, value, name):
    assert name in refusal(json.dumps(value))
