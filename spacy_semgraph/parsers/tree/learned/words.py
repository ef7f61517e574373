"""What the rows show of words: which concepts each tends to say, and which each implies."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from ....text import Sentence, hashed
from ...affinity import Table, estimate_affinities, name_parts
from ...known_words import KnownWords, count_known_words
from .gold import GoldNode, words_of
from .rules import Tag


def concept_name(tag: Tag) -> str:
    return tag.name or f"{tag.slot}="


def learn_known_words(rows: Sequence[tuple[Sentence, list[GoldNode]]]) -> KnownWords:
    counted = []
    for sentence, nodes in rows:
        taken = {word for node in nodes for span in node.spans[:1] for word in words_of(span)}
        keys = {key for word, key in enumerate(sentence.keys) if word not in taken}
        counted.append((keys, {concept_name(node.tag) for node in nodes}))
    return count_known_words(counted)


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
