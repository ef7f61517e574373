"""Bounds in a grammar refuse a program, and do not steer the decoder."""

import pytest

from spacy_semgraph import Grammar, GrammarError, SemGraph
from spacy_semgraph.grammar import mend
from spacy_semgraph.parsers.tree.learned.rules import Rules

TEXT = """root C
volume(number{}, room: text{}?) -> C
tag(tags) -> C
[text+]{} -> tags
"""
PLAIN = Grammar.from_text(TEXT.format("", "", ""))
BOUNDED = Grammar.from_text(TEXT.format("(whole, max=100)", "(max_length=4)", "(max_length=2)"))


def term(program):
    return SemGraph.from_python(program).term


def test_breaches_name_each_value_and_its_place():
    assert BOUNDED.breaches(term("volume(100, room='hall')")) == []
    assert BOUNDED.breaches(term("volume(99999, room='attic')")) == [
        "volume, argument 1: Expected at most 100, got 99999.",
        "volume, room: Expected a length of at most 4, got 'attic'.",
    ]
    assert BOUNDED.breaches(term("tag(['a', 'b', 'c'])")) == [
        "tag, argument 1: Expected a length of at most 2, got ['a', 'b', 'c']."
    ]
    assert PLAIN.breaches(term("volume(99999)")) == []


def test_the_decoder_sees_no_bounds():
    plain, bounded = Rules(PLAIN), Rules(BOUNDED)
    assert (plain.tags, plain.labels, plain.slots) == (bounded.tags, bounded.labels, bounded.slots)
    assert (plain.valency.maximum == bounded.valency.maximum).all()
    assert BOUNDED.signatures[0].params[0].admits(term("f(99999)").args[0])


def test_only_bounds_need_the_new_format():
    assert PLAIN.to_text().startswith("version 1\n")
    assert BOUNDED.to_text().startswith("version 2\n")


def test_any_signature_may_hold_the_value():
    grammar = Grammar.from_text("f(number(max=1)) -> T\nf(number(min=9) | 5) -> T")
    assert [n for n in range(11) if not grammar.breaches(term(f"f({n})"))] == [0, 1, 5, 9, 10]


def test_mending_widens_no_bound():
    mended = mend(BOUNDED, [term("volume(500)"), term("volume(5, fade=2)")])
    assert not mended.breaches(term("volume(5, fade=200)"))
    assert mended.breaches(term("volume(500)")) and mended.breaches(term("volume(500, fade=2)"))


def test_a_slow_pattern_and_a_huge_number_end_soon():
    grammar = Grammar.from_text("f(text(pattern='^(a|aa)+$') | number(step=0.5)) -> T")
    assert not grammar.breaches(term("f('aaa')"))
    assert grammar.breaches(term(f"f('{'a' * 200}!')"))
    assert not grammar.breaches(term("f(1e300)"))


@pytest.mark.parametrize(
    ("param", "message"),
    [
        ("number(pattern='a')", "Expected one of whole, min"),
        ("number(min='a')", "min: expected a number"),
        ("number(step=0)", "above 0"),
        ("text(max_length=1.5)", "whole number"),
        ("text(pattern='(')", "no regular expression"),
        ("text(pattern='((a{999}){999}){999}')", "repeats written out"),
    ],
)
def test_faulty_bounds(param, message):
    with pytest.raises(GrammarError, match=f"<grammar>:1: .*{message}"):
        Grammar.from_text(f"f({param}) -> T")
