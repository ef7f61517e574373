"""Bounds that Python declares hold in the grammar and in ``execute``."""

from datetime import timedelta
from typing import Annotated

import pydantic
import pytest
from pydantic import Field

from spacy_semgraph import ExecutionError, Grammar, GrammarError, SemGraph

HEAD = """
import dataclasses
from decimal import Decimal
from typing import Annotated, Literal, TypedDict
import annotated_types as at
from pydantic import Field, PositiveInt, StringConstraints, condecimal, conint, conlist, constr

TOP = 10 * 10
Level = Annotated[int, Field(ge=-TOP, le=TOP)]

@dataclasses.dataclass
class Order:
    size: int = Field(5, le=9)

class Box(TypedDict):
    size: Level
"""


def program(text):
    return SemGraph.from_python(text)


@pytest.mark.parametrize(
    ("parameter", "good", "bad"),
    [
        ("x: int", ["2", "2.0"], ["2.5"]),
        ("x: Annotated[int, Field(le=100)]", ["100"], ["5000"]),
        ("x: int = Field(5, le=100)", ["100", ""], ["101"]),
        ("x: str = Field(..., min_length=2)", ["'ab'"], ["'a'", ""]),
        ("x: str = Field(description='d')", ["'a'"], [""]),
        ("x: int = Field(None, gt=0)", ["None", "1"], ["0"]),
        ("x: Level | None", ["-100", "None"], ["-101"]),
        ("x: Annotated[Level, at.Gt(0)]", ["1"], ["0", "101"]),
        ("x: Annotated[float | str, at.Interval(ge=0, lt=1)]", ["0", "'a'"], ["1"]),
        ("x: Annotated[float, at.MultipleOf(0.1)]", ["0.3"], ["0.35"]),
        ("x: Annotated[Literal[1, 5], at.Le(3)]", ["1"], ["5"]),
        ("x: conint(le=1) | conint(ge=9)", ["1", "9"], ["5"]),
        ("x: PositiveInt", ["1"], ["0"]),
        ("x: condecimal(max_digits=3, decimal_places=1)", ["99.9"], ["100", "1.25"]),
        ("x: constr(pattern=r'^\\d+$')", ["'12'"], ["'a12'", "'12\\n'"]),
        ("x: Annotated[str, StringConstraints(max_length=2)]", ["'ab'"], ["'abc'"]),
        ("x: Annotated[list[Level], at.Len(2, 3)]", ["[1, 2]"], ["[1]", "[1,2,3,4]", "[1, 101]"]),
        ("x: conlist(str, min_length=1)", ["['a']"], ["[]"]),
        ("x: Order", ["{'size': 9}", "{}"], ["{'size': 10}"]),
        ("x: Box", ["{'size': 9}"], ["{'size': 101}"]),
        ("*x: Level", ["1, 2"], ["1, 101"]),
    ],
)
def test_declared_bounds_hold(tmp_path, parameter, good, bad):
    source, scope = f"{HEAD}\ndef f({parameter}): ...", {"__name__": __name__}
    exec(source, scope)
    (tmp_path / "app.py").write_text(source)
    text = Grammar.from_functions([scope["f"]]).to_text()
    assert Grammar.from_file(tmp_path / "app.py").to_text() == text
    grammar = Grammar.from_text(text)
    for value in good:
        SemGraph.from_python(f"f({value})", grammar=grammar).execute([scope["f"]])
    for value in bad:
        with pytest.raises(GrammarError):
            SemGraph.from_python(f"f({value})", grammar=grammar)
        with pytest.raises(ExecutionError):
            program(f"f({value})").execute([scope["f"]])


def test_a_fields_default_is_passed_as_its_value():
    def f(a=1, b=Field(2), /, c=Field(default_factory=list), *, d: Annotated[int, Field(4)]):  # noqa: B008
        return a, b, c, d

    assert program("f()").execute([f]) == (1, 2, [], 4)
    assert program("f(0, 0, 0, d=0)").execute([f]) == (0, 0, 0, 0)


def test_nothing_is_called_if_a_literal_is_out_of_bounds():
    calls = []

    def f(x: Annotated[int, Field(le=100)], xs: Annotated[list[int], Field(max_length=1)]): ...

    with pytest.raises(ExecutionError) as caught:
        program("g(); f(5000, [g(), g()])").execute({"f": f, "g": lambda: calls.append(1)})
    assert not calls
    assert caught.value.faults == (
        "f, x: Expected at most 100, got 5000.",
        "f, xs: Expected a length of at most 1, got [g(), g()].",
    )


@pydantic.dataclasses.dataclass
class Order:
    size: int = Field(5, le=9)


SMALL = Annotated[int, Field(le=9)]


@pytest.mark.parametrize(
    ("annotation", "good", "bad"),
    [
        (SMALL, 9, 10),
        (SMALL, 9, "9"),
        (SMALL | None, None, 10),
        (Annotated[float, Field(le=9)], 9.0, float("nan")),
        (list[SMALL], [9], [9, 10]),
        (dict[str, SMALL], {"a": 9}, {"a": 10}),
        (Annotated[list[int], Field(max_length=1)], [1], [1, 2]),
    ],
)
def test_the_result_of_a_nested_call_is_held_to_the_bounds(annotation, good, bad):
    def f(x: annotation):
        return x

    assert program("f(g())").execute({"f": f, "g": lambda: good}) == good
    with pytest.raises(ExecutionError, match="f, x: Expected"):
        program("f(g())").execute({"f": f, "g": lambda: bad})


@pytest.mark.parametrize(
    ("annotation", "good", "bad"),
    [
        (Annotated[float, "percent", Field(le=100)], "'100%'", "'150%'"),
        (Annotated[timedelta, Field(le=timedelta(hours=1))], "'an hour'", "'61 minutes'"),
        (Annotated[object, "money", Field(lt=50)], "'€49'", "'€50'"),
        (Order, "{'size': 9}", "{'size': 10}"),
    ],
)
def test_bounds_on_resolved_words_and_on_pydantics_dataclasses(annotation, good, bad):
    def f(x: annotation):
        return "ran"

    assert program(f"f({good})").execute([f]) == "ran"
    with pytest.raises(ExecutionError, match=r"Expected (at most|below)"):
        program(f"f({bad})").execute([f])


@pytest.mark.parametrize("limit", ["le=config.TOP", "le=9**9**9", "le='a'", "**LIMITS"])
def test_a_bound_that_a_file_does_not_spell_out_is_an_error(tmp_path, limit):
    (tmp_path / "app.py").write_text(f"\ndef f(x: int = Field({limit})): ...")
    with pytest.raises(GrammarError, match=r"app\.py:2: Cannot read"):
        Grammar.from_file(tmp_path / "app.py")
