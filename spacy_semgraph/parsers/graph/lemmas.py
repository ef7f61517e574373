"""Open concepts: the lemma or the name that a word gives, whether or not it was seen."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from ...text import Sentence, hashed
from .settings import GRAPHS
from .sketch import Sketch, Vertex

_SENSE = re.compile(r"(?<=[^\W\d_])-\d\d\Z")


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
    """The stems of the words seen, for variables or for constants. Others go by analogy.

    stems: By the hash of the word. A constant that is its word is only ever copied, and has "".
    rules: By the hash of an ending, the rules of the words that have it, the commonest first.
    by_form: Whether the ends of the known stems settle a last letter, as for "erupt" and "erupte".
    """

    stems: dict[str, str]
    rules: dict[str, list[_Rule]]
    variables: bool
    by_form: bool = False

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
        return cls.of_commonest(counts, variables)

    @classmethod
    def of_commonest(cls, counts: Counter[tuple[str, str]], variables: bool) -> Lemmas:
        """counts: How often each word has each stem."""
        rarest_first = sorted(counts, key=lambda pair: (counts[pair], pair))
        return cls.of(dict(rarest_first), variables)

    @classmethod
    def of(cls, stems: Mapping[str, str], variables: bool) -> Lemmas:
        """stems: By the word itself."""
        counts: dict[str, Counter[_Rule]] = defaultdict(Counter)
        for word, stem in sorted(stems.items()):
            rule = _Rule.between(word, stem)
            for size, ending in _endings(word):
                if len(rule.cut) <= size and len(rule.cut) < len(word) - 1:
                    counts[ending][rule] += 1
        # What a single word does says little about the next.
        rules = {key: [r for r, n in own.most_common() if n > 1] for key, own in counts.items()}
        return cls(
            {hashed(word): stem * (variables or stem != word) for word, stem in stems.items()},
            {ending: own for ending, own in rules.items() if own},
            variables,
        )

    def to_dict(self) -> dict[str, Any]:
        rules = {ending: list(map(list, own)) for ending, own in self.rules.items()}
        flags = {"variables": self.variables, "by_form": self.by_form}
        return {"stems": self.stems, "rules": rules, **flags}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Lemmas:
        rules = {ending: [_Rule(*rule) for rule in own] for ending, own in data["rules"].items()}
        return cls(data["stems"], rules, data["variables"], data["by_form"])

    def seen(self, word: str) -> str | None:
        """The stem of a word that the rows have."""
        stem = self.stems.get(hashed(word))
        return word if stem == "" else stem

    def knows(self, stem: str) -> bool:
        return stem in self.named or self.stems.get(hashed(stem)) == ""

    def __call__(self, word: str) -> str:
        """Of the rules of the words that end most like it, one that gives a known stem wins."""
        if stem := self.seen(word) or (self.variables and self.seen(word.lower())):
            return stem
        rules = (rule for _, ending in _endings(word) for rule in self.rules.get(ending, ()))
        options = [r(word) for r in rules if word.lower().endswith(r.cut) and word != r.cut]
        options.append(word.lower() if self.variables else word)
        return next(filter(self.knows, options), None) or self._likeliest(options, word.lower())

    def _likeliest(self, options: list[str], word: str) -> str:
        first = options[0]
        for other in (other for other in options if self.by_form and word not in (first, other)):
            short, long = sorted((first, other), key=len)
            if long[:-1] == short:
                ends = self._ends[long[-3:]], self._ends[short[-2:]]
                return long if ends[0] > ends[1] else short
        return first

    @cached_property
    def _ends(self) -> Counter[str]:
        return Counter(stem[-size:] for stem in self.named for size in (2, 3))

    @cached_property
    def named(self) -> frozenset[str]:
        """The stems that are held as text."""
        return frozenset(self.stems.values()) - {""}


def _endings(word: str) -> list[tuple[int, str]]:
    """The size and the hash of each ending, the longest first. A capital sets them apart."""
    sizes = range(min(GRAPHS.ending, len(word)), -1, -1)
    return [(n, hashed(f"{word[0].isupper()} {word[len(word) - n :].lower()}")) for n in sizes]


@lru_cache(maxsize=2**16)
def _spells(word: str, stem: str, inflected: bool) -> bool:
    word, stem = word.lower(), stem.lower()
    if word == stem:
        return any(map(str.isalnum, word))
    shared = max(3 if len(word) <= len(stem) + 2 else 4, len(stem) - 1)
    return inflected and len(stem) >= shared and word.startswith(stem[:shared])
