"""What training does differently for trees and for general graphs."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..errors import SemGraphError
from ..graph import Net, Term
from ..inference import Inventory, Recombiner, Row, Scores, find_target, graphs, with_hints
from ..inference.anchoring import Anchorer, GraphAnchorer
from ..inference.graphs import GraphInventory, GraphRecombiner, GraphRow, GraphScores
from ..model import GraphLoss, Loss
from ..semgraph import SemGraph
from ..values import Sentence

TASKS = ("concepts", "supertags", "arcs")


@dataclass
class TreeTeacher:
    inventory: Inventory
    anchorer: Anchorer
    loss: Loss
    recombiner: Recombiner
    newcomers: frozenset[str]

    def row(self, sentence: Sentence, graph: SemGraph) -> Row:
        """What to learn, or an error that says why it cannot be. No program is out of scope."""
        if not graph:
            return Row(sentence, [])
        nodes = self.inventory.gold_nodes(sentence, tree_of(graph))
        if not self.inventory.fits(sentence, nodes):
            raise SemGraphError(
                f"The program's {len(nodes)} nodes cannot be anchored on their words, "
                f"at {self.inventory.n_positions} to a word."
            )
        return Row(sentence, nodes)

    def vary(self, row: Row, chance: float) -> Row:
        return self.recombiner.vary(row, chance) or row

    def teach(self, row: Row, scores: Scores) -> tuple[float, Scores]:
        """Anchor the row, and return the loss and its gradient."""
        matches = self.inventory.catalog.matches(row.sentence)
        scores = with_hints(scores, row.sentence, self.inventory, matches, gold=row.nodes)
        target = find_target(
            scores, row.sentence, row.nodes, self.inventory, self.anchorer, newcomers=self.newcomers
        )
        self.recombiner.remember(row, target)
        return self.loss(scores, target)


@dataclass
class GraphTeacher:
    inventory: GraphInventory
    anchorer: GraphAnchorer
    loss: GraphLoss
    recombiner: GraphRecombiner

    def row(self, sentence: Sentence, graph: SemGraph) -> GraphRow:
        sketch = graphs.Sketch((), ())
        if graph:
            sketch = self.inventory.transform.forward(net_of(graph, self.inventory), sentence)
        return graphs.make_row(sentence, sketch, self.inventory)

    def vary(self, row: GraphRow, chance: float) -> GraphRow:
        return self.recombiner.vary(row, chance)

    def teach(self, row: GraphRow, scores: GraphScores) -> tuple[float, GraphScores]:
        target = graphs.find_graph_target(scores, row, self.inventory, self.anchorer)
        return self.loss(scores, target)

    def mastered(self, rows: Iterable[tuple[GraphRow, GraphScores]]) -> set[str]:
        """The tasks whose best-scoring choices are right on every row."""
        tasks = set(TASKS)
        for row, scores in rows:
            target = graphs.find_graph_target(scores, row, self.inventory, self.anchorer)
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
        return tasks


def tree_of(graph: SemGraph) -> Term:
    if graph.term is None:
        raise SemGraphError(f"The program is in {graph.style.notation}, and the rest are trees.")
    return graph.term


def net_of(graph: SemGraph, inventory: GraphInventory) -> Net:
    if graph.net is None or graph.style.notation != inventory.style.notation:
        notations = graph.style.notation, inventory.style.notation
        raise SemGraphError("The program is in {}, and the rest are in {}.".format(*notations))
    return graph.net


def _picks(logits: np.ndarray, places: tuple[np.ndarray, ...], classes: np.ndarray) -> bool:
    """Whether the best classes are these at these places, and "none" everywhere else."""
    used = logits.max(axis=-1, initial=0) > 0
    if used.sum() != len(classes) or not used[places].all():
        return False
    return not len(classes) or bool((logits[places].argmax(axis=-1) == classes).all())
