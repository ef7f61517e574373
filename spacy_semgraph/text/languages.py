"""The word lists of each language. They are model-written; the stop words are spaCy's."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache

from spacy.util import get_lang_class


@dataclass(frozen=True, kw_only=True)
class WordLists:
    """All are in lower case.

    greetings, thanks, please: Set aside at the start, at the end after a mark, and where it
        can be no part of a value.
    before_please: The words after which it is none.
    negations, pivots: Words that turn a request round, and other stop words that can.
    minus, fractions: Words that make a number negative, and that add to one.
    point: The word for a decimal point.
    number_words: Whether numbers in words can be read.
    decimal_comma: Whether 1,200 is nearer to one than to a thousand.
    """

    greetings: Collection[str] = ()
    thanks: Collection[str] = ()
    please: Collection[str] = ()
    before_please: Collection[str] = ()
    negations: Collection[str] = ()
    pivots: Collection[str] = ()
    minus: Collection[str] = ("minus",)
    fractions: Collection[str] = ()
    point: str = ""
    number_words: bool = False
    decimal_comma: bool = False
    stop_words: Collection[str] = ()


_ENGLISH = WordLists(
    greetings=(
        *("hi", "hello", "hey", "hiya", "howdy", "ok", "okay", "hi there", "hello there"),
        *("hey there", "good morning", "good afternoon", "good evening"),
    ),
    thanks=("thanks", "thank you", "thx", "cheers"),
    please=("please", "pls", "plz"),
    before_please=(
        *("you", "u", "i", "we", "me", "us", "someone", "can", "could", "would", "will"),
        *("and", "then", "now", "so", "also", "just"),
    ),
    negations=("not", "n't", "no", "never", "nor", "without", "except"),
    pivots=("but", "only", "unless", "if", "when", "whenever", "until", "before", "after"),
    minus=("minus", "negative", "neg"),
    fractions=("half", "quarter", "quarters", "dozen"),
    point="point",
    number_words=True,
)
_EUROPEAN = WordLists(greetings=("hi", "hey", "ok", "okay"), number_words=True, decimal_comma=True)
_BY_LANGUAGE = {
    "en": _ENGLISH,
    "da": replace(_EUROPEAN, negations=("ikke", "ingen", "aldrig", "uden")),
    "de": replace(_EUROPEAN, negations=("nicht", "kein", "keine", "keinen", "nie", "ohne")),
    "es": replace(_EUROPEAN, negations=("no", "nunca", "ni", "sin"), minus=("menos",)),
    "fr": replace(_EUROPEAN, negations=("pas", "non", "jamais", "sans", "sauf"), minus=("moins",)),
    "it": replace(_EUROPEAN, negations=("non", "no", "mai", "senza"), minus=("meno",)),
    "nl": replace(_EUROPEAN, negations=("niet", "geen", "nooit", "zonder")),
    "pt": replace(_EUROPEAN, negations=("não", "nunca", "nem", "sem"), minus=("menos",)),
    **dict.fromkeys(
        ("cs", "fi", "nb", "pl", "ru", "sv", "tr", "uk"), WordLists(decimal_comma=True)
    ),
}
LIST_JOINERS = (
    *("and", "or", "plus", "und", "oder", "et", "ou", "y", "o", "e", "en", "of", "og", "och", "i"),
    *("и", "или", "和", "与", "或", "と", "や"),
)
"""Of all languages together, since a grammar is induced from pairs that name none."""


@cache
def word_lists(lang: str) -> WordLists:
    stop_words = get_lang_class(lang or "xx").Defaults.stop_words
    return replace(_BY_LANGUAGE.get(lang, WordLists()), stop_words=stop_words)
