"""What decoding adds to the scores, and training does not."""

from ....text import Sentence
from ..learned.inventory import Inventory
from ..learned.rare_concepts import favour_rare_concepts
from ..scores import Scores
from ..settings import PRIORS


def with_priors(scores: Scores, sentence: Sentence, inventory: Inventory) -> Scores:
    """The scores to decode from.

    Whether a position holds a node is left to its concept scores, so its best arc scores 0.
    A connective is there for its arguments' sake, so its own score counts for little.
    """
    arcs = scores.arcs - scores.arcs.max(axis=(0, 2), keepdims=True)
    scores = scores._replace(concepts=scores.concepts.copy(), arcs=arcs)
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
