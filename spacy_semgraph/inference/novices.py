"""Concepts with few training rows or none, which the network cannot score on its own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from ..grammar import Grammar
from ..values import Sentence, hashed, match_key
from .affinity import name_parts
from .rules import Rules
from .scores import Scores

_FEW = 3
_BONUS = 8.0
_LENGTH_COST = 0.3
_ORDER_COST = 2.0


class Novice(NamedTuple):
    """A tag, the keys that a sentence must all have to call for it, and the tags of its type."""

    tag: int
    needs: frozenset[str]
    peers: list[int]


def find_novices(
    grammar: Grammar, rules: Rules, uses: Mapping[str, int], seen: Collection[str]
) -> dict[str, list[Novice]]:
    """The rare concepts under each word of their lexicon or name that no training row has.

    uses: How many rows each concept has. seen: The hashes of their words outside values.
    """
    types = defaultdict(set)
    for variant in (v for v in rules.variants if v.signature is not None):
        types[variant.tag].add(variant.signature and variant.signature.returns)
    found = defaultdict(list)
    for tag, index in rules.tags.items():
        if index not in types or tag.slot is not None or uses.get(tag.name, 0) >= _FEW:
            continue
        peers = [other for other in types if types[other] & types[index]]
        parts = frozenset(name_parts(tag.name))
        cues = dict.fromkeys(parts, parts)
        cues |= {match_key(word): frozenset() for word in grammar.lexicon.get(tag.name, ())}
        for word in sorted(cue for cue in cues if hashed(cue) not in seen):
            found[word].append(Novice(index, cues[word], peers))
    return dict(found)


def favour_novices(
    scores: Scores, sentence: Sentence, novices: Mapping[str, list[Novice]], k: int
) -> None:
    """Let a rare concept stand on its word, and let types and nearness settle its arcs.

    It outscores the concepts of its type there. It may take any node from that node's best
    head, and prefers a first argument on its left if it has two.
    """
    for word, key in enumerate(sentence.keys):
        called = [novice for novice in novices.get(key, ()) if novice.needs <= set(sentence.keys)]
        if not called:
            continue
        at, offsets = word * k, np.arange(len(scores.concepts)) // k - word
        own = scores.concepts[at].copy()
        for tag, _, peers in called:
            scores.concepts[at, tag] = own[peers].max(initial=0) + _BONUS
        costs = _LENGTH_COST * abs(offsets)
        taken = scores.arcs.max(axis=(0, 2)) - costs
        later = np.arange(scores.arcs.shape[2]) > 0
        leaving = taken[:, None] - _ORDER_COST * ((offsets < 0)[:, None] & later)
        np.maximum(scores.arcs[at], leaving, out=scores.arcs[at])
        np.maximum(scores.arcs[:-1, at], -costs[:, None], out=scores.arcs[:-1, at])
        scores.arcs[-1, at, 0] = max(scores.arcs[-1, at, 0], 0)
        scores.arcs[at, at] = -np.inf
