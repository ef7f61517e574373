"""Read when a row was said: from its timestamp, or from a chat's instructions."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from dateutil import parser

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_ORDINAL = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"\b(\d{{4}}[-/]\d\d?[-/]\d\d?|\d\d?[./]\d\d?[./]\d{{4}}"
    rf"|{_MONTH} {_ORDINAL},? \d{{4}}|{_ORDINAL} (?:of )?{_MONTH},? \d{{4}})"
    r"(?:(T|,? (?:at )?)(\d\d?:\d\d(:\d\d(?:\.\d{1,9})?)?(?: ?[ap]m\b)?"
    r"(?:Z\b| ?[+-]\d\d:?\d\d|(?(4)[+-]\d\d\b))?))?",  # 9:00-10 is a range, with no offset
    re.IGNORECASE,
)
_SLASHED = re.compile(r"\b(\d\d?)/(\d\d?)/\d{4}")
_NOW = re.compile(r"\b(today|current|now|date|time)\b", re.IGNORECASE)
_NOT_NOW = re.compile(r"cut-?off|birth|e\.g\.|example|format", re.IGNORECASE)
_ZONE = re.compile(r"\b[A-Z][a-z]{2,10}/[A-Z][\w+-]{2,20}(?:/[A-Z][\w-]{2,20})?")
_LOOK_BACK, _MAX_STAMP = 40, 60
_EPOCHS = range(10**8, 10**10)  # in seconds: from 1973 to 2286


def read_time(logged: str | float | None, day_first: bool | None = None) -> date | None:
    """A datetime, or a date if no hour is given. None if it is no time, or could be two.

    day_first: How to read 03/04/2026, if that is known.
    """
    text = str(logged or "").strip()
    with suppress(ValueError, OverflowError):
        number = float(text)
        seconds = (own for own in (number / 1000**n for n in range(4)) if int(own) in _EPOCHS)
        return next((datetime.fromtimestamp(own, UTC) for own in seconds), None)
    if len(text) > _MAX_STAMP or not (written := _DATE.search(text)):
        return None
    with suppress(ValueError, OverflowError):
        whole = f"{written[1]} {written[3] or ''}"
        either = [False, True] if day_first is None else [day_first]
        orders = [False] if whole[:4].isdigit() else [True] if "." in written[1][:3] else either
        moment, *others = {parser.parse(whole, dayfirst=order) for order in orders}
        if text.endswith("UTC"):
            moment = moment.replace(tzinfo=UTC)
        return None if others else moment if written[3] else moment.date()
    return None


def is_day_first(times: Iterable[str]) -> bool | None:
    """What dates such as 25/03/2026 show of the others, if they agree."""
    parts = (map(int, found.groups()) for own in times if (found := _SLASHED.search(own)))
    shown = {first > 12 for first, second in parts if max(first, second) > 12}
    return shown.pop() if len(shown) == 1 else None


def find_time(instructions: str) -> date | None:
    """The date that a system message gives as today's, or else its only one."""
    dates, named, start = [], [], 0
    for found in _DATE.finditer(instructions):
        before = instructions[max(start, found.start() - _LOOK_BACK) : found.start()]
        before, start = before.rpartition(". ")[2].strip().rpartition("\n")[2], found.end()
        if not _NOT_NOW.search(before) and (own := read_time(found[0])):
            dates.append(own)
            named += [own] * bool(_NOW.search(before))
    return next(iter(named or (dates if len(set(dates)) == 1 else [])), None)


def find_zone(text: str) -> str | None:
    """The zone that a text is, or else the first that it names."""
    for name in [text] * (0 < len(text) < _MAX_STAMP) + _ZONE.findall(text)[:5]:
        with suppress(KeyError, ValueError, OSError):
            return ZoneInfo(name).key
    return None


def time_of_chat(
    timestamp: str | float | None, instructions: str
) -> tuple[date | None, str | None]:
    """When it was, and the speaker's zone. Near midnight, the log's clock may be on another day."""
    stamped, told, zone = read_time(timestamp), find_time(instructions), find_zone(instructions)
    if isinstance(stamped, datetime) and told and not zone:
        day = told.date() if isinstance(told, datetime) else told
        if abs(stamped.date() - day) == timedelta(days=1) and stamped.tzinfo:
            return told, zone
    return stamped or told, zone
