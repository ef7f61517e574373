"""The ways in which a slot can get a value from a sentence."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..grammar import Param
from ..graph import Term
from ..values import Sentence
from .inventory import Inventory
from .scores import Scores, log_sum_exp

_ENDS = 3  # how many spans are tried from each first word
_CATALOG_BONUS = 1.0  # for each word of a catalog phrase


class Readings(NamedTuple):
    """Values that a node may carry. The arrays have shape (readings,).

    words: The word that the node stands on.
    firsts, lasts: The words of the value.
    exclusive: Whether no other value may use those words.
    anywhere: Whether the node may take any position of its word, or only the first.
    value: Gives the value of the reading with an index.
    """

    words: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray
    scores: np.ndarray
    exclusive: np.ndarray
    anywhere: np.ndarray
    value: Callable[[int], Term]


def list_readings(
    scores: Scores, sentence: Sentence, inventory: Inventory, name: str, literal: Param
) -> Readings:
    """The best spans from each word, the best code on each word, and the catalog's phrases."""
    index, slot, n = inventory.rules.slots[name], inventory.slots.by_name[name], len(sentence)
    readable = inventory.slots.readable(name, literal, sentence)
    spans = np.where(readable, scores.spans[:, index], -np.inf)
    codes = scores.codes[:, slice(*inventory.code_offsets[index : index + 2])]
    codes = np.where([literal.admits(code) for code in slot.codes], codes, -np.inf)
    total = np.maximum(log_sum_exp(np.hstack([spans, codes])), -1e30)
    covered = np.cumsum(np.append(0, scores.inside[:, index])) * (not slot.shared)
    gains = covered[None, 1:] - covered[:-1, None]
    spans = spans - total + gains

    firsts = np.arange(n).repeat(min(n, _ENDS))
    lasts = np.argsort(-spans, axis=1)[:, :_ENDS].ravel()
    found = [(firsts, firsts, lasts, spans[firsts, lasts], not slot.shared, slot.shared)]
    fixed: list[Term] = []
    if slot.codes:
        words = np.arange(n)
        found.append((words, words, words, (codes - total).max(axis=1), False, True))
        fixed += [slot.codes[code] for code in codes.argmax(axis=1)]
    for (first, last), entry in inventory.catalog.find(sentence, name):
        if (value := inventory.entry_value(name, literal, *entry)) is not None:
            # The network may never have seen the phrase, so its doubts are not held against it.
            words = np.arange(first, last + 1)
            score = _CATALOG_BONUS * len(words) + max(0.0, gains[first, last])
            found.append((words, first, last, score, not slot.shared, True))
            fixed += [value] * len(words)
    columns = zip(*(np.broadcast_arrays(*group) for group in found), strict=True)
    read = partial(inventory.slots.read, name, literal, sentence)

    def value_of(reading: int) -> Term:
        if reading >= len(firsts):
            return fixed[reading - len(firsts)]
        return read((int(firsts[reading]), int(lasts[reading])))

    words, starts, ends, weights, exclusive, anywhere = map(np.concatenate, columns)
    return Readings(words, starts, ends, weights, exclusive, anywhere, value_of)
