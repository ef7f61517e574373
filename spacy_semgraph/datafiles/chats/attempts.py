"""Decide which calls of a turn its user asked for."""

import re
from collections.abc import Iterator
from typing import Any

from ...text import UNSPACED
from ..jsontext import as_text
from .turns import Attempt, Turn

_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")


class UnlearnableError(Exception):
    """A turn gives no pair. The message completes "Passed over, because ..."."""


def words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def asked_calls(turn: Turn) -> list[Attempt]:
    """The calls to learn from the turn, which may be none. Raises UnlearnableError."""
    if turn.fault or not (turn.calls or turn.replies):
        raise UnlearnableError(turn.fault or "the user went on before any reply")
    said = words(turn.text)
    calls = _without_retries(_before_results(turn, said), said)
    if turn.calls and not calls:
        raise UnlearnableError("the call takes a value from a tool's result")
    return calls


def _before_results(turn: Turn, said: set[str]) -> Iterator[Attempt]:
    """The calls up to the first that takes a value from a tool's result."""
    returned: set[str] = set()
    step = 0
    for call in turn.calls:
        returned.update(*map(words, turn.results[step : call.step]))
        step = call.step
        if any(value <= returned for value in _unsaid(call, said)):
            return
        yield call


def _without_retries(calls: Iterator[Attempt], said: set[str]) -> list[Attempt]:
    """Put the second try of a failed call in the place of the first."""
    kept: list[Attempt] = []
    last: dict[str, int] = {}
    for call in calls:
        before = kept[last[call.name]] if call.name in last else None
        if before and before.step < call.step:
            if before.failed or before.arguments == call.arguments:
                kept[last[call.name]] = call
                continue
            if _unsaid(before, said):
                raise UnlearnableError("a call may be a second try")
        last[call.name] = len(kept)
        kept.append(call)
    if any(call.failed for call in kept):
        raise UnlearnableError("a call failed")
    return kept


def _unsaid(call: Attempt, said: set[str]) -> list[set[str]]:
    return [value for value in _values(call.arguments) if not value <= said]


def _values(arguments: Any) -> list[set[str]]:
    """The words of each string and number."""
    return [words(as_text(leaf)) for leaf in leaves(arguments) if not isinstance(leaf, bool)]


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, list | dict):
        for child in value.values() if isinstance(value, dict) else value:
            yield from leaves(child)
    else:
        yield value
