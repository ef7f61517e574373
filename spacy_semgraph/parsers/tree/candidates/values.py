"""The ways in which a slot can get a value from a sentence."""

from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np

from ....program import Term
from ....text import Match, Sentence, Span, Wholes
from ....text.wholes import MARK, NUMBER, QUOTE
from ..learned.inventory import Inventory
from ..learned.periods import whole_period
from ..learned.slot_table import SlotTable
from ..learned.slots import MISSING
from ..scores import Scores
from ..sequence.steps import Offer, Value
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
    source: Source


class ValueCandidates:
    """The best spans from each word, the best code on each word, and the catalogs' phrases.

    Each is a column, in that order, with a row for each opening of the slot table.

    words: The word that the node stands on. Shape (columns,). The others: (openings, columns).
    firsts, lasts: The words of the value.
    numbers: Which value it is: a span at ``first * words + last``, and then each code.
    missing: Whether it gives no value.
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
        table: SlotTable,
    ) -> None:
        """matches: All catalog phrases in the sentence. names: Those of the call's catalogs.

        table: That of the grammar, or of a part of it. The scores have the spans of its slots.
        """
        self._sentence, self._inventory, self._table = sentence, inventory, table
        n = len(sentence)
        self.n_spans = n * min(n, VALUES.ends)
        self._claimed = _claimed(table, matches, names, inventory.catalogued)
        gains = _gains(scores, table, self._claimed)
        self._entries = entries = list(
            _list_entries(scores, gains, inventory, table, sentence, matches, names)
        )
        _bar_parts(gains, table, entries, names)
        own = [*(word for word in range(n) for _ in range(min(n, VALUES.ends))), *range(n)]
        self.words = np.array(own + [entry.word for entry in entries], dtype=np.int64)
        firsts = np.array(own + [entry.span[0] for entry in entries], dtype=np.int64)
        self.firsts, self.lasts = (firsts[None].repeat(len(gains), axis=0) for _ in range(2))
        self.scores, self.doubts = np.full(self.lasts.shape, -np.inf), np.zeros(self.lasts.shape)
        for column, entry in enumerate(entries, len(own)):
            self.lasts[entry.opening, column] = entry.span[1]
            self.scores[entry.opening, column] = entry.score
        codes = slice(self.n_spans, len(own))
        readable = table.readable(sentence)
        self._codes = self._rank(scores, gains, readable)
        self._as_scored = self.firsts * n + self.lasts
        self.missing = np.zeros(self.scores.shape, dtype=bool)
        self.missing[:, codes] = table.missing[self._codes]
        if wholes := Wholes(sentence, inventory.known_words, _periods(scores, sentence, table)):
            self._keep_whole(wholes, readable)
        self.numbers = self.firsts * n + self.lasts
        self.numbers[:, codes] = n * n + self._codes
        self._favour_missing({match.slot for match in matches})

    def _rank(self, scores: Scores, gains: np.ndarray, readable: np.ndarray) -> np.ndarray:
        """Fill in the spans and the codes. Gives each best code. Shape (openings, words)."""
        from .kernels import rank_values

        table, n = self._table, len(self._sentence)
        rows = table.spanned.searchsorted(table.slots)
        spans = scores.spans.transpose(1, 0, 2).take(rows, axis=0)
        np.putmask(spans, ~readable, -np.inf)
        codes = scores.codes if table.values else np.zeros((n, 1))
        self._logits = codes = codes.take(table.codes, axis=1) + table.barred(self._sentence)
        columns = self.lasts, self.scores, self.doubts
        return rank_values(spans, gains, codes, table.codes, *columns, self.n_spans // n)

    def _keep_whole(self, wholes: Wholes, readable: np.ndarray) -> None:
        """The network may pick out a part of what was said. Its score then goes to the whole.

        An opening that cannot take the whole keeps the part, unless that is a part of a number.
        """
        n, spans = len(self._sentence), slice(self.n_spans)
        for kinds, openings in self._table.keeps_whole.items():
            found, where = np.unique(self._as_scored[openings, spans], return_inverse=True)
            rows, before = np.array(openings)[:, None], [divmod(own, n) for own in found.tolist()]
            whole, number = (
                np.array([wholes.mend(span, own) for span in before]).T[
                    :, where.reshape(len(rows), -1)
                ]
                for own in (kinds, kinds & {NUMBER})
            )
            first, last = np.where(readable[rows, *whole], whole, number)
            self.firsts[openings, spans], self.lasts[openings, spans] = first, last
            self.missing[openings, spans] = ~readable[rows, first, last]

    def _favour_missing(self, named: Collection[str]) -> None:
        """named: The slots that have a catalog phrase in the sentence."""
        codes = slice(self.n_spans, self.n_spans + len(self._sentence))
        unnamed = np.array([slot not in named for slot, _ in self._table.openings])
        self.scores[:, codes] += VALUES.missing_bonus * unnamed[:, None] * self.missing[:, codes]

    def is_code(self, openings: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return np.asarray(self.numbers[openings, columns] >= len(self._sentence) ** 2)

    def value(self, opening: int, column: int) -> tuple[Term, Source]:
        table, word = self._table, column - self.n_spans
        if self.missing[opening, column]:
            return MISSING, Source.NOWHERE
        if word < 0:
            span = int(self.firsts[opening, column]), int(self.lasts[opening, column])
            slot, literal = table.openings[opening]
            return self._inventory.slots.read(slot, literal, self._sentence, span), Source.SPAN
        if (code := self.numbers[opening, column] - len(self._sentence) ** 2) >= 0:
            return table.values[code], Source.CODE
        entry = self._entries[word - len(self._sentence)]
        return entry.value, entry.source

    def seat_names(
        self, usable: np.ndarray, openings: np.ndarray, tags: np.ndarray, concepts: np.ndarray
    ) -> None:
        """Where a slot shares its words, leave a phrase one position, lest it be given twice.

        usable: Shape (variants, columns, positions of a word). openings, tags: Of those variants.
        concepts: The network's own scores, which say where.
        """
        table, k = self._table, usable.shape[2]
        for column, own in enumerate(self._entries, self.n_spans + len(self._sentence)):
            if not table.exclusive[own.opening]:
                rows, (first, last) = openings == own.opening, own.span
                best = concepts[first * k : (last + 1) * k, tags[rows]].max(axis=1).argmax()
                usable[rows, column] &= own.word * k + np.arange(k) == first * k + best

    def add_code(self, opening: int, code: int) -> np.ndarray:
        """Give a code a column on each word, whether or not it is the best there."""
        table, n = self._table, len(self._sentence)
        logits, words = self._logits[:, opening], np.arange(n)
        doubts = self.doubts[opening, self.n_spans + words] + logits.max(axis=1)
        doubts -= logits[:, code - self._inventory.slots.code_offsets[table.slots[opening]]]
        new = {"firsts": words, "lasts": words, "scores": -doubts, "doubts": doubts}
        new |= {"numbers": np.full(n, n * n + code), "missing": np.full(n, table.missing[code])}
        for name, row in new.items():
            added = np.full((len(self.scores), n), -np.inf if name == "scores" else 0, row.dtype)
            added[opening] = row
            setattr(self, name, np.hstack([getattr(self, name), added]))
        self.words = np.append(self.words, words)
        return len(self.words) - n + words

    def named(self, opening: int, number: int) -> Value:
        """One of ``numbers``, as the second scorer knows it."""
        n = len(self._sentence)
        if number >= n * n:
            return Value(code=number - n * n)
        return Value(*divmod(number, n), -1, bool(self._table.exclusive[opening]))

    def offer(self, opening: int) -> Offer:
        """What the second scorer may choose from: the spans and phrases here, and any code."""
        n, slot = len(self._sentence), self._table.slots[opening]
        codes = slice(*self._inventory.slots.code_offsets[slot : slot + 2])
        scores = np.where(self.numbers[opening] < n * n, self.scores[opening], -np.inf)
        ranked = np.argsort(scores)[np.count_nonzero(scores == -np.inf) :]
        best = dict(zip(self.numbers[opening, ranked].tolist(), ranked.tolist(), strict=True))
        columns = np.array(list(best.values()), dtype=int)
        allowed = np.flatnonzero(self._logits[0, opening] > -np.inf)
        numbers = [*best, *(n * n + codes.start + allowed).tolist()]
        trusted, costs = np.ones(len(numbers)), np.zeros(len(numbers))
        trusted[: len(best)] = columns < self.n_spans
        for (first, last), own in self._claimed.items():
            within = (first <= self.firsts[opening, columns]) & (
                self.lasts[opening, columns] <= last
            )
            costs[: len(best)] += own[opening] * within
        places = np.append(self._as_scored[opening, columns], n * n + allowed)
        return Offer(numbers, partial(self.named, opening), places, codes, trusted, costs)


def most_for_values(
    scores: Scores,
    sentence: Sentence,
    prices: np.ndarray,
    matches: Sequence[Match],
    names: Collection[Match],
) -> np.ndarray:
    """For each word, a bound on the score of any column there, less the prices of its words.

    A log-probability is at most 0, and no word gains more than its price. That leaves the
    bonuses, and the gains of marks that ``Wholes`` takes off a span, which are not paid for.
    """
    wholes, unpaid = Wholes(sentence), np.zeros(len(prices))
    for word in np.flatnonzero(prices).tolist():
        mended = (wholes.mend((word, end), (MARK, QUOTE)) for end in (word, word + 1))
        unpaid[word] = prices[word] * any(not first <= word <= last for first, last in mended)
    most = np.maximum(unpaid[::-1].cumsum()[::-1], VALUES.missing_bonus)
    for match in matches:
        words = most[match.span[0] : match.span[1] + 1]
        np.maximum(words, _entry_score(match, match in names, 0.0, scores), out=words)
    return np.asarray(most)


def _periods(scores: Scores, sentence: Sentence, table: SlotTable) -> list[Span]:
    """The periods of which the network has picked out a part."""
    if not len(table.of_periods):
        return []
    inside = scores.inside[:, table.of_periods].max(axis=1) > 0
    edges = np.flatnonzero(np.diff(inside, prepend=False, append=False)).tolist()
    firsts, lasts = edges[::2], [end - 1 for end in edges[1::2]]
    runs = zip(firsts, lasts, strict=True)
    return [whole for run in runs if (whole := whole_period(sentence, run, lasts)) != run]


def _claimed(
    table: SlotTable, matches: Sequence[Match], names: Collection[Match], catalogued: Container[str]
) -> dict[Span, np.ndarray]:
    """For each name of a catalog, what it costs each opening to take its words.

    A stored catalog's name is kept only from the other slots that have one.
    """
    listing = [slot in catalogued for slot, _ in table.openings] if matches else []
    claimed, of_call = {}, {match.span for match in names if match.exact}
    for span in {match.span for match in matches if match.exact}:
        owners = {match.slot for match in matches if match.span == span}
        costs = np.where(listing, VALUES.unlisted_cost, VALUES.claimed_cost * (span in of_call))
        claimed[span] = costs * [slot not in owners for slot, _ in table.openings]
    return claimed


def _gains(scores: Scores, table: SlotTable, claimed: Mapping[Span, np.ndarray]) -> np.ndarray:
    """What the words of each span add to a concept's score. Shape (openings, first, last)."""
    inside = scores.inside.T[table.slots] * table.exclusive[:, None]
    covered = inside.cumsum(axis=1)
    gains = np.subtract(covered[:, None], (covered - inside)[:, :, None], order="C")
    for (first, last), costs in claimed.items():
        gains[:, first : last + 1, first : last + 1] -= costs[:, None, None]
    return np.asarray(gains)


def _list_entries(
    scores: Scores,
    gains: np.ndarray,
    inventory: Inventory,
    table: SlotTable,
    sentence: Sentence,
    matches: Sequence[Match],
    names: Collection[Match],
) -> Iterator[_Entry]:
    """A phrase for one function's parameter stays as it was typed until its function is known."""
    for match in matches:
        first, last = match.span
        for i, (slot, literal) in enumerate(table.openings):
            if slot != match.slot:
                continue
            if value := inventory.entry_value(slot, literal, match.phrase, match.value):
                score = _entry_score(match, match in names, gains[i, first, last], scores)
                own = value, Source.CATALOG
                if match.scope:
                    typed = inventory.slots.read(slot, literal, sentence, match.span)
                    own = (typed, Source.SPAN) if literal.admits(typed) else own
                yield from (_Entry(i, w, match.span, score, *own) for w in range(first, last + 1))


def _bar_parts(
    gains: np.ndarray, table: SlotTable, entries: Sequence[_Entry], names: Collection[Match]
) -> None:
    """A name of the call's catalogs is one value. No span within it gives its slot another."""
    said = {(own.slot, own.span) for own in names if own.exact}
    for opening, (first, last) in {(entry.opening, entry.span) for entry in entries}:
        if (table.openings[opening][0], (first, last)) in said:
            gains[opening, first : last + 1, first : last + 1] = -np.inf


def _entry_score(match: Match, of_call: bool, gain: float, scores: Scores) -> float:
    """The network may never have seen the phrase, so its doubts are not held against it."""
    first, last = match.span
    bonus = VALUES.catalog_bonus * (last + 1 - first)
    if not of_call:
        return bonus + max(0.0, gain)
    as_any = scores.inside[first : last + 1].max(axis=1).clip(min=0).sum()
    return float(bonus + as_any + VALUES.name_bonus - VALUES.typo_cost * (not match.exact))
