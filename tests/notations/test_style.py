import json

import pytest

from spacy_semgraph.errors import SemGraphError
from spacy_semgraph.notations import Style, common_style, read, write


def reprint(text, programs):
    return write(read(text)[0], common_style(read(program)[1] for program in programs))


def test_only_programs_with_evidence_vote():
    programs = ["f()", "g(1)", "h(a)", 'f("a")', 'f("b")', "f('c')"]
    assert reprint("f('x')", programs) == 'f("x")'


def test_a_forced_quote_is_no_evidence():
    assert reprint('f("x")', ['f("it\'s")', 'f("o\'hare")', "f('a')"]) == "f('x')"


def test_lists_of_several_calls_do_not_make_single_calls_listed():
    one = '{"name": "f", "args": {}}'
    assert reprint("f()", [f"[{one}, {one}]", f"[{one}, {one}]", one]) == one


def test_no_styles():
    assert common_style([]) == Style("funql")


def test_stored_as_plain_data():
    style = read('{"tool_calls": [{"function": {"name": "f", "arguments": "{}"}}]}')[1]
    assert {Style.from_dict(json.loads(json.dumps(style.to_dict())))} == {style}


@pytest.mark.parametrize(
    "data",
    [
        None,
        [],
        {},
        {"notation": "lisp"},
        {"notation": ["top"]},
        {"notation": "top", "quote": "x"},
        {"notation": "top", "listed": 1},
        {"notation": "top", 3: 4},
    ],
)
def test_junk(data):
    with pytest.raises(SemGraphError):
        Style.from_dict(data)
