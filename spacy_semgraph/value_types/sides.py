"""Read words when nobody chose a side of now: the past and the future must agree."""

from collections.abc import Callable
from datetime import date, time
from typing import Any, Literal

from .context import Context
from .errors import NotOnThisSide
from .results import Period

_Read = Callable[[str, Context], Any]
_ADVICE = "pass prefer='past' or prefer='future', or annotate the parameter with one of them"


class _Trial(Context):
    """A context that notes whether its side was asked for. Most types never ask."""

    asked = False

    def __getattribute__(self, name: str) -> Any:
        if name == "prefer":
            vars(self)["asked"] = True
        return super().__getattribute__(name)


def read_on_side(read: _Read, words: str, context: Context) -> Any:
    """The value on the chosen side; else that of both sides, or of the only one that has any."""
    if vars(context)["prefer"]:  # A type that hands its context on has not asked yet.
        return read(words, context)
    future, asked = _attempt(read, words, context, "future")
    past = _attempt(read, words, context, "past")[0] if asked else future
    outcomes = [side for side in (future, past) if not isinstance(side, NotOnThisSide)] or [future]
    refusals = [outcome for outcome in outcomes if isinstance(outcome, ValueError)]
    if len(refusals) == len(outcomes):
        raise refusals[0]
    if refusals:
        raise ValueError(f"it depends on the side of now: {_ADVICE}")
    if outcomes[0] is not outcomes[-1] and past != future:
        raise ValueError(f"it could be {_show(past)} or {_show(future)}: {_ADVICE}")
    return outcomes[0]


def _attempt(
    read: _Read, words: str, context: Context, side: Literal["past", "future"]
) -> tuple[Any, bool]:
    """The value or the refusal, and whether the side was asked for."""
    trial = _Trial(now=context.now, timezone=context.timezone, prefer=side)
    vars(trial)["asked"] = False
    try:
        return read(words, trial), trial.asked
    except ValueError as error:
        return error, trial.asked


def _show(value: object) -> str:
    if isinstance(value, Period):
        return f"{value.start or '...'} to {value.end or '...'}"
    return str(value) if isinstance(value, date | time) else f"{value!r:.80}"
