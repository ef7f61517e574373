import pytest

from spacy_semgraph.errors import ProgramError
from spacy_semgraph.notations import detect, looks_like_program, read

PROGRAMS = [
    ("answer ( state ( all ) )", "funql"),
    ("f('a=[b]', \"{c}\")", "funql"),
    ("turn on(light)", "funql"),
    ("f(A, (member(A, [a]), g(A)))", "funql"),
    ("(f(A), g(A))", "funql"),
    (">=(a, 1).", "funql"),
    ("f(a=1)", "python"),
    ("f([1])", "python"),
    ("f((1, 2))", "python"),
    ("f({'a': 1})", "python"),
    ("[f(), g()]", "python"),
    ('{"name": "f"}', "calls"),
    (' [ {"name": "f"}]', "calls"),
    ('(f (g a) "b), c")', "sexpr"),
    ("[IN:A hi, (you) ]", "top"),
    ("[say [text hi, (you) ] ]", "top"),
    ("[turn on(light)]", "python"),
    ("[play some [genre jazz ] ]", "top"),
]


@pytest.mark.parametrize(("text", "notation"), PROGRAMS)
def test_one_program(text, notation):
    assert looks_like_program(text)
    assert read(text)[1].notation == notation


@pytest.mark.parametrize(
    "text",
    ["", "stop", "what is f(x) here?", "call mom (mobile)", "weather (today)", "thanks :)"],
)
def test_sentences(text):
    assert not looks_like_program(text)


def test_one_keyword_makes_a_file_python():
    assert detect(["f(1)"] * 2000 + ["f(a=1)"]) == "python"


def test_broken_rows_are_outvoted():
    assert detect(["f(a)", "g(b)", "(oops", "f(a=[", "", "h(c"]) == "funql"
    assert detect(["(f a)", "f a)", "(g b)", "g(b)"]) == "sexpr"
    assert detect(["[]", "[]", '{"name": "f"}']) == "calls"
    assert detect([]) == "funql"


def test_unknown_notation():
    with pytest.raises(ProgramError, match="funql, python"):
        read("f()", "lisp")
