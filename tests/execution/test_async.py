"""No call runs out of order, and none is left unawaited."""

import asyncio
from collections.abc import Awaitable
from functools import partial, wraps

import pytest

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
