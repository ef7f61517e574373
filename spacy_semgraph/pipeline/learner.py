"""One step of training: anchor each gold program, and push the scores toward it."""

import random
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

import numpy as np
from spacy.training import Example

from ..errors import DataError, ModelError, Problem, SemGraphError, UnsaidError
from ..model.parser import Output, listens, refusal_of, second_scorer_of
from ..parsers.formalism import Supervision
from ..parsers.near_misses import NearMisses, Refused
from ..parsers.request import Request
from ..semgraph import SemGraph
from ..text import Sentence, Tidier
from .annotations import OUT_OF_SCOPE, get_background, get_gold
from .encoding import Limits, Network
from .pairs import SKIPPING, is_strict, problem_with

Row = Any  # a formalism's own kind of row, or ``Refused``
_SHOWN = 5


@dataclass(kw_only=True)
class Learner:
    """The state of a training run, none of which is stored with the model."""

    network: Network
    tidier: Tidier
    supervision: Supervision
    near_misses: NearMisses
    limits: Limits
    attribute: str
    reported: set[str] = field(default_factory=set)

    def row(self, example: Example, graph: SemGraph) -> Row | None:
        """What to learn from an example, or an error that says why it cannot be learned."""
        sentence = self.tidier(self.limits.sentence(example.predicted, joined=bool(graph)))
        if graph:
            self.near_misses.count(sentence, graph)
            return self.supervision.row(Request(sentence), graph)
        if graph.status != OUT_OF_SCOPE.status:
            raise SemGraphError("The row has no program.")
        if refusal_of(self.network.model) is None:
            raise SemGraphError("The model is too old to learn to refuse: call `extend` first.")
        return None if sentence.background.unfinished else Refused(sentence)

    def rows(self, examples: Sequence[Example]) -> list[Row | None]:
        """What to learn from each example. Those that cannot be learned are named, once.

        Such a row of a file is an error, unless the user has said that it may be skipped. A turn
        of a log is none: it shows a request that is better passed on.
        """
        rows: list[Row | None] = [None] * len(examples)
        problems, passed_on = list[Problem](), list[Problem]()
        named, strict = [], False
        for i, example in enumerate(examples):
            graph = get_gold(example, self.attribute)
            try:
                rows[i] = None if graph is None else self.row(example, graph)
            except SemGraphError as error:
                logged = get_background(example.predicted).logged
                if logged and isinstance(error, UnsaidError):
                    rows[i] = Refused(self.tidier(self.limits.sentence(example.x, joined=True)))
                if example.reference.text not in self.reported:
                    problem = problem_with(example.reference, i + 1, error)
                    (problems if rows[i] is None else passed_on).append(problem)
                    named.append(example.reference.text)
                    strict |= is_strict(example) and not logged
        if strict:
            raise DataError([*problems, Problem(problems[0].file, None, SKIPPING)])
        self.reported.update(named)
        if problems:
            count = f"{len(problems)} of {len(examples)} rows"
            warnings.warn(f"{count} cannot be learned:\n{DataError(problems)}", stacklevel=3)
        if passed_on:
            warnings.warn(
                f"{len(passed_on)} of {len(examples)} turns have a value that the user's words do "
                "not give, and are learned as turns to pass on. `spacy semgraph check` lists "
                f"them all.\n{DataError(passed_on[:_SHOWN])}",
                stacklevel=3,
            )
        return rows

    def backpropagate(
        self, examples: Sequence[Example], recombination: float, near_misses: float
    ) -> float:
        """Add the gradients of a batch to the model's, and return its loss."""
        model: Any = self.network.model  # its callback takes more than Thinc's type says
        rows, refusal = self.rows(examples), refusal_of(model)
        sentences = [row.sentence if row else Sentence("", ()) for row in rows]
        n_scored = len(rows)
        if not listens(model):  # that must see the very docs that its upstream saw
            golds = [get_gold(eg, self.attribute) for eg in examples if self.network.reads_chat]
            functions = [gold.nodes[0].concept if gold else None for gold in golds]
            rows, sentences = self._varied(
                rows, functions, recombination, near_misses * bool(refusal)
            )
            n_scored = max(1, sum(not isinstance(row, Refused) for row in rows))
        docs = [example.x for example in examples]
        words = self.network.words(zip(sentences, docs + docs[:1] * len(rows), strict=False))
        if not any(own.tokens for own in words):
            return 0.0
        words[n_scored:] = [own._replace(scored=False) for own in words[n_scored:]]
        outputs, backprop = model.begin_update(words)
        loss, gradients, lessons = self.get_loss(rows[:n_scored], outputs[:n_scored])
        blamed = {i: getattr(row, "blamed", None) for i, row in enumerate(rows) if row}
        d_vectors: dict[int, Any] = {}
        heads: Any = (second_scorer_of(model), lessons), (refusal, blamed)
        for head, taught in heads:
            if head and taught:
                own, found = head.learn([outputs[i].vectors for i in taught], [*taught.values()])
                d_vectors |= {
                    i: d + d_vectors.get(i, 0) for i, d in zip(taught, found, strict=True)
                }
                loss += own
        backprop(gradients, d_vectors)
        return loss

    def _varied(
        self,
        rows: Sequence[Row | None],
        functions: Sequence[str | None],
        recombination: float,
        near_misses: float,
    ) -> tuple[list[Row | None], list[Sentence]]:
        """The rows, some made up, with near misses after them, and the sentences to encode.

        functions: What each row calls, if the network reads chats.
        """
        vary, move = self.supervision.vary, self.near_misses.in_other_chat
        varied = [
            (row if isinstance(row, Refused) else vary(row, recombination), function)
            for row, function in zip_longest(rows, functions)
            if row
        ]
        count = int(near_misses * len(varied) + random.random())
        varied += ((row, None) for row in self.near_misses.make(count))
        varied.sort(key=lambda own: isinstance(own[0], Refused))
        return [row for row, _ in varied], [move(row.sentence, name) for row, name in varied]

    def get_loss(
        self, rows: Sequence[Row | None], outputs: Sequence[Output]
    ) -> tuple[float, list[Any], dict[int, Any]]:
        """The first scorer's loss and gradients, and the second's lessons by their row's index."""
        total, gradients, lessons = 0.0, [], {}
        for i, (row, (scores, *_)) in enumerate(zip(rows, outputs, strict=True)):
            if row is None or isinstance(row, Refused):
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
                    sentence = self.tidier(self.limits.sentence(example.x, joined=True))
                    rows.append((self.supervision.row(Request(sentence), graph), example.x))
        if not rows:
            return set()
        outputs = self.network.score([(row.sentence, doc) for row, doc in rows])
        return self.supervision.mastered((rows[i][0], output.scores) for i, output in outputs)
