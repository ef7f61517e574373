"""Which words go with which concepts: the anchorer's guide before the network knows."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from ..values import Sentence, hashed
from .gold import GoldNode, words_of

Table = dict[str, dict[str, float]]
"""For the hash of a word, a bonus for each concept that it tends to stand for."""

_ROUNDS = 8
_SMOOTHING = 1.0
_FLOOR = 0.02  # a probability below this earns no bonus
_NAME_BONUS = 2.0
_NAME_WEIGHT = 5.0

LIKELY = math.log(0.5 / _FLOOR)
"""The bonus of a word that stands for a concept half of the time."""


def learn_affinities(
    rows: Sequence[tuple[Sentence, list[GoldNode]]], lexicon: Mapping[str, Sequence[str]]
) -> Table:
    """Estimate P(concept | word) by IBM Model 1, helped by the lexicon and by names."""
    corpus = Counter(
        (tuple(_words(sentence, nodes)), tuple(_concept(n) for n in nodes if not n.spans))
        for sentence, nodes in rows
    )
    names = {_concept(n): _names(n, lexicon) for _, nodes in rows for n in nodes if not n.spans}
    return estimate_affinities(corpus, names)


def estimate_affinities(
    corpus: Counter[tuple[tuple[str, ...], tuple[str, ...]]],
    names: Mapping[str, list[str]] | None = None,
) -> Table:
    """corpus: How often each row of words and concepts occurs. names: Each concept's words."""
    frequency: Counter[str] = Counter()
    for (words, _), times in corpus.items():
        frequency.update(dict.fromkeys(words, times))
    pairs = {(w, c) for words, concepts in corpus for w in words for c in concepts}
    related = {
        (word, concept) for word, concept in pairs if names and _is_named(word, names[concept])
    }
    chance = dict.fromkeys(pairs, 1.0)
    for _ in range(_ROUNDS):
        for pair in related:
            chance[pair] *= _NAME_WEIGHT
        counts: dict[tuple[str, str], float] = defaultdict(float)
        for (words, concepts), times in corpus.items():
            for concept in concepts:
                total = sum(chance[word, concept] for word in words) + 1e-12
                for word in words:
                    counts[word, concept] += times * chance[word, concept] / total
        chance = {pair: counts[pair] / (frequency[pair[0]] + _SMOOTHING) for pair in pairs}
    table: Table = defaultdict(dict)
    for (word, concept), p in sorted(chance.items()):
        bonus = math.log(max(p, _FLOOR) / _FLOOR) + _NAME_BONUS * ((word, concept) in related)
        if bonus > 0:
            table[hashed(word)][concept] = round(bonus, 2)
    return dict(table)


def affinities(table: Table, sentence: Sentence, nodes: list[GoldNode]) -> np.ndarray:
    """Shape (nodes, words)."""
    rows = [table.get(hashed(word), {}) for word in _words(sentence, nodes)]
    return np.array([[row.get(concept, 0.0) for row in rows] for concept in map(_concept, nodes)])


def _concept(node: GoldNode) -> str:
    return node.tag.name if node.value is None else f"{node.tag.slot}={node.value.name}"


def _words(sentence: Sentence, nodes: list[GoldNode]) -> list[str]:
    """The words, with those of a copied value standing for its slot."""
    words = list(sentence.keys)
    for node in nodes:
        if len({first for first, _ in node.spans}) == 1:
            for word in words_of(node.spans[0]):
                words[word] = f"<{node.tag.slot}>" if word == node.spans[0][0] else "<>"
    return words


def _names(node: GoldNode, lexicon: Mapping[str, Sequence[str]]) -> list[str]:
    name = node.tag.name if node.value is None else node.value.name
    return name_parts(name) + list(lexicon.get(node.tag.name, ()))


def name_parts(name: str) -> list[str]:
    """The words in a name such as "IN:GET_WEATHER" or "setTimer"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.rpartition(":")[2])
    return [part for part in re.findall(r"[^\W\d_]+", spaced.lower()) if len(part) > 2]


def _is_named(word: str, names: list[str]) -> bool:
    return any(word == name or (len(name) > 3 and word[:4] == name[:4]) for name in names)
