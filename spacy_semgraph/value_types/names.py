"""The English names of days, months, seasons and holidays."""

import re
from datetime import datetime, timedelta, tzinfo

from .zones import place_of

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


def index_of(word: str, names: tuple[str, ...]) -> int:
    return next(index for index, name in enumerate(names) if re.fullmatch(name, word))


def season_start(word: str, zone: tzinfo | None) -> int:
    """The first month of a meteorological season in the zone's hemisphere."""
    january, july = (datetime(2020, month, 1, tzinfo=zone).utcoffset() for month in (1, 7))
    southern = place_of(zone).southern or (january or timedelta()) > (july or timedelta())
    return (2 + 3 * index_of(word, SEASONS) + 6 * southern) % 12 + 1
