"""A checked part of a program, ready to run."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Step:
    """``run`` gives the value of a term. It may be called only if there are no ``faults``.

    makes_calls: Whether running it calls one of the application's functions.
    """

    run: Callable[[], Any]
    faults: tuple[str, ...] = ()
    makes_calls: bool = False


def constant(value: object) -> Step:
    return Step(lambda: value)


def failure(*faults: str) -> Step:
    return Step(lambda: None, faults)


def gather(build: Callable[[list[Any]], Any], steps: Iterable[Step], *faults: str) -> Step:
    """The step that runs these from left to right, and builds a value from theirs."""
    parts = list(steps)
    inner = (fault for step in parts for fault in step.faults)
    makes_calls = any(step.makes_calls for step in parts)
    return Step(lambda: build([step.run() for step in parts]), (*faults, *inner), makes_calls)
