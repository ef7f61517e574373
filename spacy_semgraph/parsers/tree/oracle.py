"""Decode from perfect scores, to find the programs that no network could get right."""

import numpy as np

from ...program import Term
from ...text import Sentence
from ..anchoring.anchorer import anchor_frank_wolfe
from ..request import Request
from .candidates.assembly import assemble
from .candidates.chart import Chart
from .decoding.decoders import decode_cascade
from .learned.gold import GoldNode
from .learned.inventory import Inventory
from .scores import Scores
from .teaching.targets import find_target

_SURE = 20.0
_SECONDS = 5.0


def decode_oracle(sentence: Sentence, program: Term, inventory: Inventory) -> Term | None:
    """What a parser gives whose scores are those that training aims at.

    Raises the same errors as training does for a program that it cannot use.
    """
    sentence = inventory.tidier(sentence)
    nodes = inventory.gold_nodes(sentence, program)
    found = _decode(sentence, nodes, inventory, None)
    if found and inventory.second_scorer and found.orderless_key == program.orderless_key:
        return program  # that scorer chooses the order
    if found != program:
        # Arguments print in the order of their words, so try an anchoring in that order.
        known = [(i, node.spans[0][0]) for i, node in enumerate(nodes) if node.spans]
        indices, words = zip((-1, -1), *known, (len(nodes), len(sentence)), strict=True)
        wishes = np.interp(np.arange(len(nodes)), indices, words)
        found = _decode(
            sentence, nodes, inventory, -_SURE * (np.arange(len(sentence)) - wishes[:, None]) ** 2
        )
    return found


def _decode(
    sentence: Sentence, nodes: list[GoldNode], inventory: Inventory, prior: np.ndarray | None
) -> Term | None:
    n, sizes = len(sentence), inventory.sizes
    flat = Scores.full(n, sizes, 0.0).masked()
    target = find_target(flat, sentence, nodes, inventory, anchor_frank_wolfe, prior)
    scores = Scores.full(n, sizes, -_SURE)
    scores.concepts[target.positions, target.tags] = _SURE
    scores.arcs[target.heads, target.positions, target.labels] = _SURE
    for value in target.values:
        if value.last is None:
            scores.codes[value.word, value.code] = _SURE
        else:
            scores.spans[value.word, value.slot, value.last] = _SURE
            scores.inside[value.word : value.last + 1, value.slot] = _SURE
    chart = Chart(scores.masked(), Request(sentence), inventory)
    tree = decode_cascade(chart.problem, _SECONDS).tree
    if tree is None:
        return None
    restored = inventory.chain.backward(sentence, assemble(chart, tree).program)
    return None if restored.missing else restored.program
