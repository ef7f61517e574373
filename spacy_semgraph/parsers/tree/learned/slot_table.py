"""What a grammar offers on every sentence, laid out once as arrays."""

from __future__ import annotations

from copy import copy
from typing import NamedTuple

import numpy as np

from ....grammar import Param
from ....program import Kind, Term
from ....text import Sentence, match_key
from ....text.wholes import KINDS, PERIOD
from .rules import Rules
from .slots import MISSING, Slot, Slots


class _Reading(NamedTuple):
    """Which words give an opening a value.

    symbols: If it copies symbols, their marks, and whether they must be identifiers.
    listed: The match keys of its listed values.
    cues: The hash of each word that a code needs, with the place of that code.
    wholes: The kinds of whole that it keeps.
    """

    any_span: bool
    symbols: tuple[str, bool] | None
    listed: list[str]
    numeric: bool
    cues: list[tuple[str, int]]
    wholes: frozenset[str]


def _reading(slot: Slot, literal: Param, identifiers: bool) -> _Reading:
    any_span = slot.copies and Kind.STRING in literal.kinds
    symbols = slot.copies and Kind.SYMBOL in literal.kinds and not any_span
    strict = identifiers and literal.kinds == {Kind.SYMBOL}
    numeric = Kind.NUMBER in literal.kinds or any(v.kind is Kind.NUMBER for v in literal.values)
    return _Reading(
        any_span,
        (slot.marks, strict) if symbols else None,
        [] if any_span else [match_key(value.name) for value in literal.values],
        numeric and not any_span,
        [(word, j) for j in _admitted(slot, literal) for word in slot.cues.get(str(j), ())],
        frozenset([*KINDS, *[PERIOD] * slot.periods]).difference(slot.cuts),
    )


def _admitted(slot: Slot, literal: Param) -> list[int]:
    """The places of the slot's codes that the parameter may have."""
    return [j for j, code in enumerate(slot.codes) if literal.admits(code) or code == MISSING]


class SlotTable:
    """An opening is a slot with a parameter that says which literals may fill it.

    plain, carrying: The variants without a value, and with one.
    opening_of: The opening of each variant, or -1.
    numbers: Those that its openings have in the whole grammar's table, in order.
    spanned: The slots that they have, in order.
    slots, exclusive: Each opening's slot, and whether its values keep their words to themselves.
    codes: Each opening's codes among all codes, padded. Shape (openings, most codes).
    missing: Whether each code stands for no value.
    keeps_whole: The openings by the kinds of whole that they keep.
    """

    def __init__(self, rules: Rules, slots: Slots, identifiers: bool) -> None:
        """identifiers: Whether a symbol must be one."""
        names, numbers = list(rules.slots), dict[tuple[str, Param], int]()
        self.opening_of = np.full(len(rules.variants), -1)
        for index, variant in enumerate(rules.variants):
            if variant.literal is not None:
                key = names[rules.tag_slots[variant.tag]], variant.literal
                self.opening_of[index] = numbers.setdefault(key, len(numbers))
        self.openings = list(numbers)
        self.tags = list(rules.tags)
        self.numbers = np.arange(len(numbers))
        own = [slots.by_name[name] for name, _ in self.openings]
        self.slots = np.array([rules.slots[name] for name, _ in self.openings], dtype=int)
        self.exclusive = np.array([not slot.shared for slot in own], dtype=bool)
        self.priced = np.flatnonzero([not slot.shared for slot in slots.by_name.values()])
        self.of_periods = np.flatnonzero([slot.periods for slot in slots.by_name.values()])
        self.values = [code for slot in slots.by_name.values() for code in slot.codes]
        self.missing = np.array([code == MISSING for code in self.values] or [False])
        self._widths = np.array([len(slot.codes) for slot in own], dtype=int)
        self.codes = np.zeros((len(own), self._widths.max(initial=1)), dtype=int)
        self._uncued = np.full(self.codes.shape, -np.inf)
        self._readings = []
        for i, (slot, (_, literal)) in enumerate(zip(own, self.openings, strict=True)):
            self._readings.append(_reading(slot, literal, identifiers))
            for j in _admitted(slot, literal):
                self.codes[i, j] = slots.code_offsets[self.slots[i]] + j
                self._uncued[i, j] = -np.inf if str(j) in slot.cues else 0
        self._index()

    def take(self, variants: np.ndarray) -> SlotTable:
        """The table of some of the whole grammar's variants. Openings are numbered anew."""
        part, old = copy(self), self.opening_of[variants]
        part.numbers = kept = np.unique(old[old >= 0])
        part.opening_of = np.where(old < 0, -1, kept.searchsorted(old))
        part.openings = [self.openings[i] for i in kept.tolist()]
        part._readings = [self._readings[i] for i in kept.tolist()]
        part.slots, part.exclusive = self.slots[kept], self.exclusive[kept]
        part._widths = self._widths[kept]
        width = part._widths.max(initial=1)
        part.codes, part._uncued = self.codes[kept, :width], self._uncued[kept, :width]
        part._index()
        return part

    def _index(self) -> None:
        self.plain = np.flatnonzero(self.opening_of < 0)
        self.carrying = np.flatnonzero(self.opening_of >= 0)
        self.spanned = np.unique(self.slots)
        self._any_span = np.array([own.any_span for own in self._readings], bool).reshape(-1, 1, 1)
        self._numeric = [i for i, own in enumerate(self._readings) if own.numeric]
        self._symbols: dict[tuple[str, bool], list[int]] = {}
        self._listed: dict[str, list[int]] = {}
        self._cued: dict[str, list[tuple[int, int]]] = {}
        self.keeps_whole: dict[frozenset[str], list[int]] = {}
        for i, own in enumerate(self._readings):
            self.keeps_whole.setdefault(own.wholes, []).append(i)
            if own.symbols:
                self._symbols.setdefault(own.symbols, []).append(i)
            for key in own.listed:
                self._listed.setdefault(key, []).append(i)
            for word, j in own.cues:
                self._cued.setdefault(word, []).append((i, j))

    def barred(self, sentence: Sentence) -> np.ndarray:
        """Minus infinity for each of ``codes`` that an opening may not take here, and else 0."""
        barred = self._uncued.copy()
        for cell in (cell for word in sentence.hashes for cell in self._cued.get(word, ())):
            barred[cell] = 0
        return barred

    def readable(self, sentence: Sentence) -> np.ndarray:
        """Which spans give a value that an opening admits. Shape (openings, first, last)."""
        words = np.arange(len(sentence))
        forward = words[:, None] <= words
        allowed = self._any_span & forward
        for (marks, strict), openings in self._symbols.items():
            odd = (not all(c.isalnum() or c in marks for c in word) for word in sentence.words)
            faults = np.cumsum([0, *odd])
            starts = np.array([not strict or word.isidentifier() for word in sentence.words])
            allowed[openings] = forward & (faults[1:] == faults[:-1, None]) & starts[:, None]
        for key in self._listed.keys() & sentence.phrases().keys() if self._listed else ():
            for first, last in sentence.trimmed_spans(key):
                allowed[self._listed[key], first, last] = True
        numbers = sentence.numbers | sentence.labelled_numbers if self._numeric else {}
        for (first, last), digits in numbers.items():
            number = Term(Kind.NUMBER, digits)
            fitting = [i for i in self._numeric if self.openings[i][1].admits(number)]
            if (first, last) not in sentence.numbers:  # to other openings, the label is text
                fitting = [i for i in fitting if self.openings[i][1].kinds <= {Kind.NUMBER}]
            allowed[fitting, first, last] = True
        return allowed
