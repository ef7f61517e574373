"""Cut a needed value out of a training row, so that the network learns to miss it."""

import random
from collections import Counter
from dataclasses import replace
from itertools import product

from ....text import Sentence, Span
from ...settings import LEARNING
from ..learned.gold import GoldNode, Row, moved, words_of
from ..learned.inventory import Inventory
from ..learned.rules import Tag
from ..learned.slots import MISSING
from ..settings import TEACHING


class ValueRemover:
    """Knows which words call for a value.

    A cue, such as "priority", nearly always comes with its slot. A leader, such as "about",
    is mostly followed by some value. Without either, what is left may be a whole request.
    """

    def __init__(self, inventory: Inventory, rng: random.Random) -> None:
        self._inventory, self._random = inventory, rng
        self._rows: Counter[str] = Counter()
        self._with_tag: Counter[tuple[str, Tag]] = Counter()
        self._before_value: Counter[str] = Counter()

    def count(self, row: Row) -> None:
        keys = row.sentence.keys
        self._rows.update(set(keys))
        self._with_tag.update(product(set(keys), {node.tag for node in row.nodes}))
        starts = (start for node in row.nodes for start, _ in node.spans[:1])
        self._before_value.update({keys[start - 1] for start in starts if start})

    def cut(self, row: Row, spans: list[Span], index: int) -> Row | None:
        """The row without the value of this node, if what is left still calls for it."""
        node = row.nodes[index]
        if MISSING not in self._inventory.slots.by_name[str(node.tag.slot)].codes:
            return None
        gap = self._choose_gap(row, spans, index)
        words = row.sentence.spaced_words
        if gap is None or len(words_of(gap)) == len(words):
            return None
        start, last = gap
        del words[start : last + 1]
        beside = max(0, start - 1)
        if start:
            words[beside] = (words[beside][0], True)

        def place(word: int) -> int:
            return word - (last + 1 - start) if word > last else min(word, beside)

        nodes = [
            moved(other, other.parent, (place(a), place(b)))
            for other, (a, b) in zip(row.nodes, spans, strict=True)
        ]
        nodes[index] = replace(node, value=MISSING, words=(beside, beside), spans=[])
        return Row(Sentence.of_words(words, row.sentence.lang), nodes, made_up=True)

    def _choose_gap(self, row: Row, spans: list[Span], index: int) -> Span | None:
        node, keys, (start, last) = row.nodes[index], row.sentence.keys, spans[index]
        own = set(words_of(spans[index]))
        taken = {
            i: set(words_of(spans[i]))
            for i, other in enumerate(row.nodes)
            if i != index and other.tag.name not in self._inventory.connectives
        }
        sharing = {i for i, words in taken.items() if words & own}
        if not sharing <= set(_ancestors(row.nodes, index)):
            return None
        cues = self._find_cues(row, index) - own
        if node.optional:
            cues = {
                word
                for word in cues
                if start - TEACHING.cue_distance <= word < last + TEACHING.cue_distance
            }
        if not cues:
            led = start > 0 and self._is_leader(keys[start - 1])
            return (start, last) if led or not (node.optional or sharing) else None
        # "for" and "minutes" may go with the number, as long as a cue stays.
        free = set(range(len(keys))).difference(*taken.values())
        start -= start - 1 in free and cues != {start - 1} and self._random.random() < 0.5
        cues.discard(start)
        last += last + 1 in free and cues != {last + 1} and self._random.random() < 0.3
        return start, last

    def _find_cues(self, row: Row, index: int) -> set[int]:
        """A bare literal that its call must have is also called for by the cues of that call."""
        node = row.nodes[index]
        tags = [node.tag]
        if node.tag.kind is None and node.parent >= 0:
            tags.append(row.nodes[node.parent].tag)
        return {
            word
            for (word, key), tag in product(enumerate(row.sentence.keys), tags)
            if self._with_tag[key, tag] >= max(LEARNING.evidence, TEACHING.cue * self._rows[key])
        }

    def _is_leader(self, key: str) -> bool:
        return self._before_value[key] >= max(LEARNING.evidence, TEACHING.leader * self._rows[key])


def _ancestors(nodes: list[GoldNode], index: int) -> list[int]:
    parent = nodes[index].parent
    return [parent, *_ancestors(nodes, parent)] if parent >= 0 else []
