import pytest

from spacy_semgraph.errors import ProgramError
from spacy_semgraph.notations import read, write


@pytest.mark.parametrize(
    "text",
    [
        '(f a "b c" :key 1)',
        "(ORDER (ITEM (NUMBER 1 ) (TOPPING GREEN_PEPPERS ) ) )",
        "(lambda $0 e (and (>= (fare $0) -2.5) (from $0 boston:ci)))",
        "(f 'new york')",
        "(f [1 2] {:a b} `new york`)",
        "(a) (b)",
    ],
)
def test_prints_back_as_written(text):
    assert write(*read(text)) == text


def test_meaning():
    assert read("(f a “b” (g) :key 1)")[0] == read("f(a, 'b', g(), key=1)")[0]
    assert read("(f a b)")[0] != read("(f b a)")[0]
    assert [arg.name for arg in read("(f 'a 'b)")[0].args] == ["'a", "'b"]


@pytest.mark.parametrize(
    ("text", "offset"),
    [("(f (g)", 0), ("(f))", 3), ("()", 1), ("(f :key)", 7), ('(f "a)', 3), ("(f) x", 4)],
)
def test_errors_point_at_the_fault(text, offset):
    with pytest.raises(ProgramError) as caught:
        read(text, "sexpr")
    assert caught.value.offset == offset


@pytest.mark.parametrize(
    ("text", "head"),
    [
        ("(capital:<s,c> texas:s)", "capital:<s,c>"),
        ("(count:<<e,t>,i> (lambda $0:e (river:<r,t> $0)))", "count:<<e,t>,i>"),
        ("(lambda $0:e (and:<t*,t> (state:<s,t> $0) (loc:<lo,<lo,t>> $0 usa:co)))", "lambda"),
        ("(<:<i,<i,t>> (size:<lo,i> ohio:s) 5:i)", "<:<i,<i,t>>"),
        ("(>:<i,<i,t>> 6:i 5:i)", ">:<i,<i,t>>"),
        ("(argmax:<<e,t>,<<e,i>,e>> state:<s,t> size:<lo,i>)", "argmax:<<e,t>,<<e,i>,e>>"),
        ("(capital<s,c> texas)", "capital<s,c>"),
        ("(now:<e,t>)", "now:<e,t>"),
        ("state:<s,t>", "state:<s,t>"),
    ],
)
def test_typed_lambda_calculus(text, head):
    term, style = read(text)
    assert (style.notation, term.name, write(term, style)) == ("sexpr", head, text)


@pytest.mark.parametrize("text", ["(a<b, c>d)", "(a<b,c>d)", "(<(a, b), >(c, d))", "(<a>, f(b))"])
def test_comparisons_among_goals_are_no_types(text):
    assert read(text)[1].notation != "sexpr"
