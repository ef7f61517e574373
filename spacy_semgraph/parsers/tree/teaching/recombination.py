"""Make new training rows by swapping subtrees together with their words, or cutting values out."""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

from ....grammar import Param
from ....program import Kind, Term
from ....text import Sentence, Span, Word, is_concealed, match_key
from ...settings import LEARNING
from ..learned.gold import GoldNode, Row, moved
from ..learned.idioms import public_slot
from ..learned.inventory import Inventory
from ..learned.rules import Tag
from ..settings import TEACHING
from .missing_values import ValueRemover
from .new_values import ValueMaker
from .targets import Target

_COMPANY = 20  # the rows of a phrase that are looked at
_Choice = tuple[Tag, Term | None]  # a tag, with its value if that is no copy


class _Part(NamedTuple):
    """A subtree that has a stretch of words to itself. Its nodes count from its own start.

    beside: The rest of its program.
    """

    words: list[Word]
    nodes: list[GoldNode]
    beside: frozenset[_Choice] = frozenset()


class _Place(NamedTuple):
    """Where a part stands in its row: its first node, the node after its last, its words."""

    first: int
    end: int
    span: Span


class Recombiner:
    """Remembers the latest anchors of each row, and swaps parts between rows.

    A part gives way to one with the same concept. In a parameter that takes exactly one
    argument, it may also give way to any concept that has been seen there, or to a whole
    program of the right type, unless its top is an idiom that only ever starts a program.
    Some rows get a value that is made up, and some lose one.
    """

    def __init__(self, inventory: Inventory, max_words: int) -> None:
        self._inventory = inventory
        self._max_words = max_words
        self._random = random.Random(random.random())
        self._visits: dict[str, int] = defaultdict(int)
        self._anchors: dict[str, tuple[list[GoldNode], list[Span]]] = {}
        self._parts: dict[_Choice, list[_Part]] = defaultdict(list)
        self._programs: dict[str | None, list[tuple[_Choice, int]]] = defaultdict(list)
        self._idioms = {idiom.name for idiom in inventory.idioms.all}
        self._arguments: set[Tag] = set()
        self._choices: Counter[_Choice] = Counter()
        self._company: dict[str, list[frozenset[_Choice]]] = defaultdict(list)
        self._part_index: dict[tuple[str, int], int] = {}
        self._fillers: dict[Hashable, list[_Choice]] = defaultdict(list)
        self._remover = ValueRemover(inventory, self._random)
        self._maker = ValueMaker(inventory.known_words, self._random)
        self._entries: dict[str | None, list[tuple[str, str]]] = defaultdict(list)
        for slot, phrase, value in inventory.catalog:
            if not is_concealed(phrase):
                self._entries[slot].append((phrase, value))
        for slot in inventory.rules.public_slots:
            self._entries[slot] += [(own, own) for own in inventory.sample_phrases(slot)]

    def remember(self, row: Row, target: Target) -> None:
        if row.made_up:
            return
        text = row.sentence.text
        if self._anchors.setdefault(text, (row.nodes, target.spans))[0] != row.nodes:
            return  # the same sentence with another program
        if not self._visits[text]:
            self._remover.count(row)
            self._maker.count(row)
            self._arguments.update(node.tag for node in row.nodes[1:])
            self._choices.update(set(map(self._choice, row.nodes)))
        self._visits[text] += 1
        self._anchors[text] = row.nodes, target.spans
        words = row.sentence.spaced_words
        for first, end, (start, last) in self._places(row, target.spans, self._is_settled(row)):
            nodes = [
                moved(node, node.parent - first, (a - start, b - start))
                for node, (a, b) in zip(row.nodes[first:end], target.spans[first:end], strict=True)
            ]
            beside = frozenset(map(self._choice, row.nodes[:first] + row.nodes[end:]))
            part, top = _Part(words[start : last + 1], nodes, beside), self._sort(row.nodes, first)
            parts = self._parts[top]
            index = self._part_index.setdefault((text, first), len(parts))
            if index == len(parts) and first:
                if not self._hides_a_concept(nodes[0]):
                    self._fillers[self._context(row.nodes, first)].append(top)
                self._company[_phrase(part.words)].append(beside)
            elif index == len(parts) and len(nodes) > 1:
                self._programs[nodes[0].returns].append((top, index))
            parts[index : index + 1] = [part]

    def _choice(self, node: GoldNode) -> _Choice:
        slots = self._inventory.slots.by_name
        listed = node.tag.slot is not None and node.value in slots[node.tag.slot].codes
        return node.tag, node.value if listed else None

    def _sort(self, nodes: list[GoldNode], index: int) -> _Choice:
        """Parts of one sort can stand for each other. A bare literal depends on what its call
        carries, as a value does on its key."""
        node = nodes[index]
        bare = node.tag.kind is None and node.parent >= 0
        return node.tag, self._choice(nodes[node.parent])[1] if bare else None

    def _context(self, nodes: list[GoldNode], index: int) -> Hashable:
        """Its parent and its place there, with the other arguments: a length is no person."""
        parent = nodes[index].parent
        others = tuple(
            own.tag for i, own in enumerate(nodes) if own.parent == parent and i != index
        )
        return self._choice(nodes[parent]), nodes[index].label, others

    def _hides_a_concept(self, node: GoldNode) -> bool:
        """An idiom stands on its value, though a word outside it may say one of its concepts."""
        return node.value is not None and node.tag.name in self._idioms

    def _implied(self, words: list[Word]) -> set[_Choice]:
        """What these words bring into the rest of a program, as a town may bring its country."""
        rows, n_rows = self._company.get(_phrase(words), [])[-_COMPANY:], len(self._anchors)
        if len(rows) < LEARNING.evidence:
            return set()
        always = frozenset.intersection(*rows)
        return {own for own in always if (self._choices[own] / n_rows) ** len(rows) < 0.01}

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
        grown = new and len(new.nodes) > len(nodes)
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
        old = row.sentence.spaced_words[spot.span[0] : spot.span[1] + 1]
        part = self._choose_part(row.nodes, spot.first)
        if part is None:
            return None
        beside = set(map(self._choice, nodes[: spot.first] + nodes[spot.end :]))
        nested = not part.beside and len(part.nodes) > 1
        brings = self._implied(part.words)
        if brings - beside or (not nested and self._implied(old) - part.beside):
            return None
        new = _swap(row, spans, spot, part if brings else self._with_new_value(part))
        if len(new.sentence) > self._max_words or len(new.nodes) > TEACHING.max_growth + len(nodes):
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
            known = any(n.spans for n in own) or all(said[first:end])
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

    def _choose_part(self, nodes: list[GoldNode], index: int) -> _Part | None:
        node, sort = nodes[index], self._sort(nodes, index)
        if node.fixed and node.parent >= 0 and not self._hides_a_concept(node):
            programs = [self._programs[t] for t in sorted(node.accepted) if self._programs[t]]
            if programs and self._random.random() < TEACHING.nested:
                top, number = self._random.choice(self._random.choice(programs))
                if top[0] in self._arguments or top[0].name not in self._idioms:
                    return self._parts[top][number]
            sort = self._random.choice(self._fillers[self._context(nodes, index)] or [sort])
        return self._random.choice(self._parts[sort]) if self._parts[sort] else None

    def _with_new_value(self, part: _Part) -> _Part:
        """A lone value may give way to a catalog's. One of free text may be made up, and the
        fewer values its slot has, the more often."""
        (node, *others), inventory = part.nodes, self._inventory
        if others or (slot := node.tag.slot) is None:
            return part
        literal, entries = inventory.rules.literal_params(slot)[0], self._entries[public_slot(slot)]
        own = inventory.slots.by_name[slot]
        share = max(
            TEACHING.few_values / (TEACHING.few_values + len(own.seen)), TEACHING.new_values
        )
        if entries and self._random.random() < TEACHING.from_catalog:
            phrase, value = self._random.choice(entries)
            words = [(word, True) for word in phrase.split()]
        elif (
            _is_text(node, literal)
            and not (own.periods or entries)
            and self._random.random() < share
        ):
            words, value = self._maker.make(part.words), ""
            phrase = " ".join(word for word, _ in words)
        elif _is_id(part.words, literal) and self._random.random() < TEACHING.new_values:
            return part._replace(words=[self._maker.label(part.words[0])])
        else:
            return part
        term, whole = inventory.entry_value(slot, literal, phrase, value), (0, len(words) - 1)
        return (
            _Part(words, [replace(node, value=term, words=whole, spans=[whole])]) if term else part
        )


def _is_text(node: GoldNode, literal: Param) -> bool:
    return node.value is not None and node.value.kind in literal.kinds - {Kind.NUMBER}


def _is_id(words: list[Word], literal: Param) -> bool:
    """Whether it may be a number that names something, as a count seldom has three digits."""
    digits = words[0][0].lstrip("#")
    return (
        literal.kinds == {Kind.NUMBER} and len(words) == 1 and digits.isdigit() and len(digits) > 2
    )


def _phrase(words: list[Word]) -> str:
    return match_key("".join(word for word, _ in words))


def _swap(row: Row, spans: list[Span], spot: _Place, part: _Part) -> Row:
    (start, last), words = spot.span, row.sentence.spaced_words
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
