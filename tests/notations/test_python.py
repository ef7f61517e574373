import ast

import pytest

from spacy_semgraph.errors import ProgramError
from spacy_semgraph.notations import Style, read, write
from spacy_semgraph.program import Kind, Term


def parse(text):
    return read(text, "python")[0]


@pytest.mark.parametrize(
    "text",
    [
        "home.lights.dim('hall', level=-0.5)",
        'f(names=["a", "b"], options={"x": None, "y": True})',
        "f((1, 2), (3,), ())",
        "not(trip(from='a', to='b'))",
        "set-alarm(time=7:30)",
        "f('a', \"it's\")",
        "f(**{'first name': 'x'})",
        "a(x=1); b()",
        "[a(x=1)]",
        "[a(x=(1, 2)), b()]",
    ],
)
def test_prints_back_as_written(text):
    assert write(*read(text, "python")) == text


@pytest.mark.parametrize(
    "literal",
    [r"'a\tb\x41\u00e9\U0001F600\101\N{BULLET}'", r"r'a\n'", "'''it's\n\"x\"'''", "u'a'", '""'],
)
def test_strings_are_read_as_python_reads_them(literal):
    assert parse(f"f({literal})").args[0].name == ast.literal_eval(literal)


def test_careless_quotes():
    assert parse("f(to='o'hare', text=“hi”)") == parse("f(to=\"o'hare\", text='hi')")


def test_equal_meanings():
    assert parse("f(a=1, b=2)") == parse("f(b = 2.0, a = 1)") == parse("f(**{'a': 1}, b=2)")
    assert parse("f((1, 2))") == parse("f([1, 2])")
    assert parse("[a(), b()]") == parse("a()\nb()") != parse("b(); a()")
    assert parse("f(True)").args[0] == Term(Kind.SYMBOL, "True")


def test_nothing_is_evaluated(tmp_path):
    target = tmp_path / "made"
    assert parse(f"open({str(target)!r}, 'w')").name == "open"
    assert not target.exists()


@pytest.mark.parametrize(
    "text",
    ["f(a=1, a=2)", "f({'a': 1, 'a': 2})", "f({1, 2})", "x = f()", "f().g()", "f(a=)", "(f a)"],
)
def test_refused(text):
    with pytest.raises(ProgramError):
        parse(text)


def test_a_conjunction_cannot_be_written():
    with pytest.raises(ProgramError, match="cannot hold"):
        write(read("f((a(), b()))", "funql")[0], Style("python"))
