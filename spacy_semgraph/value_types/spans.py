"""Stretches of the calendar, and the choice among those that share a name."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from dateutil import tz
from dateutil.relativedelta import relativedelta

from .context import Context

_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


@dataclass(frozen=True)
class Span:
    """A stretch of time, or an instant if its ends are equal.

    "Two weeks ago" is a day that also has an exact ``moment``, and a ``unit`` that it counts in.
    """

    start: datetime
    end: datetime
    moment: datetime | None = None
    unit: str | None = None

    @property
    def is_instant(self) -> bool:
        return self.start.timestamp() == self.end.timestamp()

    @property
    def is_day(self) -> bool:
        return self.start.time() == time() and self.end - self.start == timedelta(days=1)


@dataclass(frozen=True)
class Frame:
    """``now`` fixes "tomorrow". A name that recurs is looked for from ``anchor``."""

    now: datetime
    anchor: datetime
    forward: bool

    @classmethod
    def of(cls, context: Context) -> Frame:
        if context.prefer is None:
            raise ValueError("the context has no prefer: call the type through resolve")
        return cls(context.now, context.now, context.prefer == "future")

    def in_zone(self, zone: tzinfo) -> Frame:
        return Frame(self.now.astimezone(zone), self.anchor.astimezone(zone), self.forward)

    def looking(self, *, forward: bool, anchor: datetime | None = None) -> Frame:
        return replace(self, forward=forward, anchor=anchor or self.anchor)

    def admits(self, span: Span) -> bool:
        """Whether some of the span is on the preferred side."""
        if self.forward:
            return span.end.timestamp() > self.anchor.timestamp()
        return span.start.timestamp() <= self.anchor.timestamp()

    def choose(self, spans: Sequence[Span]) -> Span:
        """The only span, or else the nearest on the preferred side."""
        if not spans:
            raise ValueError("the calendar has no such date")
        admitted = spans if len(spans) == 1 else [span for span in spans if self.admits(span)]
        if not admitted:
            raise ValueError("it has more than one reading")
        return (min if self.forward else max)(admitted, key=lambda span: span.start.timestamp())

    def days(self, first: date, count: int = 1) -> Span:
        start = datetime.combine(first, time(), self.now.tzinfo)
        return Span(start, start + timedelta(days=count))

    def months(self, year: int, month: int, count: int = 1) -> Span:
        start = datetime(year, month, 1, tzinfo=self.now.tzinfo)
        return Span(start, start + relativedelta(months=count))

    def unit(self, name: str, day: date, shift: int = 0) -> Span:
        """The calendar unit that holds ``day``, or the one ``shift`` units later."""
        if name == "day":
            return self.days(day + timedelta(days=shift))
        if name in ("week", "weekend"):
            monday = day + timedelta(days=7 * shift - day.weekday())
            return self.days(monday, 7) if name == "week" else self.days(monday + timedelta(5), 2)
        size = _MONTHS_IN[name]
        year, month = divmod(((day.year * 12 + day.month - 1) // size + shift) * size, 12)
        return self.months(year, month + 1, size)


def just_before(moment: datetime) -> datetime:
    return (moment.astimezone(UTC) - timedelta(microseconds=1)).astimezone(moment.tzinfo)


def occurrences(moment: datetime) -> list[datetime]:
    """The reading once, or twice if the clocks go back over it."""
    first, second = moment.replace(fold=0), moment.replace(fold=1)
    twice = first.utcoffset() != second.utcoffset() and tz.datetime_exists(moment)
    return [first, second] if twice else [first]


def exact(moment: datetime) -> datetime:
    """The moment, if the clocks do show it."""
    if not tz.datetime_exists(moment):
        raise ValueError(f"the clocks skip {moment:%H:%M on %Y-%m-%d}")
    return moment
