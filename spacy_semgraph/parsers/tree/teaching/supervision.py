"""From a gold tree to a loss."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import ClassVar

from ....errors import SemGraphError
from ....program import Term
from ....semgraph import SemGraph
from ....text import Background, Sentence
from ...formalism import Methods
from ...near_misses import Refused
from ...positions import check_room
from ...request import Request
from ..candidates.lexical_bias import LexicalBias
from ..factors import Factors
from ..learned.gold import Row
from ..learned.inventory import Inventory
from ..rewriting.follow_ups import EDIT
from ..sequence.steps import Lesson
from ..settings import TEACHING
from .recombination import Recombiner
from .rewording import Reworder
from .targets import find_target, slots_of, to_lesson

_KEPT = 20_000


@dataclass
class TreeSupervision:
    tasks: ClassVar[frozenset[str]] = frozenset()

    inventory: Inventory
    methods: Methods
    recombiner: Recombiner
    reworder: Reworder
    newcomers: frozenset[str]
    _changed: dict[tuple[Sentence, Term], Row] = field(default_factory=dict)

    @property
    def joins(self) -> bool:
        return self.reworder.joins

    def row(self, request: Request, gold: SemGraph) -> Row:
        sentence, program = key = request.sentence, tree_of(gold)
        if key in self._changed:
            return self._changed[key]
        row = Row(sentence, self.inventory.gold_nodes(sentence, program))
        check_room(self.inventory.allowed_positions(sentence, row.nodes), len(sentence))
        self.reworder.count(row)
        if self.inventory.chain and len(self._changed) < _KEPT:  # to find a date's words is slow
            self._changed[key] = row
        return row

    def vary(self, row: Row, chance: float) -> Row | Refused:
        background = row.sentence.background
        edits = row.nodes[0].tag.name == EDIT and self.inventory.chain.is_fragment(row.sentence)
        if edits and random.random() < TEACHING.fragments * chance:
            return Refused(replace(row.sentence, background=Background()))
        row = self.recombiner.vary(row, chance) or row
        row = (
            row._replace(sentence=replace(row.sentence, background=background))
            if row.made_up
            else row
        )
        row = self.reworder.vary(row, chance) if self.inventory.second_scorer else row
        text, lowered = row.sentence.text, row.sentence.text.lower()
        can_lower = (
            lowered != text and len(lowered) == len(text) and self.inventory.tidier.ignores_case
        )
        if can_lower and random.random() < TEACHING.lower_case * chance:
            text = lowered
        elif not row.made_up:
            return row
        return Row(replace(row.sentence, text=text, background=background), row.nodes, made_up=True)

    def loss(self, row: Row, factors: Factors) -> tuple[float, Factors, Lesson | None]:
        inventory, (sentence, nodes, _) = self.inventory, row
        matches = inventory.rules.matches(inventory.catalog, sentence)
        slots = slots_of(nodes, inventory)
        scores = LexicalBias(factors, sentence, inventory, matches, gold=nodes).scores(slots)
        options = self.methods.anchorer, None, self.newcomers, slots
        target = find_target(scores, sentence, nodes, inventory, *options)
        self.recombiner.remember(row, target)
        lesson = to_lesson(nodes, target, inventory) if inventory.second_scorer else None
        loss, gradient = self.methods.loss(scores, target)
        return loss, factors.gradient(gradient, slots), lesson

    def mastered(self, rows: Iterable[tuple[Row, Factors]]) -> set[str]:
        return set()


def tree_of(graph: SemGraph) -> Term:
    if graph.term is None:
        raise SemGraphError(f"The program is in {graph.style.notation}, and the rest are trees.")
    return graph.term
