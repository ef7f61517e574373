"""A checked part of a program, ready to run."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Step:
    """Gives the value of a term. It may be run only if there are no ``faults``.

    build: Makes the value from those of the ``parts``, which run from left to right.
    is_call: Whether ``build`` calls one of the application's functions.
    """

    build: Callable[[list[Any]], Any]
    parts: tuple["Step", ...] = ()
    faults: tuple[str, ...] = ()
    is_call: bool = False

    @property
    def makes_calls(self) -> bool:
        return self.is_call or any(part.makes_calls for part in self.parts)

    def run(self) -> Any:
        return self.build([part.run() for part in self.parts])

    async def arun(self) -> Any:
        value = self.build([await part.arun() for part in self.parts])
        while self.is_call and inspect.isawaitable(value):
            value = await value
        return value

    def then(self, check: Callable[[Any], Any]) -> "Step":
        """The step that passes this one's value through a function."""
        return gather(lambda values: check(*values), [self])


def constant(value: object) -> Step:
    return Step(lambda _: value)


def failure(*faults: str) -> Step:
    return gather(lambda _: None, (), *faults)


def gather(build: Callable[[list[Any]], Any], steps: Iterable[Step], *faults: str) -> Step:
    """The step that runs these from left to right, and builds a value from theirs."""
    parts = tuple(steps)
    return Step(build, parts, (*faults, *(fault for step in parts for fault in step.faults)))
