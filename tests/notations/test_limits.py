from contextlib import suppress

import pytest

from spacy_semgraph.errors import ProgramError
from spacy_semgraph.notations import (
    GRAPH_NOTATIONS,
    NOTATIONS,
    Style,
    anchor_top,
    looks_like_program,
    read,
    write,
)
from spacy_semgraph.notations.limits import MAX_LENGTH
from spacy_semgraph.program import MAX_DEPTH, Kind, Term

TREE_NOTATIONS = [name for name in NOTATIONS if name not in GRAPH_NOTATIONS]
ONE = Term(Kind.NUMBER, "1")
KEYED = Term(Kind.NUMBER, "1", keyword="k")


def chain(depth, keyword=None):
    term = Term(Kind.CALL, "f", keyword=keyword)
    for _ in range(depth - 1):
        term = Term(Kind.CALL, "f", (term,), keyword=keyword)
    return term


@pytest.mark.parametrize("notation", TREE_NOTATIONS)
def test_depth(notation):
    style = Style(notation, listed=True, container="tool_calls", wrapper="function")
    keyword = None if notation == "top" else "a key"
    text = write(chain(MAX_DEPTH, keyword), style)
    assert write(read(text, notation)[0], style) == text
    with pytest.raises(ProgramError, match="nested"):
        write(chain(5000), style)


@pytest.mark.parametrize("depth", [MAX_DEPTH + 1, 3000])
@pytest.mark.parametrize(
    ("notation", "opener", "closer"),
    [
        ("funql", "f(", ")"),
        ("funql", "\\+ ", "a"),
        ("python", "[", "]"),
        ("python", "f(**{a:", "})"),
        ("calls", '{"name":"f","arguments":[', "]}"),
        ("sexpr", "(f ", ")"),
        ("top", "[IN:A ", "]"),
    ],
)
def test_deep_text(notation, opener, closer, depth):
    with pytest.raises(ProgramError, match="nested"):
        read(opener * depth + closer * depth, notation)


def test_length():
    with pytest.raises(ProgramError, match="longer"):
        read(f"f('{'a' * MAX_LENGTH}')")
    with pytest.raises(ProgramError, match="longer"):
        write(Term(Kind.STRING, "a" * MAX_LENGTH), Style("funql"))


STARTS = ["f(", "f('", "[IN:A ", '{"', "(f ", "(a / b :c ", "* a(x _ 1", "SELECT count(*) WHERE {"]


# How many of the starts each unit can follow.
READ = {" ": 3, "1": 3, "a ": 2, "'": 2, "'a": 2, "\\": 3, '\\"': 0, ") ": 0, "‘a’\n": 1, "a= ": 1}


@pytest.mark.parametrize(("unit", "n_read"), READ.items())
def test_long_repetitive_text_is_refused_or_read_back(unit, n_read):
    found = []
    for start in STARTS:
        text = start + unit * (16_000 // len(unit)) + "x)"
        looks_like_program(text)
        with suppress(ProgramError):
            found.append(read(text))
    assert len(found) == n_read
    for program, style in found:
        assert read(write(program, style), style.notation)[0] == program


def test_a_search_for_too_many_slots_leaves_them_unanchored():
    program = "[IN:A " + "[S a ] " * 5000 + "]"
    assert len({slot.anchor for slot in anchor_top(program, "a" * 5000).args}) == 5000
    assert {slot.anchor for slot in anchor_top(program, "a" * 50_000).args} == {None}


@pytest.mark.parametrize(
    "term",
    [
        Term(Kind.NUMBER, "nan"),
        Term(Kind.STRING, "a", (ONE,)),
        Term(Kind.CALL, "f", (KEYED, KEYED)),
        Term(Kind.RECORD, "{}", (ONE,)),
        Term(Kind.LIST, "[]", (KEYED,)),
        Term(Kind.SEQUENCE, ";", (ONE,)),
        Term(Kind.CALL, "f", (Term(Kind.SEQUENCE, ";", (ONE, ONE)),)),
    ],
)
def test_malformed_terms_are_refused(term):
    with pytest.raises(ProgramError):
        write(term, Style("funql"))
