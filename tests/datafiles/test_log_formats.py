"""One chat, as each vendor's API sends it and returns it."""

import json
import random

import pytest

from spacy_semgraph.datafiles.chats import Call, Result, is_chat, read_chat

ASK, RULES, ARGUMENTS = "call Ann", "Be brief.", {"who": "Ann"}
CALL = {"name": "call", "arguments": ARGUMENTS}
ENCODED = {"name": "call", "arguments": json.dumps(ARGUMENTS)}
PAIR = (ASK, json.dumps([CALL]))
USER = {"role": "user", "content": ASK}

OPENAI = {"role": "assistant", "tool_calls": [{"id": "c", "type": "function", "function": ENCODED}]}
ITEMS = [
    {"type": "reasoning", "id": "r", "summary": []},
    {"type": "function_call", "id": "fc", "call_id": "c", **ENCODED},
]
ANTHROPIC = {
    "role": "assistant",
    "content": [
        {"type": "thinking", "thinking": "Hm?", "signature": "s"},
        {"type": "tool_use", "id": "c", "name": "call", "input": ARGUMENTS},
    ],
}
GEMINI = {
    "role": "model",
    "parts": [
        {"text": "Hm?", "thought": True},
        {"functionCall": {"name": "call", "args": ARGUMENTS}, "thoughtSignature": "c2ln"},
    ],
}
BEDROCK = {
    "role": "assistant",
    "content": [
        {"reasoningContent": {"reasoningText": {"text": "Hm?"}}},
        {"toolUse": {"toolUseId": "c", "name": "call", "input": ARGUMENTS}},
    ],
}
TAGGED = f"<think>Hm?</think>\n<tool_call>\n{json.dumps(CALL)}\n</tool_call>"

REQUESTS = {
    "openai": {"messages": [{"role": "developer", "content": RULES}, USER]},
    "responses": {"instructions": RULES, "input": [USER]},
    "anthropic": {"system": [{"type": "text", "text": RULES}], "messages": [USER]},
    "gemini": {
        "systemInstruction": {"parts": [{"text": RULES}]},
        "contents": [{"parts": [{"text": ASK}]}],
    },
    "bedrock": {
        "system": [{"text": RULES}],
        "messages": [
            {
                "role": "user",
                "content": [
                    {"guardContent": {"text": {"text": ASK}}},
                    {"cachePoint": {"type": "default"}},
                ],
            }
        ],
    },
    "sharegpt": {"system": RULES, "conversations": [{"from": "human", "value": ASK}]},
    "tags": {"messages": [{"role": "system", "content": RULES}, USER]},
}
REPLIES = {
    "openai": [OPENAI],
    "responses": ITEMS,
    "anthropic": [ANTHROPIC],
    "gemini": [GEMINI],
    "bedrock": [BEDROCK],
    "sharegpt": [{"from": "function_call", "value": json.dumps(CALL)}],
    "tags": [{"role": "assistant", "content": TAGGED}],
}
RESPONSES = {
    "openai": {"choices": [{"index": 0, "finish_reason": "tool_calls", "message": OPENAI}]},
    "responses": {"object": "response", "status": "completed", "output": ITEMS},
    "anthropic": {"type": "message", "stop_reason": "tool_use", **ANTHROPIC},
    "gemini": {"candidates": [{"content": GEMINI, "finishReason": "STOP"}]},
    "bedrock": {"output": {"message": BEDROCK}, "stopReason": "tool_use"},
}
BUSY = '{"error": "busy"}'
FAILURES = {
    "openai": {"role": "tool", "tool_call_id": "c", "content": BUSY},
    "responses": {"type": "function_call_output", "call_id": "c", "output": BUSY},
    "anthropic": {
        "role": "user",
        "content": [{"type": "tool_result", "tool_use_id": "c", "content": BUSY}],
    },
    "gemini": {
        "role": "user",
        "parts": [{"functionResponse": {"name": "call", "response": json.loads(BUSY)}}],
    },
    "bedrock": {
        "role": "user",
        "content": [{"toolResult": {"toolUseId": "c", "content": [{"json": json.loads(BUSY)}]}}],
    },
    "sharegpt": {"from": "observation", "value": BUSY},
    "tags": {"role": "user", "content": f"<tool_response>\n{BUSY}\n</tool_response>"},
}
ENVELOPES = {
    "merged": lambda request, response: request | response,
    "apart": lambda request, response: {"request": request, "response": response},
    "beside": lambda request, response: {**request, "response": response},
    "strings": lambda request, response: {
        "request": json.dumps(request),
        "response": json.dumps(response),
    },
    "OpenAI batch": lambda request, response: {"body": request, "response": {"body": response}},
    "Anthropic batch": lambda request, response: {
        "params": request,
        "result": {"type": "succeeded", "message": response},
    },
    "Bedrock log": lambda request, response: {
        "input": {"inputBodyJson": request},
        "output": {"outputBodyJson": response},
    },
}


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def whole(name, *more):
    """The request of a format, with the reply and more messages added to its own."""
    *others, (key, messages) = REQUESTS[name].items()
    return {**dict(others), key: [*messages, *REPLIES[name], *more]}


def says(content):
    return {"messages": [USER, {"role": "assistant", "content": content}]}


def exchange(messages, reply):
    return {"messages": messages, "choices": [{"message": reply}]}


@pytest.mark.parametrize("name", REQUESTS)
def test_every_format_gives_the_same_plain_chat(name):
    messages = read_chat(whole(name, FAILURES[name])).messages
    system, user, *replies, tool = messages
    assert [(m.role, m.text) for m in (system, user)] == [("system", RULES), ("user", ASK)]
    assert {(m.role, m.text) for m in replies} == {("assistant", "")}
    [call], [result] = replies[-1].calls, tool.results
    assert (call, tool.role) == (Call("call", ARGUMENTS, result.id), "tool")
    assert result == Result(BUSY, call.id, result.name)
    assert not any(message.unread for message in messages)


@pytest.mark.parametrize("name", REQUESTS)
def test_a_whole_chat(read, pairs, name):
    assert pairs(lines(whole(name))) == pairs(json.dumps([whole(name)], indent=1)) == [PAIR]
    [note] = read(lines(whole(name), whole(name, FAILURES[name]))).notes
    assert "a call failed (line 2)" in note


@pytest.mark.parametrize("envelope", ENVELOPES)
@pytest.mark.parametrize("name", RESPONSES)
def test_a_request_and_its_response(pairs, name, envelope):
    row = ENVELOPES[envelope](REQUESTS[name], RESPONSES[name])
    assert pairs(lines(row)) == [PAIR]
    assert pairs(lines(row, row)) == [PAIR, PAIR]
    assert read_chat(row).messages[0].text == RULES


@pytest.mark.parametrize(
    "row",
    [
        {"request": {"input": ASK}, "response": RESPONSES["responses"]},
        {"contents": ASK, **RESPONSES["gemini"]},
        {"prompt": [USER], "completion": [OPENAI]},
        {"messages": [USER], "response": TAGGED},
        {"messages": [USER], "tool_calls": OPENAI["tool_calls"]},
        {"messages": json.dumps([USER, OPENAI]), "role": "admin"},
        {"conversations": [USER, OPENAI], "input": ""},
        exchange([USER, OPENAI], OPENAI),
        {"input": [USER], "output": [{"type": "mcp_call", "output": "ok", **ENCODED}]},
        {
            "contents": ASK,
            "candidates": [{"content": {"role": "model", "parts": [{"text": "Done."}]}}],
            "automatic_function_calling_history": [
                {"role": "user", "parts": [{"text": ASK, "function_call": None}]},
                {"role": "model", "parts": [{"text": None, "function_call": CALL}]},
            ],
        },
        says(f"One moment. <tool_call>{json.dumps(CALL)}"),
        says(f"<tool_call>{CALL!r}</tool_call>"),
    ],
)
def test_other_shapes(pairs, row):
    assert pairs(lines(row)) == [PAIR]


def test_several_calls_in_tags(pairs):
    both = [(ASK, json.dumps([CALL, CALL]))]
    assert pairs(lines(says(TAGGED * 2))) == both
    assert pairs(lines(says(f"<tool_call>{json.dumps([CALL, CALL])}</tool_call>"))) == both


def test_a_text_and_its_calls_stay_a_pair_with_their_envelope(pairs):
    row = {"input": ASK, "output": ITEMS[1:]}
    assert pairs(lines(row, row)) == [(ASK, json.dumps(ITEMS[1:]))] * 2
    assert pairs(lines({"input": [ASK], "output": ITEMS[1:]})) == [(ASK, json.dumps(ITEMS[1]))]
    words = {"type": "message", "role": "assistant", "content": "Hello."}
    assert pairs(lines(row, row, {"input": "hi", "output": [words]})) == [PAIR, PAIR, ("hi", None)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (says("<tool_call><function=call></function></tool_call>"), "JSON object"),
        (says('<tool_call>{"name": "call", "who": "Ann"}</tool_call>'), "JSON object"),
        ({"input": [USER], "output": [{"type": "web_search_call"}, *ITEMS]}, "'web_search_call'"),
        ({"contents": [{"parts": [{"text": ASK}, {"inlineData": {}}]}, GEMINI]}, "sentence alone"),
        ({"messages": [USER], "response": {"error": {"code": 500}}}, "no reply"),
        ({"messages": [USER], **ANTHROPIC, "stop_reason": "max_tokens"}, "cut short"),
        (
            {"input": "make it Ann", "output": ITEMS, "previous_response_id": "r"},
            "the log lacks",
        ),
    ],
)
def test_what_is_not_learned_is_named(read, row, cause):
    table = read(lines(whole("openai"), row))
    assert [(pair.text, pair.program) for pair in table.rows] == [PAIR]
    [note] = table.notes
    assert cause in note and "(line 2)" in note


def test_other_choices_and_unknown_roles_are_named(read):
    row = exchange([{"role": "narrator", "content": "Night."}, USER], OPENAI)
    row["choices"] *= 2
    choices, roles = read(lines(row)).notes
    assert "but the first" in choices and "'narrator'" in roles


@pytest.mark.parametrize("order", [1, -1])
def test_requests_that_repeat_their_chat_teach_each_turn_once(pairs, order):
    stop = {"role": "assistant", "tool_calls": [{"name": "stop"}]}
    wrong = {"role": "assistant", "tool_calls": [{**CALL, "arguments": {"who": "An"}}]}
    chat = [USER, wrong, FAILURES["openai"], OPENAI, {"role": "user", "content": "stop"}, stop]
    rows = [exchange(chat[:end], chat[end]) for end in (1, 3, 5)]
    assert pairs(lines(*rows[::order])) == [PAIR, ("stop", '[{"name": "stop", "arguments": {}}]')]


def test_a_result_with_no_id_belongs_to_the_call_of_its_name(pairs):
    calls = [{"functionCall": {"name": name}} for name in ("stop", "call")]
    done = {"functionResponse": {"name": "stop", "response": {}}}
    results = {"role": "user", "parts": [*FAILURES["gemini"]["parts"], done]}
    chat = [{"parts": [{"text": ASK}]}, {"role": "model", "parts": calls}, results, GEMINI]
    [(_, program)] = pairs(lines({"contents": chat}))
    assert json.loads(program) == [{"name": "stop", "arguments": {}}, CALL]


def test_the_time_of_a_row_is_kept():
    row = {"request": REQUESTS["openai"], "response": {"created": 17, **RESPONSES["openai"]}}
    assert read_chat(row).timestamp == 17
    assert read_chat({**row, "timestamp": "2041-03-01T10:00Z"}).timestamp == "2041-03-01T10:00Z"
    assert read_chat(whole("openai")).timestamp is None


def test_no_damage_to_a_row_raises():
    rng = random.Random(0)
    rows = [whole(name, FAILURES[name]) for name in REQUESTS]
    rows += [wrap(REQUESTS[n], RESPONSES[n]) for n in RESPONSES for wrap in ENVELOPES.values()]

    def damaged(value):
        if rng.random() < 0.05:
            return rng.choice([None, 0, 1.5, True, "", "[", "x", [], {}, [None], [[]], [value]])
        if isinstance(value, dict):
            return {key: damaged(child) for key, child in value.items()}
        return list(map(damaged, value)) if isinstance(value, list) else value

    for row in map(damaged, rows * 100):
        assert read_chat(row) is not None or not is_chat(row)
