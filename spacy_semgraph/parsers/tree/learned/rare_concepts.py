"""Concepts with few training rows or none, which the network cannot score on its own."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from ....grammar import Grammar
from ....text import Sentence, hashed, match_key
from ...affinity import name_parts
from ..scores import Scores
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


def favour_rare_concepts(
    scores: Scores, sentence: Sentence, rare_concepts: Mapping[str, list[RareConcept]], k: int
) -> None:
    """Let a rare concept stand on its word, and let types and nearness settle its arcs.

    It outscores the concepts of its type there. It may take any node from that node's best
    head, and prefers a first argument on its left if it has two.
    """
    for word, key in enumerate(sentence.keys):
        called = [
            concept for concept in rare_concepts.get(key, ()) if concept.needs <= set(sentence.keys)
        ]
        if not called:
            continue
        at, offsets = word * k, np.arange(len(scores.concepts)) // k - word
        own = scores.concepts[at].copy()
        for tag, _, peers in called:
            scores.concepts[at, tag] = own[peers].max(initial=0) + PRIORS.rare_bonus
        costs = PRIORS.rare_length_cost * abs(offsets)
        taken = scores.arcs.max(axis=(0, 2)) - costs
        later = np.arange(scores.arcs.shape[2]) > 0
        leaving = taken[:, None] - PRIORS.rare_order_cost * ((offsets < 0)[:, None] & later)
        np.maximum(scores.arcs[at], leaving, out=scores.arcs[at])
        np.maximum(scores.arcs[:-1, at], -costs[:, None], out=scores.arcs[:-1, at])
        scores.arcs[-1, at, 0] = max(scores.arcs[-1, at, 0], 0)
        scores.arcs[at, at] = -np.inf
