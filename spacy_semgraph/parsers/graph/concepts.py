"""From the scores of a sentence's concepts to the vertices of its graph."""

from collections.abc import Container, Mapping
from typing import NamedTuple

import numpy as np

from ...program import Kind
from ...text import Sentence, Span, read_number
from .inventory import GraphInventory
from .lemmas import split_sense
from .sketch import MORE, Vertex
from .values import is_name, name_concept

Tagging = dict[int, int]
"""The tag of each position that has one, the surest first."""


class Reading(NamedTuple):
    """The vertices that a tagging gives, with their positions and tags."""

    vertices: list[Vertex]
    positions: np.ndarray
    tags: np.ndarray


def possible(
    concepts: np.ndarray, sentence: Sentence, inventory: GraphInventory, exclude: frozenset[str]
) -> np.ndarray:
    """Rule out the excluded concepts, and numbers on words that begin none."""
    by_word = concepts.reshape(len(sentence), inventory.n_positions, -1).copy()
    for tag, number in inventory.tags.items():
        numeric = tag.is_open and tag.sort == Kind.NUMBER.value
        for word in range(len(sentence)) if exclude or numeric else ():
            first, last = _number_at(word, sentence, inventory) if numeric else (word, word)
            vertex = inventory.lexicon.vertex(tag, sentence, first, last + 1 - first)
            odd = numeric and read_number(vertex.concept, sentence.lang) != vertex.concept
            if odd or is_among(vertex, exclude):
                by_word[word, :, number] = -np.inf
    return by_word.reshape(concepts.shape)


def is_among(vertex: Vertex, concepts: frozenset[str]) -> bool:
    name, folded = vertex.concept, [name_concept(vertex.sort)] if is_name(vertex.sort) else []
    return not concepts.isdisjoint([name, split_sense(vertex)[0], *name.split(" "), *folded])


def _number_at(word: int, sentence: Sentence, inventory: GraphInventory) -> Span:
    """The whole of the number that a word is part of."""
    spans = [span for span in sentence.numbers if span[0] == word and inventory.transform.spans]
    return sentence.whole_number(max(spans), inventory.known_words) if spans else (word, word)


def choose_tags(concepts: np.ndarray, inventory: GraphInventory) -> Tagging:
    """Each position's best tag, if that beats none. There is one at least, if any is possible.

    In loose graphs it is enough that all of its tags together do.
    """
    best = concepts.max(axis=1)
    if inventory.transform.loose:
        best = np.logaddexp.reduce(concepts, axis=1)
    ranked = np.argsort(-best, kind="stable")[: max(1, int((best > 0).sum()))].tolist()
    return {at: int(concepts[at].argmax()) for at in ranked if best[at] > -np.inf}


def _end_of(word: int, further: Container[int], sentence: Sentence) -> int:
    """The last word of a value. None ends at a hyphen."""
    hyphens = {i for i, key in enumerate(sentence.keys) if not key and not sentence.spaces[i]}
    last = word
    while last + 1 < len(sentence) and (last + 1 in further or last in hyphens):
        last += 1
    return max((i for i in range(word, last + 1) if sentence.keys[i]), default=word)


def read_tags(
    tagging: Tagging,
    concepts: np.ndarray,
    sentence: Sentence,
    inventory: GraphInventory,
    phrases: Mapping[int, Span],
) -> Reading:
    """Join the words of each value. A further word that follows no value takes its next best tag.

    phrases: For the position of each phrase of a catalog, its words.
    """
    tags, k = inventory.tag_list, inventory.n_positions
    further = {at // k for at, tag in tagging.items() if tags[tag].sort == MORE}
    further -= {first for first, _ in phrases.values()}
    vertices, chosen, taken = [], {}, set[int]()
    for at, number in sorted(tagging.items()):
        first = last = at // k
        if tags[number].sort == MORE:
            others = np.where(np.arange(len(tags)) == number, -np.inf, concepts[at])
            if first in taken or others.max() == -np.inf:
                continue
            number = int(others.argmax())
        tag = tags[number]
        if at in phrases and tag.is_value:
            first, last = phrases[at]
        elif inventory.transform.spans and tag.is_value:
            if first in taken:
                continue
            if tag.sort == Kind.NUMBER.value:
                first, last = _number_at(first, sentence, inventory)
            else:
                last = _end_of(first, further, sentence)
        vertices.append(inventory.lexicon.vertex(tag, sentence, first, last + 1 - first))
        taken.update(vertices[-1].words if tag.is_value else ())
        chosen[at] = number
    return Reading(vertices, np.array(list(chosen), int), np.array(list(chosen.values()), int))
