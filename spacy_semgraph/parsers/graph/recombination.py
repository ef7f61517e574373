"""Make up graph rows: add a part of another row, change values, leave gaps, disguise words."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...errors import SemGraphError
from ...text import Sentence, Word, is_concealed
from .inventory import GraphInventory
from .phrases import PhraseBook
from .settings import GRAPHS
from .sketch import MORE, Arc, Sketch, Vertex, keep
from .slots import Place, places_of
from .supertags import Bag, list_bags
from .targets import GraphRow, guess_words, make_row
from .values import with_further_words

_MIDDLES = ("ab", "el", "ig", "om", "ur", "yx", "ost", "and")
_HEAD = -1


class _Piece(NamedTuple):
    """Words that follow a head, with their vertices. Only the head joins them to the rest."""

    words: list[str]
    vertices: list[Vertex]
    arcs: list[Arc]


class GraphRecombiner:
    """A piece is grafted after the same two words as it followed, where nothing hangs yet."""

    def __init__(self, inventory: GraphInventory, max_length: int) -> None:
        self._inventory = inventory
        self._max_length = max_length
        self._random = random.Random(random.getrandbits(32))
        self._phrases = PhraseBook(self._random)
        self._pieces: dict[tuple[str, ...], list[_Piece]] = defaultdict(list)
        self._sites: dict[tuple[str, ...], set[Bag]] = defaultdict(set)
        self._neighbours: set[tuple[str, str]] = set()
        self._values: dict[Place, list[list[Word]]] = defaultdict(list)
        for slot, phrase, _ in inventory.catalog:
            for place in () if is_concealed(phrase) else inventory.slots.get(slot, ()):
                self._values[place].append([(word, True) for word in phrase.split()])

    def vary(self, row: GraphRow, chance: float) -> GraphRow:
        """With this chance, the row with a piece grafted on, if one fits, and other values."""
        transform = self._inventory.transform
        values = [i for i, (tag, _) in enumerate(row.placements) if tag.is_value]
        for index in values if chance and transform.spans else ():
            row = self._change_value(row, index, chance)
        given = row
        heads = (row.placements[arc.head].tag.is_open for arc in row.sketch.arcs)
        if has_open_heads := bool(chance and not transform.loose and any(heads)):
            words = guess_words(row, self._inventory)
            grafted = self._random.random() < chance and self._graft(row, words)
            self._remember(row, words)
            row = grafted or row
        if chance and not transform.spans:
            if row is given and self._random.random() < chance:
                row = self._substitute(row) or row
            self._phrases.remember(given)
            if has_open_heads and self._random.random() < GRAPHS.gaps * chance:
                row = self._with_gap(row) or row
        return self._disguise(row, GRAPHS.disguised * chance)

    def _change_value(self, row: GraphRow, index: int, chance: float) -> GraphRow:
        """With this chance, a copied constant becomes another that was seen in its place."""
        (vertices, arcs), sentence = row.sketch, row.sentence
        first, last = vertices[index].span
        words = list(sentence.spaced_words)
        values = self._values[places_of(index, vertices, arcs)[0]]
        if words[first : last + 1] not in values:
            values.insert(self._random.randint(0, len(values)), words[first : last + 1])
            del values[GRAPHS.values :]
        *new, (end, _) = self._random.choice(values)
        words[first : last + 1] = [*new, (end, words[last][1])]
        if self._random.random() >= chance or len(words) > self._max_length:
            return row
        sentence, shift = Sentence.of_words(words, sentence.lang), len(words) - len(sentence)
        moved = [
            v._replace(word=v.word + shift) if v.word and v.word > last else v for v in vertices
        ]
        tag = row.placements[index].tag
        moved[index] = self._inventory.lexicon.vertex(tag, sentence, first, len(new) + 1)
        moved = with_further_words([v for v in moved if v.sort != MORE])  # which come last
        try:
            return make_row(sentence, Sketch(tuple(moved), arcs), self._inventory)
        except SemGraphError:
            return row

    def _substitute(self, row: GraphRow) -> GraphRow | None:
        """A constant becomes a phrase, if its head is of a sort that was seen in such roles."""
        found, inventory = self._phrases.substitute(row), self._inventory
        if found is None or len(found[0]) > self._max_length:
            return None
        try:
            made = make_row(_spaced(found[0], row), found[1], inventory)
        except SemGraphError:
            return None
        sides = zip(inventory.sides, (made.sites, made.roots), strict=True)
        return made if all(allowed[made.tags, bags].all() for (allowed, _), bags in sides) else None

    def _with_gap(self, row: GraphRow) -> GraphRow | None:
        """A constant is cut out and its site stays open, as if it stood elsewhere.

        The words around the gap must not have been seen together, or they might need nothing.
        Nor may another clause lie between the gap and its head, or the gap would seem its own.
        """
        (vertices, arcs), keys = row.sketch, row.sentence.keys
        at = [min(words, default=0) for _, words in row.placements]
        clauses = {at[head] for head, child, _ in arcs if at[child] < at[head]}
        far = {c for h, c, _ in arcs if any(at[h] < own < at[c] for own in clauses)}
        options = [
            (i, words[0])
            for i, (tag, words) in enumerate(row.placements)
            if tag.is_value and len(words) == 1 and 0 < words[0] < len(keys) - 1
            if (keys[words[0] - 1], keys[words[0] + 1]) not in self._neighbours
            and i not in far
            and all(arc.head != i for arc in arcs)
        ]
        if not options:
            return None
        gone, word = self._random.choice(options)
        moved = [v._replace(word=v.word - 1) if v.word and v.word > word else v for v in vertices]
        kept, inner = keep(moved, arcs, set(range(len(vertices))) - {gone})
        sentence = _spaced([own for i, own in enumerate(row.sentence.words) if i != word], row)
        sketch, links = Sketch(tuple(kept), tuple(inner)), row.links[row.links[:, 1] != gone]
        links[:, :2] -= links[:, :2] > gone
        tags, sites, roots = (np.delete(own, gone) for own in (row.tags, row.sites, row.roots))
        placements = self._inventory.lexicon.placements(sentence, sketch)
        return GraphRow(sentence, sketch, placements, tags, sites, roots, links)

    def _remember(self, row: GraphRow, words: Sequence[int]) -> None:
        self._neighbours.update(pairwise(row.sentence.keys))
        sites = list_bags(row.sketch)[0]
        for head, place in _places(row, words):
            if piece := _piece_after(row, words, head):
                self._sites[place].add(sites[head])
                pieces = self._pieces[place]
                pieces.insert(self._random.randint(0, len(pieces)), piece)
                del pieces[GRAPHS.pieces :]

    def _graft(self, row: GraphRow, words: Sequence[int]) -> GraphRow | None:
        sites, options = list_bags(row.sketch)[0], []
        for head, place in _places(row, words):
            later = (words[c] > words[head] for h, c, _ in row.sketch.arcs if h == head)
            if place in self._pieces and not any(later):
                piece = self._random.choice(self._pieces[place])
                added = (label for h, _, label in piece.arcs if h == _HEAD)
                if tuple(sorted([*sites[head], *added])) in self._sites[place]:
                    options.append((head, piece))
        if not options:
            return None
        head, piece = self._random.choice(options)
        cut, size, n = words[head] + 1, len(piece.words), len(words)
        if len(row.sentence) + size > self._max_length:
            return None
        old = zip(row.sketch.vertices, words, strict=True)
        vertices = [vertex._replace(word=word + size * (word >= cut)) for vertex, word in old]
        vertices += [vertex._replace(word=cut + (vertex.word or 0)) for vertex in piece.vertices]
        places = [*range(n, len(vertices)), head]
        arcs = (Arc(places[h], places[c], label) for h, c, label in piece.arcs)
        text = [*row.sentence.words[:cut], *piece.words, *row.sentence.words[cut:]]
        try:
            sketch = Sketch(tuple(vertices), (*row.sketch.arcs, *arcs))
            return make_row(_spaced(text, row), sketch, self._inventory)
        except SemGraphError:
            return None

    def _disguise(self, row: GraphRow, chance: float) -> GraphRow:
        """Change the middle of some open words, so that the network learns to read new ones."""
        words = list(row.sentence.words)
        opened = (own for tag, own in row.placements if tag.is_open or tag.sort == MORE)
        for word in {word for own in opened for word in own}:
            old = words[word]
            if len(old) > 3 and old.isalpha() and self._random.random() < chance:
                words[word] = old[0] + self._random.choice(_MIDDLES) + old[-2:]
        if words == row.sentence.words:
            return row
        return row._replace(sentence=_spaced(words, row))


def _spaced(words: list[str], row: GraphRow) -> Sentence:
    spaces = [any(row.sentence.spaces)] * (len(words) - 1)
    return Sentence.of_words(zip(words, [*spaces, False], strict=True), row.sentence.lang)


def _places(row: GraphRow, words: Sequence[int]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Each vertex with an open concept, and its word with the one before."""
    for vertex, (word, placement) in enumerate(zip(words, row.placements, strict=True)):
        if placement.tag.is_open and word:
            yield vertex, tuple(row.sentence.keys[word - 1 : word + 1])


def _piece_after(row: GraphRow, words: Sequence[int], head: int) -> _Piece | None:
    arcs, start = row.sketch.arcs, words[head] + 1
    below = [c for h, c, _ in arcs if h == head and words[c] >= start]
    for vertex in below:
        below += [c for h, c, _ in arcs if h == vertex and c != head and c not in below]
    end = max(
        (words[vertex] + row.sketch.vertices[vertex].length for vertex in below), default=start
    )
    if not below or set(below) != {v for v, word in enumerate(words) if start <= word < end}:
        return None
    places = {head: _HEAD} | {vertex: i for i, vertex in enumerate(below)}
    own = [arc for arc in arcs if arc.head in below or arc.child in below]
    if any(arc.head not in places for arc in own):
        return None
    return _Piece(
        row.sentence.words[start:end],
        [row.sketch.vertices[vertex]._replace(word=words[vertex] - start) for vertex in below],
        [Arc(places[h], places[c], label) for h, c, label in own],
    )
