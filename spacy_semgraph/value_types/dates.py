"""Read whole days, and runs of them: "Friday", "March 3rd", "last quarter".

Each form gives every span near the frame's anchor that the words could name, in order. The
caller chooses, since "Friday at 8 am" may be a week later than "Friday".
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, timedelta
from re import Match

from .errors import NotOnThisSide, NotUnderstood
from .names import HOLIDAYS, MONTH, MONTHS, SEASON, WEEKDAY, WEEKDAYS, index_of, season_start
from .spans import Frame, Span
from .words import strip_leading

_Form = Callable[[Match[str], Frame], list[Span]]
_FORMS: list[tuple[re.Pattern[str], _Form]] = []

_TH = "(?:st|nd|rd|th)"
_YEAR = r"(?: (?:of |in |')?(?P<year>[12]\d{3}|(?<=')\d\d|(?:this|next|last) year))?"
_SHIFTS = {"this": 0, "current": 0, "this current": 0, "next": 1, "last": -1, "previous": -1}
_NEAR_DAYS = {"today": 0, "tomorrow": 1, "yesterday": -1}
_NEAR_DAYS |= {"day after tomorrow": 2, "day before yesterday": -2}


def read_dates(text: str, frame: Frame) -> list[Span]:
    """The spans that the words could name: one, unless the name recurs."""
    text = re.sub(r"\bon the (\d\d?)$", r"\1th", text)
    text = strip_leading(text, "on|in|for|of|from|during|over|throughout|all|the")
    for name, day in HOLIDAYS.items():
        text = re.sub(rf"\b{name}\b", day, text)
    for pattern, form in _FORMS:
        if found := pattern.fullmatch(text):
            with suppress(NotUnderstood):
                return form(found, frame)
    raise NotUnderstood


def _form(pattern: str) -> Callable[[_Form], _Form]:
    def add(form: _Form) -> _Form:
        _FORMS.append((re.compile(pattern), form))
        return form

    return add


def _years(found: Match[str], frame: Frame) -> Iterable[int]:
    year = found["year"]
    if not year:  # Leap days can be eight years apart.
        return range(frame.anchor.year - 8, frame.anchor.year + 9)
    if len(year) == 2:  # The nearest year that ends so.
        return [frame.now.year + (int(year) - frame.now.year + 50) % 100 - 50]
    return [int(year) if year.isdigit() else frame.now.year + _SHIFTS[year.split()[0]]]


def _existing(dates: Iterable[tuple[int, int, int]], frame: Frame) -> list[Span]:
    spans = []
    for year, month, day in dates:
        with suppress(ValueError):
            spans.append(frame.days(date(year, month, day)))
    return spans


@_form(rf"({'|'.join(_NEAR_DAYS)})s?")
def _near_day(found: Match[str], frame: Frame) -> list[Span]:
    return [frame.unit("day", frame.now.date(), _NEAR_DAYS[found[1]])]


@_form(rf"(?:({'|'.join(_SHIFTS)}) )?(day|week|month|quarter|year)(?(1)s?)")
def _calendar_unit(found: Match[str], frame: Frame) -> list[Span]:
    shift = _SHIFTS[found[1] or "this"]
    if shift and (found[2] == "day" or found[0].endswith("s")):
        raise NotUnderstood
    return [frame.unit(found[2], frame.now.date(), shift)]


@_form(r"(week|weekend|month|quarter|year) (after next|before last)")
def _two_units_away(found: Match[str], frame: Frame) -> list[Span]:
    return [frame.unit(found[1], frame.now.date(), 2 if found[2] == "after next" else -2)]


@_form(rf"(?:(next|last|previous) )?({WEEKDAY}|weekend)")
def _weekday(found: Match[str], frame: Frame) -> list[Span]:
    def in_week(day: date, shift: int) -> Span:
        if found[2] == "weekend":
            return frame.unit("weekend", day, shift)
        return frame.days(day + timedelta(7 * shift + index_of(found[2], WEEKDAYS) - day.weekday()))

    if not found[1]:
        return [in_week(frame.anchor.date(), shift) for shift in range(-2, 3)]
    today = frame.now.date()
    if found[1] == "next":
        return [in_week(today, 1)]
    return [in_week(today, 0 if in_week(today, 0).end <= frame.now else -1)]


@_form(rf"(?:month of )?({MONTH}){_YEAR}")
def _month(found: Match[str], frame: Frame) -> list[Span]:
    return [frame.months(year, index_of(found[1], MONTHS) + 1) for year in _years(found, frame)]


@_form(rf"(?P<month>{MONTH}) (?:the )?(?P<day>\d\d?){_TH}?{_YEAR}")
@_form(rf"(?P<day>\d\d?){_TH}? (?:of )?(?P<month>{MONTH}){_YEAR}")
@_form(rf"(?P<day>\d\d?)([-/]) ?(?P<month>{MONTH})(?:\2(?P<year>[12]\d{{3}}|\d\d))?")
@_form(rf"(?P<month>{MONTH})([-/])(?P<day>\d\d?)\2(?P<year>[12]\d{{3}})")
@_form(rf"(?P<year>[12]\d{{3}})([-/])(?P<month>{MONTH})\2(?P<day>\d\d?)")
def _day_of_named_month(found: Match[str], frame: Frame) -> list[Span]:
    month, day = index_of(found["month"], MONTHS) + 1, int(found["day"])
    return _existing(((year, month, day) for year in _years(found, frame)), frame)


@_form(rf"(\d\d?){_TH}(?: of the month)?")
def _day_of_any_month(found: Match[str], frame: Frame) -> list[Span]:
    months = (frame.unit("month", frame.anchor.date(), shift).start for shift in range(-14, 15))
    return _existing(((month.year, month.month, int(found[1])) for month in months), frame)


@_form(rf"(?P<day>\d\d?){_TH} (?P<shift>this|next|last) month")
@_form(rf"(?P<shift>this|next|last) months? (?:on )?(?:the )?(?P<day>\d\d?){_TH}")
def _day_of_near_month(found: Match[str], frame: Frame) -> list[Span]:
    month = frame.unit("month", frame.now.date(), _SHIFTS[found["shift"]]).start
    return _existing([(month.year, month.month, int(found["day"]))], frame)


@_form(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)")
@_form(r"((?:19|20)\d\d)()([01]\d)([0-3]\d)")
def _year_first(found: Match[str], frame: Frame) -> list[Span]:
    return _existing([(int(found[1]), int(found[3]), int(found[4]))], frame)


@_form(r"(\d\d?)/(\d\d?)(?:/(?P<year>\d{4}|\d\d))?")
@_form(r"(\d\d?)-(\d\d?)-(?P<year>\d{4})")
@_form(r"(\d\d?)\.(\d\d?)\.(?P<year>\d{4})")
def _in_numbers(found: Match[str], frame: Frame) -> list[Span]:
    month, day = sorted([int(found[1]), int(found[2])])
    if month and month != day and day <= 12:
        raise ValueError("either number could be the month")
    return _existing(((year, month, day) for year in _years(found, frame)), frame)


@_form(r"(?:year )?((?:19|2[01])\d\d)")
def _year(found: Match[str], frame: Frame) -> list[Span]:
    return [frame.months(int(found[1]), 1, 12)]


@_form(rf"(?P<kind>[qh])(?P<number>[1-4]){_YEAR}")
@_form(rf"(?P<number>[1-4]){_TH} (?P<kind>quarter|half)(?: of the year)?{_YEAR}")
def _part_of_year(found: Match[str], frame: Frame) -> list[Span]:
    size = 3 if found["kind"].startswith("q") else 6
    month = (int(found["number"]) - 1) * size + 1
    return [frame.months(year, month, size) for year in _years(found, frame) if month <= 12]


@_form(rf"({SEASON}){_YEAR}")
def _season(found: Match[str], frame: Frame) -> list[Span]:
    month = season_start(found[1], frame.now.tzinfo)
    if month == 12 and found["year"]:
        raise ValueError("that season falls in the year twice")
    return [frame.months(year, month, 3) for year in _years(found, frame)]


@_form(rf"week (\d\d?){_YEAR}")
def _numbered_week(found: Match[str], frame: Frame) -> list[Span]:
    spans = []
    for year in _years(found, frame):
        with suppress(ValueError):
            spans.append(frame.days(date.fromisocalendar(year, int(found[1]), 1), 7))
    return spans


@_form(r"(week|weekend) of (.+)")
def _week_of(found: Match[str], frame: Frame) -> list[Span]:
    days = read_dates(found[2], frame)
    if not all(day.is_day and (found[1] == "week" or day.start.weekday() > 3) for day in days):
        raise NotUnderstood
    return [frame.unit(found[1], day.start.date()) for day in days]


@_form(rf"(?:(\d\d?){_TH}|last|end|beginning|start)(?: day| ({WEEKDAY}))? (?:of|in) (.+)")
def _nth_day(found: Match[str], frame: Frame) -> list[Span]:
    """As in "the 3rd of next month", "the first Monday in May", "the end of the year"."""
    spans = []
    for whole in read_dates(found[3], frame):
        days = _days_of(whole)
        if len(days) < 28:
            raise NotUnderstood
        if found[2]:
            days = [day for day in days if day.weekday() == index_of(found[2], WEEKDAYS)]
        number = int(found[1] or (len(days) if found[0].startswith(("last", "end")) else 1))
        spans += [frame.days(days[number - 1])] if 1 <= number <= len(days) else []
    return spans


@_form(r"(early|mid|middle of|late)(?: ?- ?| )(.+)")
def _third_of_month(found: Match[str], frame: Frame) -> list[Span]:
    third = {"early": slice(10), "late": slice(20, None)}.get(found[1], slice(10, 20))
    months = [_days_of(whole) for whole in read_dates(found[2], frame)]
    if not all(28 <= len(days) <= 31 for days in months):
        raise NotUnderstood
    return [frame.days(days[third][0], len(days[third])) for days in months]


@_form(rf"({WEEKDAY}) (after|before) (.+)")
def _weekday_beside(found: Match[str], frame: Frame) -> list[Span]:
    """As in "the Friday before Christmas" and "Monday after next"."""
    skips = found.group(2, 3) in (("after", "next"), ("before", "last"))
    others = read_dates(f"{found[3]} {found[1]}" if skips else found[3], frame)
    if not all(other.is_day for other in others):
        raise NotUnderstood
    sign, weekday = 1 if found[2] == "after" else -1, index_of(found[1], WEEKDAYS)
    return [
        frame.days(day + sign * timedelta(sign * (weekday - day.weekday()) % 7 or 7))
        for day in (other.start.date() for other in others)
    ]


@_form(r"(today|tomorrow|yesterday) (.*\d.*)")
def _near_day_with_date(found: Match[str], frame: Frame) -> list[Span]:
    """As in "tomorrow the 15th". The two must agree."""
    (near,), days = read_dates(found[1], frame), read_dates(found[2], frame)
    if not all(day.is_day for day in days):
        raise NotUnderstood
    if near not in days:
        raise ValueError(f"{found[1]} is {near.start.date()}")
    return [near]


@_form(rf"(?P<day>{WEEKDAY}) (?P<rest>.+)")
@_form(rf"(?P<rest>.+ week|.+ weekend|.+\d{_TH}?|today|tomorrow) (?:on )?(?P<day>{WEEKDAY})")
@_form(rf"(?:this|next|this coming) (?P<day>{WEEKDAY}) (?P<rest>.*\d.*)")
def _weekday_within(found: Match[str], frame: Frame) -> list[Span]:
    """As in "Friday next week" and "Friday the 13th". The two must agree."""
    if found["rest"] == "week":
        raise ValueError("it counts a week from a day that it leaves open")
    weekday = index_of(found["day"], WEEKDAYS)
    days = _days_of(frame.choose(read_dates(found["rest"], frame)))
    if len(days) > 7:
        raise NotUnderstood
    if weekday not in [day.weekday() for day in days]:
        raise NotOnThisSide(f"{days[0]} is a {days[0]:%A}")
    return [frame.days(day) for day in days if day.weekday() == weekday]


@_form(r"(?:(?:this )?(?:(coming|upcoming)|(past))|(next)|(last|previous)|this) (.+)")
def _qualified(found: Match[str], frame: Frame) -> list[Span]:
    """As in "this Friday", "last summer", "this coming weekend"."""
    spans = read_dates(found[5], frame.looking(forward=frame.forward, anchor=frame.now))
    if len(spans) < 2 or found[5][0].isdigit():
        raise NotUnderstood
    if found[1] or found[3]:
        return [span for span in spans if span.start > frame.now][:1]
    if found[2] or found[4]:
        return [span for span in spans if span.end <= frame.now][-1:]
    return [frame.choose(spans)]


def _days_of(span: Span) -> list[date]:
    return [span.start.date() + timedelta(days) for days in range((span.end - span.start).days)]
