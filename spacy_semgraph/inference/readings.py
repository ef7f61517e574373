"""The ways in which a slot can get a value from a sentence."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..graph import Term
from ..values import Match, Sentence, Span
from .inventory import Inventory
from .menu import Menu
from .scores import Scores

_ENDS = 3  # how many spans are tried from each first word
_CATALOG_BONUS = 1.0  # for each word of a catalog phrase
_NAME_BONUS = 2.0  # for a name from the call's own catalogs, on top of that
_TYPO_COST = 1.0
# Training shows few missing values, and to overlook one is the worse error.
_MISSING_BONUS = 1.5  # unless a catalog has a phrase of the slot in the sentence
_CUE_BONUS = 3.0  # on top of that, if a word implies the slot
_CLAIMED_COST = 8.0  # for words that the call's catalogs give to another slot


class Source(IntEnum):
    """Where a value comes from."""

    SPAN = 0
    CODE = 1
    CATALOG = 2
    NOWHERE = 3
    UNLISTED = 4  # the call's catalog for the slot lacks it


class _Entry(NamedTuple):
    """A catalog's value for an opening, with its node on one word of its phrase."""

    opening: int
    word: int
    span: Span
    score: float
    value: Term


class Readings:
    """The best spans from each word, the best code on each word, and the catalogs' phrases.

    Each is a column, in that order, with a row for each opening of the menu.

    words: The word that the node stands on. Shape (readings,), like the next.
    firsts, lasts: The words of the value. ``lasts`` has the shape (openings, readings).
    scores: What the reading adds to its concept's score, or minus infinity.
    doubts: The surprise of the value, given the concept.
    n_spans: How many are spans. Their nodes take the first position of a word, unless the
        slot shares its words. Other nodes take any.
    """

    def __init__(
        self,
        scores: Scores,
        sentence: Sentence,
        inventory: Inventory,
        matches: Sequence[Match],
        names: Collection[Match],
    ) -> None:
        """matches: All catalog phrases in the sentence. names: Those of the call's catalogs."""
        self._sentence, self._inventory = sentence, inventory
        n = len(sentence)
        self.n_spans = n * min(n, _ENDS)
        gains = _gains(scores, inventory.menu, matches, names)
        self._entries = entries = list(_list_entries(scores, gains, inventory, matches, names))
        own = [*(word for word in range(n) for _ in range(min(n, _ENDS))), *range(n)]
        self.words = np.array(own + [entry.word for entry in entries], dtype=np.int64)
        self.firsts = np.array(own + [entry.span[0] for entry in entries], dtype=np.int64)
        self.lasts = np.zeros((len(gains), len(self.words)), dtype=np.int64)
        self.scores, self.doubts = np.full(self.lasts.shape, -np.inf), np.zeros(self.lasts.shape)
        for column, entry in enumerate(entries, len(own)):
            self.lasts[entry.opening, column] = entry.span[1]
            self.scores[entry.opening, column] = entry.score
        self._codes = self._rank(scores, gains)
        self._favour_missing({match.slot for match in matches})

    def _rank(self, scores: Scores, gains: np.ndarray) -> np.ndarray:
        """Fill in the spans and the codes. Gives each best code. Shape (openings, words)."""
        from .spans import rank_values

        menu, n = self._inventory.menu, len(self._sentence)
        spans = scores.spans.take(menu.slots, axis=1).transpose(1, 0, 2).copy()
        np.putmask(spans, ~menu.readable(self._sentence), -np.inf)
        codes = scores.codes if menu.values else np.zeros((n, 1))
        codes = codes.take(menu.codes, axis=1) + menu.barred
        columns = self.lasts, self.scores, self.doubts
        return rank_values(spans, gains, codes, menu.codes, *columns, self.n_spans // n)

    def _favour_missing(self, named: Collection[str]) -> None:
        """named: The slots that have a catalog phrase in the sentence."""
        menu, keys = self._inventory.menu, self._sentence.hashes
        implied = {concept for key in keys for concept in self._inventory.carriers.get(key, ())}
        bonuses = np.zeros((len(menu.openings), 1))
        for i, (slot, _) in enumerate(menu.openings):
            if slot not in named:
                cued = slot in implied or f"{slot}=" in implied
                bonuses[i] = _MISSING_BONUS + _CUE_BONUS * cued
        self.scores[:, self.n_spans : self.n_spans + len(keys)] += (
            bonuses * menu.missing[self._codes]
        )

    def is_code(self, readings: np.ndarray) -> np.ndarray:
        return (readings >= self.n_spans) & (readings < self.n_spans + len(self._sentence))

    def missing(self) -> np.ndarray:
        """Which readings give no value. Shape (openings, readings)."""
        found = np.zeros(self.scores.shape, dtype=bool)
        columns = slice(self.n_spans, self.n_spans + len(self._sentence))
        found[:, columns] = self._inventory.menu.missing[self._codes]
        return found

    def value(self, opening: int, reading: int) -> tuple[Term, Source]:
        menu, word = self._inventory.menu, reading - self.n_spans
        if word < 0:
            span = int(self.firsts[reading]), int(self.lasts[opening, reading])
            slot, literal = menu.openings[opening]
            return self._inventory.slots.read(slot, literal, self._sentence, span), Source.SPAN
        if word >= len(self._sentence):
            return self._entries[word - len(self._sentence)].value, Source.CATALOG
        code = self._codes[opening, word]
        return menu.values[code], Source.NOWHERE if menu.missing[code] else Source.CODE


def _gains(
    scores: Scores, menu: Menu, matches: Sequence[Match], names: Collection[Match]
) -> np.ndarray:
    """What the words of each span add to a concept's score. Shape (openings, first, last)."""
    inside = scores.inside.T[menu.slots] * menu.exclusive[:, None]
    covered = inside.cumsum(axis=1)
    gains = np.ascontiguousarray(covered[:, None] - (covered - inside)[:, :, None])
    for first, last in {match.span for match in names if match.exact}:
        owners = {match.slot for match in matches if match.span == (first, last)}
        others = [slot not in owners for slot, _ in menu.openings]
        gains[others, first : last + 1, first : last + 1] -= _CLAIMED_COST
    return gains


def _list_entries(
    scores: Scores,
    gains: np.ndarray,
    inventory: Inventory,
    matches: Sequence[Match],
    names: Collection[Match],
) -> Iterator[_Entry]:
    for match in matches:
        first, last = match.span
        for i, (slot, literal) in enumerate(inventory.menu.openings):
            if slot != match.slot:
                continue
            if value := inventory.entry_value(slot, literal, match.phrase, match.value):
                score = _entry_score(match, match in names, gains[i, first, last], scores)
                yield from (_Entry(i, w, match.span, score, value) for w in range(first, last + 1))


def _entry_score(match: Match, of_call: bool, gain: float, scores: Scores) -> float:
    """The network may never have seen the phrase, so its doubts are not held against it."""
    first, last = match.span
    bonus = _CATALOG_BONUS * (last + 1 - first)
    if not of_call:
        return bonus + max(0.0, gain)
    as_any = scores.inside[first : last + 1].max(axis=1).clip(min=0).sum()
    return float(bonus + as_any + _NAME_BONUS - _TYPO_COST * (not match.exact))
