"""From a gold vertex to its tag and the words that it may stand on, and from a tag back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any, NamedTuple

from ...text import Sentence, Spelling
from .lemmas import Lemmas, split_sense
from .sketch import Sketch, Vertex
from .values import is_name, learn_value_spellings, spell


class Tag(NamedTuple):
    """What a position can hold. The name of an open tag follows the stem of its word."""

    sort: str
    name: str
    is_open: bool

    @property
    def is_variable(self) -> bool:
        return Vertex(self.sort, "").is_variable

    @property
    def is_value(self) -> bool:
        """Whether it gives a constant that is copied."""
        return self.is_open and not self.is_variable


class Placement(NamedTuple):
    """The tag of a gold vertex, and the words that it may stand on: none for any."""

    tag: Tag
    words: tuple[int, ...]


@dataclass(frozen=True)
class Lexicon:
    """What the words of an open tag give.

    names, stems: For constants, and for variables.
    spellings: For each sort of constant. None if a constant is always one word.
    """

    names: Lemmas
    stems: Lemmas
    spellings: dict[str, Spelling] | None

    @classmethod
    def learn(cls, rows: Sequence[tuple[Sentence, Sketch]], spans: bool) -> Lexicon:
        stems = Lemmas.learn(rows, True)
        if not spans:
            return cls(Lemmas.learn(rows, False), stems, None)
        spellings = learn_value_spellings(rows)
        values = ((s, v) for s, own in rows for v in own.vertices if v.is_constant and v.words)
        counts = Counter((spell(value, s, spellings), value.concept) for s, value in values)
        names = replace(Lemmas.of_commonest(counts, False), rules={})
        return cls(names, replace(stems, by_form=True), spellings)

    def to_dict(self) -> dict[str, Any]:
        rules = {sort: list(astuple(own)) for sort, own in (self.spellings or {}).items()}
        spellings = None if self.spellings is None else rules
        lemmas = {"names": self.names.to_dict(), "lemmas": self.stems.to_dict()}
        return {**lemmas, "spellings": spellings}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Lexicon:
        spellings = data["spellings"] and {k: Spelling(*v) for k, v in data["spellings"].items()}
        return cls(Lemmas.from_dict(data["names"]), Lemmas.from_dict(data["lemmas"]), spellings)

    def vertex(self, tag: Tag, sentence: Sentence, word: int, length: int = 1) -> Vertex:
        vertex = Vertex(tag.sort, tag.name, word, length=length)
        if not tag.is_open:
            return vertex
        if tag.is_variable:
            stem = self.stems(sentence.words[word])
            return vertex._replace(concept=stem + tag.name, copied=not self.stems.knows(stem))
        if self.spellings is None:
            return vertex._replace(concept=self.names(sentence.surface(vertex.span)), copied=True)
        text = spell(vertex, sentence, self.spellings)
        return vertex._replace(concept=self.names.seen(text) or text, copied=True)

    def placements(self, sentence: Sentence, sketch: Sketch) -> list[Placement]:
        if self.spellings is None:
            return [self._of_word(vertex, sentence) for vertex in sketch.vertices]
        return self._with_spans(sentence, sketch)

    def _of_word(self, vertex: Vertex, sentence: Sentence) -> Placement:
        stem, sense = split_sense(vertex)
        seen, words = (self.stems if vertex.is_variable else self.names).seen, sentence.words
        spelling = tuple(
            word
            for word in vertex.words or range(len(words))
            if (seen(words[word]) or words[word]) == stem and any(map(str.isalnum, stem))
        )
        if spelling:
            return Placement(Tag(vertex.sort, sense, True), spelling)
        return Placement(Tag(vertex.sort, vertex.concept, False), tuple(vertex.words))

    def _with_spans(self, sentence: Sentence, sketch: Sketch) -> list[Placement]:
        """A word gives its stem once, and not at all within a value.

        The variable that has a name stands on the name, unless a word of its own gives it.
        """
        vertices, words = sketch.vertices, sentence.words
        valued = {word for vertex in vertices if not vertex.is_variable for word in vertex.words}
        stems = {i: self.stems(word) for i, word in enumerate(words) if i not in valued}
        named = {h: vertices[c].words[:1] for h, c, _ in sketch.arcs if is_name(vertices[c].sort)}
        placements, used = [], Counter[str]()
        for i, vertex in enumerate(vertices):
            stem, sense = split_sense(vertex)
            tag, own = Tag(vertex.sort, sense, True), vertex.words[:1]
            if vertex.is_variable and any(map(str.isalnum, stem)):
                spelling = tuple(word for word in own or stems if stems.get(word) == stem)
                is_open = len(spelling) > (0 if own else used[stem])
                used[stem] += is_open
            else:
                spelling, is_open = tuple(own), vertex.is_constant and bool(own)
                is_open = is_open and self.vertex(tag, sentence, own[0], vertex.length)[1] == stem
            closed = Tag(vertex.sort, vertex.concept, False), tuple(own or named.get(i, ()))
            placements.append(Placement(tag, spelling) if is_open else Placement(*closed))
        return placements
