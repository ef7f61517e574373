"""What one end of a range says holds for both; and the zones that words or machines have."""

import time
from datetime import datetime

import pytest

from spacy_semgraph.value_types import Context, ResolutionError, resolve

NOW = datetime(2025, 5, 14, 10, 20)  # A Wednesday.
CONTEXT = Context(now=NOW, timezone="UTC", prefer="future")


def ends(words, form="%d %H:%M"):
    period = resolve("period", words, CONTEXT)
    return f"{period.start:{form}} to {period.end:{form}}"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Friday from 2 pm to 4 pm UTC", "16 14:00 to 16 16:00"),
        ("from 2 to 4 pm Pacific time", "14 21:00 to 14 23:00"),
        ("from 2 pm PT to 4 pm", "14 21:00 to 14 23:00"),
        ("between 2 and 4 pm PDT tomorrow", "15 21:00 to 15 23:00"),
        ("tomorrow 9-5pm UTC+2", "15 07:00 to 15 15:00"),
        ("9am UTC-5pm", "14 09:00 to 14 17:00"),
        ("Friday from 9 am ET to 5 pm PT", "16 13:00 to 17 00:00"),
        ("tomorrow before noon Pacific", "15 07:00 to 15 19:00"),
        ("tomorrow from 2 to 4 in the afternoon", "15 14:00 to 15 16:00"),
        ("tomorrow 9 to noon", "15 09:00 to 15 12:00"),
        ("tomorrow from 11 to 1 am Friday", "15 23:00 to 16 01:00"),
        ("today 2pm-3:30", "14 14:00 to 14 15:30"),
    ],
)
def test_a_zone_a_day_or_a_half_said_once_holds_for_both_ends(words, expected):
    assert ends(words) == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("today from midnight to noon", "14 00:00 to 14 12:00"),
        ("Friday between midnight and 6 am", "16 00:00 to 16 06:00"),
        ("today from midnight to midnight", "14 00:00 to 15 00:00"),
        ("today from midnight until now", "14 00:00 to 14 10:20"),
        ("tonight from midnight to 2 am", "15 00:00 to 15 02:00"),
        ("Friday from 10 pm to midnight", "16 22:00 to 17 00:00"),
        ("from 10 pm to 12 am Friday", "16 22:00 to 17 00:00"),
    ],
)
def test_midnight_in_a_range(words, expected):
    assert ends(words) == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Feb 29 to March 3", "2028-02-29 to 2028-03-04"),
        ("Feb 28 to 29", "2028-02-28 to 2028-03-01"),
        ("March 3 to 15", "2026-03-03 to 2026-03-16"),
        ("Feb 10-20", "2026-02-10 to 2026-02-21"),
        ("10-20 Feb", "2026-02-10 to 2026-02-21"),
        ("Feb 10-20, 2024", "2024-02-10 to 2024-02-21"),
    ],
)
def test_ranges_of_days(words, expected):
    assert ends(words, "%Y-%m-%d") == expected


def test_an_abbreviation_must_be_in_force():
    july = datetime(2025, 7, 1, 9)
    assert resolve("time", "5 pm MST", Context(now=july, timezone="America/Phoenix")).hour == 17
    with pytest.raises(ResolutionError, match="keeps MDT"):
        resolve("period", "today 2-4pm MST", Context(now=july, timezone="America/Denver"))
    with pytest.raises(ResolutionError, match="Australia"):
        resolve("time", "5 pm Eastern time", Context(timezone="Australia/Perth"))


@pytest.fixture
def dublin(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "Europe/Dublin")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="The machine's zone cannot be set.")
def test_the_machines_zone_has_its_daylight_saving(dublin):
    for now in (NOW, NOW.astimezone()):
        summer, winter = (
            resolve("datetime", f"{day} at 3 pm", Context(now=now)).isoformat()
            for day in ("tomorrow", "2025-12-01")
        )
        assert (summer, winter) == ("2025-05-15T15:00:00+01:00", "2025-12-01T15:00:00+00:00")
