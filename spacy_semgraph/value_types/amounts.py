"""Read sums of money and percentages."""

import re
from decimal import Decimal

from .errors import NotUnderstood
from .results import Money
from .words import strip_leading, tidy, to_digits

_LEADING = "at|by|for|of|to|about|around|exactly"
_SCALES = {"k": 3, "thousand": 3, "grand": 3, "m": 6, "mn": 6, "million": 6}
_SCALES |= {"b": 9, "bn": 9, "billion": 9, "hundred": 2}
_CURRENCIES = {
    "USD": r"us ?\$|(?:us|american) dollars?",
    "NZD": r"nz ?\$|new zealand dollars?",
    "HKD": r"hk ?\$|hong kong dollars?",
    "SGD": r"sg? ?\$|singapore dollars?",
    "CAD": r"ca?\$|canadian dollars?",
    "AUD": r"au?\$|australian dollars?",
    "EUR": r"€|euros?",
    "GBP": r"british pounds?(?: sterling)?|pounds? sterling|quid",
    "JPY": r"yen",
    "CNY": r"yuan|rmb",
    "INR": r"₹|indian rupees?",
    "CHF": r"swiss francs?",
    "KRW": r"₩",
}
_CODES = "ars|brl|clp|cop|czk|dkk|egp|huf|idr|ils|mxn|nok|pln|sek|thb|twd|uah|zar"
# Many countries have a dollar or a pound, and many write their peso with "$".
_DOLLARS = {
    **dict.fromkeys(["US", "PR", "GU", "VI", "AS", "MP", "EC", "SV", "PA", "TL"], "USD"),
    **{code[:2]: code for code in ["AUD", "BBD", "BMD", "BND", "BSD", "BZD", "CAD", "FJD", "GYD"]},
    **{code[:2]: code for code in ["HKD", "JMD", "KYD", "NAD", "NZD", "SGD", "TTD", "TWD"]},
}
_PESOS = {code[:2]: code for code in ["ARS", "CLP", "COP", "MXN", "UYU"]}
_POUNDS = {code[:2]: code for code in ["EGP", "FKP", "GIP", "LBP", "SDG", "SHP", "SSP", "SYP"]}
_ELSEWHERE = "*"
_SHARED = {
    r"\$": {**_DOLLARS, **_PESOS},
    r"dollars?|bucks?": _DOLLARS,
    r"£|pounds?": {_ELSEWHERE: "GBP", **_POUNDS},
}
_CURRENCY = "|".join([*_CURRENCIES.values(), *_SHARED, *map(str.lower, _CURRENCIES), _CODES])
# These are amounts only before a unit: "half a percent", "a dollar".
_OF_A_UNIT = {"a": "1", "half": "0.5", "half a": "0.5", "a half": "0.5"}
_SIGN = r"^(?:-|minus |negative ) ?"


def read_money(words: str, country: str | None) -> Money:
    """Read "$1.5k", "twenty euros" or "5 dollars and 50 cents", as said in that country."""
    text, negative = re.subn(_SIGN, "", strip_leading(tidy(words), _LEADING))
    if small := re.fullmatch(r"(.+?) ?(?:(cents?|¢)|pence)", text):
        amount, names = _with_small_change(to_digits(small[1]), not small[2])
    else:
        amount, names = _with_names(text)
    return Money(-amount if negative else amount, _currency(names, country))


def read_percent(words: str) -> Decimal:
    """Read "15%" or "fifteen percent" as 15."""
    text, negative = re.subn(_SIGN, "", strip_leading(tidy(words), _LEADING))
    text, marked = re.subn(r" ?(?:%|per ?cent|pct)$", "", text)
    if not marked and text in _OF_A_UNIT:
        raise NotUnderstood
    return (-1 if negative else 1) * _amount(text)


def _with_names(text: str) -> tuple[Decimal, list[str]]:
    """The amount, and the signs or names of a currency around it."""
    found = re.fullmatch(rf"({_CURRENCY})? ?(.+?) ?({_CURRENCY})?", text)
    if not found or (not (found[1] or found[3]) and found[2] in _OF_A_UNIT):
        raise NotUnderstood
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", found[2]):
        raise ValueError("the point could mark thousands or decimals")
    return _amount(found[2]), [name for name in found.group(1, 3) if name]


def _with_small_change(text: str, pence: bool) -> tuple[Decimal, list[str]]:
    found = re.fullmatch(r"(?:(.+?) (?:and )?)?(\d+)", text)
    if not found:
        raise NotUnderstood
    whole, names = _with_names(found[1]) if found[1] else (Decimal(0), ["£"] * pence)
    if (found[1] and not names) or pence != (_currency(names, None) == "GBP"):
        raise NotUnderstood
    return whole + Decimal(found[2]) / 100, names


def _currency(names: list[str], country: str | None) -> str | None:
    """The one currency that all the names can mean, or else the country's own among them."""
    tables = [_meanings(name) for name in names]
    if not tables:
        return None
    common = set.intersection(*(set(table.values()) for table in tables))
    if not common:
        raise ValueError("it names two currencies")
    if len(common) == 1:
        return common.pop()
    return tables[-1].get(country or _ELSEWHERE, tables[-1].get(_ELSEWHERE))


def _meanings(name: str) -> dict[str, str]:
    """The code of the currency that has this name, by country."""
    for names, table in _SHARED.items():
        if re.fullmatch(names, name):
            return table
    named = (code for code, names in _CURRENCIES.items() if re.fullmatch(names, name))
    return {_ELSEWHERE: next(named, name.upper())}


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
    # Points and a comma the other way round, where they can be read in no other way.
    if re.fullmatch(r"[1-9]\d{0,2}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2,})|\d+,\d\d", digits):
        return Decimal(digits.replace(".", "").replace(",", "."))
    scaled = re.fullmatch(rf"(.+?)(?: |(?<=\d))({'|'.join(_SCALES)})", text)
    if not scaled:
        raise NotUnderstood
    amount = _amount(scaled[1]) * 10 ** _SCALES[scaled[2]]
    return Decimal(int(amount)) if amount == int(amount) else amount
