"""The ways in which a slot can get a value from a sentence."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from enum import IntEnum

import numpy as np

from ..graph import Term
from ..values import Match, Sentence
from .inventory import Inventory
from .scores import Scores

_ENDS = 3  # how many spans are tried from each first word
_CATALOG_BONUS = 1.0  # for each word of a catalog phrase
_NAME_BONUS = 2.0  # for a name from the call's own catalogs, on top of that
_TYPO_COST = 1.0
# Training shows few missing values, and to overlook one is the worse error.
_MISSING_BONUS = 3.0  # unless a catalog has a phrase of the slot in the sentence
_CUE_BONUS = 3.0  # on top of that, if a word implies the slot
_CLAIMED_COST = 8.0  # for words that the call's catalogs give to another slot


class Source(IntEnum):
    """Where a value comes from."""

    SPAN = 0
    CODE = 1
    CATALOG = 2
    NOWHERE = 3
    UNLISTED = 4  # the call's catalog for the slot lacks it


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
        from .spans import rank_values

        self._sentence, self._inventory = sentence, inventory
        menu, n = inventory.menu, len(sentence)
        spans = scores.spans.take(menu.slots, axis=1).transpose(1, 0, 2).copy()
        np.putmask(spans, ~menu.readable(sentence), -np.inf)
        codes = scores.codes if menu.values else np.zeros((n, 1))
        codes = codes.take(menu.codes, axis=1) + menu.barred
        inside = scores.inside.T[menu.slots] * menu.exclusive[:, None]
        covered = inside.cumsum(axis=1)
        gains = covered[:, None] - (covered - inside)[:, :, None]
        for first, last in {match.span for match in names if match.exact}:
            owners = {match.slot for match in matches if match.span == (first, last)}
            others = [slot not in owners for slot, _ in menu.openings]
            gains[others, first : last + 1, first : last + 1] -= _CLAIMED_COST

        n_ends = min(n, _ENDS)
        self.n_spans = n * n_ends
        self._entries: list[Term] = []
        words = [*(word for word in range(n) for _ in range(n_ends)), *range(n)]
        firsts, listed = words.copy(), list[tuple[int, slice, int, float]]()
        for match in matches:
            first, last = match.span
            for i, (slot, literal) in enumerate(menu.openings):
                if slot != match.slot:
                    continue
                if value := inventory.entry_value(slot, literal, match.phrase, match.value):
                    score = _entry_score(match, match in names, gains[i, first, last], scores)
                    own = range(first, last + 1)
                    listed.append((i, slice(len(words), len(words) + len(own)), last, score))
                    words += own
                    firsts += [first] * len(own)
                    self._entries += [value] * len(own)
        self.words, self.firsts = np.array(words, dtype=np.int64), np.array(firsts, dtype=np.int64)
        self.lasts = np.zeros((len(spans), len(words)), dtype=np.int64)
        self.scores, self.doubts = np.full(self.lasts.shape, -np.inf), np.zeros(self.lasts.shape)
        gains = np.ascontiguousarray(gains)
        rank_values(spans, gains, codes, self.lasts, self.scores, self.doubts, n_ends)
        for i, columns, last, score in listed:
            self.lasts[i, columns], self.scores[i, columns] = last, score
        self._codes = menu.codes[np.arange(len(spans))[:, None], codes.argmax(axis=2).T]
        implied = {concept for key in sentence.keys for concept in inventory.carriers.get(key, ())}
        bonuses = np.zeros((len(spans), 1))
        for i, (slot, _) in enumerate(menu.openings):
            if all(match.slot != slot for match in matches):
                cued = slot in implied or f"{slot}=" in implied
                bonuses[i] = _MISSING_BONUS + _CUE_BONUS * cued
        self.scores[:, self.n_spans : self.n_spans + n] += bonuses * menu.missing[self._codes]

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
            return self._entries[word - len(self._sentence)], Source.CATALOG
        code = self._codes[opening, word]
        return menu.values[code], Source.NOWHERE if menu.missing[code] else Source.CODE


def _entry_score(match: Match, of_call: bool, gain: float, scores: Scores) -> float:
    """The network may never have seen the phrase, so its doubts are not held against it."""
    first, last = match.span
    bonus = _CATALOG_BONUS * (last + 1 - first)
    if not of_call:
        return bonus + max(0.0, gain)
    as_any = scores.inside[first : last + 1].max(axis=1).clip(min=0).sum()
    return float(bonus + as_any + _NAME_BONUS - _TYPO_COST * (not match.exact))
