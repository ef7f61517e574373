"""The value types that come with the package. They read English only."""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from dateutil import tz

from .amounts import read_money, read_percent
from .context import Context
from .errors import NotOnThisSide
from .lengths import read_length
from .moments import read_bare_clock, read_span
from .names import WEEKDAY
from .periods import read_period
from .registry import value_types
from .results import Money, Period
from .shorthand import spell_out
from .spans import Frame, exact
from .words import rewrite, strip_leading
from .zones import place_of

_DAY = timedelta(days=1)
_LINK = re.compile(r"\b(?:from|after|before|of|in|to|until|till?|through|thru)\b| - ")
_MAX_LINKS = 6
_AS_LENGTH = [(r"^hour long$", "1 hour"), (r" ?[- ] ?long$", ""), (r"night(?<!fortnight)", "day")]


@value_types.register("date")
def resolve_date(words: str, context: Context) -> date:
    span = read_span(_point_text(words), Frame.of(context))
    if span.is_instant and span.start != context.now:
        raise ValueError("it gives a time of day, which a date would lose")
    if span.end - span.start > _DAY or (span.end - span.start == _DAY and not span.is_day):
        raise ValueError("it covers more than one day")
    return span.start.date()


@value_types.register("time")
def resolve_time(words: str, context: Context) -> time:
    clocks = read_bare_clock(_point_text(words))
    if clocks and len(clocks) == 1:
        return (datetime.min + clocks[0]).time()
    moment = resolve_datetime(words, context)
    ahead = (moment - context.now) * (1 if context.prefer == "future" else -1)
    if moment.date() != context.now.date() and not timedelta() <= ahead < _DAY:
        raise NotOnThisSide("it gives a day, which a time would lose")
    return moment.time()


@value_types.register("datetime")
def resolve_datetime(words: str, context: Context) -> datetime:
    span = read_span(_point_text(words), Frame.of(context))
    if span.is_instant:
        return span.start
    if span.moment is None:
        raise ValueError("it gives no exact time of day")
    return exact(span.moment)


@value_types.register("period")
def resolve_period(words: str, context: Context) -> Period:
    start, end = read_period(_calendar_text(words), Frame.of(context))
    # An end moves on by the jump if the clocks skip it: some days begin at 01:00.
    return Period(start and tz.resolve_imaginary(start), end and tz.resolve_imaginary(end))


@value_types.register("duration")
def resolve_duration(words: str, context: Context) -> timedelta:
    text = strip_leading(spell_out(words, ordinals=False), "for|in|of|by|to|about|around|exactly")
    return read_length(rewrite(text, _AS_LENGTH)).to_timedelta()


@value_types.register("money")
def resolve_money(words: str, context: Context) -> Money:
    return read_money(words, place_of(context.now.tzinfo).country)


@value_types.register("percent")
def resolve_percent(words: str, context: Context) -> Decimal:
    return read_percent(words)


def _calendar_text(words: str) -> str:
    text = spell_out(words)
    # The readers try every cut of the words, so their time grows fast with the nesting.
    if len(_LINK.findall(text)) > _MAX_LINKS:
        raise ValueError("it is nested too deeply")
    return text


def _point_text(words: str) -> str:
    """A deadline or a start names its own day or time, as "before" and "after" do not."""
    text = _calendar_text(words)
    if re.search(r"\bfrom \d\d? (?:to|till?) ", text):
        raise ValueError("it is a range")
    text = re.sub(rf"\b({WEEKDAY}|today|tomorrow) - (?=\d\d?(?::\d\d| ?[ap]m))", r"\1 at ", text)
    return strip_leading(text, "by|until|till?|starting|beginning(?! of)").replace(" by ", " at ")


def clock_readings(words: str) -> tuple[time, ...]:
    """The times of day that words with no day may stand for: two for a bare "at 3"."""
    try:
        clocks = read_bare_clock(_point_text(words)) or ()
    except (ArithmeticError, ValueError):
        return ()
    return tuple((datetime.min + clock).time() for clock in clocks)
