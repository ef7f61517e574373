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
