import pytest

from spacy_semgraph.errors import ProgramError
from spacy_semgraph.notations import Style, anchor_top, escape_top, read, write


def covered(program, sentence):
    terms = anchor_top(program, sentence).walk()
    return [sentence[term.anchor.start_char : term.anchor.end_char] for term in terms]


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("[IN:A rain in [SL:B new  york] ? ]", "[IN:A [SL:B new york ] ]"),
        ("[IN:A hello ]", "[IN:A ]"),
        ("[greet hello ]", "[greet ]"),
        ("[IN:A [SL:B at [IN:C my home ] ] [SL:D ] ]", "[IN:A [SL:B [IN:C ] ] [SL:D ] ]"),
        ("[in:a [sl:b [in:c home ] ] ]", "[in:a [sl:b [in:c ] ] ]"),
        ("[IN:A a ] [IN:B b ]", "[IN:A ] [IN:B ]"),
    ],
)
def test_carrier_words_are_dropped(text, printed):
    assert write(*read(text)) == printed


def test_order_is_free():
    assert read("[IN:A [SL:B b ] [SL:C c ] ]")[0] == read("[IN:A [SL:C c ] and [SL:B b ] ]")[0]


def test_escaped_words_stay_words():
    words = " a [b]\n c\\ \\u0041 "
    program = read(f"[IN:A [SL:B {escape_top(words)} ] ]")[0]
    assert program.args[0].args[0].name == "a [b] c\\ \\u0041"


@pytest.mark.parametrize(
    ("text", "offset"), [("[IN:A [SL:B b ]", 0), ("[IN:A ] ]", 8), ("[IN:A ] b", 8), ("[ ]", 2)]
)
def test_errors_point_at_the_fault(text, offset):
    with pytest.raises(ProgramError) as caught:
        read(text, "top")
    assert caught.value.offset == offset


@pytest.mark.parametrize("text", ["f('a')", "f(g(1))", "f(a=g())", "f(g('a', 'b'))", "stop"])
def test_what_cannot_be_written(text):
    with pytest.raises(ProgramError, match="top notation cannot hold"):
        write(read(text)[0], Style("top"))


def test_anchors_ignore_whitespace_and_case():
    program = "[IN:A wake me [SL:T at 5 : 30 am ] in [SL:P [IN:L the [SL:S STRASSE ] ] ] ]"
    sentence = " Wake me at 5:30am in the Straße"
    assert covered(program, sentence) == (
        [sentence[1:], "at 5:30am", "at 5:30am", "the Straße", "the Straße", "Straße", "Straße"]
    )
    assert anchor_top(program, sentence) == read(program)[0]


def test_carrier_words_settle_repeats():
    assert anchor_top("[IN:A go go [SL:B go ] ]", "go go go").args[0].anchor[:2] == (6, 8)


@pytest.mark.parametrize(
    ("program", "sentence", "starts"),
    [
        ("[IN:A [SL:B me ] ]", "home with me", [10]),
        ("[IN:A [SL:B 5 ] [SL:C 5 ] ]", "5 by 5", [0, 5]),
        ("[IN:A [SL:B york ] [SL:C new york ] ]", "new york to york", [12, 0]),
        ("[IN:A [SL:B 東京 ] ]", "明日の東京の天気", [3]),
    ],
)
def test_decoupled_anchors(program, sentence, starts):
    term = anchor_top(program, sentence)
    assert term.anchor[:2] == (0, len(sentence))
    assert [slot.anchor.start_char for slot in term.args] == starts


def test_a_bracket_without_words_stands_where_its_parent_does():
    assert covered("[IN:A [SL:B ] ]", "hi there") == ["hi there", "hi there"]


@pytest.mark.parametrize("sentence", ["rain in rome", ""])
def test_no_anchors_where_the_words_differ(sentence):
    term = anchor_top("[IN:A rain in [SL:B paris ] ]", sentence)
    assert [part.anchor for part in term.walk()] == [None] * 3
