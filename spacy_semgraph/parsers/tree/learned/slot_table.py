"""What a grammar offers on every sentence, laid out once as arrays."""

import numpy as np

from ....grammar import Param
from ....program import Kind, Term
from ....text import Sentence, match_key
from ....text.wholes import KINDS, PERIOD
from .rules import Rules
from .slots import MISSING, Slots


class SlotTable:
    """An opening is a slot with a parameter that says which literals may fill it.

    plain, carrying: The variants without a value, and with one.
    opening_of: The opening of each variant, or -1.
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
        self.plain = np.flatnonzero(self.opening_of < 0)
        self.carrying = np.flatnonzero(self.opening_of >= 0)
        own = [slots.by_name[name] for name, _ in self.openings]
        self.slots = np.array([rules.slots[name] for name, _ in self.openings], dtype=int)
        self.exclusive = np.array([not slot.shared for slot in own], dtype=bool)
        self.priced = np.flatnonzero([not slot.shared for slot in slots.by_name.values()])
        self.of_periods = np.flatnonzero([slot.periods for slot in slots.by_name.values()])
        self.values = [code for slot in slots.by_name.values() for code in slot.codes]
        self.missing = np.array([code == MISSING for code in self.values] or [False])
        offsets = slots.code_offsets
        self.codes = np.zeros((len(own), max([1, *(len(slot.codes) for slot in own)])), dtype=int)
        self._any_span = np.zeros((len(own), 1, 1), dtype=bool)
        self._symbols: dict[tuple[str, bool], list[int]] = {}
        self._listed: dict[str, list[int]] = {}
        self._numeric = []
        self.keeps_whole: dict[frozenset[str], list[int]] = {}
        self._cued: dict[str, list[tuple[int, int]]] = {}
        self._uncued = np.full(self.codes.shape, -np.inf)
        for i, (slot, (_, literal)) in enumerate(zip(own, self.openings, strict=True)):
            for j, code in enumerate(slot.codes):
                if literal.admits(code) or code == MISSING:
                    self.codes[i, j] = offsets[self.slots[i]] + j
                    for word in slot.cues.get(str(j), ()):
                        self._cued.setdefault(word, []).append((i, j))
                    self._uncued[i, j] = -np.inf if str(j) in slot.cues else 0
            kinds = frozenset([*KINDS, *[PERIOD] * slot.periods]).difference(slot.cuts)
            self.keeps_whole.setdefault(kinds, []).append(i)
            if slot.copies and Kind.STRING in literal.kinds:
                self._any_span[i] = True
                continue
            if slot.copies and Kind.SYMBOL in literal.kinds:
                strict = identifiers and literal.kinds == {Kind.SYMBOL}
                self._symbols.setdefault((slot.marks, strict), []).append(i)
            for value in literal.values:
                self._listed.setdefault(match_key(value.name), []).append(i)
            if Kind.NUMBER in literal.kinds or any(v.kind is Kind.NUMBER for v in literal.values):
                self._numeric.append(i)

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
