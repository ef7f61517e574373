from datetime import timedelta
from decimal import Decimal

import pytest

from spacy_semgraph.value_types import Context, Money, ResolutionError, resolve

CONTEXT = Context()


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
        ("a 10-minute", None),
        ("1.5 days", 129600),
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
    ],
)
def test_money(words, amount, currency):
    assert resolve("money", words, CONTEXT) == Money(Decimal(amount), currency)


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
