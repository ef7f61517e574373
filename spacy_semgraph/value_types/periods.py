"""Read a period: a closed stretch, one with an open end, or a range."""

import re
from contextlib import suppress
from datetime import datetime

from .errors import NotUnderstood
from .lengths import read_length
from .moments import read_bare_clock, read_span
from .ranges import as_start_of_day, read_range
from .spans import Frame, just_before
from .words import strip_leading
from .zones import take_zone

Ends = tuple[datetime | None, datetime | None]

OPENERS = frozenset(["between", "from", "over", "more", "under", "less"])
"""Words that begin a period which has another as a part."""

_FROM = "since|starting(?: from)?|beginning|as of|on or after"
_UNTIL = "until|till?|through|thru|up to|up until|by|on or before|no later than"
_TODAY = re.compile(r"\b(?:today|tonight|this (?:morning|afternoon|evening))\b")
_BEYOND = re.compile(
    r"(?P<ahead>in )?(?:(?P<more>over|more than|at least)|under|less than|at most) "
    r"(?P<length>.+?)(?: (?P<side>ago|from now))?"
)


def read_period(text: str, frame: Frame) -> Ends:
    """The start and the exclusive end. A day that is named as the end is included."""
    text, named = take_zone(text, frame.now)
    if named:  # It holds for both ends, and for the day.
        ends = read_period(text, frame.in_zone(named.zone))
        start, end = (end and named.check(end).astimezone(frame.now.tzinfo) for end in ends)
        return start, end
    if not text.startswith("on or "):
        text = strip_leading(text, "for|sometime|anytime")
    for read in (_beyond, read_range, _closed, _open, _within_day):
        with suppress(NotUnderstood):
            start, end = read(text, frame)
            if start and end and start.timestamp() > end.timestamp():
                raise ValueError("it ends before it starts")
            return start, end
    raise NotUnderstood


def _beyond(text: str, frame: Frame) -> Ends:
    """As in "over 30 days ago" and "in less than a week"."""
    found = _BEYOND.fullmatch(text)
    if not found or not (found["ahead"] or found["side"]):
        raise NotUnderstood
    back = found["side"] == "ago"
    limit = read_length(found["length"]).after(frame.now, -1 if back else 1)
    if found["more"]:
        return (None, limit) if back else (limit, None)
    return (limit, frame.now) if back else (frame.now, limit)


def _closed(text: str, frame: Frame) -> Ends:
    span = read_span(text, frame)
    if span.is_instant:
        raise ValueError("it is a single moment")
    if span.unit in ("week", "month", "quarter", "year"):
        span = frame.unit(span.unit, span.start.date())
    return span.start, span.end


def _open(text: str, frame: Frame) -> Ends:
    if onwards := re.fullmatch(r"(.+) on(?:wards?)?", text):
        return read_span(onwards[1], frame).start, None
    found = re.fullmatch(rf"(?:({_FROM})|({_UNTIL})|(after)|before|prior to) (.+)", text)
    if not found:
        raise NotUnderstood
    span = read_span(found[4], frame.looking(forward=False) if found[1] == "since" else frame)
    if found[1] == "since" and span.start > frame.now:  # "Since midnight today"
        span = read_span(as_start_of_day(found[4]), frame.looking(forward=False))
    if found[3] and span.is_instant and (today := _TODAY.search(found[4])):
        ends = (read_span(words, frame).end for words in ("today", today[0]))
        return span.end, max(ends)
    if found[1] or found[3]:
        return span.start if found[1] else span.end, None
    return None, span.end if found[2] else span.start


def _within_day(text: str, frame: Frame) -> Ends:
    """As in "tomorrow before noon"."""
    found = re.fullmatch(r"(.+) (after|before|by|until) (.+)", text)
    if not found or read_bare_clock(found[3]) is None:
        raise NotUnderstood
    words = f"{found[1]} at {found[3]}"
    moment = read_span(as_start_of_day(words) if found[2] == "after" else words, frame).start
    # A midnight that ends the day is still that day's.
    anchor = moment if found[2] == "after" else just_before(moment)
    day = read_span(found[1], frame.looking(forward=False, anchor=anchor))
    return (moment, day.end) if found[2] == "after" else (day.start, moment)
