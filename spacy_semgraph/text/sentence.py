"""A sentence as the layers below spaCy see it."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise

from ..program import Anchor
from .background import Background
from .matching import hashed, match_key
from .numbers import holds_numeral, read_number

Span = tuple[int, int]
"""The first and the last word, both included."""

Word = tuple[str, bool]
"""With whether a space follows it."""

_LONGEST_NUMBER = 8
_LABELLED = re.compile(r"[^\W\d_]+[-#]([0-9]{1,30})")
_FINAL_MARKS = re.compile(r"([.!?…。！？]+)\W*\Z")


@dataclass(frozen=True)
class Sentence:
    """A text, with the place of each of its words. White space is never a word.

    offset: Where the text begins in its doc. The places count from the text's own start.
    typed: The text as it was typed, if its capitals were set aside.
    meant: For each word with a slip in it, its index and the word that it was meant to be.
    """

    text: str
    places: tuple[Anchor, ...]
    lang: str = "en"
    offset: int = 0
    typed: str | None = None
    background: Background = Background()  # noqa: RUF009 (it is frozen)
    meant: tuple[tuple[int, str], ...] = ()

    @classmethod
    def of_words(cls, words: Iterable[Word], lang: str) -> Sentence:
        text, places = "", []
        for index, (word, space) in enumerate(words):
            places.append(Anchor(len(text), len(text) + len(word), index, index + 1))
            text += word + " " * space
        return cls(text, tuple(places), lang)

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def words(self) -> list[str]:
        return [self.text[place.start_char : place.end_char] for place in self.places]

    @property
    def spaces(self) -> list[bool]:
        """Whether anything parts each word from the next."""
        return [*(a.end_char < b.start_char for a, b in pairwise(self.places)), False][: len(self)]

    @property
    def spaced_words(self) -> list[Word]:
        return list(zip(self.words, self.spaces, strict=True))

    @property
    def as_meant(self) -> list[str]:
        meant = dict(self.meant)
        return [meant.get(i, word) for i, word in enumerate(self.words)]

    @cached_property
    def keys(self) -> list[str]:
        """The match key of each word."""
        return [match_key(word) for word in self.words]

    @cached_property
    def hashes(self) -> list[str]:
        """The hash of each word's match key, as it was meant."""
        return list(map(hashed, map(match_key, self.as_meant) if self.meant else self.keys))

    def phrases(self) -> dict[str, str]:
        """The match key of every span, with its hash."""
        return _phrases(tuple(self.keys))

    def find(self, key: str) -> list[Span]:
        """The spans with this match key."""
        joined = "".join(self.keys)
        if not key or key not in joined:
            return []
        starts = list(accumulate(map(len, self.keys), initial=0))
        return [
            (first, end - 1)
            for first, start in enumerate(starts)
            if joined.startswith(key, start)
            for stop in [start + len(key)]
            for end in range(bisect_left(starts, stop), bisect_right(starts, stop))
        ]

    @cached_property
    def numbers(self) -> dict[Span, str]:
        """The spans that are numbers, with their digits."""
        numerals = [i for i, word in enumerate(self.words) if holds_numeral(word, self.lang)]
        return {
            (first, last): number
            for first in range(numerals[-1] + 1 if numerals else 0)
            for nearest in [numerals[bisect_left(numerals, first)]]
            for last in range(nearest, min(len(self), first + _LONGEST_NUMBER))
            if (number := read_number(self.surface((first, last)), self.lang)) is not None
        }

    @cached_property
    def labelled_numbers(self) -> dict[Span, str]:
        """The words that are a number with a label, as "PROJ-412" is, with their digits."""
        found = ((i, _LABELLED.fullmatch(word)) for i, word in enumerate(self.words))
        return {(i, i): str(int(match[1])) for i, match in found if match}

    def trimmed_spans(self, key: str) -> list[Span]:
        """The spans with this match key that neither begin nor end with a dash."""
        return [span for span in self.find(key) if all(self.keys[end] for end in span)]

    def anchor(self, span: Span) -> Anchor:
        """The place of a span in the doc."""
        first, last = self.places[span[0]], self.places[span[1]]
        return Anchor(
            self.offset + first.start_char, self.offset + last.end_char, first.start, last.end
        )

    def surface(self, span: Span, *, as_typed: bool = False) -> str:
        """The text of a span, with single spaces."""
        start, end = self.places[span[0]].start_char, self.places[span[1]].end_char
        return " ".join(((as_typed and self.typed) or self.text)[start:end].split())

    def final_marks(self, span: Span) -> str:
        """The marks that end the sentence right after a span, such as "!"."""
        found = _FINAL_MARKS.match(self.text, self.places[span[1]].end_char)
        return found[1] if found else ""

    def whole_number(self, span: Span, other_uses: Container[str]) -> Span:
        """The widest number that holds this one, as "minus twenty five" holds "five".

        A sign that follows a number, or a dash that joins two words, is no sign.

        other_uses: The hashes of the words that are known to be more than a sign.
        """

        def starts_rightly(first: int) -> bool:
            word = self.words[first]
            if first == span[0] or holds_numeral(word, self.lang):
                return True
            after_number = any(last == first - 1 for _, last in self.numbers)
            if word.isalpha():
                return not after_number and self.hashes[first] not in other_uses
            return not first or self.spaces[first - 1] or not self.words[first - 1][-1].isalnum()

        wider = (
            (first, last)
            for (first, last), digits in self.numbers.items()
            if first <= span[0] and span[1] <= last and digits != self.numbers[span]
            if starts_rightly(first)
        )
        return max(wider, key=lambda own: own[1] - own[0], default=span)

    def covering(self, anchor: Anchor) -> Span | None:
        """The words that a stretch of characters touches, if any."""
        touched = [
            i
            for i, place in enumerate(self.places)
            if place.start_char < anchor.end_char and anchor.start_char < place.end_char
        ]
        return (touched[0], touched[-1]) if touched else None


@lru_cache(maxsize=4)  # they take too much memory to be kept for each row
def _phrases(keys: tuple[str, ...]) -> dict[str, str]:
    found = {key for first in range(len(keys)) for key in accumulate(keys[first:])}
    return {key: hashed(key) for key in found if key}
