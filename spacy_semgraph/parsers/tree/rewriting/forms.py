"""How a slot turns words into the value that the rows have: a day, a time or an amount."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from decimal import Decimal
from functools import lru_cache
from itertools import product
from typing import Any, Literal

from ....program import Kind, Term
from ....text import Background, read_number
from ....value_types import Context, ResolutionError, resolve
from ....value_types.shipped import clock_readings

_DAY_PATTERNS = ("%Y-%m-%d", "%Y/%m/%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y")
_CLOCK_PATTERNS = ("%H:%M", "%H:%M:%S", "%I:%M %p", "%-I:%M %p", "%-H:%M")
_SCALES = {"duration": ("60", "1", "3600", "86400", "0.001"), "money": ("1", "0.01")}
_SCALES |= {"percent": ("1", "100"), "number": ("1",)}
_ANY_DAYS = (date(2001, 2, 6), date(2030, 10, 19))
_NEXT_WEEKDAY = re.compile(r"(?!.*\bweek\b).*\bnext (mon|tue|wed|thu|fri|sat|sun)", re.IGNORECASE)
_DAY, _WEEK = timedelta(days=1), timedelta(days=7)

Side = Literal["past", "future"]


def _resolve(type_name: str, words: str, now: datetime, zone: str | tzinfo, prefer: Side) -> Any:
    try:
        return resolve(type_name, words, Context(now=now, timezone=zone, prefer=prefer))
    except ResolutionError:
        return None


@lru_cache(maxsize=2**16)
def _resolved(type_name: str, words: str, now: datetime, prefer: Side) -> Any:
    return _resolve(type_name, words, now, UTC, prefer)


def zone_of(background: Background) -> tzinfo | None:
    """The speaker's, if it is known."""
    now = background.now
    if background.timezone is not None:
        return Context(now=datetime(2000, 1, 1), timezone=background.timezone).now.tzinfo
    return now.tzinfo if isinstance(now, datetime) else None


def _on_the_clock(background: Background) -> date | None:
    """``now``, as the speaker's own clock shows it."""
    now = background.now
    aware = isinstance(now, datetime) and now.tzinfo is not None
    return now.astimezone(zone_of(background)) if isinstance(now, datetime) and aware else now


def _strftime(value: date | time, pattern: str) -> str:
    """``%-`` drops a leading zero, on any system."""
    text = value.strftime(pattern.replace("%-", "%"))
    return text.removeprefix("0") if pattern.startswith("%-") else text


def _strptime(leaf: Term, pattern: str) -> datetime | None:
    with suppress(ValueError):
        if leaf.kind is Kind.STRING and leaf.name[:1].isdigit():
            found = datetime.strptime(leaf.name, pattern.replace("%-", "%"))
            return found if _strftime(found, pattern) == leaf.name else None
    return None


@dataclass(frozen=True, kw_only=True)
class Day:
    """It never depends on the hour at which it is asked.

    end: Which day of a period it is. With "only", words for several days are refused.
    skips_today: Whether "Friday", said on a Friday, is a week away.
    nearest: Whether "next Friday" is the first to come, and not that of next week.
    """

    pattern: str
    end: Literal["only", "first", "last", "after"] = "only"
    prefer: Side = "future"
    skips_today: bool = False
    nearest: bool = False

    def variants(self) -> Iterator["Day"]:
        """The habits that the rows choose among, the likeliest first."""
        habits: Any = ("only", "first", "last", "after"), ("future", "past"), *[(False, True)] * 2
        for end, prefer, skips, nearest in product(*habits):
            yield Day(
                pattern=self.pattern, end=end, prefer=prefer, skips_today=skips, nearest=nearest
            )

    def parse(self, leaf: Term) -> date | None:
        return found.date() if (found := _strptime(leaf, self.pattern)) else None

    def write(self, value: date) -> Term:
        return Term(Kind.STRING, _strftime(value, self.pattern))

    def reads(self, words: str, background: Background) -> bool:
        """Whether any of its variants could."""
        noon = _noon(_on_the_clock(background) or _ANY_DAYS[0])
        kinds = product(("date", "period"), ("future", "past"))
        return any(_resolved(kind, words, noon, side) for kind, side in kinds)

    def read(self, words: str, background: Background) -> date | None:
        """In a row with no time, only words that mean the same on any day have a value."""
        now = _on_the_clock(background)
        with suppress(OverflowError):  # at the end of the calendar
            first, *others = (self._on(words, _noon(day)) for day in ([now] if now else _ANY_DAYS))
            return first if all(own == first for own in others) else None
        return None

    def _on(self, words: str, noon: datetime) -> date | None:
        day: date | None = _resolved("date", words, noon, self.prefer)
        if day is not None:
            step = 1 if self.prefer == "future" else -1
            if self.skips_today and day == noon.date():
                later = _resolved("date", words, noon + step * _DAY, self.prefer)
                day = later if later == day + step * _WEEK else day
            if self.nearest and _NEXT_WEEKDAY.match(words) and day - _WEEK > noon.date():
                day -= _WEEK
            return day + _DAY * (self.end == "after")
        period = self.end != "only" and _resolved("period", words, noon, self.prefer)
        if not period or not period.start or not period.end or period.end - period.start < _DAY:
            return None
        last: date = (period.end - timedelta(seconds=1)).date()
        return {"first": period.start.date(), "last": last, "after": last + _DAY}[self.end]

    @staticmethod
    def hours(words: str, background: Background) -> tuple[time, time] | None:
        """The part of the day that words such as "tonight" name."""
        midnight = _noon(_on_the_clock(background) or _ANY_DAYS[0]).replace(hour=0)
        period = _resolved("period", words, midnight, "future")
        if not period or not period.start or not period.end or period.end - period.start >= _DAY:
            return None
        start, end = period.start.time(), period.end.time()
        return start, end if end > start else time.max


def _noon(day: date) -> datetime:
    return datetime(day.year, day.month, day.day, 12)


@dataclass(frozen=True, kw_only=True)
class Clock:
    """A time of day.

    first_hour: A bare "at 3" lies in the twelve hours from this one.
    after: The keyword of the time that it always follows, as an end does a start.
    """

    pattern: str
    first_hour: int = 8
    after: str | None = None

    def variants(self) -> Iterator["Clock"]:
        for hour in sorted(range(13), key=lambda hour: abs(hour - 7.6)):
            yield Clock(pattern=self.pattern, first_hour=hour, after=self.after)

    def parse(self, leaf: Term) -> time | None:
        return found.time() if (found := _strptime(leaf, self.pattern)) else None

    def write(self, value: time) -> Term:
        return Term(Kind.STRING, _strftime(value, self.pattern))

    def reads(self, words: str, background: Background) -> bool:
        return bool(self.readings(words, background))

    def read(self, words: str, background: Background) -> time | None:
        options = self.readings(words, background)
        return min(options, key=lambda own: (own.hour - self.first_hour) % 24, default=None)

    def readings(self, words: str, background: Background) -> tuple[time, ...]:
        if written := _strptime(Term(Kind.STRING, words), "%H:%M:%S"):  # as a code is
            return (written.time(),)
        moment = None if (found := _clock_readings(words)) else self.moment(words, background)
        return (moment.time().replace(second=0, microsecond=0),) if moment else found

    @staticmethod
    def moment(words: str, background: Background) -> datetime | None:
        """That of words which the zone changes: "in an hour", "5 pm UTC"."""
        now = _on_the_clock(background)
        if not isinstance(now, datetime):
            return None
        zone = now.tzinfo or zone_of(background) or UTC
        now = now.replace(tzinfo=zone)
        if not (here := _resolve("datetime", words, now, zone, "future")):
            return None
        there = _resolve("datetime", words, now, "Asia/Kathmandu", "future")
        return here if there == here else None


@lru_cache(maxsize=2**16)
def _clock_readings(words: str) -> tuple[time, ...]:
    return clock_readings(words)


@dataclass(frozen=True, kw_only=True)
class Amount:
    """A number in some unit. A number that is said with none is in the slot's own.

    scale: What 1 stands for: in seconds, in the currency, or in percent.
    decimals: How many it is written with, if it is written as a string.
    """

    type: str
    scale: str = "1"
    decimals: int | None = None

    def variants(self) -> Iterator["Amount"]:
        yield self

    def parse(self, leaf: Term) -> Decimal | None:
        if self.decimals is None:
            return Decimal(leaf.name) if leaf.kind is Kind.NUMBER else None
        fits = re.fullmatch(
            r"-?\d{1,15}" + rf"\.\d{{{self.decimals}}}" * bool(self.decimals), leaf.name
        )
        return Decimal(leaf.name) if fits and leaf.kind is Kind.STRING else None

    def write(self, value: Decimal) -> Term:
        if self.decimals is None:
            return Term(Kind.NUMBER, f"{value.normalize():f}")
        return Term(Kind.STRING, f"{value:.{self.decimals}f}")

    def reads(self, words: str, background: Background) -> bool:
        return self.read(words, background) is not None

    def read(self, words: str, background: Background) -> Decimal | None:
        scale = Decimal(self.scale)
        if (digits := read_number(words, "en")) is not None:
            value = Decimal(digits) / (1 if self.type == "duration" else scale)
        elif self.type != "number" and (found := self.with_unit(words)) is not None:
            value = found / scale
        else:
            return None
        if abs(value) >= 10**15:
            return None
        return value if self.decimals is None or round(value, self.decimals) == value else None

    def with_unit(self, words: str) -> Decimal | None:
        found = _resolved(self.type, words, _noon(_ANY_DAYS[0]), "future")
        if isinstance(found, timedelta):
            return Decimal(str(found.total_seconds()))
        return getattr(found, "amount", found)


Form = Day | Clock | Amount
LENGTH = Amount(type="duration")
_FORMS: dict[str, type[Form]] = {"day": Day, "clock": Clock, "amount": Amount}


def possible_forms(leaf: Term) -> Iterator[Form]:
    """Those in which this value is written."""
    decimals = None if leaf.kind is Kind.NUMBER else len(leaf.name.partition(".")[2])
    forms: list[Form] = [
        *(Day(pattern=pattern) for pattern in _DAY_PATTERNS),
        *(Clock(pattern=pattern) for pattern in _CLOCK_PATTERNS),
        *(
            Amount(type=name, scale=scale, decimals=decimals)
            for name, scales in _SCALES.items()
            for scale in scales
        ),
    ]
    plausible = leaf.name.lstrip("-")[:1].isdigit() and len(leaf.name) < 20
    return (form for form in forms if plausible and form.parse(leaf) is not None)


def write_form(form: Form | None) -> dict[str, Any] | None:
    return {"form": type(form).__name__.lower(), **asdict(form)} if form else None


def read_form(data: dict[str, Any] | None) -> Form | None:
    return _FORMS[data["form"]](**{k: v for k, v in data.items() if k != "form"}) if data else None


def describe_form(form: Form) -> str:
    if isinstance(form, Day):
        end = {"first": "the first day of", "last": "the last day of", "after": "the day after"}
        what = f"{end[form.end]} a period" if form.end in end else "a date"
        return f"{what}, in the {form.prefer} unless the words say"
    if isinstance(form, Clock):
        return f"a time; a bare hour is from {form.first_hour}:00 to {form.first_hour + 11}:59"
    units = {"60": "minutes", "1": "seconds", "3600": "hours", "86400": "days"}
    if form.type == "duration":
        return f"a duration in {units.get(form.scale, 'milliseconds')}"
    unit = "" if form.scale == "1" else f", of which 1 stands for {form.scale}"
    return {"money": "an amount of money", "percent": "a percentage"}.get(
        form.type, "a number"
    ) + unit
