"""No call runs out of order, and none is left unawaited."""

import asyncio
from collections.abc import Awaitable
from functools import partial, wraps
from typing import Annotated

import pytest
from pydantic import Field

from spacy_semgraph import ExecutionError, SemGraph


async def save(x=1):
    return x


async def stream():
    yield 1


class Saver:
    async def __call__(self):
        return 1

    async def method(self):
        return 1


@wraps(save)
def logged(*args):
    return save(*args)


def promised() -> Awaitable[int]:
    return save()


def run(program, **functions):
    return SemGraph.from_python(program).execute(functions)


@pytest.mark.parametrize(
    "function",
    [save, stream, partial(save, 2), Saver(), partial(Saver()), Saver().method, logged, promised],
)
@pytest.mark.parametrize(
    "program", ["save(); close()", "close(); save", "close(); close(save())", "close([save()])"]
)
def test_an_async_call_among_others_is_refused_before_any_call(function, program):
    calls = []
    with pytest.raises(ExecutionError, match="save is asynchronous"):
        run(program, save=function, close=lambda *args: calls.append(args))
    assert not calls


def test_a_lone_async_call_gives_its_coroutine():
    assert asyncio.run(run("save(two())", save=save, two=lambda: 2)) == 2
    assert type(run("make(); make()", make=Saver)[0]) is Saver


@pytest.mark.parametrize("program", ["save(); close()", "close(save())"])
def test_a_coroutine_that_nothing_foretold_stops_the_program(program):
    calls = []
    with pytest.raises(ExecutionError, match="save is asynchronous"):
        run(program, save=lambda: save(), close=lambda *args: calls.append(args))
    assert not calls


def arun(program, **functions):
    return asyncio.run(SemGraph.from_python(program).aexecute(functions))


@pytest.mark.parametrize(
    "function",
    [save, Saver(), partial(save, 1), Saver().method, logged, promised, lambda: save()],
)
def test_aexecute_awaits_nested_calls(function):
    def double(x: int, more: list[int] = ()):
        return 2 * x + sum(more)

    assert arun("double(save(), [save()]); save", save=function, double=double) == [3, 1]


def test_aexecute_ends_each_call_before_the_next():
    events = []

    async def step(name, *_):
        events.append(name)
        await asyncio.sleep(0)
        events.append(name.upper())

    arun("step('c', step('a'), step('b')); step('d')", step=step)
    assert "".join(events) == "aAbBcCdD"


def test_aexecute_checks_the_program_first_and_awaited_results_after():
    calls = []

    async def dim(level: Annotated[int, Field(le=100)]):
        calls.append(level)

    with pytest.raises(ExecutionError, match="no function 'nope'"):
        arun("dim(1); nope()", dim=dim)
    with pytest.raises(ExecutionError, match="at most 100"):
        arun("dim(save(500))", dim=dim, save=save)
    assert not calls
