"""What induction makes of small files such as people write."""

import pytest

from spacy_semgraph import SemGraph
from spacy_semgraph.errors import GrammarError
from spacy_semgraph.grammar import Grammar

CITIES = ["paris", "oslo", "lima", "rome", "cairo", "tokyo"]


def induced(rows):
    pairs = [(text, SemGraph.from_text(program)) for text, program in rows]
    return Grammar.from_text(Grammar.induce(pairs).to_text())


def accepts(grammar, program):
    term = SemGraph.from_text(program).term
    try:
        grammar.derive(term)
    except GrammarError:
        return False
    return True


def test_types_allow_unseen_pairs_and_refuse_ill_typed_ones():
    rows = [
        (f"{outer} {inner}", f"{outer}({inner}())")
        for outers, inners in [("size mayor", "paris oslo rome"), ("length source", "nile po ob")]
        for outer in outers.split()
        for inner in inners.split()
        if (outer, inner) != ("mayor", "rome")
    ]
    grammar = induced(rows * 3)
    assert accepts(grammar, "mayor(rome())")
    for program in ["mayor(nile())", "size(size(oslo()))", "size()", "size('oslo')", "x(po())"]:
        assert not accepts(grammar, program)


def test_conjunctions_of_calls_grow():
    grammar = induced(
        [("", "all(a(), b())"), ("", "all(b(), c(), a())"), ("", "all(c(), a())"), ("", "a()")]
    )
    assert accepts(grammar, "all(c(), b(), a(), b(), c())")


def test_literals_that_the_sentence_lists_repeat():
    grammar = induced(
        [
            ("buy milk", "buy('milk')"),
            ("buy eggs, green tea and ham", "buy('eggs', 'green tea', 'ham')"),
            ("put figs and rice on home", "add('home', 'figs', 'rice')"),
            ("put jam on work", "add('work', 'jam')"),
        ]
    )
    assert "buy(text+)" in grammar.to_text()
    assert "add(text, text+)" in grammar.to_text()


def test_optional_trailing_arguments_keep_their_places_and_share_their_values():
    grammar = induced(
        [
            ("wake me at 7am", "alarm('7am')"),
            ("loud alarm at 8am", "alarm('8am', True)"),
            ("quiet alarm at 9am for work", "alarm('9am', False, 'work')"),
        ]
    )
    assert accepts(grammar, "alarm('noon', True, 'lunch')")
    assert accepts(grammar, "alarm('noon', False)")
    assert not accepts(grammar, "alarm('noon', 'lunch')")
    assert not accepts(grammar, "alarm('noon', True, 'lunch', 'tea')")


def test_a_constant_keyword_that_is_never_said_is_a_default():
    call = '{"name": "weather", "arguments": {"city": "%s", "unit": "celsius"}}'
    grammar = induced([(f"weather in {city}", call % city) for city in CITIES])
    assert "weather(city: text, unit: = 'celsius')" in grammar.to_text()


def test_few_values_stay_open_if_they_are_all_spelled():
    grammar = induced([(f"go to {city}", f"go(to='{city}')") for city in CITIES[:2] * 9])
    assert accepts(grammar, "go(to='quito')")
    assert not accepts(grammar, "go(to=3)") and not accepts(grammar, "go(by='quito')")


def test_codes_and_booleans_are_closed_sets():
    rows = [("warm it", "set(mode='H', fan=True)"), ("chill it", "set(mode='C', fan=False)")]
    grammar = induced([*rows, ("just warm", "set(mode='H')")])
    assert "set(mode: 'C' | 'H', fan: symbol(False, True)?)" in grammar.to_text()


def test_one_row():
    assert accepts(induced([("call ann", "call(who='ann')")]), "call(who='bob')")


def test_a_call_around_every_program_is_a_wrapper():
    grammar = induced([(city, f"answer(city('{city}'))") for city in CITIES])
    assert grammar.wrappers == ("answer",)
    assert not accepts(grammar, "city('oslo')")


def test_lists_take_any_number_of_items_and_keep_their_slot():
    grammar = induced([(f"{city} or bern", f"visit(stops=['{city}', 'bern'])") for city in CITIES])
    assert accepts(grammar, "visit(stops=['a'])")
    assert accepts(grammar, "visit(stops=['a', 'b', 'c', 'd'])")
    assert not accepts(grammar, "visit(stops=[1])") and not accepts(grammar, "visit(stops='a')")
    assert {signature.slot(0) for signature in grammar.signatures} == {"stops"}


def test_commands_may_stand_alone_or_in_a_sequence():
    grammar = induced([("", "lock(); dim()"), ("", "play()")])
    assert accepts(grammar, "dim()") and accepts(grammar, "play(); lock(); dim()")
    (sequence,) = (signature for signature in grammar.signatures if signature.name == ";")
    assert sequence.params[0].min == 2


@pytest.mark.parametrize("pairs", [[], [("a", "f(x)")], [("a", SemGraph(None, status="empty"))]])
def test_pairs_without_programs_are_refused(pairs):
    with pytest.raises(GrammarError):
        Grammar.induce(pairs)


def test_an_unordered_call_may_be_bare_if_another_of_its_type_is():
    rows = [(f"call {city}", f"[IN:CALL [SL:WHO {city} ] ]") for city in CITIES]
    assert not accepts(induced(rows), "[IN:CALL ]")
    grammar = induced([*rows, ("hang up", "[IN:END ]")])
    assert accepts(grammar, "[IN:CALL ]")
    assert not accepts(grammar, "[IN:CALL [SL:WHO ] ]")
