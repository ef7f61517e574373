"""Bring English words to the one spelling that the readers match."""

import re
import unicodedata

from text_to_num import alpha2digit

from .errors import NotUnderstood

NUMBER = r"(?:\d+(?:\.\d+)?|\.\d+)"

_MAX_LENGTH = 200
_BEFORE_NUMBERS = [
    (r"[’‘]", "'"),
    (r"[–—−]", "-"),
    (r"⁄", "/"),
    (r"(?<=\d) ?([:/]) ?(?=\d)", r"\1"),
    (r"(?<=\d) \. (?=\d)", "."),
    (r"(?<![a-z])([ap]) ?\. ?m\b", r"\1m"),
    (r"(?<![a-z])o ?['\"`“”-]? ?clock\b", "oclock"),
    (r" ?' ?s\b", "s"),
    (r"(?<=\d) (st|nd|rd|th)\b", r"\1"),
    (r"(?<=[a-z]) ?- ?(?=one\b|two|three|four|five|six|seven|eight|nine|first|second|third)", "-"),
    (r"(?<=[a-z]) ?\.|[.?!]+$", " "),
    (r"\b(a|one|\d+) second\b", r"\1 sec"),
    (r"(?<!half )\ba (?=hundred|thousand|million|billion)", "one "),
    (r"(?<=[a-z]) (?:oh|o) (?=[a-z])", " zero "),
]


def check_length(words: str) -> None:
    if len(words) > _MAX_LENGTH:
        raise NotUnderstood(f"it is longer than {_MAX_LENGTH} characters")


def tidy(words: str) -> str:
    """Lower case with single spaces, and without the spaces that a tokenizer adds."""
    check_length(words)
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", words.encode(errors="replace").decode())
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    return " ".join(rewrite(text, _BEFORE_NUMBERS).split())


def rewrite(text: str, rules: list[tuple[str, str]]) -> str:
    """Apply each regular expression with its replacement, in order."""
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def to_digits(text: str) -> str:
    """Write the number words of tidy text in digits."""
    digits = str(alpha2digit(text, "en", threshold=0))
    return re.sub(r"(?<=\d) point (\d+)\b(?! \d)", r".\1", digits)


def strip_leading(text: str, words: str) -> str:
    """Drop any run of ``words``, a regular expression, from the start."""
    return re.sub(rf"^(?:(?:{words}) )+", "", text)
