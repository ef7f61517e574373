"""The ways in which a slot can get a value from a sentence."""

from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ....program import Term
from ....text import Match, Sentence, Span
from ..learned.inventory import Inventory
from ..learned.slot_table import SlotTable
from ..scores import Scores
from ..settings import VALUES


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


class ValueCandidates:
    """The best spans from each word, the best code on each word, and the catalogs' phrases.

    Each is a column, in that order, with a row for each opening of the slot table.

    words: The word that the node stands on. Shape (columns,), like the next.
    firsts, lasts: The words of the value. ``lasts`` has the shape (openings, columns).
    scores: What the column adds to its concept's score, or minus infinity.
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
        self.n_spans = n * min(n, VALUES.ends)
        gains = _gains(scores, inventory.slot_table, matches, names)
        self._entries = entries = list(_list_entries(scores, gains, inventory, matches, names))
        own = [*(word for word in range(n) for _ in range(min(n, VALUES.ends))), *range(n)]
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
        from .kernels import rank_values

        table, n = self._inventory.slot_table, len(self._sentence)
        spans = scores.spans.take(table.slots, axis=1).transpose(1, 0, 2).copy()
        np.putmask(spans, ~table.readable(self._sentence), -np.inf)
        codes = scores.codes if table.values else np.zeros((n, 1))
        codes = codes.take(table.codes, axis=1) + table.barred
        columns = self.lasts, self.scores, self.doubts
        return rank_values(spans, gains, codes, table.codes, *columns, self.n_spans // n)

    def _favour_missing(self, named: Collection[str]) -> None:
        """named: The slots that have a catalog phrase in the sentence."""
        table, keys = self._inventory.slot_table, self._sentence.hashes
        implied = {concept for key in keys for concept in self._inventory.known_words.get(key, ())}
        bonuses = np.zeros((len(table.openings), 1))
        for i, (slot, _) in enumerate(table.openings):
            if slot not in named:
                cued = slot in implied or f"{slot}=" in implied
                bonuses[i] = VALUES.missing_bonus + VALUES.cue_bonus * cued
        self.scores[:, self.n_spans : self.n_spans + len(keys)] += (
            bonuses * table.missing[self._codes]
        )

    def is_code(self, columns: np.ndarray) -> np.ndarray:
        return (columns >= self.n_spans) & (columns < self.n_spans + len(self._sentence))

    def missing(self) -> np.ndarray:
        """Which columns give no value. Shape (openings, columns)."""
        found = np.zeros(self.scores.shape, dtype=bool)
        columns = slice(self.n_spans, self.n_spans + len(self._sentence))
        found[:, columns] = self._inventory.slot_table.missing[self._codes]
        return found

    def value(self, opening: int, column: int) -> tuple[Term, Source]:
        table, word = self._inventory.slot_table, column - self.n_spans
        if word < 0:
            span = int(self.firsts[column]), int(self.lasts[opening, column])
            slot, literal = table.openings[opening]
            return self._inventory.slots.read(slot, literal, self._sentence, span), Source.SPAN
        if word >= len(self._sentence):
            return self._entries[word - len(self._sentence)].value, Source.CATALOG
        code = self._codes[opening, word]
        return table.values[code], Source.NOWHERE if table.missing[code] else Source.CODE


def _gains(
    scores: Scores, table: SlotTable, matches: Sequence[Match], names: Collection[Match]
) -> np.ndarray:
    """What the words of each span add to a concept's score. Shape (openings, first, last)."""
    inside = scores.inside.T[table.slots] * table.exclusive[:, None]
    covered = inside.cumsum(axis=1)
    gains = np.ascontiguousarray(covered[:, None] - (covered - inside)[:, :, None])
    for first, last in {match.span for match in names if match.exact}:
        owners = {match.slot for match in matches if match.span == (first, last)}
        others = [slot not in owners for slot, _ in table.openings]
        gains[others, first : last + 1, first : last + 1] -= VALUES.claimed_cost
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
        for i, (slot, literal) in enumerate(inventory.slot_table.openings):
            if slot != match.slot:
                continue
            if value := inventory.entry_value(slot, literal, match.phrase, match.value):
                score = _entry_score(match, match in names, gains[i, first, last], scores)
                yield from (_Entry(i, w, match.span, score, value) for w in range(first, last + 1))


def _entry_score(match: Match, of_call: bool, gain: float, scores: Scores) -> float:
    """The network may never have seen the phrase, so its doubts are not held against it."""
    first, last = match.span
    bonus = VALUES.catalog_bonus * (last + 1 - first)
    if not of_call:
        return bonus + max(0.0, gain)
    as_any = scores.inside[first : last + 1].max(axis=1).clip(min=0).sum()
    return float(bonus + as_any + VALUES.name_bonus - VALUES.typo_cost * (not match.exact))
