"""Parse rows that have a gold program, and choose a threshold by the outcome."""

import math
from collections.abc import Sequence
from pathlib import Path

from spacy.language import Language
from tqdm import tqdm

from ..parsers.verdict import at_any_doubt
from ..pipeline.component import find_parser
from ..pipeline.pairs import Pair, Pairs, to_doc
from ..report import Outcome, Point, choose_threshold, rows_needed
from ..semgraph import SemGraph

_TIMES, _MOST_ROWS = (2, 3, 4, 6, 8, 12, 16, 32, 64), 50_000
UNCHECKED = (
    "The router answered some of these requests with no running check, so the log lacks the easy "
    "ones and gives no threshold. Run it with a check above 0, or in shadow mode."
)


def parse_pairs(nlp: Language, rows: Sequence[Pair]) -> list[SemGraph]:
    attribute, docs = find_parser(nlp).attribute, nlp.pipe(to_doc(nlp, row) for row in rows)
    shown = tqdm(docs, total=len(rows), leave=False, delay=2, disable=None)
    return [doc._.get(attribute) for doc in shown]


def parse_rows(nlp: Language, pairs: Pairs) -> list[Outcome]:
    """An outcome for each row, and after them one for each row that could not be read."""
    outcomes = [
        Outcome(
            row.text,
            row.graph,
            at_any_doubt(graph),
            f"{Path(row.file).name}:{row.line}",
            not graph,
            row.provenance.weight,
            row.kind,
        )
        for row, graph in zip(pairs.rows, parse_pairs(nlp, pairs.rows), strict=True)
    ]
    nothing = SemGraph(None, status="empty")
    return outcomes + [
        Outcome("", None, nothing, f"{Path(p.file).name}:{p.line}") for p in pairs.problems
    ]


def find_threshold(outcomes: Sequence[Outcome], precision: float) -> tuple[Point | None, str]:
    """The threshold that can be relied on for a precision, and what to tell the user."""
    if point := choose_threshold(outcomes, precision):
        point = point._replace(threshold=max(math.floor(point.threshold * 1e6), 1) / 1e6)
        return point, (
            f"At a precision of {precision:.1%}, {point.coverage:.1%} of the rows are answered: "
            f"the threshold is {point.threshold}."
        )
    message = f"No threshold can be shown to give a precision of {precision:.1%}"
    least = rows_needed(precision)
    times = (n for n in _TIMES if n * len(outcomes) <= _MOST_ROWS)
    enough = next((n for n in times if choose_threshold([*outcomes] * n, precision)), None)
    if enough is None and sum(bool(row.predicted) for row in outcomes) >= least:
        return None, f"{message}: even the surest answers are wrong too often."
    more = f" About {enough * len(outcomes):,} rows like these would do." if enough else ""
    return None, (
        f"{message}: {len(outcomes):,} rows are too few. It takes {least:,} answers with none "
        f"wrong, and more for each that is.{more}"
    )
