"""One step of training: anchor each gold program, and push the scores toward it."""

import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from spacy.training import Example

from ..errors import DataError, ModelError, Problem, SemGraphError
from ..model.parser import Output, listens, second_scorer_of
from ..parsers.formalism import Supervision
from ..parsers.request import Request
from ..semgraph import SemGraph
from ..text import Sentence, Tidier
from .annotations import OUT_OF_SCOPE, get_gold
from .encoding import Limits, Network
from .pairs import SKIPPING, is_strict, problem_with

Row = Any  # a formalism's own kind of row


@dataclass(kw_only=True)
class Learner:
    """The state of a training run, none of which is stored with the model."""

    network: Network
    tidier: Tidier
    supervision: Supervision
    limits: Limits
    attribute: str
    reported: set[str] = field(default_factory=set)

    def row(self, example: Example, graph: SemGraph) -> Row:
        """What to learn from an example, or an error that says why it cannot be learned."""
        sentence = self.limits.sentence(example.predicted)
        if not graph and graph.status != OUT_OF_SCOPE.status:
            raise SemGraphError("The row has no program.")
        return self.supervision.row(Request(self.tidier(sentence)), graph)

    def rows(self, examples: Sequence[Example]) -> list[Row | None]:
        """What to learn from each example. Those that cannot be learned are named, once.

        Such a row of a file is an error, unless the user has said that it may be skipped.
        """
        rows: list[Row | None] = [None] * len(examples)
        problems, strict = [], False
        for i, example in enumerate(examples):
            graph = get_gold(example, self.attribute)
            try:
                if graph is not None:
                    rows[i] = self.row(example, graph)
            except SemGraphError as error:
                if example.reference.text not in self.reported:
                    problems.append(problem_with(example.reference, i + 1, error))
                    strict |= is_strict(example)
        if strict:
            raise DataError([*problems, Problem(problems[0].file, None, SKIPPING)])
        if problems:
            lost = (eg for eg, row in zip(examples, rows, strict=True) if row is None)
            self.reported.update(example.reference.text for example in lost)
            count = f"{len(problems)} of {len(examples)} rows"
            warnings.warn(f"{count} cannot be learned:\n{DataError(problems)}", stacklevel=3)
        return rows

    def backpropagate(self, examples: Sequence[Example], recombination: float) -> float:
        """Add the gradients of a batch to the model's, and return its loss."""
        rows = self.rows(examples)
        if not listens(self.network.model):  # that must see the very docs that its upstream saw
            rows = [self.supervision.vary(row, recombination) for row in rows if row]
        sentences = (row.sentence if row else Sentence("", ()) for row in rows)
        words = self.network.words(zip(sentences, (eg.x for eg in examples), strict=False))
        if not any(len(doc) for doc, _ in words):
            return 0.0
        model: Any = self.network.model  # its callback takes more than Thinc's type says
        outputs, backprop = model.begin_update(words)
        loss, gradients, lessons = self.get_loss(rows, outputs)
        d_vectors = {}
        if lessons and (second := second_scorer_of(model)):
            own, found = second.learn([outputs[i].vectors for i in lessons], [*lessons.values()])
            loss, d_vectors = loss + own, dict(zip(lessons, found, strict=True))
        backprop(gradients, d_vectors)
        return loss

    def get_loss(
        self, rows: Sequence[Row | None], outputs: Sequence[Output]
    ) -> tuple[float, list[Any], dict[int, Any]]:
        """The first scorer's loss and gradients, and the second's lessons by their row's index."""
        total, gradients, lessons = 0.0, [], {}
        for i, (row, (scores, _)) in enumerate(zip(rows, outputs, strict=True)):
            if row is None:
                gradients.append(scores._make(map(np.zeros_like, scores)))
                continue
            if not all(np.isfinite(array).all() for array in scores):
                raise ModelError("The scores are no longer finite: lower the learning rate.")
            loss, gradient, lesson = self.supervision.loss(row, scores)
            total += loss
            gradients.append(gradient)
            if lesson is not None:
                lessons[i] = lesson
        return total, gradients, lessons

    def mastered(self, examples: Iterable[Example]) -> set[str]:
        """The tasks that the parser gets right on all of these that it could learn."""
        rows = []
        for example in examples:
            with suppress(SemGraphError):
                if graph := get_gold(example, self.attribute):
                    rows.append((self.row(example, graph), example.x))
        if not rows:
            return set()
        outputs = self.network.score([(row.sentence, doc) for row, doc in rows])
        return self.supervision.mastered((rows[i][0], output.scores) for i, output in outputs)
