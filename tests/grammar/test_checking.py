"""Checking programs against a grammar, and widening a grammar to fit them."""

import random
from itertools import product

import pytest

from spacy_semgraph import SemGraph
from spacy_semgraph.errors import GrammarError
from spacy_semgraph.grammar import Grammar, mend, share_out
from spacy_semgraph.program import Anchor, Kind, Term

GRAMMAR = Grammar.from_text("""
root Thing
things(= all) -> Thing
both(Thing, Thing) -> Thing unordered
paint(Colour) -> Thing
mix() -> Colour
""")


def term(text):
    return SemGraph.from_text(text).term


def within(given, limits):
    return all(low <= given.count(i) <= (high or 99) for i, (low, high) in enumerate(limits))


def test_share_out_agrees_with_brute_force():
    rng = random.Random(0)
    counts = [(0, 1), (1, 1), (0, None), (1, None), (2, 2), (1, 3)]
    for _ in range(2000):
        limits = rng.choices(counts, k=rng.randint(0, 4))
        choices = [
            rng.sample(range(len(limits)), rng.randint(min(1, len(limits)), len(limits)))
            for _ in range(rng.randint(0, 5))
        ]
        given = share_out(choices, limits)
        if given is None:
            assert not any(within(way, limits) for way in product(*choices))
        else:
            assert within(given, limits)
            assert all(param in options for param, options in zip(given, choices, strict=True))


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("paint(blend())", "no signature for 'blend'"),
        ("paint(things(all))", r"paint\(Thing\) breaks the grammar, which has paint\(Colour\)"),
        ("mix()", "must be of type Thing, and this one is Colour"),
    ],
)
def test_a_refusal_names_the_innermost_fault(program, cause):
    with pytest.raises(GrammarError, match=cause):
        GRAMMAR.derive(term(program))


def test_wrappers_take_the_anchor_and_confidence_of_the_body():
    grammar = Grammar.from_text("wrap a, b\nf() -> T")
    program = grammar.wrap(Term(Kind.CALL, "f", anchor=Anchor(0, 1), confidence=0.5))
    assert program == term("a(b(f()))")
    assert {(part.anchor, part.confidence) for part in program.walk()} == {(Anchor(0, 1), 0.5)}


def test_mending_adds_only_what_is_needed():
    assert mend(GRAMMAR, [term("paint(mix())")]).to_text() == GRAMMAR.to_text()
    programs = ["paint(blend('x', n=2))", "both(mix(), cars(all))", "paint(red)", "paint(tan)"]
    mended = mend(GRAMMAR, map(term, [*programs, "mix()"]))
    added = set(mended.to_text().splitlines()) - set(GRAMMAR.to_text().splitlines())
    assert added == {
        "root Colour | Thing",
        "blend(text, n: number) -> Colour",
        "cars(= all) -> cars_type",
        "both(Colour, cars_type) -> Thing unordered",
        "paint(symbol(red)) -> Thing",
        "paint(symbol(tan)) -> Thing",
    }
