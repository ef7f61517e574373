"""Read a period: a closed stretch, one with an open end, or a range."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from .errors import NotUnderstood
from .moments import read_bare_clock, read_span
from .spans import Frame, Span
from .words import strip_leading

Ends = tuple[datetime | None, datetime | None]

_FROM = "since|starting(?: from)?|beginning|as of|on or after"
_UNTIL = "until|till?|through|thru|up to|up until|by|on or before|no later than"
_TODAY = re.compile(r"\b(?:today|tonight|this (?:morning|afternoon|evening))\b")
_RANGE = re.compile(r" (?:to|until|till?|through|thru|-) |(?<=[\dm])-(?=\d\d?(?::\d\d)? ?[ap]m)")


def read_period(text: str, frame: Frame) -> Ends:
    """The start and the exclusive end. A day that is named as the end is included."""
    if not text.startswith("on or "):
        text = strip_leading(text, "for|sometime|anytime")
    for read in (_range, _closed, _open, _within_day):
        with suppress(NotUnderstood):
            start, end = read(text, frame)
            if start and end and start.timestamp() > end.timestamp():
                raise ValueError("it ends before it starts")
            return start, end
    raise NotUnderstood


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
    moment = read_span(f"{found[1]} at {found[3]}", frame).start
    day = read_span(found[1], frame.looking(forward=False, anchor=moment))
    return (moment, day.end) if found[2] == "after" else (day.start, moment)


def _range(text: str, frame: Frame) -> Ends:
    if between := re.fullmatch(r"(?:(.+) )?between (.+?) and (.+)", text):
        return _join(f"{between[1] or ''} from {between[2]}".strip(), between[3], frame)
    if read_bare_clock(text) and not re.match(r"(?:from )?\d\d? to \d", text):
        raise NotUnderstood  # "Quarter to seven" is no range.
    for cut in _RANGE.finditer(text):
        with suppress(NotUnderstood):
            return _join(text[: cut.start()], text[cut.end() :], frame)
    raise NotUnderstood


def _join(left: str, right: str, frame: Frame) -> Ends:
    """One end is found from now, and the other as near to it as can be."""
    explicit = bool(re.search(r"\b(?:from|now)\b", f"{left} {right}"))
    left = strip_leading(_share_half_of_day(left, right), "from")
    if _is_number(right) and not _has_clock(left, frame):  # "March 3 to 5"
        right += "th"
    elif _is_number(left) and not _has_clock(right, frame):  # "3 to 5 March"
        left += "th"

    def first_before(last: Span) -> Span:
        anchor = last.start.astimezone(UTC) - timedelta(microseconds=1)
        return read_span(left, frame.looking(forward=False, anchor=anchor.astimezone(zone)))

    def last_after(first: Span) -> Span:
        return read_span(right, frame.looking(forward=True, anchor=first.end))

    zone = frame.now.tzinfo
    left_detail, right_detail = _detail(left), _detail(right)
    if right_detail > left_detail or (right_detail == left_detail and frame.forward):
        first = first_before(read_span(right, frame))
        last = last_after(first)
    else:
        last = last_after(read_span(left, frame))
        first = first_before(last)
    if first.is_instant != last.is_instant and not explicit:
        raise NotUnderstood  # "Monday to Friday at noon" recurs.
    if first.start.timestamp() >= last.end.timestamp():
        raise ValueError("it ends before it starts")
    return first.start, last.end


def _share_half_of_day(left: str, right: str) -> str:
    """Give the start of "from 2 to 4 pm" or "from 11 to 1 pm" its own am or pm."""
    start = re.search(r"(?:^|from )([1-9]|1[0-2])(?::\d\d)?$", left)
    end = re.match(r"(\d\d?)(?::\d\d)? ?([ap])m\b", right)
    if not start or not end:
        return left
    crosses = int(start[1]) % 12 > int(end[1]) % 12
    return f"{left} {'pm' if (end[2] == 'p') != crosses else 'am'}"


def _is_number(text: str) -> bool:
    return text.isdigit() and len(text) <= 2


def _has_clock(text: str, frame: Frame) -> bool:
    return read_span(text, frame).is_instant


def _detail(text: str) -> int:
    """How much an end says of where it lies. The end that says more places the range."""
    if re.fullmatch(r"(?:the )?\d\d?(?:st|nd|rd|th)", text):
        return 2
    clocks = read_bare_clock(text)
    return 3 if clocks is None else int(len(clocks) == 1)
