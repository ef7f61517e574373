"""The examples of docs/grammars.md are true."""

import re
from pathlib import Path

import pytest

from spacy_semgraph import SemGraph
from spacy_semgraph.errors import GrammarError
from spacy_semgraph.grammar import Grammar

MANUAL = (Path(__file__).parents[2] / "docs" / "grammars.md").read_text(encoding="utf-8")
BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", MANUAL, re.DOTALL))


def test_the_example_accepts_and_refuses():
    grammar = Grammar.from_text(BLOCKS["grammar"])
    for program in BLOCKS["accepted"].splitlines():
        assert SemGraph.from_text(program, grammar=grammar)
    for program in BLOCKS["refused"].splitlines():
        with pytest.raises(GrammarError):
            SemGraph.from_text(program, grammar=grammar)


def test_the_induced_example():
    rows = [line.split(" => ") for line in BLOCKS["pairs"].splitlines()]
    grammar = Grammar.induce((text, SemGraph.from_text(program)) for text, program in rows)
    assert grammar.to_text() == BLOCKS["induced"]


@pytest.mark.parametrize(("table", "line"), [("Statement", "{}"), ("Parameter", "f({}) -> T")])
def test_every_construct_in_the_tables_is_read(table, line):
    rows = MANUAL.split(f"| {table} |")[1].split("\n\n")[0].splitlines()[2:]
    examples = [code for row in rows for code in re.findall("`(.*?)`", row.split(" | ")[0])]
    assert len(examples) > 10
    for code in examples:
        text = "f() -> A\nb -> B\n" + line.format(code.replace("\\|", "|"))
        stored = Grammar.from_text(text).to_text()
        assert Grammar.from_text(stored).to_text() == stored


def test_the_bounded_example():
    grammar = Grammar.from_text(BLOCKS["bounded"])
    assert grammar.to_text().endswith(BLOCKS["bounded"])
    assert SemGraph.from_text("book(code='OSL', seats=[-1, 15])", grammar=grammar)
