"""Every word that a date, a time or a duration can have, so that others are refused at once.

A new form in the readers needs its words here.
"""

import re
import unicodedata
from functools import lru_cache

from .errors import NotUnderstood
from .lengths import UNIT
from .names import HOLIDAYS, MONTH, SEASON, WEEKDAY
from .words import to_digits
from .zones import ZONES

_TELLING = re.compile(
    rf"(?:{WEEKDAY}|{MONTH}|{SEASON}|{UNIT}|today|tomorrow|yesterday|now"
    r"|weekend|eve|morning|afternoon|evening|(?:to|over|mid)?night|noon|midday"
    r"|christmas|xmas|valentine|halloween|hundred|thousand)s?"
)
_OTHERS = """
    a about after ago all am an and anytime around as at back before beginning between by clock
    coming current date during earlier early end exactly far for from full half in ish last late
    later least less long mid middle more most nd next no o oclock of oh on onward onwards or over
    p past pm point previous prior q rd remainder rest right sharp since so sometime st start
    starting t th than the this through throughout thru til till time to under until up upcoming
    whole within z zero
"""
_OTHER = frozenset([*_OTHERS.split(), *ZONES, *re.findall("[a-z]+", " ".join(HOLIDAYS))])
_WORD = re.compile(r"[^\W\d_]+|\d")


def check_words(words: str) -> None:
    """Refuse words of which one is foreign to the readers, or none says anything of time."""
    telling = False
    for word in _WORD.findall(unicodedata.normalize("NFKC", words).lower()):
        if tells_time(word):
            telling = True
        elif word not in _OTHER:
            raise NotUnderstood
    if not telling:
        raise NotUnderstood


@lru_cache(maxsize=2**14)
def tells_time(word: str) -> bool:
    """Whether a word in lower case is a number, a unit of time, or the name of a time."""
    return bool(_TELLING.fullmatch(word) or re.search(r"\d", to_digits(word)))
