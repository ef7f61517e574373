"""Read a period with two named ends. What is said at only one of them holds for both."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

from .errors import NotUnderstood
from .moments import read_bare_clock, read_span
from .names import MONTH
from .spans import Frame, Span, just_before
from .words import strip_leading
from .zones import without_zones

_DAY = timedelta(days=1)
_TH = "(?:st|nd|rd|th)"
_CUT = re.compile(
    r" (?:to|until|till?|through|thru|-) "
    r"|(?<=[\dmnt])-(?=\d\d?(?::\d\d| ?[ap]m)|noon|midnight)"
    r"|(?:(?<=[\d ][ap]m)|(?<=:\d\d)|(?<=noon)|(?<=midnight))-(?=\d)"
)
_DAYS_OF_MONTH = re.compile(
    rf"\b((?:{MONTH}) \d\d?{_TH}?)-(?=\d\d?{_TH}?(?: [12]\d{{3}})?$|{MONTH})"
    rf"|(?<![-/\d])(\d\d?{_TH}?)-(?=\d\d?{_TH}? (?:of )?(?:{MONTH})\b)"
)
_OPEN_CLOCK = re.compile(
    rf"(?:^|(?<!\w)(?!(?:{MONTH}|the|week) )\S+ )((?:[1-9]|1[0-2])(?::\d\d)?)$"
)
_MIDNIGHT = re.compile(r"(?:12(?::00)? ?)?midnight")


def read_range(text: str, frame: Frame) -> tuple[datetime, datetime]:
    """The start and the exclusive end."""
    if between := re.fullmatch(r"(?:(.+) )?between (.+?) and (.+)", text):
        return _join(f"{between[1] or ''} from {between[2]}".strip(), between[3], frame)
    if read_bare_clock(text) and not re.match(r"(?:from )?\d\d? to \d", text):
        raise NotUnderstood  # "Quarter to seven" is no range.
    text = _DAYS_OF_MONTH.sub(r"\1\2 to ", text)
    for cut in _CUT.finditer(text):
        with suppress(NotUnderstood):
            return _join(text[: cut.start()], text[cut.end() :], frame)
    raise NotUnderstood


def as_start_of_day(text: str) -> str:
    """Make a midnight the one that starts its day, unless it is said to be in the day's night."""
    in_night = re.search(r"\b(?:(?:to|over)?night|evening)", text)
    return text if in_night else _MIDNIGHT.sub("12 am", text)


def _join(left: str, right: str, frame: Frame) -> tuple[datetime, datetime]:
    """One end is found from now, and the other as near to it as can be."""
    explicit = bool(re.search(r"\b(?:from|now)\b", f"{left} {right}"))
    left, right = _share_day(strip_leading(left, "from"), right)
    left = _share_half_of_day(left, right)
    if _is_number(right) and not read_span(left, frame).is_instant:  # "March 3 to 5"
        right += "th"
    elif _is_number(left) and not read_span(right, frame).is_instant:  # "3 to 5 March"
        left += "th"
    right = _share_month(left, right)

    def first_before(last: Span) -> Span:
        return read_span(left, frame.looking(forward=False, anchor=just_before(last.start)))

    def last_after(first: Span) -> Span:
        return read_span(right, frame.looking(forward=True, anchor=first.end))

    def placed(by_right: bool) -> tuple[Span, Span]:
        if by_right:
            first = first_before(read_span(right, frame))
            return first, last_after(first)
        last = last_after(read_span(left, frame))
        return first_before(last), last

    lead = _detail(right) - _detail(left)
    by_right = lead > 0 or (lead == 0 and frame.forward)
    first, last = placed(by_right)
    if not frame.admits(Span(first.start, last.end)):
        # The other end may be the rarer one, as February 29 is.
        with suppress(ValueError):
            other = placed(not by_right)
            if frame.admits(Span(other[0].start, other[1].end)):
                first, last = other
    if first.is_instant != last.is_instant and not explicit:
        raise NotUnderstood  # "Monday to Friday at noon" recurs.
    if first.start.timestamp() >= last.end.timestamp():
        raise ValueError("it ends before it starts")
    return first.start, last.end


def _clocks(text: str) -> list[timedelta]:
    """The readings of an end that gives a time of day and no day."""
    with suppress(ValueError):  # The 29 of "Feb 28 to 29" is no hour.
        return read_bare_clock(without_zones(text)) or []
    return []


def _share_day(left: str, right: str) -> tuple[str, str]:
    """Keep a midnight within the day that only one end names."""
    if right == "now" or _clocks(right):
        return (left if " at " in left else as_start_of_day(left)), right
    if _clocks(left):
        return left, re.sub(r"^12(?::00)? ?am\b", "midnight", right)
    return left, right


def _share_month(left: str, right: str) -> str:
    """Give the end of "Feb 28 to 29" or "May 3 to 5 2024" its month, unless it is the next."""
    start = re.search(rf"\b({MONTH}) (?:the )?(\d\d?){_TH}?$", left)
    end = re.fullmatch(rf"(?:the )?(\d\d?){_TH}?( [12]\d{{3}})?", right)
    later = start and end and int(start[2]) < int(end[1])
    return f"{start[1]} {right}" if start and later else right


def _share_half_of_day(left: str, right: str) -> str:
    """Give the start of "from 2 to 4 pm" or "from 11 to 1 in the afternoon" its own am or pm."""
    start = _OPEN_CLOCK.search(without_zones(left))
    clock = re.match(r"\d\d?(?::\d\d)? ?[ap]m\b", right)
    # An end on the 24-hour clock says nothing of the start's half.
    ends = _clocks(clock[0] if clock else right) if re.search("[a-z]", without_zones(right)) else []
    if not start or len(ends) != 1 or re.search("morning|noon|evening|night", left):
        return left
    nearest = min(_clocks(start[1]), key=lambda option: (ends[0] - option) % _DAY or _DAY)
    half = "am" if nearest < _DAY / 2 else "pm"
    return re.sub(rf"(.*\b{start[1]})", rf"\1 {half}", left, count=1)


def _is_number(text: str) -> bool:
    return text.isdigit() and len(text) <= 2


def _detail(text: str) -> int:
    """How much an end says of where it lies. The end that says more places the range."""
    if re.fullmatch(rf"(?:the )?\d\d?{_TH}", text):
        return 2
    clocks = _clocks(text)
    return int(len(clocks) == 1) if clocks else 3
