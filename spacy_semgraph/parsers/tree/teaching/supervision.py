"""From a gold tree to a loss."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import ClassVar

from ....errors import SemGraphError
from ....program import Term
from ....semgraph import SemGraph
from ...formalism import Methods
from ...positions import check_room
from ...request import Request
from ..candidates.lexical_bias import with_lexical_bias
from ..learned.gold import Row
from ..learned.inventory import Inventory
from ..scores import Scores
from ..sequence.steps import Lesson
from ..settings import TEACHING
from .recombination import Recombiner
from .targets import find_target, to_lesson


@dataclass
class TreeSupervision:
    tasks: ClassVar[frozenset[str]] = frozenset()

    inventory: Inventory
    methods: Methods
    recombiner: Recombiner
    newcomers: frozenset[str]

    def row(self, request: Request, gold: SemGraph) -> Row:
        sentence = request.sentence
        nodes = self.inventory.gold_nodes(sentence, tree_of(gold)) if gold else []
        if nodes:
            check_room(self.inventory.allowed_positions(sentence, nodes), len(sentence))
        return Row(sentence, nodes)

    def vary(self, row: Row, chance: float) -> Row:
        row = self.recombiner.vary(row, chance) or row
        text, lowered = row.sentence.text, row.sentence.text.lower()
        can_lower = (
            lowered != text and len(lowered) == len(text) and self.inventory.tidier.ignores_case
        )
        if can_lower and random.random() < TEACHING.lower_case * chance:
            return Row(replace(row.sentence, text=lowered), row.nodes, made_up=True)
        return row

    def loss(self, row: Row, scores: Scores) -> tuple[float, Scores, Lesson | None]:
        inventory, (sentence, nodes, _) = self.inventory, row
        matches = inventory.rules.matches(inventory.catalog, sentence)
        scores = with_lexical_bias(scores, sentence, inventory, matches, gold=nodes)
        target = find_target(
            scores, sentence, nodes, inventory, self.methods.anchorer, newcomers=self.newcomers
        )
        self.recombiner.remember(row, target)
        lesson = to_lesson(nodes, target, inventory) if inventory.second_scorer else None
        return *self.methods.loss(scores, target), lesson

    def mastered(self, rows: Iterable[tuple[Row, Scores]]) -> set[str]:
        return set()


def tree_of(graph: SemGraph) -> Term:
    if graph.term is None:
        raise SemGraphError(f"The program is in {graph.style.notation}, and the rest are trees.")
    return graph.term
