"""What a corpus scores besides exact match: its cases, and the answers that programs give."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import SemGraphError
from ..program import Term
from ..report import Outcome
from ..semgraph import SemGraph
from . import clevr, geoquery, scan
from .corpus import Answer, CannotExecute, Corpus

KEY_FILE = "about.json"
_EXECUTORS: dict[str, Callable[[Term, Any], Any]] = {
    "clevr": clevr.execute,
    "geoquery": geoquery.execute,
    "scan": scan.execute,
}


@dataclass(kw_only=True)
class AnswerKey:
    """What a converted folder keeps of a ``Corpus`` for scoring.

    ``cases`` and ``answers`` are empty, or follow the test rows, with the unreadable ones last.
    """

    corpus: str
    split: str
    notes: list[str]
    cases: list[str | None]
    groups: dict[str, list[str]] = field(default_factory=dict)
    answers: list[Answer | None] = field(default_factory=list)
    worlds: dict[str, Any] = field(default_factory=dict)
    questions: list[tuple[str, Answer]] = field(default_factory=list)

    @classmethod
    def from_corpus(cls, name: str, split: str, corpus: Corpus) -> "AnswerKey":
        test = corpus.test
        lines = [row.line for row in test.rows] + [problem.line or 0 for problem in test.problems]
        return cls(
            corpus=name,
            split=split,
            notes=test.notes,
            cases=[corpus.cases.get(line) for line in lines] if corpus.cases else [],
            groups=corpus.groups,
            answers=[corpus.answers.get(line) for line in lines] if corpus.answers else [],
            worlds=corpus.worlds,
            questions=corpus.questions,
        )

    @classmethod
    def from_disk(cls, folder: Path) -> "AnswerKey":
        if not (folder / KEY_FILE).is_file():
            raise SemGraphError(f"{folder / KEY_FILE} is missing: convert the split first.")
        return cls(**json.loads((folder / KEY_FILE).read_bytes()))

    def to_disk(self, folder: Path) -> None:
        (folder / KEY_FILE).write_text(json.dumps(vars(self)), "utf-8")

    def score(self, outcomes: Sequence[Outcome]) -> dict[str, Any]:
        """The denotation accuracy, and the scores of each case and of each group of cases."""
        marks = {"exact": [outcome.right for outcome in outcomes]}
        scores: dict[str, Any] = {}
        if self.answers:
            both = zip(outcomes, self.answers, strict=True)
            marks["denotation"] = [self.gives(row.predicted, answer) for row, answer in both]
            scores["denotation"] = sum(marks["denotation"]) / len(outcomes)

        def summary(rows: list[int]) -> dict[str, float]:
            shares = {name: sum(own[i] for i in rows) / len(rows) for name, own in marks.items()}
            return {"rows": len(rows), **shares}

        rows_of = defaultdict(list)
        for index, case in enumerate(self.cases):
            if case is not None:
                rows_of[case].append(index)
        if rows_of:
            scores["cases"] = {case: summary(rows_of[case]) for case in sorted(rows_of)}
        if self.groups:
            scores["groups"] = {
                group: summary([index for case in cases for index in rows_of[case]])
                for group, cases in self.groups.items()
            }
        return scores

    def score_questions(self, graphs: Sequence[SemGraph]) -> dict[str, float]:
        """Score the parses of the questions that have an answer but no program."""
        both = zip(graphs, self.questions, strict=True)
        right = sum(self.gives(graph, answer) for graph, (_, answer) in both)
        return {"rows": len(graphs), "denotation": right / len(graphs)}

    def gives(self, graph: SemGraph, answer: Answer | None) -> bool:
        """A program that fails is wrong, and so is any for a row whose own program failed."""
        if answer is None or not isinstance(graph.term, Term):
            return False
        value, world = answer
        try:
            return bool(_EXECUTORS[self.corpus](graph.term, self.worlds.get(world)) == value)
        except CannotExecute:
            return False
