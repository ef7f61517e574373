"""Read a time of day."""

import re
from datetime import timedelta

from .errors import NotUnderstood
from .words import rewrite

# Hours from the day's midnight: the part itself, then the clock times that may be said with it.
PARTS = {
    "morning": ((6, 12), (0, 12)),
    "afternoon": ((12, 18), (12, 19)),
    "evening": ((18, 24), (16, 24)),
    "night": ((18, 30), (17, 29)),
}

_DAY = timedelta(days=1)
_CLOCK = re.compile(r"(\d\d?)(?:([:. ]?)([0-5]\d)(?::([0-5]\d))?)?(?: ?oclock)?(?: ?([ap])m?)?")
_CLOCK_OF_24 = re.compile(
    r"([01]\d|2[0-3]):?([0-5]\d) ?(?:h|hrs?|hours)|(0\d)([0-5]\d)|(0\d|1[3-9]|2[0-3])h([0-5]\d)"
)
_OFFSET = re.compile(
    r"(?:(?:a )?(quarter|half)|([1-5]?\d)(?: min(?:ute)?s?)?) (past|after|to|till?|before) (.+)"
)


def read_clock(text: str, part: str | None = None) -> list[timedelta]:
    """What the clock may show, counted from the day's midnight: two if am or pm is unsaid.

    Midnight, and the small hours of a night, belong to the end of the day.
    """
    options = _options(text)
    if part is None:
        return options
    low, high = (timedelta(hours=hours) for hours in PARTS[part][1])
    shown = {option % _DAY + days * _DAY for option in options for days in (0, 1)}
    fitting = sorted(option for option in shown if low <= option < high)
    if not fitting:
        raise ValueError(f"that time is not in the {part}")
    return fitting


def _options(text: str) -> list[timedelta]:
    text = rewrite(text, [(r"^half (?=\d)", "half past "), (r"\bquarter of ", "quarter to ")])
    offset = _OFFSET.fullmatch(text)
    if not offset:
        return _plain_options(text)
    minutes = {"quarter": 15, "half": 30}.get(offset[1]) or int(offset[2])
    if offset[3] in ("past", "after"):
        return [option + timedelta(minutes=minutes) for option in _plain_options(offset[4])]
    # Nobody says "half to four", and "2 to 4" is a range.
    if offset[1] == "half" or (minutes not in (5, 10, 15, 20, 25) and " min" not in text):
        raise NotUnderstood
    return [(option - timedelta(minutes=minutes)) % _DAY for option in _plain_options(offset[4])]


def _plain_options(text: str) -> list[timedelta]:
    if named := re.fullmatch(r"(?:12(?::00)? ?)?(noon|midday|midnight)", text):
        return [_DAY if named[1] == "midnight" else _DAY / 2]
    if sure := _CLOCK_OF_24.fullmatch(text):  # "0900", "1100 hours", "17h30"
        hour, minute = map(int, filter(None, sure.groups()))
        return [timedelta(hours=hour, minutes=minute)]
    found = _CLOCK.fullmatch(text)
    if not found or (found[2] == "" and not found[5]):  # "2024" is no time; "530pm" is.
        raise NotUnderstood
    hour, half = int(found[1]), found[5]
    if hour > 23 or (half == "a" and hour > 12) or (half == "p" and hour == 0):
        raise ValueError("no clock shows that time")
    if half:
        hours = [hour % 12 + 12 * (half == "p")]
    elif hour > 12 or found[1].startswith("0"):
        hours = [hour]
    else:
        hours = [hour % 12, hour % 12 + 12]
    rest = timedelta(minutes=int(found[3] or 0), seconds=int(found[4] or 0))
    return [timedelta(hours=hour) + rest for hour in hours]
