"""Find the phrases that can stand where a constant does, and put them in other constants' places.

Two rows that differ only in that one has "M1" where the other has "a sequel of M2" show such a
phrase, with its exact words and its part of the graph. No anchors are needed.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import filterfalse
from typing import NamedTuple

from .placements import Tag
from .problem import components
from .settings import GRAPHS
from .sketch import Arc, Sketch, Vertex, keep
from .targets import GraphRow

_Pattern = tuple[str | Tag, ...]
"""Words in lower case, with its tag in the place of each that gives an open concept."""

_Neighbours = tuple[_Pattern, _Pattern]  # the word before and the word after, if there is one
_Arcs = Counter[tuple[Hashable, Hashable, str]]
_HOLE, _WITHIN = "hole", "within"


class Phrase(NamedTuple):
    """head: The one vertex that the rest of a graph may point at."""

    words: list[str]
    pattern: _Pattern
    sketch: Sketch
    head: int


class PhraseBook:
    """It fills up as the rows go by."""

    def __init__(self, rng: random.Random) -> None:
        self._random = rng
        self._frames: dict[_Pattern, dict[_Pattern, _Arcs]] = defaultdict(dict)
        self._n_frames = 0
        self._phrases: list[Phrase] = []
        self._seen_at: dict[_Pattern, set[_Neighbours]] = defaultdict(set)
        self._places: set[_Neighbours] = set()  # of constants
        self._whole: set[_Pattern] = set()
        self._beginnings: set[_Pattern] = set()
        self._constants: dict[Tag, list[str]] = defaultdict(list)

    def remember(self, row: GraphRow) -> None:
        if (pattern := _pattern(row)) is None:
            return
        for start, phrase in self._phrases_of(row, pattern):
            self._whole.add(phrase.pattern)
            self._beginnings.update(phrase.pattern[: i + 1] for i in range(len(phrase.words)))
            # Words that pass for a phrase only by chance keep to one neighbour.
            seen = self._seen_at[phrase.pattern]
            seen.add(_neighbours(pattern, start, start + len(phrase.words)))
            if all(len(set(side)) > 1 for side in zip(*seen, strict=True)):
                self._phrases.insert(self._random.randint(0, len(self._phrases)), phrase)
                del self._phrases[GRAPHS.phrases :]
        for vertex, word in _constants(row):
            self._whole.add(pattern[word : word + 1])
            self._places.add(_neighbours(pattern, word, word + 1))
            known = self._constants[row.placements[vertex].tag]
            if len(known) < GRAPHS.values and row.sentence.words[word] not in known:
                known.append(row.sentence.words[word])
            frames, rest = self._frames[pattern[:word]], pattern[word + 1 :]
            if rest not in frames and self._n_frames < GRAPHS.frames:
                names = _names(row, vertex, word, word + 1)
                frames[rest] = Counter((names[h], names[c], x) for h, c, x in row.sketch.arcs)
                self._n_frames += 1

    def substitute(self, row: GraphRow) -> tuple[list[str], Sketch] | None:
        """The words and the graph of the row with a phrase for one of its constants."""
        if not self._phrases or (pattern := _pattern(row)) is None:
            return None
        phrase = self._random.choice(self._phrases)
        places = [
            (vertex, word)
            for vertex, word in _constants(row)
            if not self._runs_on(phrase, pattern[:word], pattern[word + 1 :])
        ]
        if not places or (renamed := self._apart_from(phrase, row.sentence.words)) is None:
            return None
        return _put(renamed, row, *self._random.choice(places))

    def _phrases_of(self, row: GraphRow, pattern: _Pattern) -> Iterator[tuple[int, Phrase]]:
        for start in range(1, len(pattern)):  # a first word has a capital that is not its own
            frames = self._frames.get(pattern[:start], {})
            for stop in range(start + 2, len(pattern) + 1) if frames else ():
                wanted = frames.get(pattern[stop:])
                if wanted and (found := _cut(row, start, stop, wanted)):
                    yield start, Phrase(row.sentence.words[start:stop], pattern[start:stop], *found)

    def _runs_on(self, phrase: Phrase, before: _Pattern, after: _Pattern) -> bool:
        """Whether the next words could go on with an end of the phrase, which changes the sense.

        They cannot, if the longer phrase would stand between words that no constant does.
        """
        whole = before + phrase.pattern + after
        stop = len(whole) - len(after)
        for start in (i for i in range(len(before), stop) if whole[i:stop] in self._whole):
            end = stop
            while end < len(whole) and whole[start : end + 1] in self._beginnings:
                end += 1
            if end > stop and whole[start:end] in self._whole:
                if _neighbours(whole, start, end) in self._places:
                    return True
            elif end > stop + 1:  # one word, such as "and", is no sign
                return True
        return False

    def _apart_from(self, phrase: Phrase, others: list[str]) -> Phrase | None:
        """The phrase with no constant that is among other words."""
        words, vertices = list(phrase.words), list(phrase.sketch.vertices)
        for i, tag in enumerate(phrase.pattern):
            if isinstance(tag, Tag) and tag.is_value and words[i] in others:
                free = [word for word in self._constants[tag] if word not in (*others, *words)]
                own = [j for j, vertex in enumerate(vertices) if vertex.concept == words[i]]
                if not free or len(own) != 1:
                    return None
                words[i] = self._random.choice(free)
                vertices[own[0]] = vertices[own[0]]._replace(concept=words[i])
        return phrase._replace(words=words, sketch=Sketch(tuple(vertices), phrase.sketch.arcs))


def _pattern(row: GraphRow) -> _Pattern | None:
    """None, if it is not certain which word gives some open concept."""
    pattern: list[str | Tag] = [word.lower() for word in row.sentence.words]
    for tag, words in (placement for placement in row.placements if placement.tag.is_open):
        if len(words) != 1:
            return None
        pattern[words[0]] = tag
    return tuple(pattern)


def _neighbours(pattern: _Pattern, start: int, stop: int) -> _Neighbours:
    return pattern[:start][-1:], pattern[stop : stop + 1]


def _constants(row: GraphRow) -> list[tuple[int, int]]:
    """The vertex and the word of each that is copied."""
    return [(i, words[0]) for i, (tag, words) in enumerate(row.placements) if tag.is_value]


def _names(row: GraphRow, head: int, start: int, stop: int) -> list[Hashable]:
    """Names for the vertices that are the same in two rows that differ only from start to stop."""
    names: list[Hashable] = []
    for tag, words in row.placements:
        if len(words) != 1:
            names.append(tag)
        elif start <= words[0] < stop:
            names.append(_WITHIN)
        else:
            names.append((tag, words[0] - len(row.sentence) * (words[0] >= stop)))
    names[head] = _HOLE
    return names


def _cut(row: GraphRow, start: int, stop: int, wanted: _Arcs) -> tuple[Sketch, int] | None:
    """A vertex and what hangs on it alone, if a constant in their place gives the wanted arcs."""
    vertices, arcs = row.sketch

    def is_outside(vertex: int) -> bool:
        return any(not start <= word < stop for word in row.placements[vertex].words)

    heads = (i for i, (tag, _) in enumerate(row.placements) if not tag.is_value)
    for head in filterfalse(is_outside, heads):
        names, missing, inside = _names(row, head, start, stop), wanted.copy(), {head}
        apart = (arc[:2] for arc in arcs if head not in arc[:2])
        for part in components(len(vertices), apart):
            own = Counter((names[h], names[c], x) for h, c, x in arcs if part & {h, c})
            if head not in part and own and own <= missing:
                missing -= own
            else:
                inside |= part
        if not missing and not any(map(is_outside, inside)):
            kept, inner = keep(vertices, arcs, inside)
            moved = tuple(_moved(vertex, 0, -start) for vertex in kept)
            return Sketch(moved, tuple(inner)), sorted(inside).index(head)
    return None


def _put(phrase: Phrase, row: GraphRow, constant: int, word: int) -> tuple[list[str], Sketch]:
    words = list(row.sentence.words)
    first, *rest = phrase.words
    if not word and words[0][0].isupper():
        first = first[0].upper() + first[1:]
    words[word : word + 1] = [first, *rest]
    vertices = [_moved(vertex, word + 1, len(rest)) for vertex in row.sketch.vertices]
    added = [_moved(vertex, 0, word) for vertex in phrase.sketch.vertices]
    vertices[constant] = added.pop(phrase.head)
    places = list(range(len(vertices), len(vertices) + len(added)))
    places.insert(phrase.head, constant)
    arcs = (Arc(places[h], places[c], label) for h, c, label in phrase.sketch.arcs)
    return words, Sketch((*vertices, *added), (*row.sketch.arcs, *arcs))


def _moved(vertex: Vertex, first: int, shift: int) -> Vertex:
    """If it stands on the first word or a later one."""
    stays = vertex.word is None or vertex.word < first
    return vertex if stays else vertex._replace(word=(vertex.word or 0) + shift)
