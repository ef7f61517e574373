import zoneinfo
from datetime import timedelta
from decimal import Decimal

import pytest

from spacy_semgraph.value_types import Context, Money, ResolutionError, resolve, zones

CONTEXT = Context(timezone="America/New_York")


@pytest.mark.parametrize(
    ("words", "seconds"),
    [
        ("an hour and a half", 5400),
        ("one and a half hours", 5400),
        ("1h30m", 5400),
        ("1½ hours", 5400),
        ("for half an hour", 1800),
        ("a quarter of an hour", 900),
        ("three quarters of an hour", 2700),
        ("2 hours , 5 minutes and one second", 7501),
        ("thirty second", 30),
        ("forty-five minutes", 2700),
        ("a 10-minute", 600),
        ("hour and a half", 5400),
        ("an hour-long", 3600),
        ("an hour fifteen", 4500),
        ("1h30", 5400),
        ("1,5 hours", 5400),
        ("1:30 hours", 5400),
        ("01:30:00", 5400),
        ("1 hr & 15 min", 4500),
        ("a couple of hours", 7200),
        ("roughly 20 mins or so", 1200),
        ("3 nights", 259200),
        ("a fortnight", 1209600),
        ("10 more minutes", None),
        ("hour", None),
        ("1.5 days", 129600),
        ("1 point 5 hours", 5400),
        ("a month", None),
        ("a few minutes", None),
        ("5 minutes 2 hours", None),
        ("1:30", None),
        ("10", None),
    ],
)
def test_duration(words, seconds):
    if seconds is None:
        with pytest.raises(ResolutionError):
            resolve("duration", words, CONTEXT)
    else:
        assert resolve("duration", words, CONTEXT) == timedelta(seconds=seconds)


@pytest.mark.parametrize(
    ("words", "amount", "currency"),
    [
        ("$1.5k", "1500", "USD"),
        ("$ 1,200.50", "1200.50", "USD"),
        ("for twenty euros", "20", "EUR"),
        ("two and a half million pounds", "2500000", "GBP"),
        ("half a million", "500000", None),
        ("a hundred and fifty bucks", "150", "USD"),
        ("five dollars and fifty cents", "5.50", "USD"),
        ("$5 CAD", "5", "CAD"),
        ("-€3", "-3", "EUR"),
        ("40", "40", None),
        ("€1.200,50", "1200.50", "EUR"),
        ("€1.200.000", "1200000", "EUR"),
        ("€12,50", "12.50", "EUR"),
        ("$0.125", "0.125", "USD"),
        ("30 point 5 dollars", "30.5", "USD"),
    ],
)
def test_money(words, amount, currency):
    assert resolve("money", words, CONTEXT) == Money(Decimal(amount), currency)


@pytest.mark.parametrize(
    ("words", "zone", "currency"),
    [
        ("$20", "Australia/Sydney", "AUD"),
        ("twenty bucks", "America/Toronto", "CAD"),
        ("19 dollars and 100 cents", "Asia/Singapore", "SGD"),
        ("$20", "America/Mexico_City", "MXN"),
        ("20 dollars", "America/Mexico_City", None),
        ("$20", "America/Los_Angeles", "USD"),
        ("$20", "Europe/Berlin", None),
        ("$20", "UTC", None),
        ("US$20", "Australia/Sydney", "USD"),
        ("$20 USD", "Australia/Sydney", "USD"),
        ("20 pounds", "Africa/Cairo", "EGP"),
        ("20 pounds sterling", "Africa/Cairo", "GBP"),
        ("£20", "Europe/Berlin", "GBP"),
    ],
)
def test_a_shared_currency_sign_is_that_of_the_zone(words, zone, currency):
    assert resolve("money", words, Context(timezone=zone)) == Money(Decimal(20), currency)


@pytest.mark.parametrize("words", ["€25.000", "1.200 euros"])
def test_a_point_that_may_mark_thousands_is_refused(words):
    with pytest.raises(ResolutionError, match="thousands or decimals"):
        resolve("money", words, CONTEXT)


@pytest.mark.parametrize(
    ("words", "expected"),
    [("15 %", "15"), ("to twelve point five percent", "12.5"), ("half a percent", "0.5")],
)
def test_percent(words, expected):
    assert resolve("percent", words, CONTEXT) == Decimal(expected)


@pytest.mark.parametrize("type_name", ["money", "percent"])
@pytest.mark.parametrize(
    "words", ["$5 euros", "1,5", "five fifty", "over 5", "5 pesos", "half", "a"]
)
def test_unclear_amounts_are_refused(type_name, words):
    with pytest.raises(ResolutionError):
        resolve(type_name, words, CONTEXT)


def test_a_zone_has_its_country_where_the_system_has_no_zones(monkeypatch):
    pytest.importorskip("tzdata")
    monkeypatch.setattr(zoneinfo, "TZPATH", ())
    monkeypatch.setattr(zones, "_places", zones._places.__wrapped__)
    assert resolve("money", "$5", Context(timezone="Australia/Sydney")).currency == "AUD"
