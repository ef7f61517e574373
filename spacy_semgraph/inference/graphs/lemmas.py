"""Open concepts: the lemma or the name that a word gives, whether or not it was seen."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from ...values import Sentence
from .sketch import Sketch, Vertex

_SENSE = re.compile(r"(?<=[^\W\d_])-\d\d\Z")
_ENDING = 4  # the most letters of a word's end that choose its rule


def split_sense(vertex: Vertex) -> tuple[str, str]:
    """Part a variable's concept, such as "develop-02", into its stem and its sense."""
    stem = stem_of(vertex.concept) if vertex.is_variable else vertex.concept
    return stem, vertex.concept[len(stem) :]


def stem_of(concept: str) -> str:
    return _SENSE.sub("", concept)


class _Rule(NamedTuple):
    lowers: bool
    cut: str
    added: str

    @classmethod
    def between(cls, word: str, stem: str) -> _Rule:
        lowers = word[0] != stem[0] and word[0].lower() == stem[0]
        word = word.lower() if lowers else word
        kept = max(n for n in range(len(word) + 1) if stem.startswith(word[:n]))
        return cls(lowers, word[kept:], stem[kept:])

    def __call__(self, word: str) -> str:
        return (word.lower() if self.lowers else word).removesuffix(self.cut) + self.added


@dataclass(frozen=True)
class Lemmas:
    """The stems of the words seen, for variables or for constants. Others go by analogy."""

    stems: dict[str, str]
    variables: bool

    @classmethod
    def learn(cls, rows: Iterable[tuple[Sentence, Sketch]], variables: bool) -> Lemmas:
        counts: Counter[tuple[str, str]] = Counter()
        for sentence, sketch in rows:
            for vertex in (v for v in sketch.vertices if v.is_variable == variables and v.concept):
                stem = split_sense(vertex)[0]
                if vertex.word is not None:
                    counts[sentence.words[vertex.word], stem] += 1
                else:
                    counts.update((w, stem) for w in sentence.words if _spells(w, stem, variables))
        rarest_first = sorted(counts, key=lambda pair: (counts[pair], pair))
        return cls(dict(rarest_first), variables)

    def __call__(self, word: str) -> str:
        """Of the rules of the words that end most like it, one that gives a known stem wins."""
        if word in self.stems:
            return self.stems[word]
        if self.variables and word.lower() in self.stems:
            return self.stems[word.lower()]
        rules = (rule for ending in _endings(word) for rule in self._rules.get(ending, ()))
        options = [r(word) for r in rules if word.lower().endswith(r.cut) and word != r.cut]
        options.append(word.lower() if self.variables else word)
        return next((stem for stem in options if stem in self._known), options[0])

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self.stems.values())

    @cached_property
    def _rules(self) -> dict[tuple[bool, str], list[_Rule]]:
        """For each ending, the rules of its words, the commonest first."""
        counts: dict[tuple[bool, str], Counter[_Rule]] = defaultdict(Counter)
        for word, stem in sorted(self.stems.items()):
            rule = _Rule.between(word, stem)
            for ending in _endings(word):
                if len(rule.cut) <= len(ending[1]) and len(rule.cut) < len(word) - 1:
                    counts[ending][rule] += 1
        # What a single word does says little about the next.
        return {key: [r for r, n in own.most_common() if n > 1] for key, own in counts.items()}


def _endings(word: str) -> list[tuple[bool, str]]:
    sizes = range(min(_ENDING, len(word)), -1, -1)
    return [(word[0].isupper(), word[len(word) - size :].lower()) for size in sizes]


@lru_cache(maxsize=2**16)
def _spells(word: str, stem: str, inflected: bool) -> bool:
    word, stem = word.lower(), stem.lower()
    if word == stem:
        return any(map(str.isalnum, word))
    return inflected and len(stem) > 3 and word.startswith(stem[: max(4, len(stem) - 1)])
