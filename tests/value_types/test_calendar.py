from datetime import UTC, date, datetime, time, timedelta

import pytest

from spacy_semgraph.value_types import Context, ResolutionError, resolve

NOW = datetime(2025, 5, 14, 10, 20)  # A Wednesday.


def at(now=NOW, timezone="America/New_York", prefer="future"):
    return Context(now=now, timezone=timezone, prefer=prefer)


def moment(text):
    return datetime.fromisoformat(text).replace(tzinfo=at().now.tzinfo) if text else None


@pytest.mark.parametrize(
    ("words", "future", "past"),
    [
        ("for tomorrow", "2025-05-15", "2025-05-15"),
        ("on Friday", "2025-05-16", "2025-05-09"),
        ("Wednesday", "2025-05-14", "2025-05-14"),
        ("next Friday", "2025-05-23", "2025-05-23"),
        ("last Wednesday", "2025-05-07", "2025-05-07"),
        ("Friday , May 30th", "2025-05-30", None),
        ("the thirty-first", "2025-05-31", "2025-03-31"),
        ("Feb. 29", "2028-02-29", "2024-02-29"),
        ("8/20/18", "2018-08-20", "2018-08-20"),
        ("the beginning of July", "2025-07-01", "2024-07-01"),
        ("25 / 12", "2025-12-25", "2024-12-25"),
        ("the first Monday in June", "2025-06-02", "2024-06-03"),
        ("3 months before October 17th", "2025-07-17", "2024-07-17"),
        ("two weeks ago", "2025-04-30", "2025-04-30"),
        ("a week and a half ago", "2025-05-03", "2025-05-03"),
        ("12-Mar-2021", "2021-03-12", "2021-03-12"),
        ("tmrw", "2025-05-15", "2025-05-15"),
        ("day after 2moro", "2025-05-16", "2025-05-16"),
        ("nxt fri", "2025-05-23", "2025-05-23"),
        ("the 12th of this month", "2025-05-12", "2025-05-12"),
        ("the 12th next month", "2025-06-12", "2025-06-12"),
        ("next month on the 12th", "2025-06-12", "2025-06-12"),
        ("Monday next week", "2025-05-19", "2025-05-19"),
        ("the Monday after next", "2025-05-26", "2025-05-26"),
        ("the Friday before last", "2025-05-02", "2025-05-02"),
        ("the Friday before Christmas", "2025-12-19", "2024-12-20"),
        ("the Thursday after tomorrow", "2025-05-22", "2025-05-22"),
        ("a week on Monday", "2025-05-26", None),
        ("a week tomorrow", "2025-05-22", "2025-05-22"),
        ("tomorrow the 15th", "2025-05-15", "2025-05-15"),
        ("in two weeks' time", "2025-05-28", "2025-05-28"),
        ("3 days back", "2025-05-11", "2025-05-11"),
        ("25.12.2025", "2025-12-25", "2025-12-25"),
        ("12-25-2025", "2025-12-25", "2025-12-25"),
        ("20250603", "2025-06-03", "2025-06-03"),
        ("15May2026", "2026-05-15", "2026-05-15"),
        ("June 3rd, '26", "2026-06-03", "2026-06-03"),
        ("Christmas Eve", "2025-12-24", "2024-12-24"),
        ("New Year's Eve", "2025-12-31", "2024-12-31"),
        ("by the end of the month", "2025-05-31", "2025-05-31"),
    ],
)
def test_date(words, future, past):
    assert resolve("date", words, at()) == date.fromisoformat(future)
    if past:
        assert resolve("date", words, at(prefer="past")) == date.fromisoformat(past)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("quarter to seven", time(18, 45)),
        ("quarter to seven in the morning", time(6, 45)),
        ("quarter to twelve pm", time(11, 45)),
        ("half past midnight", time(0, 30)),
        ("at 5 : 30 p.m .", time(17, 30)),
        ("seven oh five am", time(7, 5)),
        ("12 am", time(0)),
        ("07:00", time(7)),
        ("tonight at 8", time(20)),
        ('8 o"clock in the morning', time(8)),
        ("evening 5:30", time(17, 30)),
        ("quarter past 4 in the afternoon", time(16, 15)),
        ("half five", time(17, 30)),
        ("quarter of six pm", time(17, 45)),
        ("five-thirty in the am", time(5, 30)),
        ("5pm-ish", time(17)),
        ("@8am sharp", time(8)),
        ("0900", time(9)),
        ("1000 hours", time(10)),
        ("17h30", time(17, 30)),
        ("at 1730", time(17, 30)),
        ("seven in the evening tonight", time(19)),
        ("in 20 minutes", time(10, 40)),
    ],
)
def test_time(words, expected):
    assert resolve("time", words, at()) == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("at 9 am", "2025-05-15 09:00"),
        ("at 5 : 00 tonight", "2025-05-14 17:00"),
        ("on Friday by 5 pm", "2025-05-16 17:00"),
        ("today at 5", "2025-05-14 17:00"),
        ("Wednesday at 8am", "2025-05-21 08:00"),
        ("Friday night at 1", "2025-05-17 01:00"),
        ("Friday at midnight", "2025-05-17 00:00"),
        ("at noon on June 3 , 2026", "2026-06-03 12:00"),
        ("in an hour and a half", "2025-05-14 11:50"),
        ("30 minutes before 5 pm", "2025-05-14 16:30"),
        ("5 pm Pacific time tomorrow", "2025-05-15 20:00"),
        ("3 pm UTC-5", "2025-05-14 16:00"),
        ("tomorrow at 3 pm GMT+5:30", "2025-05-15 05:30"),
        ("tmrw eve at 7", "2025-05-15 19:00"),
        ("Friday - 3pm", "2025-05-16 15:00"),
        ("in 14h30", "2025-05-15 00:50"),
        ("2024-05-17T10:00Z", "2024-05-17 06:00"),
    ],
)
def test_datetime(words, expected):
    assert resolve("datetime", words, at()) == moment(expected)


@pytest.mark.parametrize(
    ("words", "start", "end"),
    [
        ("last month", "2025-04-01", "2025-05-01"),
        ("the last month", "2025-04-14 10:20", "2025-05-14 10:20"),
        ("past 30 days", "2025-04-14 10:20", "2025-05-14 10:20"),
        ("since March", "2025-03-01", None),
        ("after 2 pm today", "2025-05-14 14:00", "2025-05-15"),
        ("the last week and a half", "2025-05-03 22:20", "2025-05-14 10:20"),
        ("after March", "2025-04-01", None),
        ("before 2024", None, "2024-01-01"),
        ("this weekend", "2025-05-10", "2025-05-12"),
        ("Q3", "2024-07-01", "2024-10-01"),
        ("week 32", "2024-08-05", "2024-08-12"),
        ("this past winter", "2024-12-01", "2025-03-01"),
        ("two weeks ago", "2025-04-28", "2025-05-05"),
        ("a week and a half ago", "2025-05-03", "2025-05-04"),
        ("over 30 days ago", None, "2025-04-14 10:20"),
        ("less than 2 hours ago", "2025-05-14 08:20", "2025-05-14 10:20"),
        ("in more than a week", "2025-05-21 10:20", None),
        ("since midnight today", "2025-05-14", None),
        ("Friday before midnight", "2025-05-09", "2025-05-10"),
        ("Feb 28 to Feb 29", "2024-02-28", "2024-03-01"),
        ("next wknd", "2025-05-24", "2025-05-26"),
        ("last yr", "2024-01-01", "2025-01-01"),
        ("mon-fri", "2025-05-12", "2025-05-17"),
        ("earlier today", "2025-05-14", "2025-05-14 10:20"),
        ("tomorrow morning", "2025-05-15 06:00", "2025-05-15 12:00"),
        ("tomorrow before noon", "2025-05-15", "2025-05-15 12:00"),
        ("between November and February", "2024-11-01", "2025-03-01"),
        ("between March and June 2010", "2010-03-01", "2010-07-01"),
        ("between March 3 and 5", "2025-03-03", "2025-03-06"),
        ("from 2 to 4 pm tomorrow", "2025-05-15 14:00", "2025-05-15 16:00"),
        ("Friday between 11 and 1 pm", "2025-05-09 11:00", "2025-05-09 13:00"),
    ],
)
def test_period(words, start, end):
    period = resolve("period", words, at(prefer="past"))
    assert (period.start, period.end) == (moment(start), moment(end))


@pytest.mark.parametrize(
    ("type_name", "words"),
    [
        ("date", "3/4"),
        ("date", "3.4.2025"),
        ("date", "tomorrow the 16th"),
        ("date", "the 31st next month"),
        ("date", "2day"),
        ("date", "lunch tomorrow"),
        ("date", "for the"),
        ("time", "2024"),
        ("time", "half past"),
        ("period", "mo"),
        ("date", "February 30"),
        ("date", "Monday May 30"),
        ("date", "next week"),
        ("date", "Mondays"),
        ("date", "Monday week"),
        ("date", "over 30 days ago"),
        ("date", "not tomorrow"),
        ("date", "before Friday"),
        ("date", "tomorrow at 5 pm"),
        ("date", "in 99999999999 years"),
        ("date", "a day before " * 14 + "today"),
        ("time", "25:00"),
        ("time", "Friday at 5 pm"),
        ("time", "8 pm in the morning"),
        ("datetime", "tomorrow"),
        ("datetime", "tomorrow at 5"),
        ("datetime", "30 minutes before"),
        ("datetime", "from 5 to 7 pm"),
        ("datetime", "5 pm EST"),
        ("period", "last sprint"),
        ("period", "the last few days"),
        ("period", "at 5 pm"),
        ("period", "between 2024 and 2020"),
        ("period", "Monday - Friday at noon"),
    ],
)
def test_refusals_quote_the_words(type_name, words):
    with pytest.raises(ResolutionError, match=words):
        resolve(type_name, words, at())


def test_seasons_follow_the_hemisphere():
    assert resolve("period", "summer", at(timezone="Australia/Sydney")).start.month == 12


def test_days_keep_the_clock_and_hours_elapse():
    eve = at(datetime(2025, 3, 8, 12))
    assert resolve("datetime", "in 1 day", eve) == moment("2025-03-09 12:00")
    assert resolve("datetime", "in 24 hours", eve) == moment("2025-03-09 13:00")
    day = resolve("period", "tomorrow", eve)
    assert day.end.astimezone(UTC) - day.start.astimezone(UTC) == timedelta(hours=23)
    assert day.start in day and day.end not in day


def test_skipped_and_repeated_times_are_refused():
    with pytest.raises(ResolutionError, match="skip"):
        resolve("datetime", "tomorrow at 2:30 am", at(datetime(2025, 3, 8, 12)))
    with pytest.raises(ResolutionError, match="EDT or 01:30 EST"):
        resolve("datetime", "tomorrow at 1:30 am", at(datetime(2025, 11, 1, 12)))


def test_counting_through_the_repeated_hour():
    later = resolve("datetime", "in an hour", at(datetime(2025, 11, 2, 1, 30)))
    assert later.isoformat() == "2025-11-02T01:30:00-05:00"


def test_a_day_without_a_midnight():
    day = resolve("period", "2018-11-04", at(timezone="America/Sao_Paulo"))
    assert day.start.isoformat() == "2018-11-04T01:00:00-02:00"
