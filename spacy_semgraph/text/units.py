"""Part a number from a unit that is written against it: "10min", "x3", "800x600"."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from ..program import Anchor, Kind, Term
from .matching import hashed, match_key
from .numbers import read_number
from .sentence import Sentence

_NUMBER = re.compile(r"((?:^[-−\u2010-\u2015])?(?:\d+(?:[.,]\d+)*|^\.\d+))")


def learn_units(rows: Sequence[tuple[Sentence, Term | None]]) -> frozenset[str]:
    """The hashes of what surrounds a number of a program that no whole words give."""
    units: set[str] = set()
    for sentence, program in rows:
        leaves = [term for term in program.walk() if term.is_leaf] if program else []
        numbers = {_number(t.name) for t in leaves if t.kind is Kind.NUMBER or t.name.isdecimal()}
        hidden = numbers and numbers - set(map(_number, sentence.numbers.values()))
        for word in sentence.words if hidden else ():
            parts = _NUMBER.split(word)
            read = (read_number(part, sentence.lang) for part in parts[1::2])
            if not hidden.isdisjoint(map(_number, filter(None, read))):
                units.update(_hashes(parts))
    return frozenset(units)


def split_units(sentence: Sentence, units: Collection[str]) -> Sentence:
    """Split the words that hold nothing but numbers and these units."""
    if not units:
        return sentence
    words = zip(sentence.words, sentence.places, strict=True)
    return replace(sentence, places=tuple(p for word in words for p in _split(*word, units)))


def _split(word: str, place: Anchor, units: Collection[str]) -> Iterator[Anchor]:
    parts, start = _NUMBER.split(word), place.start_char
    for part in filter(None, parts) if all(own in units for own in _hashes(parts)) else [word]:
        yield place._replace(start_char=start, end_char=start + len(part))
        start += len(part)


def _hashes(parts: list[str]) -> list[str]:
    return [hashed(match_key(part)) for part in parts[::2] if part]


def _number(digits: str) -> Term:
    return Term(Kind.NUMBER, digits)
