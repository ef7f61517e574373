"""The outlines of the training programs: each is a program less the values that it copies."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ....program import Term
from ....text import Sentence, hashed
from ..settings import RANKING
from .gold import GoldNode
from .rules import Rules, Tag
from .slots import MISSING, Slots

Part = tuple[Tag, int, int, Term | None]
"""A node's tag, parent, label and value, in a tree that is listed parents first."""


class Outlines(NamedTuple):
    """Where nearly every request has the outline of some row, another outline is likely a slip.

    known: Their hashes. surprise: That of any other, in nats.
    """

    known: frozenset[str] = frozenset()
    surprise: float = 0.0

    @property
    def cost(self) -> float:
        return RANKING.outline_weight * max(0.0, self.surprise - RANKING.usual_surprise)


def learn_outlines(
    rows: Iterable[tuple[Sentence, list[GoldNode]]], rules: Rules, slots: Slots
) -> Outlines:
    """The share of rows that are alone with their outline is the chance of a new one (Good 1953).

    A row that is repeated shows nothing more.
    """
    found = {
        (sentence.text, outline([(n.tag, n.parent, n.label, n.value) for n in nodes], rules, slots))
        for sentence, nodes in rows
    }
    counts = Counter(own for _, own in found)
    new = (sum(n == 1 for n in counts.values()) + RANKING.new_outlines) / len(found)
    return Outlines(frozenset(counts), min(max(0.0, -math.log(new)), RANKING.most_surprise))


def outline(parts: Sequence[Part], rules: Rules, slots: Slots) -> str:
    """A missing value counts as a copied one, or it would be cheaper to make one up."""
    below: list[list[str]] = [[] for _ in range(len(parts) + 1)]
    for index, (tag, parent, label, value) in reversed(list(enumerate(parts))):
        coded = tag.slot is not None and value in slots.by_name[tag.slot].codes
        code = value.name if value and coded and value != MISSING else None
        args = sorted(below[index]) if rules.tags[tag] in rules.unordered_tags else below[index]
        below[parent].append(hashed(ascii((rules.tags[tag], label, code, args))))
    return below[-1][0]
