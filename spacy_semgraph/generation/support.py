"""Whether the words of a chat say a value."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Any, Literal

from rapidfuzz.distance import OSA, Prefix

from ..program import Kind, Term
from ..text import holds_numeral, is_spelled_in, read_number, word_lists
from ..value_types import Context, resolve

_MAX_SPAN = 8
_MOMENT = re.compile(
    r"(\d{4}-\d\d-\d\d)?[T ]?(?:(\d\d:\d\d)(?::\d\d(?:\.\d+)?)?(?:Z|[+-][\d:]+)?)?"
)
_NUMERAL = re.compile(r"-?\d{1,30}(?:\.\d{1,30})?")
_UNITS = [timedelta(**{unit: 1}) for unit in ("seconds", "minutes", "hours", "days", "weeks")]
_COMPANY = r"\b(?:me|myself) (?:and|plus)\b|\b(?:and|plus) (?:i|me|myself)\b|\bwith (?:me|my)\b"
_IMPLIED = {
    0: r"\b(?:no|none|off|mute|nothing|free)\b",
    1: r"\b(?:an?|me|myself|alone|solo|single|once|my own)\b",
    2: rf"\b(?:couple|pair|both|twice|double)\b|{_COMPANY}",
    3: rf"(?=.*(?:{_COMPANY})).*(?:,|\b(?:parents|both)\b)",
    6: r"\bhalf a dozen\b",
    12: r"\bdozen\b",
}


def unsaid(value: Term, texts: Sequence[str], lang: str, today: date | None) -> str | None:
    """What kind of value it is, if none of the texts says it.

    today: The day of a chat, whose values are resolved. Without it, a text must be spelled.
    """
    if value.kind is Kind.NUMBER:
        return None if any(_says_number(Decimal(value.name), t, lang) for t in texts) else "number"
    if any(is_spelled_in(value, text) for text in texts):
        return None
    if today is None or not value.name.strip():
        return "text"
    if moment := _MOMENT.fullmatch(value.name):
        if lang != "en":  # the value types read no other language
            return None
        day, clock = moment.groups()
        if day and not _says_moment("date", day, texts, today):
            return "date"
        is_whole_day = day and clock in ("00:00", "23:59")
        said = not clock or is_whole_day or _says_moment("time", clock, texts, today)
        return None if said else "time"
    if _NUMERAL.fullmatch(value.name):
        return unsaid(Term(Kind.NUMBER, value.name), texts, lang, today)
    return None if any(_says_name(value.name, text, lang) for text in texts) else "text"


def _says_name(name: str, text: str, lang: str) -> bool:
    """By all its words, perhaps clipped, inflected or mistyped; by its last; or by initials."""
    stop_words = word_lists(lang).stop_words
    name, text = (re.sub(r"\b(\w)\.", r"\1", own) for own in (name, text))  # L.A.
    typed = re.findall(r"\w+", text)
    said = {word.casefold() for word in typed if word.isupper() or word.lower() not in stop_words}
    words = re.findall(r"\w+", name.casefold())
    main = [word for word in words if word not in stop_words] or words
    common = {word.casefold() for word in typed}
    if main and all(word in common or any(_is_like(word, s) for s in said) for word in main):
        return True
    if len(main) < 2 or not name[0].isupper():
        return False
    initials = {"".join(word[0] for word in own) for own in (words, main)}
    capitals = {word.casefold() for word in typed if word.isupper() and len(word) > 1}
    nearly = any(c[:-1] == own or c == own[:-1] for c in capitals for own in initials)
    if said & initials or nearly or main[-1] in capitals:
        return True
    # "Vegas" says Las Vegas, but "Kansas City" does not say Mexico City.
    alone = rf"(?:^|\b[a-z]+\W+|[,.!?]\s*)(?i:{re.escape(main[-1])})\b"
    return len(main[-1]) > 3 and re.search(alone, text) is not None


def _is_like(word: str, said: str) -> bool:
    shared = Prefix.similarity(word, said)
    is_clipped = shared >= 3 and len(said) - shared <= (2 if shared > 3 else 0)
    return is_clipped or (len(word) > 4 and OSA.distance(word, said) <= 1)


def _says_number(number: Decimal, text: str, lang: str) -> bool:
    spans = [span for span in _spans(text) if holds_numeral(span, lang)]
    digits = re.findall(r"\d[\d,.]*\d|\d", text)
    numbers = {Decimal(n) for span in spans + digits if (n := read_number(span, lang)) is not None}
    if number in numbers or (number * 100 in numbers and re.search("%|per ?cent", text)):
        return True
    if lang != "en":  # only numerals can be read, so the words may say it in a way unknown here
        return not numbers
    if any(number == n and re.search(words, text, re.I) for n, words in _IMPLIED.items()):
        return True
    if number - 1 in numbers and re.search(_COMPANY, text, re.I):
        return True
    return any(number in _amounts(span) for span in _spans(text))


def _amounts(span: str) -> Iterator[Decimal]:
    """An amount of money, in units or cents; a length of time, or a period's, in any unit."""
    day = date(2025, 1, 6)
    for money in _readings("money", span, day):
        yield from (money.amount, money.amount * 100)
    periods = _readings("period", span, day) if re.search(r"\bto\b|till?\b|and|-", span) else []
    lengths = [p.end - p.start for p in periods if p.start and p.end]
    for length in [*_readings("duration", span, day), *lengths]:
        yield from (Decimal(str(length / unit)) for unit in _UNITS)


def _says_moment(kind: str, value: str, texts: Sequence[str], today: date) -> bool:
    """Whether a span is that day or time, or a period that begins or ends with it."""
    form = "%Y-%m-%d" if kind == "date" else "%H:%M"
    for type_name in (kind, "datetime", "period"):
        for span in (span for text in texts for span in _spans(text)):
            if type_name != kind and read_number(span.removeprefix("for "), "en"):
                continue  # "for two" does not say today, by way of two o'clock
            for found in _readings(type_name, span, today):
                ends = [found]
                if type_name == "period":
                    last = found.end and found.end - timedelta(seconds=kind == "date")
                    ends = [found.start, last]
                if any(end is not None and end.strftime(form) == value for end in ends):
                    return True
    return False


@lru_cache(maxsize=2**12)
def _readings(type_name: str, span: str, today: date) -> list[Any]:
    found = []
    sides: tuple[Literal["future", "past"], ...] = ("future", "past")
    for side in sides:
        context = Context(now=datetime.combine(today, time(12)), timezone="UTC", prefer=side)
        with suppress(ValueError):
            found.append(resolve(type_name, span, context))
    return found


def _spans(text: str) -> Iterator[str]:
    """Runs of words, the shortest first."""
    words = list(re.finditer(r"[-$€£]?\w+(?:[:.,/]\d+\w*)*%?", text))
    for length in range(_MAX_SPAN):
        for first, last in zip(words, words[length:], strict=False):
            yield text[first.start() : last.end()]
            if first[0].startswith("-"):
                yield text[first.start() + 1 : last.end()]
