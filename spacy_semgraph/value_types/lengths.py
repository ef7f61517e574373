"""Read a length of time, and move a moment by it."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from fractions import Fraction

from dateutil.relativedelta import relativedelta

from .errors import NotUnderstood
from .words import NUMBER, rewrite

# Each unit's spellings, and its size in months, days and seconds.
_UNITS = {
    "year": ("years?|yrs?", (12, 0, 0)),
    "quarter": ("quarters?", (3, 0, 0)),
    "month": ("months?", (1, 0, 0)),
    "fortnight": ("fortnights?", (0, 14, 0)),
    "week": ("weeks?|wks?|w", (0, 7, 0)),
    "day": ("days?|d", (0, 1, 0)),
    "hour": ("hours?|hrs?|h", (0, 0, 3600)),
    "minute": ("minutes?|mins?|m", (0, 0, 60)),
    "second": ("seconds?|secs?|s", (0, 0, 1)),
}
UNIT = "|".join(spellings for spellings, _ in _UNITS.values())
_PART = re.compile(
    rf"(?:(?:(\d+) (?:and )?)?(\d+/[1-9]\d*)|({NUMBER})) ?({UNIT})(?![a-z])"
    r"(?: and (1/2|1/4)$)?(?: and (?=.)| |)"
)
_FORMS = [
    (r"(?<=\w) ?- ?(?=[a-z])", " "),
    (r"^an? (?=\d)|\b(?:full|whole) (?=h)", ""),
    (r"^(?=(?:minute|hour|day|week) and a half)", "1 "),
    (r"(?<=\d),(?=\d\d? ?[a-z])", "."),
    (r"^(\d+):([0-5]\d):([0-5]\d)$", r"\1h \2m \3s"),
    (r"^(\d+):([0-5]\d) ?(?:hours?|hrs?|h)$", r"\1h \2m"),
    (r"((?:hours?|hrs?|h) ?[0-5]\d)$", r"\1m"),
    (r"\b(?:(?:a|1) )?half(?: of)?(?: an?)?\b", "1/2"),
    (r"\b(?:(?:a|1) )?quarter(?: of)?(?: an)?(?= h)|(?<=and )a quarter", "1/4"),
    (r"\b3 quarters(?: of)?(?: an)?(?= h)", "3/4"),
    (r"(?<=/\d) (?:of )?an?\b", ""),
    (r"\ban?\b", "1"),
]


@dataclass(frozen=True)
class Length:
    """Months and days count on the calendar, seconds on a stopwatch. ``unit`` is the finest."""

    months: int
    days: int
    seconds: float
    unit: str

    def after(self, moment: datetime, sign: int = 1) -> datetime:
        """The moment this much later, or earlier if ``sign`` is -1."""
        if self.months or self.days:
            moment += relativedelta(months=sign * self.months, days=sign * self.days)
        if not self.seconds:
            return moment
        elapsed = timedelta(seconds=sign * self.seconds)
        return (moment.astimezone(UTC) + elapsed).astimezone(moment.tzinfo)

    def to_timedelta(self) -> timedelta:
        if self.months:
            raise ValueError("months and years have no fixed length")
        return timedelta(days=self.days, seconds=self.seconds)


def read_length(text: str) -> Length:
    """Read "an hour and a half" or "1h30m". Units must run from large to small."""
    text = rewrite(text, _FORMS)
    totals, position, unit = [Fraction(0)] * 3, 0, ""
    remaining = iter(_UNITS)
    while position < len(text) or not unit:
        part = _PART.match(text, position)
        if not part:
            raise NotUnderstood
        unit = next((name for name in remaining if re.fullmatch(_UNITS[name][0], part[4])), "")
        if not unit:
            raise NotUnderstood
        count = sum(Fraction(number) for number in part.group(1, 2, 3, 5) if number)
        totals = [total + count * size for total, size in zip(totals, _UNITS[unit][1], strict=True)]
        position = part.end()
    months, days, seconds = totals
    if months % 1:
        raise ValueError("a part of a month has no fixed length")
    return Length(int(months), int(days), float(seconds + days % 1 * 86400), unit)
