"""What decoding adds to the scores, and training does not."""

import numpy as np

from ....text import Sentence
from ..factors import Factors
from ..learned.inventory import Inventory
from ..learned.rare_concepts import called_for, favour_rare_concepts, open_arcs
from ..scores import Scores
from ..settings import PRIORS


class Steering:
    """On a structure that training lacked, the network's arcs are overconfident and its concepts
    drift toward a familiar program. What each word says on its own still holds there.
    """

    def __init__(self, sentence: Sentence, inventory: Inventory) -> None:
        self._sentence, self._inventory = sentence, inventory
        self._rare = called_for(sentence, inventory.rare_concepts, inventory.n_positions)

    def concepts(self, scores: np.ndarray) -> np.ndarray:
        """A connective is there for its arguments' sake, so its own score counts for little."""
        concepts, sentence, inventory = scores.copy(), self._sentence, self._inventory
        usual = PRIORS.usual_affinity * (inventory.rules.tag_slots < 0)
        firsts = concepts[:: inventory.n_positions]
        for row, key, code in zip(firsts, sentence.keys, sentence.hashes, strict=True):
            if code in inventory.tag_affinities:
                tags, bonuses = inventory.tag_affinities[code]
                row -= usual
                row[tags] += bonuses
            if key in inventory.lexicon:
                row[inventory.lexicon[key]] += inventory.biases.lexicon
        for tag in inventory.connective_tags:
            concepts[:, tag] = PRIORS.connective_weight * concepts[:, tag] - PRIORS.connective_cost
        favour_rare_concepts(concepts, self._rare)
        return concepts

    def arcs(self, scores: np.ndarray, factors: Factors | Scores) -> np.ndarray:
        """Whether a position holds a node is left to its concept scores, so its best arc scores 0.

        scores: Those of some labels. The best arc may have another.
        """
        whole = scores.shape[2] == len(self._inventory.rules.labels)
        arcs = scores - (scores.max(axis=(0, 2)) if whole else factors.best_arcs())[:, None]
        arcs *= PRIORS.arc_weight
        open_arcs(arcs, self._rare, self._inventory.n_positions)
        return arcs
