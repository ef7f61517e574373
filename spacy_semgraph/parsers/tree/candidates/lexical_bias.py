"""Add what word lists know to the network's scores (the lexicon bias of thesis §5.4.1)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ....text import Match, Sentence, Span
from ..learned.gold import GoldNode
from ..learned.inventory import Inventory
from ..learned.rare_concepts import favour_rare_concepts
from ..learned.slots import phrase_keys
from ..scores import Scores
from ..settings import PRIORS


def with_lexical_bias(
    scores: Scores,
    sentence: Sentence,
    inventory: Inventory,
    matches: Sequence[Match],
    *,
    gold: Sequence[GoldNode] = (),
    names: Sequence[Match] = (),
) -> Scores:
    """Mask the scores, and favour the lexicon's words, catalog phrases and values seen before.

    matches: The catalog phrases in the sentence.
    names: Those from the call's own catalogs. They get the best score of any kind of value,
        so that the catalog decides their kind.
    gold: In training, the row's own nodes. Their values do not count as seen, or the
        network would learn that every value is.
    """
    scores = scores.masked()
    rules = inventory.rules
    concepts = scores.concepts.reshape(len(sentence), inventory.n_positions, -1)
    for word, key in enumerate(sentence.keys):
        if key in inventory.lexicon:
            concepts[word, :, inventory.lexicon[key]] += inventory.biases.lexicon

    own = Counter((node.tag.slot, key) for node in gold for key in phrase_keys(sentence, node))
    biases: dict[tuple[int, Span], float] = {}
    phrases = {code: key for key, code in sentence.phrases().items()}
    for index, (name, slot) in enumerate(inventory.slots.by_name.items()):
        for code in slot.seen.keys() & phrases.keys():
            if slot.seen[code] > own[name, phrases[code]]:
                spans = sentence.trimmed_spans(phrases[code])
                biases.update(((index, span), inventory.biases.seen) for span in spans)
    biases.update(
        ((rules.slots[match.slot], match.span), inventory.biases.catalog) for match in matches
    )
    for (first, last), name, *_ in names:
        words = concepts[first : last + 1]
        as_any = words[..., rules.tag_slots >= 0].max(axis=-1, keepdims=True)
        words[..., rules.tag_slots == rules.slots[name]] = as_any
    if biases:
        starting, inside = np.zeros((2, *scores.inside.shape))
        for (index, (first, last)), bias in biases.items():
            scores.spans[first, index, last] += bias
            starting[first, index] = max(starting[first, index], bias)
            inside[first : last + 1, index] = np.maximum(inside[first : last + 1, index], bias)
        scores.inside[:] += inside
        concepts[:, 0] += np.where(rules.tag_slots >= 0, starting[:, rules.tag_slots], 0)
    return scores


def with_priors(scores: Scores, sentence: Sentence, inventory: Inventory) -> Scores:
    """The scores to decode from.

    Whether a position holds a node is left to its concept scores, so its best arc scores 0.
    A connective is there for its arguments' sake, so its own score counts for little.
    """
    arcs = scores.arcs - scores.arcs.max(axis=(0, 2), keepdims=True)
    scores = scores._replace(concepts=scores.concepts.copy(), arcs=arcs)
    if inventory.written:
        _lean_on_words(scores, sentence, inventory)
    for tag in inventory.connective_tags:
        scores.concepts[:, tag] = (
            PRIORS.connective_weight * scores.concepts[:, tag] - PRIORS.connective_cost
        )
    favour_rare_concepts(scores, sentence, inventory.rare_concepts, inventory.n_positions)
    return scores


def _lean_on_words(scores: Scores, sentence: Sentence, inventory: Inventory) -> None:
    """On a structure that training lacked, the network's arcs are overconfident and its concepts
    drift toward a familiar program. What each word says on its own still holds there.

    That takes a written grammar: induced types are too loose to keep stray concepts out.
    """
    scores.arcs[:] *= PRIORS.arc_weight
    usual = PRIORS.usual_affinity * (inventory.rules.tag_slots < 0)
    firsts = scores.concepts[:: inventory.n_positions]
    for row, key, code in zip(firsts, sentence.keys, sentence.hashes, strict=True):
        if code in inventory.tag_affinities:
            tags, bonuses = inventory.tag_affinities[code]
            row -= usual
            row[tags] += bonuses
        if key in inventory.lexicon:
            row[inventory.lexicon[key]] += inventory.biases.lexicon
