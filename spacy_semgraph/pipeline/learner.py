"""One step of training: anchor each gold tree, and push the scores toward it."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from spacy.training import Example
from thinc.api import Model

from ..errors import DataError, ModelError, SemGraphError
from ..inference import Inventory, Recombiner, Row, Scores, find_target, with_hints
from ..inference.anchoring import Anchorer
from ..model import Loss, Output, Words, listens
from .annotations import get_gold
from .encoding import Limits, to_words
from .examples import to_row
from .pairs import problem_with

_PASS_COST = 60  # running the encoder once more costs about as much as this many tokens


@dataclass(kw_only=True)
class Learner:
    """The state of a training run, none of which is stored with the model."""

    model: Model
    inventory: Inventory
    limits: Limits
    attribute: str
    anchorer: Anchorer
    loss: Loss
    recombiner: Recombiner
    reported: set[str] = field(default_factory=set)

    def rows(self, examples: Sequence[Example]) -> list[Row | None]:
        """What to learn from each example. Those that cannot be learned are named, once."""
        rows: list[Row | None] = [None] * len(examples)
        problems = []
        for i, example in enumerate(examples):
            graph = get_gold(example, self.attribute)
            try:
                if graph is not None:
                    rows[i] = to_row(example, graph, self.inventory, self.limits)
            except SemGraphError as error:
                if example.reference.text not in self.reported:
                    problems.append(problem_with(example.reference, i + 1, error))
        if problems:
            lost = (eg for eg, row in zip(examples, rows, strict=True) if row is None)
            self.reported.update(example.reference.text for example in lost)
            count = f"{len(problems)} of {len(examples)} rows"
            warnings.warn(f"{count} cannot be learned:\n{DataError(problems)}", stacklevel=3)
        return rows

    def backpropagate(self, examples: Sequence[Example], recombination: float) -> float:
        """Add the gradients of a batch to the model's, and return its loss."""
        total = 0.0
        for rows, words in self._batches(examples, recombination):
            if any(len(doc) for doc, _ in words):
                outputs, backprop = self.model.begin_update(words)
                loss, gradients = self.get_loss(rows, outputs)
                backprop(gradients)
                total += loss
        return total

    def _batches(
        self, examples: Sequence[Example], recombination: float
    ) -> list[tuple[Sequence[Row | None], list[Words]]]:
        rows = self.rows(examples)
        if listens(self.model):  # it must see the very docs that its upstream component saw
            words = [
                to_words(row.sentence, eg.x.vocab, eg.x) if row else Words(eg.x, [])
                for eg, row in zip(examples, rows, strict=True)
            ]
            return [(rows, words)]
        varied = [self.recombiner.vary(row, recombination) or row for row in rows if row]
        return [
            (group, [to_words(row.sentence, examples[0].x.vocab) for row in group])
            for group in _by_length(varied)
        ]

    def get_loss(
        self, rows: Sequence[Row | None], outputs: Sequence[Output]
    ) -> tuple[float, list[Scores]]:
        total, gradients = 0.0, []
        for row, (scores, _) in zip(rows, outputs, strict=True):
            if row is None:
                gradients.append(Scores(*map(np.zeros_like, scores)))
                continue
            if not all(np.isfinite(array).all() for array in scores):
                raise ModelError("The scores are no longer finite: lower the learning rate.")
            matches = self.inventory.catalog.matches(row.sentence)
            scores = with_hints(scores, row.sentence, self.inventory, matches, gold=row.nodes)
            target = find_target(scores, row.sentence, row.nodes, self.inventory, self.anchorer)
            self.recombiner.remember(row, target)
            loss, gradient = self.loss(scores, target)
            total += loss
            gradients.append(gradient)
        return total, gradients


def _by_length(rows: list[Row]) -> list[list[Row]]:
    """Split the longest rows off a batch, if that saves enough padding."""
    rows = sorted(rows, key=lambda row: len(row.sentence))
    savings = [(i + 1) * (len(rows[-1].sentence) - len(row.sentence)) for i, row in enumerate(rows)]
    if max(savings, default=0) <= _PASS_COST:
        return [rows]
    cut = savings.index(max(savings)) + 1
    return [rows[:cut], rows[cut:]]
