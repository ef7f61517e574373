"""Concepts with few training rows or none, which the network cannot score on its own."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ....grammar import Grammar
from ....text import Sentence, hashed, match_key
from ...affinity import name_parts
from ..settings import PRIORS
from .rules import Rules


class RareConcept(NamedTuple):
    """A tag, the keys that a sentence must all have to call for it, and the tags of its type."""

    tag: int
    needs: frozenset[str]
    peers: list[int]


def find_rare_concepts(
    grammar: Grammar, rules: Rules, uses: Mapping[str, int], seen: Collection[str]
) -> dict[str, list[RareConcept]]:
    """The rare concepts under each word of their lexicon or name that no training row has.

    uses: How many rows each concept has. seen: The hashes of their words outside values.
    """
    types = defaultdict(set)
    for variant in (v for v in rules.variants if v.signature is not None):
        types[variant.tag].add(variant.signature and variant.signature.returns)
    found = defaultdict(list)
    for tag, index in rules.tags.items():
        if index not in types or tag.slot is not None or uses.get(tag.name, 0) >= PRIORS.rare_rows:
            continue
        peers = [other for other in types if types[other] & types[index]]
        parts = frozenset(name_parts(tag.name))
        cues = dict.fromkeys(parts, parts)
        cues |= {match_key(word): frozenset() for word in grammar.lexicon.get(tag.name, ())}
        for word in sorted(cue for cue in cues if hashed(cue) not in seen):
            found[word].append(RareConcept(index, cues[word], peers))
    return dict(found)


def called_for(
    sentence: Sentence, rare_concepts: Mapping[str, list[RareConcept]], k: int
) -> dict[int, list[RareConcept]]:
    """The rare concepts that each word calls for, by its first position."""
    called = {
        word * k: [concept for concept in rare_concepts[key] if concept.needs <= set(sentence.keys)]
        for word, key in enumerate(sentence.keys)
        if key in rare_concepts
    }
    return {at: own for at, own in called.items() if own}


def favour_rare_concepts(concepts: np.ndarray, called: Mapping[int, Sequence[RareConcept]]) -> None:
    """Let a rare concept stand on its word, where it outscores the concepts of its type."""
    for at, rare in called.items():
        own = concepts[at].copy()
        for tag, _, peers in rare:
            concepts[at, tag] = own[peers].max(initial=0) + PRIORS.rare_bonus


def open_arcs(arcs: np.ndarray, positions: Iterable[int], k: int) -> None:
    """Let types and nearness settle the arcs of the rare concepts on these positions.

    One may take any node from that node's best head, whose arc scores 0, and prefers a first
    argument on its left if it has two.
    """
    for at in positions:
        offsets = np.arange(arcs.shape[1]) // k - at // k
        costs = PRIORS.rare_length_cost * abs(offsets)
        later = np.arange(arcs.shape[2]) > 0
        leaving = -costs[:, None] - PRIORS.rare_order_cost * ((offsets < 0)[:, None] & later)
        np.maximum(arcs[at], leaving, out=arcs[at])
        np.maximum(arcs[:-1, at], -costs[:, None], out=arcs[:-1, at])
        arcs[-1, at, 0] = max(arcs[-1, at, 0], 0)
        arcs[at, at] = -np.inf
