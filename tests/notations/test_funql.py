import pytest

from spacy_semgraph.errors import ProgramError
from spacy_semgraph.notations import Style, read, write
from spacy_semgraph.program import Kind


def parse(text):
    return read(text, "funql")[0]


@pytest.mark.parametrize(
    "text",
    [
        "answer(cityid('austin', 'tx'))",
        'find("new york", _)',
        "stateid(new york)",
        "stateid(o'hare)",
        "f()",
        "stop",
        "f(-1.5, 007, 2e3)",
        "f([a, [], 'b'])",
        ">=(a.b, x:y-z+1, a<b, ==)",
        "turn on(the light)",
        "नदी(राज्य('दिल्ली'), 東京)",
        r"answer(A, (state(A), \+ (next_to(A, B), big(B))))",
        "'odd, name'(`a (b)`, `12`)",
        "f(a, limit=3)",
        "a(); b(1); stop",
        "a(), b()",
        "[a(), b()]",
    ],
)
def test_prints_back_as_written(text):
    assert write(*read(text, "funql")) == text


@pytest.mark.parametrize(
    ("loose", "clean"),
    [
        ("answer ( stateid ( 'new york' ) )", "answer(stateid('new york'))"),
        ("f( new   york ,x )", "f(new york, x)"),
        ("f(\n  a,\n  b,\n)", "f(a, b)"),
        ("f(a).", "f(a)"),
        ("f((a))", "f(a)"),
        ("a()\r\n\r\nb();", "a(); b()"),
        ("f(‘a’, “b”, „c“, 'd’)", "f('a', 'b', 'c', 'd')"),
        (r"\+(a)", r"\+ a"),
    ],
)
def test_loose_spellings_mean_the_same(loose, clean):
    assert write(parse(loose), Style("funql")) == clean


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("'o'hare'", "o'hare"),
        ("'o''hare'", "o'hare"),
        (r"'o\'hare'", "o'hare"),
        ("'rock 'n' roll'", "rock 'n' roll"),
        ("'the kids' room'", "the kids' room"),
        ("'James''", "James'"),
        ("'it's late,'", "it's late,"),
        ("‘o’hare’", "o’hare"),
        ("‘well,’", "well,"),
        ("'a, b) ; c'", "a, b) ; c"),
        (r"'C:\dir'", "C:\\dir"),
        ("''", ""),
    ],
)
def test_string_values(written, value):
    assert [arg.name for arg in parse(f"f({written}, 'next')").args] == [value, "next"]


def test_kinds():
    kinds = [arg.kind for arg in parse("f(g, g(), 'g', 1, _, new york, [1])").args]
    assert [kind.value for kind in kinds] == (
        ["symbol", "call", "string", "number", "symbol", "symbol", "list"]
    )
    assert parse("a(); b()").kind is Kind.SEQUENCE
    assert parse("f(a, b)") != parse("f(b, a)")


@pytest.mark.parametrize(
    ("text", "offset", "cause"),
    [
        ("f(g(a)", 1, "never closed"),
        ("f(a))", 4, "closes nothing"),
        ("f('a)", 2, "never closed"),
        ("f('a' 'b')", 4, "comma or a bracket is missing"),
        ("f(a='x' b='y')", 6, "comma or a bracket is missing"),
        ("f(a=1 b=2)", 5, "comma is missing"),
        ("f(g() h())", 6, "Expected ','"),
        ("f(a,,b)", 4, "Expected a name"),
        ("f(a]", 3, "Expected ','"),
        ("f(1e999)", 2, "out of range"),
        ("f(a) g(b)", 5, "Expected ';'"),
        ("which rivers are long", 0, "plain words"),
        ("hello, world", 5, "outside all brackets"),
        ("  ", 0, "empty"),
    ],
)
def test_errors_point_at_the_fault(text, offset, cause):
    with pytest.raises(ProgramError, match=cause) as caught:
        parse(text)
    assert (caught.value.text, caught.value.offset) == (text, offset)
