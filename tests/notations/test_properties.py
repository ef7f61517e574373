"""Seeded round trips of random terms, and fuzzing of every reader."""

import json
import random
from collections import Counter
from dataclasses import replace

import pytest

from spacy_semgraph.errors import ProgramError
from spacy_semgraph.notations import (
    GRAPH_NOTATIONS,
    NOTATIONS,
    Style,
    anchor_top,
    as_term,
    looks_like_program,
    read,
    write,
)
from spacy_semgraph.program import CONTAINER_NAMES, Kind, Term

PIECES = [
    *"'\"`\\()[]{},;:=<>!*&|.+-_ \n\r\t\0‘’“”\u2028\x85\xa0\u200d\udc80é東ि😀aru01",
    *["  ", "''", "\\+", "\\u0041", "\\&", "**", "1e5", "IN:", "name", "True", "'''", "f(", "k="],
]
TREE_NOTATIONS = [name for name in NOTATIONS if name not in GRAPH_NOTATIONS]
NUMBERS = ["0", "-1", "+2", "007", ".5", "5.", "-0.250", "1e-7", "1E+20", "9" * 30]
CHOICES = {
    "quote": ["'", '"'],
    "separator": [";", ","],
    "listed": [False, True],
    "tuples": [False, True],
    "padded": [False, True],
    "container": ["", "tool_calls", "content"],
    "wrapper": ["", "function", "functionCall"],
    "call_type": ["", "function", "tool_use"],
    "name_key": ["name", "function"],
    "arguments_key": ["arguments", "input"],
    "encoded": [False, True],
}


def noise(rng, most=6):
    return "".join(rng.choices(PIECES, k=rng.randint(0, most)))


def plain_name(rng):
    return rng.choice(["f", "a.b", "SL:X", "नदी", "from", "x_1"])


def random_term(rng, name, depth, kind=None):
    leaves = [Kind.STRING, Kind.STRING, Kind.SYMBOL, Kind.NUMBER]
    kind = kind or rng.choice(leaves + [Kind.CALL, Kind.CALL, Kind.LIST, Kind.RECORD] * (depth > 0))
    if kind in leaves:
        names = {Kind.STRING: noise(rng), Kind.SYMBOL: name(rng), Kind.NUMBER: rng.choice(NUMBERS)}
        return Term(kind, names[kind])
    count = rng.randint(0, 3)
    keyed = {Kind.LIST: 0, Kind.RECORD: count}.get(kind, rng.randint(0, count))
    keywords = [None] * (count - keyed) + list(dict.fromkeys(name(rng) for _ in range(keyed)))
    args = tuple(replace(random_term(rng, name, depth - 1), keyword=key) for key in keywords)
    return Term(kind, CONTAINER_NAMES.get(kind) or name(rng), args)


def random_bracket(rng, name, depth, is_root=True):
    if not is_root and (depth == 0 or rng.random() < 0.6):
        return Term(Kind.CALL, "SL:" + name(rng), (Term(Kind.STRING, noise(rng)),))
    args = [random_bracket(rng, name, depth - 1, False) for _ in range(rng.randint(0, 3))]
    return Term(Kind.CALL, name(rng), tuple(args))


def random_program(rng, notation, name, root=Kind.CALL):
    commands = [
        random_bracket(rng, name, 3) if notation == "top" else random_term(rng, name, 3, root)
        for _ in range(rng.choice([1, 1, 2]))
    ]
    return Term(Kind.SEQUENCE, ";", tuple(commands)) if commands[1:] else commands[0]


def random_style(rng, notation):
    return Style(notation, **{key: rng.choice([None, *values]) for key, values in CHOICES.items()})


def check_round_trip(program, text, notation):
    assert text.encode().decode().splitlines() == [text]
    assert read(text, notation)[0] == program, text
    if notation == "calls":
        json.loads(text)


@pytest.mark.parametrize("notation", TREE_NOTATIONS)
def test_any_string_survives(notation):
    rng = random.Random(0)
    for _ in range(400):
        program = random_program(rng, notation, plain_name)
        check_round_trip(program, write(program, random_style(rng, notation)), notation)


@pytest.mark.parametrize("notation", TREE_NOTATIONS)
def test_any_name_survives_or_is_refused(notation):
    rng = random.Random(1)
    written = 0
    for _ in range(800):
        program = random_program(rng, notation, lambda rng: noise(rng, 3), root=None)
        try:
            text = write(program, random_style(rng, notation))
        except ProgramError:
            continue
        written += 1
        check_round_trip(program, text, notation)
    assert written > 50


@pytest.mark.parametrize("notation", TREE_NOTATIONS)
def test_damaged_text_is_read_or_refused(notation):
    rng, outcomes = random.Random(2), Counter()
    for _ in range(800):
        text = write(random_program(rng, notation, plain_name), random_style(rng, notation))
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(text) + 1)
            text = text[:start] + noise(rng, 2) + text[start + rng.choice([0, 1, 5, 200]) :]
        looks_like_program(text)
        for asked in (notation, None):
            try:
                program, style = read(text, asked)
            except ProgramError as error:
                assert error.text == text
                assert 0 <= error.offset <= len(text)
                outcomes["refused"] += 1
                continue
            outcomes["read"] += 1
            check_round_trip(program, write(program, style), style.notation)
            if style.notation == "top":
                assert anchor_top(text, noise(rng, 30)) == program
    assert min(outcomes["read"], outcomes["refused"]) > 100


def test_any_tree_survives_penman_or_is_refused():
    rng = random.Random(3)
    written = 0
    for _ in range(600):
        program = random_program(rng, "penman", lambda rng: noise(rng, 3))
        try:
            text = write(program, Style("penman"))
        except ProgramError:
            continue
        written += 1
        assert as_term(read(text, "penman")[0]) == program, text
    assert written > 400
