"""Compare values with text by their characters, whatever the case and spacing."""

import re
import unicodedata
from functools import lru_cache

from spacy.strings import hash_string  # type: ignore[attr-defined]

from ..program import Term

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f"
"""The scripts that put no spaces between words, as the inside of a character class."""

_IGNORED = re.compile(r"[\s_-]+")
_SPACED_WORD = re.compile(rf"[^\W_{UNSPACED}]{{2}}")
_QUOTES = str.maketrans("‘’“”", "''\"\"")
_ACCENTS = re.compile("(?<=[a-zα-ωе])[\u0300-\u036f]+")  # in other scripts they make a letter
_BARE = str.maketrans(dict(zip("øłđðıæœþ", [*"olddi", "ae", "oe", "th"], strict=True)))
_SPELLED_OUT = _BARE | str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def straighten(text: str) -> str:
    """Replace curly quotes with straight ones."""
    return text.translate(_QUOTES)


@lru_cache(maxsize=2**14)
def match_key(text: str) -> str:
    """What ``New York``, ``new_york`` and ``NEW-YORK`` have in common."""
    return _IGNORED.sub("", _folded(text))


def end_marks(text: str) -> str:
    """What tells ``A-`` from ``A``, though they have one match key: ``*-`` and nothing."""
    text = unicodedata.normalize("NFKC", text).strip()
    if text == text.strip("-_"):
        return ""
    return f"{text.removesuffix(text.lstrip('-_'))}*{text.removeprefix(text.rstrip('-_'))}"


def key_words(text: str) -> list[str]:
    """The match key, in its words."""
    return [word for word in _IGNORED.split(_folded(text)) if word]


def plain_keys(key: str) -> tuple[str, ...]:
    """A match key as it is typed without accents: ``büro`` as ``buro`` and as ``buero``."""
    if key.isascii():
        return (key,)
    ways = (unicodedata.normalize("NFD", key.translate(own)) for own in (_BARE, _SPELLED_OUT))
    return tuple(dict.fromkeys(unicodedata.normalize("NFC", _ACCENTS.sub("", w)) for w in ways))


def _folded(text: str) -> str:
    return straighten(unicodedata.normalize("NFKC", text).casefold())


def sentence_key(text: str) -> str:
    """What sentences have in common that differ only in case, spaces and marks."""
    return "".join(filter(str.isalnum, text.casefold()))


def hashed(key: str) -> str:
    """How a model holds a word that it looks up and never prints."""
    return str(hash_string(key))


def find_spelling(term: Term, text: str) -> int | None:
    """The offset at which whole words of the text spell the term's name, if they do."""
    wanted = match_key(term.name)
    key, offsets = _keyed(text)
    at = key.find(wanted) if wanted else -1
    while at >= 0:
        start, end = offsets[at], offsets[at + len(wanted) - 1] + 1
        while start and unicodedata.combining(text[start]):
            start -= 1
        if not (_inside_word(text, start) or _inside_word(text, end)):
            return start
        at = key.find(wanted, at + 1)
    return None


def is_spelled_in(term: Term, text: str) -> bool:
    return find_spelling(term, text) is not None


@lru_cache(maxsize=2**10)
def _keyed(text: str) -> tuple[str, list[int]]:
    keys = [match_key(char) for char in text]
    for at in range(1, 0 if text.isascii() else len(keys)):
        # A letter and an accent that is typed apart from it have one key.
        joined = unicodedata.normalize("NFC", keys[at - 1] + keys[at])
        if len(joined) < len(keys[at - 1] + keys[at]):
            keys[at - 1], keys[at] = "", joined
    return "".join(keys), [offset for offset, key in enumerate(keys) for _ in key]


def _inside_word(text: str, offset: int) -> bool:
    pair = text[offset - 1 : offset + 1] if offset else ""
    return bool(_SPACED_WORD.fullmatch(pair)) and pair[0].isdigit() == pair[1].isdigit()
