"""Read sums of money and percentages."""

from __future__ import annotations

import re
from decimal import Decimal

from .errors import NotUnderstood
from .results import Money
from .words import strip_leading, tidy, to_digits

_LEADING = "at|by|for|of|to|about|around|exactly"
_SCALES = {"k": 3, "thousand": 3, "grand": 3, "m": 6, "mn": 6, "million": 6}
_SCALES |= {"b": 9, "bn": 9, "billion": 9, "hundred": 2}
_CURRENCIES = {
    "USD": r"(?:us ?)?\$|(?:us |american )?dollars?|bucks?",
    "CAD": r"ca?\$|canadian dollars?",
    "AUD": r"au?\$|australian dollars?",
    "EUR": r"€|euros?",
    "GBP": r"£|(?:british )?pounds?(?: sterling)?|quid",
    "JPY": r"yen",
    "CNY": r"yuan|rmb",
    "INR": r"₹|indian rupees?",
    "CHF": r"swiss francs?",
    "KRW": r"₩",
}
_CODES = "brl|czk|dkk|hkd|huf|idr|ils|mxn|nok|nzd|pln|sek|sgd|thb|twd|uah|zar"
_CURRENCY = "|".join([*_CURRENCIES.values(), *map(str.lower, _CURRENCIES), _CODES])
# These are amounts only before a unit: "half a percent", "a dollar".
_OF_A_UNIT = {"a": "1", "half": "0.5", "half a": "0.5", "a half": "0.5"}
_SIGN = r"^(?:-|minus |negative ) ?"


def read_money(words: str) -> Money:
    """Read "$1.5k", "twenty euros" or "5 dollars and 50 cents"."""
    text, negative = re.subn(_SIGN, "", strip_leading(tidy(words), _LEADING))
    sign = -1 if negative else 1
    if small := re.fullmatch(r"(.+?) ?(?:(cents?|¢)|pence)", text):
        return _with_small_change(to_digits(small[1]), not small[2], sign)
    found = re.fullmatch(rf"({_CURRENCY})? ?(.+?) ?({_CURRENCY})?", text)
    if not found:
        raise NotUnderstood
    if not (found[1] or found[3]) and found[2] in _OF_A_UNIT:
        raise NotUnderstood
    before, after = _code(found[1]), _code(found[3])
    dollar_of = found[1] == "$" and after in ("CAD", "AUD", "NZD", "HKD", "SGD", "MXN")
    if before and after and before != after and not dollar_of:
        raise ValueError("it names two currencies")
    return Money(sign * _amount(found[2]), after or before)


def read_percent(words: str) -> Decimal:
    """Read "15%" or "fifteen percent" as 15."""
    text, negative = re.subn(_SIGN, "", strip_leading(tidy(words), _LEADING))
    text, marked = re.subn(r" ?(?:%|per ?cent|pct)$", "", text)
    if not marked and text in _OF_A_UNIT:
        raise NotUnderstood
    return (-1 if negative else 1) * _amount(text)


def _with_small_change(text: str, pence: bool, sign: int) -> Money:
    found = re.fullmatch(r"(?:(.+?) (?:and )?)?(\d+)", text)
    if not found:
        raise NotUnderstood
    whole = read_money(found[1]) if found[1] else Money(Decimal(0), "GBP" if pence else None)
    if (found[1] and not whole.currency) or pence != (whole.currency == "GBP"):
        raise NotUnderstood
    return Money(sign * (whole.amount + Decimal(found[2]) / 100), whole.currency)


def _code(name: str | None) -> str | None:
    if not name:
        return None
    named = (code for code, names in _CURRENCIES.items() if re.fullmatch(names, name))
    return next(named, name.upper())


def _amount(text: str) -> Decimal:
    """One number, which may end in a scale: "1,200", "1.5k", "two and a half million"."""
    if text in _OF_A_UNIT:
        return Decimal(_OF_A_UNIT[text])
    if half := re.fullmatch(r"(.+) and a half", text):
        whole = _amount(half[1])
        if whole >= 100:  # "A million and a half" is not 1,000,000.5.
            raise NotUnderstood
        return whole + Decimal("0.5")
    digits = to_digits(text)
    if re.fullmatch(r"(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+", digits):
        return Decimal(digits.replace(",", ""))
    scaled = re.fullmatch(rf"(.+?)(?: |(?<=\d))({'|'.join(_SCALES)})", text)
    if not scaled:
        raise NotUnderstood
    amount = _amount(scaled[1]) * 10 ** _SCALES[scaled[2]]
    return Decimal(int(amount)) if amount == int(amount) else amount
