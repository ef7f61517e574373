"""Bring what people type for a date, a time or a duration to the forms that the readers know."""

import re

from .names import MONTH, WEEKDAY
from .vocabulary import check_words
from .words import check_length, rewrite, tidy, to_digits

_SPELLINGS = {
    "tomorrow": "(?:to-?|2)mm?orr?ow?|[t2]m(?:rw|row?|oro)|tm[rw]|tomoz",
    "today": "tdy|to-day",
    "tonight": "(?:to|2)nite",
    "yesterday": "y'?day|yest|ystrdy",
    "morning": "morn",
    "night": "nite",
    "midday": "mid[- ]day",
    "midnight": "mid[- ]night|midnite",
    "noon": "noon-?ish",
    "weekend": "wke?nd|week-end",
    "week": "wk",
    "month": r"(?<=\d)mo|(?<=\d )mo|mth",
    "months": "mos|mths",
    "year": "yr",
    "year to date": "ytd",
    "min": "mn",
    "hour long": "hour-?long",
    "next": "nxt",
    "before": "b4",
    "until": "['’]till?",
    "about": r"approx(?:imately)?|roughly",
    "2": "(?:a )?couple(?: of)?(?= (?:sec|min|h|day|night|w|mo|y))",
}
_SPELLING = re.compile(rf"(?<![a-z])(?:({')|('.join(_SPELLINGS.values())}))(?![a-z])")
_SPELLED = list(_SPELLINGS)

_HOUR = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_IN_WORDS = [
    (r"@", " at "),
    (r"&", " and "),
    (r"(?:^|(?<=at )|(?<=in )|(?<=for ))~", "about "),
    (r"(?<=[a-z]s) ?['’](?= |$)", ""),
    (rf"\b({_HOUR})-(?=fifteen|twenty|thirty|forty|fifty)", r"\1 "),
    (rf"(?<=\d)(?={MONTH})", " "),
    (rf"\b({MONTH}|at)(?=\d)", r"\1 "),
]
_IN_DIGITS = [
    (r"(?<=\d),(?=\d{3}\b)", ""),
    (r"(?: ?,(?!\d\d?\b)| ?(?<!\d),)+ ?", " "),
    (r"^ | $|^all day (?=.)", ""),
    (r"(?:(?<=[\dm])| | ?- ?)ish\b| sharp\b| or so\b", ""),
    (r"(?<!mas )(?<!years )\beve\b", "evening"),
    (r"\b(?:in the|this) (?:evening|night) tonight", "tonight"),
    (r" in the (?=[ap]m\b)", " "),
    (r"\b(12:\d\d) noon", r"\1 pm"),
    (r"\b24:00\b(?!:| h)", "midnight"),
    (r"\bat ([01]?\d|2[0-3])([0-5]\d)(?=$| (?!h))", r"at \1:\2"),
    (r"(?<=s) back$", " ago"),
    (rf"^((?:a|\d+) (?:weeks?|fortnight)) (?:on (?={WEEKDAY})|(?=today|tomorrow))", r"\1 from "),
    (rf"\b({WEEKDAY})-(?={WEEKDAY})", r"\1 to "),
]


def spell_out(words: str, *, ordinals: bool = True) -> str:
    """Tidy text with its numbers in digits. Words that plainly say no time are refused.

    ordinals: Whether "second" may be one.
    """
    check_length(words)
    text = _SPELLING.sub(lambda found: _SPELLED[(found.lastindex or 1) - 1], words.lower())
    check_words(text)
    text = tidy(rewrite(text, _IN_WORDS))
    return rewrite(to_digits(text if ordinals else re.sub(r"\bsecond\b", "sec", text)), _IN_DIGITS)
