"""The English names of days, months, seasons, holidays and time zones."""

from __future__ import annotations

import re
import zoneinfo
from datetime import datetime, timedelta, tzinfo
from functools import cache
from pathlib import Path

WEEKDAYS = (
    "mon(?:day)?",
    "tue(?:s|sday)?",
    "wed(?:s|nesday)?",
    "thu(?:rs?|rsday)?",
    "fri(?:day)?",
    "sat(?:urday)?",
    "sun(?:day)?",
)
MONTHS = (
    "jan(?:uary)?",
    "feb(?:ruary)?",
    "mar(?:ch)?",
    "apr(?:il)?",
    "may",
    "june?",
    "july?",
    "aug(?:ust)?",
    "sep(?:t|tember)?",
    "oct(?:ober)?",
    "nov(?:ember)?",
    "dec(?:ember)?",
)
SEASONS = ("spring", "summer", "fall|autumn", "winter")
WEEKDAY, MONTH, SEASON = ("|".join(names) for names in (WEEKDAYS, MONTHS, SEASONS))

# Only those that fall on one date throughout the English-speaking world.
HOLIDAYS = {
    "(?:christmas|xmas) eve": "december 24",
    "(?:christmas|xmas)(?: day)?": "december 25",
    "new years eve": "december 31",
    "new years day": "january 1",
    "valentines day": "february 14",
    "halloween": "october 31",
}

ZONES = {
    **dict.fromkeys(["utc", "gmt"], "UTC"),
    **dict.fromkeys(["eastern", "et", "est", "edt"], "America/New_York"),
    **dict.fromkeys(["central", "ct", "cdt"], "America/Chicago"),  # CST is also China's.
    **dict.fromkeys(["mountain", "mt", "mst", "mdt"], "America/Denver"),
    **dict.fromkeys(["pacific", "pt", "pst", "pdt"], "America/Los_Angeles"),
}


def index_of(word: str, names: tuple[str, ...]) -> int:
    return next(index for index, name in enumerate(names) if re.fullmatch(name, word))


def season_start(word: str, zone: tzinfo | None) -> int:
    """The first month of a meteorological season in the zone's hemisphere."""
    january, july = (datetime(2020, month, 1, tzinfo=zone).utcoffset() for month in (1, 7))
    southern = str(zone) in _southern_zones() or (january or timedelta()) > (july or timedelta())
    return (2 + 3 * index_of(word, SEASONS) + 6 * southern) % 12 + 1


@cache
def _southern_zones() -> frozenset[str]:
    for table in (Path(folder, "zone.tab") for folder in zoneinfo.TZPATH):
        if table.is_file():
            return frozenset(re.findall(r"(?m)^\w\w\t-\S+\t(\S+)", table.read_text("utf-8")))
    return frozenset()
