"""Decide what one turn of a chat teaches: the calls that its own words ask for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ...text import UNSPACED
from ..jsontext import as_text
from ..names import CAMEL_HUMP
from .turns import Attempt, Turn

_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_IN_ANY_NAME = {"get", "set", "find", "search", "list", "add", "create", "the", "for", "and"}

FOLLOW_UP = "it may follow up on earlier words"


class UnlearnableError(Exception):
    """A turn gives no pair. The message completes "Passed over, because ..."."""


@dataclass
class History:
    """What came before a turn. ``is_open`` if the turn before made no call or asked something."""

    words: set[str] = field(default_factory=set)
    tools: set[str] = field(default_factory=set)
    is_open: bool = False

    def add(self, turn: Turn) -> None:
        self.words |= words(" ".join([turn.text, *turn.results, *turn.replies]))
        self.words.update(*(value for call in turn.calls for value in _values(call.arguments)))
        self.tools = {call.name for call in turn.calls}
        asked = any(mark in reply for reply in turn.replies[-1:] for mark in "?？؟")
        self.is_open = bool(turn.text) and (asked or not turn.calls)


def words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def asked_calls(turn: Turn, history: History) -> list[Attempt]:
    """The calls to learn from the turn's words alone. Raises UnlearnableError."""
    if turn.fault or not turn.calls:
        raise UnlearnableError(turn.fault or "the assistant made no call")
    said = words(turn.text)
    calls = _without_retries(_before_results(turn, said), said)
    if not calls:
        raise UnlearnableError("the call takes a value from a tool's result")
    unsaid = [value for call in calls for value in _unsaid(call, said)]
    if any(value <= history.words for value in unsaid):
        raise UnlearnableError(FOLLOW_UP)
    # An answer, or a change to the last call, stands alone only if it spells the call out.
    continues = history.is_open or any(call.name in history.tools for call in calls)
    if continues and (unsaid or not all(_is_spelled_out(call, said) for call in calls)):
        raise UnlearnableError(FOLLOW_UP)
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
    return [words(as_text(leaf)) for leaf in _leaves(arguments) if not isinstance(leaf, bool)]


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, list | dict):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _leaves(child)
    else:
        yield value


def _is_spelled_out(call: Attempt, said: set[str]) -> bool:
    """Whether the words name the tool. A truth value has no words that show whose it is."""
    name = {word for word in words(CAMEL_HUMP.sub(" ", call.name)) if word[2:]}
    is_named = bool((name - _IN_ANY_NAME or name) & said)
    return is_named and not any(isinstance(leaf, bool) for leaf in _leaves(call.arguments))
