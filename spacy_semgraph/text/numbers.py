"""Read a number that is written in digits or in words."""

import re
import unicodedata
from functools import lru_cache

from text_to_num import alpha2digit

from .languages import word_lists

_ORDINAL_OR_SIGN = r"(?:st|nd|rd|th|er|ère|ème|e|º|ª|\.|%)?"


@lru_cache(maxsize=2**14)
def holds_numeral(word: str, lang: str) -> bool:
    """Whether a word has a digit or is a word for a number. No number is written without one."""
    return any(map(str.isdecimal, _in_digits(word, lang)))


def _in_digits(text: str, lang: str) -> str:
    text = unicodedata.normalize("NFKC", text).lower()
    if word_lists(lang).number_words and any(map(str.isalpha, text)):
        return str(alpha2digit(text.encode(errors="replace").decode(), lang, threshold=0))
    return text


@lru_cache(maxsize=2**14)
def read_number(text: str, lang: str) -> str | None:
    """The number in plain digits, if the text is one number and nothing else."""
    if any(char.isdigit() and not char.isdecimal() for char in text) and len(text) > 1:
        return None  # 10² is not 102
    lists = word_lists(lang)
    sign = rf"^(?:(?:{'|'.join(lists.minus)}|−)\s*|[\u2010-\u2015])"
    text = re.sub(sign, "-", _in_digits(text, lang))
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    text = re.sub(rf"(?<=\d) {lists.point} (?=\d)", ".", text) if lists.point else text
    text = re.sub(r"^-([$€£])", r"\1-", text)
    marks = [(".", ","), (",", ".")]
    for group, point in marks if lists.decimal_comma else reversed(marks):
        whole = rf"[1-9]\d{{0,2}}(?:[{group}]\d{{3}}){{1,9}}|\d{{0,30}}"
        found = re.fullmatch(
            rf"[#$€£+]?(-?)({whole})(?:[{point}](\d{{1,30}}))?{_ORDINAL_OR_SIGN}", text
        )
        if found and (found[2] or found[3]):
            fraction = f".{found[3]}" if found[3] else ""
            return f"{found[1]}{int(found[2].replace(group, '') or 0)}{fraction}"
    return None
