import random
from datetime import date

import pytest

from spacy_semgraph.generation.styles import some_clock, some_days
from spacy_semgraph.generation.support import unsaid
from spacy_semgraph.program import Kind, Term

FRIDAY = date(2026, 3, 13)


def check(value, text, today=FRIDAY):
    term = Term(Kind.STRING if isinstance(value, str) else Kind.NUMBER, str(value))
    return unsaid(term, [text], "en", today)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        *[("Los Angeles", "to L.A. please"), ("New York", "in NYC"), ("New York City", "to NY")],
        *[("Las Vegas", "off to Vegas"), ("Philadelphia", "Philly"), ("San Francisco", "san fran")],
        *[("Washington D.C.", "to DC"), ("Chicago", "chicgao"), ("pay rent", "pay the rent")],
        *[(25, "twenty five"), (1200, "send $1,200."), (90, "an hour and a half"), (1, "just me")],
        *[(2, "my wife and I"), (4, "me and three friends"), ("4.5", "4.5 stars"), (-3, "to -3")],
        *[
            ("2026-03-17", "next Tuesday"),
            ("2026-03-10", "on Tuesday"),
            ("2026-03-22", "next week"),
        ],
        *[("16:45", "quarter to 5 in the afternoon"), ("03:00", "at 3"), ("15:00:00", "at 3")],
        ("2026-03-14T09:30:00Z", "tomorrow, say 9:30 am"),
    ],
)
def test_fair_forms_of_a_value(value, text):
    assert check(value, text) is None


@pytest.mark.parametrize(
    ("value", "text", "kind"),
    [
        *[("San Jose", "to San Diego", "text"), ("Mexico City", "to Kansas City", "text")],
        *[("Iowa Town", "book it", "text"), ("Paris", "I need a trip", "text")],
        *[(5, "three of us", "number"), (45, "for an hour", "number"), ("4", "good", "number")],
        *[("2026-03-18", "next Tuesday", "date"), ("2026-03-13", "a table for two", "date")],
        *[("16:30", "at 4 pm", "time"), ("2026-03-14T10:00", "tomorrow at 9am", "time")],
    ],
)
def test_values_that_are_not_said(value, text, kind):
    assert check(value, text) == kind


def test_a_pair_must_spell_its_text():
    assert check("New York", "in new york", None) is None
    assert check("New York", "in NYC", None) == check("2026-03-14", "tomorrow", None) == "text"


def test_the_days_and_times_of_the_plan_pass_the_check():
    rng = random.Random(0)
    for today in (FRIDAY, date(2027, 1, 31), date(2026, 12, 28)):
        for day, words in some_days(rng, today, 8):
            assert day >= today
            assert check(str(day), f"make it {words}, please", today) is None
    clocks = [f"{h:02}:{m:02}" for h in range(7, 21) for m in (0, 15, 30, 45)]
    for words in {some_clock(rng) for _ in range(30)}:
        assert any(check(clock, words) is None for clock in clocks), words
