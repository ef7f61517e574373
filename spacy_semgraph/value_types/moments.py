"""Read one closed stretch of time or one instant: dates with clocks, and counts from now."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from .clock import PARTS, read_clock
from .dates import read_dates
from .errors import NotUnderstood
from .lengths import read_length
from .spans import Frame, Span, exact, occurrences
from .words import strip_leading
from .zones import NamedZone, take_zone

_LEADING = "at|@|on|for|of|from|to|around|about|exactly|sometime|during|over|within"
_PART = re.compile(rf"\b(?:(this|last) |(?:in|during|for) the |the |at )?({'|'.join(PARTS)})\b")
_ROLLING = re.compile(r"(?:in )?(the |this )?(last|past|previous|next|coming|upcoming) (.+)")
_ISO = r"\d{4}-\d\d-\d\d[t ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:\d\d)?"


def read_span(text: str, frame: Frame) -> Span:
    """The one span that the words name."""
    text, named = take_zone(text, frame.now)
    if named:
        return _in_zone(text, named, frame)
    if re.match(r"(?:\w+ )?over (?:an? |half |\d)", text):  # "Over" is not "during" here.
        raise NotUnderstood
    if within := re.fullmatch(r"within (?!the |this )(.+)", text):
        with suppress(NotUnderstood):
            return _from_now(within[1], frame.now, frame.forward)
    text = strip_leading(text, _LEADING)
    if text in ("now", "right now"):
        return Span(frame.now, frame.now)
    for read in (_timestamp, _rolling, _remainder, _whole_days, _with_time_of_day, _counted):
        with suppress(NotUnderstood):
            return read(text, frame)
    raise NotUnderstood


def read_bare_clock(text: str) -> list[timedelta] | None:
    """The readings of words that give a time of day and no day, else None."""
    with suppress(NotUnderstood):
        rest, part, day = _take_part(strip_leading(text, _LEADING))
        return None if day else read_clock(strip_leading(rest, _LEADING), part)
    return None


def _in_zone(text: str, named: NamedZone, frame: Frame) -> Span:
    """As in "5 pm Pacific time". The day, too, is the day in that zone."""
    span = read_span(text, frame.in_zone(named.zone))
    if not span.is_instant:
        raise NotUnderstood
    moment = named.check(span.start).astimezone(frame.now.tzinfo)
    return Span(moment, moment)


def _timestamp(text: str, frame: Frame) -> Span:
    if not re.fullmatch(_ISO, text):
        raise NotUnderstood
    moment = datetime.fromisoformat(text.upper())
    if moment.tzinfo:
        moment = moment.astimezone(frame.now.tzinfo)
        return Span(moment, moment)
    day = frame.days(moment.date())
    return _at_clock([day], [moment - day.start.replace(tzinfo=None)], frame)


def _rolling(text: str, frame: Frame) -> Span:
    """As in "the past 30 days". "The last month" ends now; "last month" is on the calendar."""
    found = _ROLLING.fullmatch(text)
    if not found:
        raise NotUnderstood
    article, side, length = found.groups()
    if length in ("week", "month", "quarter", "year") and (
        side == "previous" or (side in ("last", "next") and article != "the ")
    ):
        raise NotUnderstood
    if re.fullmatch(r"[a-z]+(?<!s)(?: and a half)?", length):
        length = f"1 {length}"
    return _from_now(length, frame.now, side in ("next", "coming", "upcoming"))


def _from_now(length: str, now: datetime, forward: bool) -> Span:
    other = read_length(length).after(now, 1 if forward else -1)
    return Span(now, other) if forward else Span(other, now)


def _remainder(text: str, frame: Frame) -> Span:
    """As in "the rest of the week", "earlier today" and "year to date"."""
    later = re.fullmatch(r"(?:(?:the )?(?:rest|remainder) of|later(?: on)?) (.+)", text)
    earlier = re.fullmatch(r"(?:earlier|so far) (.+)|(.+) (?:so far|to date)", text)
    found = later or earlier
    if not found:
        raise NotUnderstood
    whole = read_span(found[found.lastindex or 1], frame)
    if whole.start < frame.now < whole.end:
        return Span(frame.now, whole.end) if later else Span(whole.start, frame.now)
    if whole.start.date() == frame.now.date() and frame.looking(forward=bool(later)).admits(whole):
        return whole
    raise ValueError("that time is not under way")


def _whole_days(text: str, frame: Frame) -> Span:
    return frame.choose(read_dates(text, frame))


def _counted(text: str, frame: Frame) -> Span:
    """As in "in an hour", "3 days ago" and "a week before Friday"."""
    if len(re.findall(r"\b(?:from|after|before|prior)\b", text)) > 2:  # Bounds the recursion.
        raise NotUnderstood
    found = re.fullmatch(r"(?:in )?(.+?) (from|after|before|prior to) (.+)", text)
    if found:
        length = read_length(re.sub(r"^the day$", "1 day", found[1]))
        sign, base = 1 if found[2] in ("from", "after") else -1, read_span(found[3], frame)
    elif found := re.fullmatch(r"in (?:about |exactly )?(.+?)(?: time)?|(.+) ago", text):
        length = read_length(found[1] or found[2])
        sign, base = 1 if found[1] else -1, Span(frame.now, frame.now)
    else:
        raise NotUnderstood
    moment = length.after(base.start, sign)
    if base.is_day and not length.seconds:
        return frame.days(moment.date())
    if not base.is_instant:
        raise ValueError("it counts from something that is not a single moment")
    on_clock = length.unit in ("hour", "minute", "second")
    if on_clock or not (length.days or length.months) or base.start != frame.now:
        return Span(exact(moment), moment)
    # "A week and a half ago" names no calendar week.
    unit = None if length.seconds else length.unit
    return replace(frame.days(moment.date()), moment=moment, unit=unit)


def _take_part(text: str) -> tuple[str, str | None, str]:
    """The words less the part of the day; that part; and the day it implies, if any."""
    text = re.sub(r"\btonights?\b", "this night", text)
    text = re.sub(r"\bovernight\b", "night", text)
    found = _PART.search(text)
    if not found:
        return text, None, ""
    rest = " ".join(f"{text[: found.start()]} {text[found.end() :]}".split())
    return rest, found[2], {"this": "today", "last": "yesterday"}.get(found[1], "")


def _with_time_of_day(text: str, frame: Frame) -> Span:
    rest, part, implied = _take_part(text)
    for day_words, clock_words in _splits(rest):
        if (implied and day_words) or not (part or clock_words):
            continue
        with suppress(NotUnderstood):
            days = _days(implied or day_words, frame)
            if clock_words:
                clocks = read_clock(strip_leading(clock_words, _LEADING), part)
                return _at_clock(days, clocks, frame, named=bool(implied or day_words))
            low, high = (timedelta(hours=hours) for hours in PARTS[part or ""][0])
            return frame.choose([Span(day.start + low, day.start + high) for day in days])
    raise NotUnderstood


def _splits(text: str) -> Iterator[tuple[str, str]]:
    """Each way to cut the words in two, as (day, clock). The longest day comes first."""
    words = text.split()
    for size in range(len(words), -1, -1):
        cut = len(words) - size
        for day, clock in ((words[:size], words[size:]), (words[cut:], words[:cut])):
            # A lone number next to a date may be a part of it, as in "March 3 18".
            if not (len(clock) == 1 and clock[0].isdigit() and re.search(r"\d", "".join(day[-1:]))):
                yield " ".join(day), " ".join(clock)


def _days(text: str, frame: Frame) -> list[Span]:
    if not text:
        return [frame.unit("day", frame.anchor.date(), shift) for shift in range(-2, 3)]
    try:
        days = read_dates(text, frame)
    except NotUnderstood:
        try:
            days = [_counted(text, frame)]
        except ValueError:  # Another cut of the words may still be right.
            raise NotUnderstood from None
    if not all(day.is_day for day in days):
        raise NotUnderstood
    return days


def _at_clock(days: list[Span], clocks: list[timedelta], frame: Frame, named: bool = True) -> Span:
    """With no day ``named``, the nearest time that the clock shows; else the day must settle it."""
    by_day = [
        [Span(moment, moment) for clock in clocks for moment in occurrences(day.start + clock)]
        for day in days
    ]
    if len(by_day) == 1 and not any(map(frame.admits, by_day[0])):
        rivals = by_day[0]
    else:
        chosen = frame.choose([span for spans in by_day for span in spans])
        same_day = next(spans for spans in by_day if chosen in spans)
        rivals = list(filter(frame.admits, same_day)) if named else [chosen]
    if len(rivals) > 1:
        readings = " or ".join(f"{span.start:%H:%M %Z}" for span in rivals)
        raise ValueError(f"it could be {readings}")
    exact(rivals[0].start)
    return rivals[0]
