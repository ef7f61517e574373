import doctest
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Annotated

import pytest
from home_app import FUNCTIONS, Colour, Lamp, Room, Speed, Task

from spacy_semgraph import SemGraph
from spacy_semgraph.execution import ExecutionError, execute

NOW = datetime(2025, 3, 12, 10)
TOMORROW = date(2025, 3, 13)


def run(program, functions=FUNCTIONS, **options):
    return execute(SemGraph.from_python(program).term, functions, now=NOW, **options)


def echo(*args, **kwargs):
    return args, kwargs


@pytest.mark.parametrize(
    ("program", "result"),
    [
        ("dim(hall, 5.0, colour='red')", ("hall", 5, Colour.RED)),
        ("dim('hall', colour=Colour.WARM)", ("hall", 50, Colour.WARM)),
        ("fan(HIGH, True)", (Speed.HIGH, True)),
        ("play('a', b, volume=2)", (("a", "b"), 2.0)),
        ("tag(['a'], [1, 'x'])", (["a"], (1, "x"))),
        ("lend(lamp('desk'), user('Ada'))", (Lamp, 3)),
        ("plan({'title': 'a', 'parts': [{'title': 'b'}]})", (Task("a", [Task("b")]), None)),
        ("remind('tomorrow', 'two hours')", (TOMORROW, timedelta(hours=2), 1)),
        ("user('a'); user('bc')", [1, 2]),
    ],
)
def test_literals_become_what_annotations_ask_for(program, result):
    assert repr(run(program)) == repr(result)


def test_without_annotations():
    result = run(
        "f(1, 2.0, None, 'True', x, seven, k={'a': [True]})", {"f": echo, "seven": lambda: 7}
    )
    assert repr(result) == repr(((1, 2.0, None, "True", "x", 7), {"k": {"a": [True]}}))


def test_nothing_is_called_and_every_fault_is_told():
    calls = []
    functions = {"log": lambda: calls.append(1), **{f.__name__: f for f in FUNCTIONS}}
    with pytest.raises(ExecutionError) as caught:
        run("log(); dim('attic', 2.5, x=log()); gone(lost()); remind('blorp'); lamp()", functions)
    faults = ["'x'", "'attic'", "2.5", "'gone'", "'lost'", "'blorp'", "'name' is missing"]
    assert all(part in fault for part, fault in zip(faults, caught.value.faults, strict=True))
    assert not calls


@pytest.mark.parametrize("program", ["eval('1')", "f.__call__()", "os.getcwd()", "f(print(1))"])
def test_only_the_given_functions_are_reached(program):
    with pytest.raises(ExecutionError, match="There is no function"):
        run(program, {"f": echo})


def test_value_types_by_slot():
    def f(first: str, second=None, days=None):
        return first, second, days

    assert run("f('tomorrow', 'x')", [f], value_types={"f": "date"}) == (TOMORROW, "x", None)
    assert run("f('x', 'tomorrow')", [f], value_types={"f.2": "date"})[1] == TOMORROW
    assert run("f('x', days=['tomorrow'])", [f], value_types={"days": "date"})[2] == [TOMORROW]
    assert run("f('x', days=None)", [f], value_types={"days": "date"})[2] is None
    with pytest.raises(ExecutionError, match="unknown value type 'dat'"):
        run("f('x')", [f], value_types={"days": "dat"})


@pytest.mark.parametrize(
    ("annotation", "argument", "result"),
    [
        (set[tuple[int, int]], "[[1, 2]]", {(1, 2)}),
        (set[Task], "[{'title': 'a'}]", "cannot be hashed"),
        (set, "[[1]]", "cannot be hashed"),
        (dict[str, int], "{'1': 2}", {"1": 2}),
        (dict[Room, int], "{'hall': 2}", {"hall": 2}),
        (dict[Room, int], "{'attic': 2}", "Expected dict"),
        (dict[Colour, int], "{'red': 2}", "Expected dict"),
        (dict[int, int], "{'1': 2}", "Expected dict"),
    ],
)
def test_a_container_is_built_as_annotated_or_refused_beforehand(annotation, argument, result):
    def f(x: annotation):
        return x

    if isinstance(result, str):
        with pytest.raises(ExecutionError, match=result):
            run(f"f({argument})", [f])
    else:
        assert run(f"f({argument})", [f]) == result


def test_prefer():
    assert run("remind('friday')", prefer="past")[0] == date(2025, 3, 7)
    assert run("remind('friday')", prefer="future")[0] == date(2025, 3, 14)


def test_an_annotation_chooses_the_side_and_else_the_call_must():
    def log(on: Annotated[date | None, "past"], due: list[Annotated[date, "future"]] = ()):
        return on, due

    sides = date(2025, 3, 7), [date(2025, 3, 14)]
    for prefer in (None, "past", "future"):
        assert run("log('friday', ['friday'])", [log], prefer=prefer) == sides
    assert run("log('friday')", [log], value_types={"on": "date"})[0] == sides[0]
    with pytest.raises(ExecutionError, match=r"remind, day: .*2025-03-07 or 2025-03-14.*prefer"):
        SemGraph.from_python("remind('friday')").execute(FUNCTIONS, now=NOW)


def test_an_error_of_a_function_passes_through():
    with pytest.raises(ZeroDivisionError):
        run("f(0)", {"f": lambda x: 1 / x})


def test_the_deepest_program():
    assert run("f(" * 99 + "0" + ")" * 99, {"f": lambda x: x + 1}) == 99


def test_the_manual():
    manual = Path(__file__).parents[2] / "docs" / "execution.md"
    result = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed
