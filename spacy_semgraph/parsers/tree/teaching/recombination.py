"""Make new training rows by swapping subtrees together with their words, or cutting values out."""

import random
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from ....text import Sentence, Span, is_concealed
from ..learned.gold import GoldNode, Row, Word, moved
from ..learned.inventory import Inventory
from ..learned.rules import Tag
from ..settings import TEACHING
from .missing_values import ValueRemover
from .targets import Target


class _Part(NamedTuple):
    """A subtree that has a stretch of words to itself. Its nodes count from its own start."""

    words: list[Word]
    nodes: list[GoldNode]


class _Place(NamedTuple):
    """Where a part stands in its row: its first node, the node after its last, its words."""

    first: int
    end: int
    span: Span


class Recombiner:
    """Remembers the latest anchors of each row, and swaps parts between rows.

    A part gives way to one with the same concept. In a parameter that takes exactly one
    argument, it may also give way to any concept that has been seen there, or to a whole
    program that a written grammar allows there. Some rows lose a value instead, so that the
    network learns to notice when one is missing.
    """

    def __init__(self, inventory: Inventory, max_words: int) -> None:
        self._inventory = inventory
        self._max_words = max_words
        self._random = random.Random(random.random())
        self._visits: dict[str, int] = defaultdict(int)
        self._anchors: dict[str, tuple[list[GoldNode], list[Span]]] = {}
        self._parts: dict[Tag, list[_Part]] = defaultdict(list)
        self._programs: dict[str | None, list[tuple[Tag, int]]] = defaultdict(list)
        self._part_index: dict[tuple[str, int], int] = {}
        self._fillers: dict[tuple[Tag, int], list[Tag]] = defaultdict(list)
        self._remover = ValueRemover(inventory, self._random)
        self._entries: dict[str | None, list[tuple[str, str]]] = defaultdict(list)
        for slot, phrase, value in inventory.catalog:
            if not is_concealed(phrase):
                self._entries[slot].append((phrase, value))

    def remember(self, row: Row, target: Target) -> None:
        if row.made_up:
            return
        text = row.sentence.text
        if self._anchors.setdefault(text, (row.nodes, target.spans))[0] != row.nodes:
            return  # the same sentence with another program
        if not self._visits[text]:
            self._remover.count(row)
        self._visits[text] += 1
        self._anchors[text] = row.nodes, target.spans
        words = row.words()
        for first, end, (start, last) in self._places(row, target.spans, self._is_settled(row)):
            nodes = [
                moved(node, node.parent - first, (a - start, b - start))
                for node, (a, b) in zip(row.nodes[first:end], target.spans[first:end], strict=True)
            ]
            top, parts = nodes[0].tag, self._parts[nodes[0].tag]
            index = self._part_index.setdefault((text, first), len(parts))
            if index == len(parts) and first:
                self._fillers[row.nodes[row.nodes[first].parent].tag, nodes[0].label].append(top)
            elif index == len(parts) and len(nodes) > 1 and self._inventory.written:
                self._programs[nodes[0].returns].append((top, index))
            parts[index : index + 1] = [_Part(words[start : last + 1], nodes)]

    def vary(self, row: Row, chance: float) -> Row | None:
        """With this chance, the row with one part swapped, if it has any."""
        nodes, spans = self._anchors.get(row.sentence.text, ([], []))
        if self._random.random() >= chance or nodes != row.nodes:
            return None
        settled = self._is_settled(row)
        places = self._places(row, spans, settled)
        if self._random.random() < TEACHING.removals and (cut := self._cut(row, spans, places)):
            return cut if self._inventory.fits(cut.sentence, cut.nodes) else None
        new = self._swap_one(row, spans, places)
        grown = new and len(new.nodes) > len(nodes) and self._inventory.written
        if new and grown and self._random.random() < TEACHING.again:
            spans = [node.words or (0, 0) for node in new.nodes]
            new = self._swap_one(new, spans, self._places(new, spans, settled)) or new
        return new

    def _is_settled(self, row: Row) -> bool:
        return self._visits[row.sentence.text] >= TEACHING.settled

    def _worded_nodes(self, row: Row) -> list[int]:
        """A connective is in nothing's way: it is seated anew in the made-up row."""
        connectives = self._inventory.connectives
        return [i for i, node in enumerate(row.nodes) if node.tag.name not in connectives]

    def _swap_one(self, row: Row, spans: list[Span], places: list[_Place]) -> Row | None:
        nodes = row.nodes
        places = [spot for spot in places if spot.first or len(nodes) == 1]
        if not places:
            return None
        spot = self._random.choice(places)
        part = self._choose_part(row.nodes[spot.first], row.nodes)
        new = part and _swap(row, spans, spot, part)
        if (
            not new
            or len(new.sentence) > self._max_words
            or len(new.nodes) > TEACHING.max_growth + len(nodes)
        ):
            return None
        return new if self._inventory.fits(new.sentence, new.nodes) else None

    def _cut(self, row: Row, spans: list[Span], places: list[_Place]) -> Row | None:
        leaves = [s.first for s in places if s.end == s.first + 1 and row.nodes[s.first].needed]
        if not leaves or not self._is_settled(row):
            return None
        return self._remover.cut(row, spans, self._random.choice(leaves))

    def _places(self, row: Row, spans: list[Span], settled: bool) -> list[_Place]:
        """The subtrees whose words are known, and that no other node intrudes on.

        They hold no code, and either a copied value or only concepts on words that say them.
        The latter need a written grammar: with induced types they make too many wrong rows.
        """
        nodes, places, table = row.nodes, [], self._inventory.affinities
        placed = self._worded_nodes(row)
        said = [
            table.get(row.sentence.hashes[word], {}).get(node.tag.name, 0) >= TEACHING.grounded
            for node, (word, _) in zip(nodes, spans, strict=True)
        ]
        for first in range(len(nodes)):
            end = next(
                (i for i in range(first + 1, len(nodes)) if nodes[i].parent < first), len(nodes)
            )
            own = nodes[first:end]
            known = any(n.spans for n in own) or (self._inventory.written and all(said[first:end]))
            if not known or any(n.value and not n.spans for n in own):
                continue
            start, last = min(a for a, _ in spans[first:end]), max(b for _, b in spans[first:end])
            outside = (i for i in placed if not first <= i < end)
            others = [i for i in outside if spans[i][0] <= last and start <= spans[i][1]]
            if len(own) == 1 and own[0].spans:
                free = not any(nodes[i].value for i in others)
            else:
                free = settled and not others
            if free:
                places.append(_Place(first, end, (start, last)))
        return places

    def _choose_part(self, node: GoldNode, nodes: list[GoldNode]) -> _Part | None:
        tag = node.tag
        if node.fixed and node.parent >= 0:
            programs = [self._programs[t] for t in sorted(node.accepted) if self._programs[t]]
            if programs and self._random.random() < TEACHING.nested:
                tag, index = self._random.choice(self._random.choice(programs))
                return self._parts[tag][index]
            tag = self._random.choice(self._fillers[nodes[node.parent].tag, node.label] or [tag])
        part = self._random.choice(self._parts[tag]) if self._parts[tag] else None
        if part is None or len(part.nodes) > 1 or tag.slot is None:
            return part
        if self._entries[tag.slot] and self._random.random() < TEACHING.from_catalog:
            phrase, value = self._random.choice(self._entries[tag.slot])
            literal = self._inventory.rules.literal_params(str(tag.slot))[0]
            words = [(word, True) for word in phrase.split()]
            if term := self._inventory.entry_value(str(tag.slot), literal, phrase, value):
                whole = (0, len(words) - 1)
                return _Part(
                    words, [replace(part.nodes[0], value=term, words=whole, spans=[whole])]
                )
        return part


def _swap(row: Row, spans: list[Span], spot: _Place, part: _Part) -> Row:
    (start, last), words = spot.span, row.words()
    more_words = len(part.words) - (last + 1 - start)
    more_nodes = len(part.nodes) - (spot.end - spot.first)
    words[start : last + 1] = [*part.words[:-1], (part.words[-1][0], words[last][1])]

    def place(word: int) -> int:
        return word + more_words if word > last else min(word, start)

    nodes = [
        moved(node, node.parent + more_nodes * (node.parent >= spot.end), (place(a), place(b)))
        for node, (a, b) in zip(row.nodes, spans, strict=True)
    ]
    inserted = []
    for node in part.nodes:
        a, b = node.words or (0, 0)
        inserted.append(moved(node, node.parent + spot.first, (a + start, b + start)))
    old = row.nodes[spot.first]
    role = {name: getattr(old, name) for name in ("parent", "label", "fixed", "accepted")}
    inserted[0] = replace(inserted[0], **role)
    nodes[spot.first : spot.end] = inserted
    return Row(Sentence.of_words(words, row.sentence.lang), nodes, made_up=True)
