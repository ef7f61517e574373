import json

import pytest

from spacy_semgraph.semgraph import SemGraph

PAIRS = [("lamp on", "on(lamp)"), ("rain in Zürich?", "rain('Zürich')")]
OBJECTS = [{"text": text, "program": program} for text, program in PAIRS]
TEXTS, PROGRAMS = zip(*PAIRS, strict=True)
CALL = {"name": "dim", "arguments": {"room": "Küche", "level": 3}}
DUMPED = json.dumps([CALL], ensure_ascii=False)


def lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


SHAPES = {
    "objects": OBJECTS,
    "pairs": PAIRS,
    "pairs with a header": [("text", "program"), *PAIRS],
    "swapped pairs": [pair[::-1] for pair in PAIRS],
    "wrapped": {"version": 2, "tags": ["a"], "data": OBJECTS},
    "wrapped pairs": {"data": PAIRS},
    "wrapped twice": {"result": {"rows": OBJECTS}},
    "mapping": dict(PAIRS),
    "by id": dict(enumerate(OBJECTS)),
    "columns": {"text": TEXTS, "program": PROGRAMS},
    "keyed columns": {"text": dict(enumerate(TEXTS)), "program": dict(enumerate(PROGRAMS))},
    "other keys": [{"id": 1, "dev.OUT": program, "dev.SRC": text} for text, program in PAIRS],
    "key case": [OBJECTS[0], {"Text": TEXTS[1], "Program": PROGRAMS[1]}],
}


@pytest.mark.parametrize(("name", "indent"), [("pairs.json", None), ("pairs.txt", 2)])
@pytest.mark.parametrize("shape", SHAPES)
def test_shapes_read_alike(pairs, shape, name, indent):
    assert pairs(json.dumps(SHAPES[shape], indent=indent), name) == PAIRS


@pytest.mark.parametrize("name", ["pairs.jsonl", "pairs.json", "pairs"])
@pytest.mark.parametrize("rows", [OBJECTS, PAIRS])
@pytest.mark.parametrize("count", [1, 2])
def test_json_lines(pairs, rows, name, count):
    assert pairs(lines(rows[:count]), name) == PAIRS[:count]


def test_rows_know_their_line(read):
    assert [row.line for row in read(json.dumps({"data": OBJECTS}, indent=1)).rows] == [3, 7]


@pytest.mark.parametrize(
    "value",
    [[{"text": "dim it", "program": [CALL]}], {"dim it": [CALL]}, [["dim it", [CALL]]]],
)
def test_json_programs_are_dumped(pairs, value):
    assert pairs(json.dumps(value)) == [("dim it", DUMPED)]


def test_table_that_starts_with_a_json_program(pairs):
    assert pairs(f"{DUMPED}\tdim it\n") == [("dim it", DUMPED)]


def test_mapping_keeps_a_repeated_sentence(pairs):
    assert pairs('{"a b": "f()", "a b": "g()"}') == [("a b", "f()"), ("a b", "g()")]


def test_all_bad_lines_in_one_pass(read):
    bad = [{"text": "a"}, {"text": ["a"], "program": "f()"}, 3, {"text": "\ud800", "program": "f"}]
    table = read('{"text": "cut\n' + lines([*OBJECTS, *bad, OBJECTS[0]]), "pairs.jsonl")
    assert [row.line for row in table.rows] == [2, 3, 8]
    assert [problem.line for problem in table.problems] == [1, 4, 5, 6, 7]


def test_broken_document_names_the_line(refusal):
    assert ":3: Invalid JSON" in refusal('[\n{"text": "a", "program": "f()"},\n{"text": }\n]')


def test_ambiguity_and_its_flags(pairs, refusal):
    splits = json.dumps({"train": OBJECTS, "test": OBJECTS[:1]})
    assert "'train', 'test'. Choose one with --sheet" in refusal(splits)
    assert pairs(splits, sheet="test") == PAIRS[:1]
    two = lines([{"dev.SRC": "a b", "dev.A": "(f x)", "dev.B": "(g y)"}] * 2)
    assert "--program-column" in refusal(two)
    assert pairs(two, program_column="B") == [("a b", "(g y)")] * 2


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("[]", "no rows"),
        ("{}", "no rows"),
        ("[1, 2]", "Expected JSON objects"),
        ('[{"text": "a"}]', "found only 'text'"),
        ("[[]]", "only one column"),
    ],
)
def test_json_without_pairs(refusal, content, words):
    assert words in refusal(content, "pairs.json")


@pytest.mark.parametrize(("indent", "seam"), [(None, ""), (None, ",\n"), (0, "\n"), (2, "\n\n")])
def test_joined_values(pairs, indent, seam):
    assert pairs(seam.join(json.dumps(row, indent=indent) for row in OBJECTS)) == PAIRS


@pytest.mark.parametrize("key", ["text", "Text"])
def test_a_row_with_two_sentences_is_a_bad_row(read, key):
    table = read(lines(OBJECTS) + f'{{"text": "a", "{key}": "b", "program": "f()"}}')
    assert [problem.line for problem in table.problems] == [3]


USER = {"role": "user", "content": "dim it"}
FUNCTION = {"name": "dim", "arguments": json.dumps(CALL["arguments"])}
REPLY = {"role": "assistant", "tool_calls": [{"id": "c1", "function": FUNCTION}]}
BLOCK = {"type": "tool_use", "id": "c1", "name": "dim", "input": CALL["arguments"]}


@pytest.mark.parametrize(
    "messages",
    [
        [{"role": "system", "content": "Be brief."}, USER, REPLY],
        [USER, {"role": "assistant", "function_call": FUNCTION}],
        [USER, {"role": "assistant", "content": DUMPED}],
        [
            {"role": "user", "content": [{"type": "text", "text": "dim it"}]},
            {"role": "assistant", "content": [{"type": "text", "text": "Sure."}, BLOCK]},
            {"role": "user", "content": [{"type": "tool_result", "content": "ok"}]},
            {"role": "assistant", "content": "Done."},
        ],
    ],
)
def test_chat_logs(pairs, messages):
    expected = [("dim it", DUMPED)]
    assert pairs(lines([{"messages": messages, "tools": []}] * 2)) == expected * 2
    assert pairs(json.dumps({"messages": messages})) == pairs(json.dumps([messages])) == expected


@pytest.mark.parametrize("key", ["params", "tool_input"])
def test_a_logged_call_keeps_its_arguments_under_any_usual_key(pairs, key):
    reply = {"role": "assistant", "tool_calls": [{"name": CALL["name"], key: CALL["arguments"]}]}
    assert pairs(json.dumps({"messages": [USER, reply]})) == [("dim it", DUMPED)]


def test_rows_that_the_parser_left_open_share_one_note(read):
    parsed = {"text": "dim it", "program": "dim()", "confidence": 0.9, "status": "optimal"}
    table = read(lines([parsed, *[{**parsed, "program": None, "status": "rejected"}] * 3]))
    assert (len(table.rows), table.problems) == (1, [])
    assert table.notes[-1].endswith("gave no program (lines 2, 3, 4).")


def test_bad_first_row_of_a_wrapped_list(read):
    table = read(json.dumps({"data": [{"program": "f()"}, *OBJECTS]}))
    assert (len(table.rows), len(table.problems)) == (2, 1)


@pytest.mark.parametrize("commands", [["on('lamp')", "off('fan')"], ["(on lamp)", "(off fan)"]])
def test_a_list_of_programs_is_a_sequence(pairs, commands):
    for value in ({"text": "a b", "program": commands}, {"a b": commands}, [["a b", commands]]):
        [(_, program)] = pairs(json.dumps(value))
        assert SemGraph.from_text(program) == SemGraph.from_funql(
            "on('lamp'); off('fan')" if "'" in program else "on(lamp); off(fan)"
        )


def test_a_program_may_list_its_sentences(pairs):
    assert pairs('{"stop()": ["stop", "halt"]}') == [("stop", "stop()"), ("halt", "stop()")]


def test_a_list_of_plain_words_is_no_program(read):
    assert "list of strings" in read('{"greet": ["hi", "hello"]}').problems[0].cause


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{"stop": "stop()", "more": [["play", "play()"]]}', "--sheet"),
        ('{"data": [["stop", "stop()"]], "data": [["play", "play()"]]}', "twice"),
        ('{"text": "a b", "program": null, "status": "rejected", "confidence": 0}', "No pair"),
    ],
)
def test_json_that_would_lose_its_pairs_is_refused(refusal, content, words):
    assert words in refusal(content)


@pytest.mark.parametrize(
    ("row", "flags"),
    [
        ({"question": {"en": "stop", "de": "halt"}, "program": "stop()"}, ["question.en"]),
        ({"Question": {"EN": "stop"}, "program": "stop()"}, ["question.en"]),
        ({"question.en": "stop", "program": "stop()"}, ["question.en"]),
        ({"data": {"q": {"en": "stop"}, "gold": "stop()"}}, ["data.q.en"]),
        ({"text": "stop", "gold": {"a": "stop()", "b": "halt()"}}, [None, "gold.a"]),
        ({"log": [{"v": "stop"}, {"v": "hm"}, {"v": "stop()"}]}, ["log.0.v", "log.-1.v"]),
    ],
)
def test_a_dotted_name_reaches_a_nested_key(pairs, row, flags):
    options = dict(zip(["text_column", "program_column"], flags, strict=False))
    for content in (lines([row]), json.dumps([row]), json.dumps({"rows": [row]})):
        assert pairs(content, **options) == [("stop", "stop()")]
    assert pairs(lines([row, row]), **options) == [("stop", "stop()")] * 2


def test_messages_name_the_nested_keys(read, refusal):
    row = {"question": {"en": "stop"}, "program": "stop()"}
    assert "--text-column 'question.en'" in read(lines([row, row])).problems[0].cause
    assert "one of 'question.en'" in refusal(lines([row]), text_column="question.fr")
    table = read(lines([row, {**row, "question": {}}]), text_column="question.en")
    assert [problem.line for problem in table.problems] == [2]
