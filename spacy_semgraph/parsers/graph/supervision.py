"""From a gold graph to a loss."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...errors import SemGraphError
from ...semgraph import SemGraph
from ...text import Sentence
from ..formalism import Methods
from ..request import Request
from .inventory import GraphInventory
from .recombination import GraphRecombiner
from .scores import GraphScores
from .sketch import Sketch
from .targets import GraphRow, find_graph_target, make_row


@dataclass
class GraphSupervision:
    tasks: ClassVar[frozenset[str]] = frozenset(["concepts", "supertags", "arcs"])
    joins: ClassVar[bool] = False

    inventory: GraphInventory
    methods: Methods
    recombiner: GraphRecombiner

    def row(self, request: Request, gold: SemGraph) -> GraphRow:
        sentence = request.sentence
        return make_row(sentence, sketch_of(gold, sentence, self.inventory), self.inventory)

    def vary(self, row: GraphRow, chance: float) -> GraphRow:
        return self.recombiner.vary(row, chance)

    def loss(self, row: GraphRow, scores: GraphScores) -> tuple[float, GraphScores, None]:
        target = find_graph_target(scores, row, self.inventory, self.methods.anchorer)
        return *self.methods.loss(scores, target), None

    def mastered(self, rows: Iterable[tuple[GraphRow, GraphScores]]) -> set[str]:
        tasks = set(self.tasks)
        for row, scores in rows:
            target = find_graph_target(scores, row, self.inventory, self.methods.anchorer)
            at, heads, children, labels = target.positions, *target.links.T
            right = {
                "concepts": _picks(scores.concepts, (at,), target.tags),
                "supertags": (scores.sites[at].argmax(axis=1) == target.sites).all()
                and (scores.roots[at].argmax(axis=1) == target.roots).all(),
                "arcs": _picks(scores.arcs, (heads, children), labels),
            }
            tasks = {task for task in tasks if right[task]}
            if not tasks:
                break
        # Those of loose graphs are no task, and must not stop the encoder by themselves.
        return set() if self.inventory.transform.loose and tasks == {"supertags"} else tasks


def sketch_of(graph: SemGraph, sentence: Sentence, inventory: GraphInventory) -> Sketch:
    if graph.net is None or graph.style.notation != inventory.style.notation:
        notations = graph.style.notation, inventory.style.notation
        raise SemGraphError("The program is in {}, and the rest are in {}.".format(*notations))
    return inventory.transform.forward(graph.net, sentence, inventory.catalog)


def _picks(logits: np.ndarray, places: tuple[np.ndarray, ...], classes: np.ndarray) -> bool:
    """Whether the best classes are these at these places, and "none" everywhere else."""
    used = logits.max(axis=-1, initial=0) > 0
    if used.sum() != len(classes) or not used[places].all():
        return False
    return not len(classes) or bool((logits[places].argmax(axis=-1) == classes).all())
