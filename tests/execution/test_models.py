"""pydantic's models are records, from live functions and from a file, and pydantic validates."""

import sys
from datetime import date, datetime
from types import ModuleType
from uuid import UUID

import pytest

from spacy_semgraph import ExecutionError, Grammar, GrammarError, SemGraph

HEAD = """
from datetime import date
from enum import Enum
from typing import Annotated, ClassVar, Generic, Literal, TypeVar
from uuid import UUID
import pydantic
from pydantic import (
    AliasChoices, AliasPath, BaseModel, ConfigDict, Field, HttpUrl, PastDate, RootModel, StrictInt,
    field_validator, model_validator,
)
from pydantic.alias_generators import to_camel
"""
ID = "12345678-1234-5678-1234-567812345678"


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Gives a source's module, and its file."""

    def load(source):
        module, path = ModuleType("models_app"), tmp_path / "app.py"
        monkeypatch.setitem(sys.modules, module.__name__, module)
        path.write_text(HEAD + source)
        exec(HEAD + source, vars(module))
        return module, path

    return load


def run(program, *functions):
    return SemGraph.from_python(program).execute(functions, now=datetime(2025, 3, 12))


@pytest.mark.parametrize(
    ("classes", "good", "dump", "bad"),
    [
        ("class M(BaseModel):\n city: str", "{'city': 'a'}", {"city": "a"}, ["{}", "'a'"]),
        (
            "class M(pydantic.BaseModel):\n a: int = Field(2, le=9)\n b: int = ...\n"
            " c: str | None\n d: list[int] = Field(default_factory=list)\n e: int = None",
            "{'b': 1, 'c': None}",
            {"a": 2, "b": 1, "c": None, "d": [], "e": None},
            ["{'b': 1}", "{'c': 'a'}", "{'a': 10, 'b': 1, 'c': ''}", "{'b':1, 'c':'', 'e':None}"],
        ),
        (
            "class M(BaseModel):\n parts: 'list[M]' = []\n leg: 'Leg | None' = None\n"
            "class Leg(BaseModel):\n n: StrictInt",
            "{'parts': [{'leg': {'n': 1}}]}",
            {"parts": [{"parts": [], "leg": {"n": 1}}], "leg": None},
            ["{'parts': [{'leg': {}}]}"],
        ),
        (
            "class A(BaseModel):\n a: int\n _own: int = 0\n kind: ClassVar[str] = 'a'\n"
            "class B(BaseModel):\n a: str\n b: int = 0\nclass M(A, B):\n c: bool = True",
            "{'a': 1}",
            {"a": 1, "b": 0, "c": True},
            ["{'a': 'x'}", "{'a': 1, '_own': 1}", "{'a': 1, 'kind': 'b'}"],
        ),
        (
            "class M(BaseModel):\n start: int = Field(alias='from')\n"
            " end: Annotated[int, Field(validation_alias=AliasChoices('to', 'until'))] = 0",
            "{'from': 1, 'to': 2}",
            {"start": 1, "end": 2},
            ["{'start': 1}"],
        ),
        (
            "class A(BaseModel):\n model_config = ConfigDict(alias_generator=to_camel)\n"
            "class M(A):\n seat_row: int\n bag_count: int = Field(0, alias='bags')",
            "{'seatRow': 1, 'bags': 2}",
            {"seat_row": 1, "bag_count": 2},
            ["{'seat_row': 1}"],
        ),
        (
            "class C(str, Enum):\n X = 'x'\nclass M(BaseModel, strict=True):\n c: C\n"
            " a: Annotated[date, 'future']\n b: PastDate\n id: UUID",
            f"{{'c': 'x', 'a': 'Friday', 'b': 'Friday', 'id': '{ID}'}}",
            None,
            ["{'c': 'y', 'a': 'Friday', 'b': 'Friday', 'id': ''}"],
        ),
        (
            "class M(BaseModel):\n a: Annotated[date, 'future']\n b: PastDate\n ids: list[UUID]",
            f"{{'a': 'Friday', 'b': 'Friday', 'ids': ['{ID}']}}",
            {"a": date(2025, 3, 14), "b": date(2025, 3, 7), "ids": [UUID(ID)]},
            ["{'a': 'Friday', 'b': 'Friday', 'ids': [1]}"],
        ),
        (
            "class A(BaseModel):\n kind: Literal['a']\nclass B(BaseModel):\n kind: Literal['b']\n"
            "class M(BaseModel):\n it: A | B = Field(discriminator='kind')",
            "{'it': {'kind': 'b'}}",
            {"it": {"kind": "b"}},
            ["{'it': {'kind': 'c'}}"],
        ),
        ("class M(RootModel[list[int]]): ...", "{'root': [1]}", [1], ["{'root': 1}"]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_model_is_a_record(load, classes, good, dump, bad):
    app, path = load(f"{classes}\ndef f(x: M): return x")
    grammar = Grammar.from_functions([app.f])
    assert Grammar.from_file(path).to_text() == grammar.to_text()
    SemGraph.from_python(f"f({good})", grammar=grammar)
    if dump is None:  # a strict model makes nothing from text
        with pytest.raises(ExecutionError, match="f, x, id: Input should be an instance of UUID"):
            run(f"f({good})", app.f)
    else:
        result = run(f"f({good})", app.f)
        assert type(result) is app.M and result.model_dump() == dump
    for record in bad:
        with pytest.raises(GrammarError):
            SemGraph.from_python(f"f({record})", grammar=grammar)
        with pytest.raises(ExecutionError):
            run(f"f({record})", app.f)


TRIPS = """
calls = []
class Trip(BaseModel):
    start: int = Field(le=99)
    end: int = 99
    site: HttpUrl | None = None

    @model_validator(mode="after")
    def ordered(self):
        calls.append("validate")
        if self.start > self.end:
            raise ValueError("it ends before it starts")
        return self

class Loop(BaseModel):
    start: int
    end: int

@pydantic.dataclasses.dataclass
class Seat:
    row: int

    @field_validator("row")
    @classmethod
    def lucky(cls, row):
        assert row != 13, "unlucky"
        return row

def five() -> int:
    calls.append("five")
    return 5

def plan(trip: Trip): calls.append("plan")
def either(trip: Trip | Loop): return type(trip).__name__
def sit(seats: list[Seat]): ...
def last() -> Trip: return Trip(start=1)
"""


def test_pydantic_validates_before_anything_is_called(load):
    app, _ = load(TRIPS)
    program = "five(); plan({'start': 2, 'end': 1}); plan({'start': 1, 'site': 'a'}); "
    with pytest.raises(ExecutionError) as caught:
        run(program + "sit([{'row': 13}])", app.five, app.plan, app.sit)
    assert app.calls == ["validate"]
    starts = ["plan, trip: it ends before it starts.", "plan, trip, site: ", "sit, seats, row: "]
    assert all(f.startswith(s) for f, s in zip(caught.value.faults, starts, strict=True))


def test_a_record_is_validated_once_and_after_the_calls_in_it(load):
    app, _ = load(TRIPS)
    run("plan({'start': 1}); plan({'start': five()}); plan(last())", app.five, app.plan, app.last)
    assert app.calls == ["validate", "plan", "five", "validate", "plan", "validate", "plan"]
    with pytest.raises(ExecutionError, match="ends before it starts"):
        run("plan({'start': five(), 'end': 1})", app.five, app.plan)


def test_a_union_takes_the_first_model_that_validates(load):
    app, _ = load(TRIPS)
    program = "either({'start': 1, 'end': 2}); either({'start': 2, 'end': 1})"
    assert run(program, app.either) == ["Trip", "Loop"]


def test_a_generic_model(load):
    app, path = load(
        "T = TypeVar('T')\nclass Box(BaseModel, Generic[T]):\n it: T\n"
        "class M(Box[int]): ...\ndef f(x: M): return x.it"
    )
    for grammar in (Grammar.from_functions([app.f]), Grammar.from_file(path)):
        assert SemGraph.from_python("f({'it': 1})", grammar=grammar).execute([app.f]) == 1


def test_a_model_that_cannot_be_read_may_still_come_from_a_call(load):
    model = "class M(BaseModel):\n a: int = Field(validation_alias=AliasPath('b', 0))\n"
    app, path = load(f"{model}def f(x: M): return x.a\ndef g() -> M: return M(b=[7])")
    for make in (lambda: Grammar.from_file(path), lambda: Grammar.from_functions([app.f, app.g])):
        with pytest.warns(UserWarning, match="Cannot read .* no program can spell out M"):
            grammar = make()
        assert SemGraph.from_python("f(g())", grammar=grammar).execute([app.f, app.g]) == 7
    with pytest.raises(GrammarError, match="alias of 'a' is a path"):
        Grammar.from_functions([app.f])
    with pytest.raises(ExecutionError, match="alias of 'a' is a path"):
        run("f({'a': 1})", app.f)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("class M(BaseModel, other.Mixin): ...", "app.py:1: .* which fields this base has"),
        ("class M(BaseModel, alias_generator=str.upper):\n a: int", "Cannot read 'str.upper'"),
        ("class M(BaseModel):\n model_config = other.CONFIG", "app.py:2: Cannot read"),
        ("class M(BaseModel):\n a: int = Field(alias=other.A)", "app.py:2: Cannot read"),
        ("class U: ...\nclass M(BaseModel):\n a: list[U]", "Its 'a' needs the type U"),
    ],
)
def test_what_a_file_does_not_tell_of_a_model(tmp_path, model, message):
    (tmp_path / "app.py").write_text(f"{model}\ndef f(x: M): ...")
    with pytest.raises(GrammarError, match=message):
        Grammar.from_file(tmp_path / "app.py")


def test_a_field_of_a_type_from_another_file_is_noted(tmp_path):
    source = "class M(BaseModel):\n mode: other.Mode | None = None\ndef f(x: M): ..."
    (tmp_path / "app.py").write_text(source)
    with pytest.warns(UserWarning, match=r"Cannot tell what Mode is, the type of M\.mode"):
        Grammar.from_file(tmp_path / "app.py")
