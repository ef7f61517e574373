"""The ways in which a slot can get a value from a sentence."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from enum import IntEnum
from typing import Any

import numpy as np

from ..grammar import Param
from ..graph import Kind, Term
from ..values import Match, Sentence
from .inventory import Inventory
from .scores import Scores, log_sum_exp
from .slots import MISSING

_ENDS = 3  # how many spans are tried from each first word
_CATALOG_BONUS = 1.0  # for each word of a catalog phrase
_NAME_BONUS = 2.0  # for a name from the call's own catalogs, on top of that
_TYPO_COST = 1.0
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

    The arrays have shape (readings,).

    words: The word that the node stands on.
    firsts, lasts: The words of the value.
    scores: What the reading adds to its concept's score.
    doubts: The surprise of the value, given the concept.
    exclusive: Whether no other value may use those words.
    anywhere: Whether the node may take any position of its word, or only the first.
    """

    def __init__(
        self,
        scores: Scores,
        sentence: Sentence,
        inventory: Inventory,
        name: str,
        literal: Param,
        matches: Sequence[Match],
        names: Collection[Match],
    ) -> None:
        """matches: All catalog phrases in the sentence. names: Those of the call's catalogs."""
        self._sentence, self._slots = sentence, inventory.slots
        self.slot, self.literal = name, literal
        index, slot, n = inventory.rules.slots[name], inventory.slots.by_name[name], len(sentence)
        readable = inventory.slots.readable(name, literal, sentence)
        if inventory.style.notation == "python" and literal.kinds == {Kind.SYMBOL}:
            readable[[not word.isidentifier() for word in sentence.words]] = False
        spans = np.where(readable, scores.spans[:, index], -np.inf)
        codes = scores.codes[:, slice(*inventory.code_offsets[index : index + 2])]
        allowed = [literal.admits(code) or code == MISSING for code in slot.codes]
        codes = np.where(allowed, codes, -np.inf)
        total = np.maximum(log_sum_exp(np.hstack([spans, codes])), -1e30)
        spans, codes = spans - total, codes - total
        covered = np.cumsum(np.append(0, scores.inside[:, index])) * (not slot.shared)
        gains = covered[None, 1:] - covered[:-1, None]
        claimed = {match.span for match in names if match.exact}
        for first, last in claimed - {match.span for match in matches if match.slot == name}:
            gains[first : last + 1, first : last + 1] -= _CLAIMED_COST

        words = np.arange(n)
        firsts = words.repeat(min(n, _ENDS))
        lasts = np.argsort(-spans - gains, axis=1)[:, :_ENDS].ravel()
        chances = spans[firsts, lasts]
        own = not slot.shared
        found: list[tuple[Any, ...]] = [
            (
                firsts,
                firsts,
                lasts,
                chances + gains[firsts, lasts],
                -chances,
                own,
                not own,
                Source.SPAN,
            )
        ]
        self._fixed: list[Term] = []
        if slot.codes:
            best = codes.argmax(axis=1)
            chances = codes[words, best]
            self._fixed += [slot.codes[code] for code in best]
            sources = [Source.NOWHERE if code == MISSING else Source.CODE for code in self._fixed]
            found.append((words, words, words, chances, -chances, False, True, sources))
        for match in (match for match in matches if match.slot == name):
            value = inventory.entry_value(name, literal, match.phrase, match.value)
            if value is None:
                continue
            # The network may never have seen the phrase, so its doubts are not held against it.
            first, last = match.span
            words = np.arange(first, last + 1)
            score = _CATALOG_BONUS * len(words) + max(0.0, gains[first, last])
            if match in names:
                as_any = scores.inside[first : last + 1].max(axis=1).clip(min=0).sum()
                score = (
                    _CATALOG_BONUS * len(words)
                    + as_any
                    + _NAME_BONUS
                    - _TYPO_COST * (not match.exact)
                )
            found.append((words, first, last, score, 0.0, own, True, Source.CATALOG))
            self._fixed += [value] * len(words)
        columns = map(
            np.concatenate, zip(*(np.broadcast_arrays(*row) for row in found), strict=True)
        )
        self.words, self.firsts, self.lasts, self.scores, self.doubts, *flags = columns
        self.exclusive, self.anywhere, self.sources = flags

    def value(self, row: int) -> Term:
        if self.sources[row] != Source.SPAN:
            return self._fixed[row - len(self.words)]
        span = int(self.firsts[row]), int(self.lasts[row])
        return self._slots.read(self.slot, self.literal, self._sentence, span)
