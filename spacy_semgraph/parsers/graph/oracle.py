"""Decode from perfect scores, to find the graphs that no network could get right."""

import numpy as np

from ...semgraph import SemGraph
from ...text import Sentence
from ..anchoring.graphs import anchor_junction_tree
from ..confidence import Calibration
from ..request import Request
from ..verdict import accept, refuse
from .decoders import decode_supertags
from .inventory import GraphInventory
from .parsing import GraphParser
from .scores import GraphScores
from .supervision import sketch_of
from .targets import find_graph_target, make_row

_SURE = 20.0
_SECONDS = 5.0


def decode_graph_oracle(sentence: Sentence, gold: SemGraph, inventory: GraphInventory) -> SemGraph:
    """What a parser gives whose scores are those that training aims at."""
    sentence = inventory.tidier(sentence)
    row = make_row(sentence, sketch_of(gold, sentence, inventory), inventory)
    scores = GraphScores(
        *(np.full(shape, -_SURE) for shape in inventory.sizes.shapes(len(sentence)))
    )
    target = find_graph_target(scores, row, inventory, anchor_junction_tree)
    scores.concepts[target.positions, target.tags] = _SURE
    scores.sites[target.positions, target.sites] = _SURE
    scores.roots[target.positions, target.roots] = _SURE
    scores.arcs[tuple(target.links.T)] = _SURE
    request = Request(sentence)
    found = GraphParser(inventory, decode_supertags, _SECONDS).propose(request, scores, np.zeros(0))
    if found is None:
        return refuse(inventory.style, "no_parse")
    return accept(found, Calibration(), request, inventory.style)
