"""``spacy semgraph evaluate``."""

import json
import math
from pathlib import Path
from typing import Annotated

from spacy.language import Language
from tqdm import tqdm
from typer import Exit, Option

from ..errors import SemGraphError
from ..pipeline.component import find_parser
from ..pipeline.pairs import Pairs, read_out_of_scope
from ..pipeline.scorer import score_pairs
from ..report import Outcome, at_precision, auroc, render_report
from ..semgraph import SemGraph
from ..tables import ReadOptions
from . import common

PRECISION = 0.98


def evaluate_cli(
    model: common.ModelName,
    file: common.File,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A JSON file for the scores.")
    ] = None,
    errors: Annotated[bool, Option("--errors", help="Print each wrong parse.")] = False,
    report: Annotated[Path | None, Option(help="An HTML file for the scores and errors.")] = None,
    against: Annotated[
        str | None, Option(help="An older model to compare with, row by row.")
    ] = None,
    max_broken: Annotated[
        int | None, Option(help="Fail if more rows are broken than this.", min=0)
    ] = None,
    precision: Annotated[
        float, Option(help="The precision to find a threshold for.", min=0, max=1)
    ] = PRECISION,
    threshold: common.Threshold = None,
    out_of_scope: common.OutOfScope = None,
    catalog: common.CatalogFile = None,
    gpu_id: common.Gpu = -1,
    text_column: common.TextColumn = None,
    program_column: common.ProgramColumn = None,
    delimiter: common.Delimiter = None,
    encoding: common.Encoding = None,
    sheet: common.Sheet = None,
    programs: common.Programs = None,
    notation: common.Notation = None,
) -> None:
    """Score a parser. Every row counts: one that cannot be read is named, and is wrong."""
    if max_broken is not None and against is None:
        raise SemGraphError("--max-broken needs an older model: give it with --against.")
    if output and report and output.resolve() == report.resolve():
        raise SemGraphError(f"--output and --report both name {output}: give each its own file.")
    for target in (output, report):
        common.refuse_overwrite(target, file, programs, catalog, out_of_scope)
    options = ReadOptions(text_column, program_column, delimiter, encoding, sheet, programs)
    pairs = common.read(file, options, notation)
    pairs.rows += read_out_of_scope(out_of_scope) if out_of_scope else []
    common.say(*(f"{problem}\n    This row counts as wrong." for problem in pairs.problems))
    outcomes = parse_rows(common.load(model, catalog, gpu_id, threshold), pairs)
    for outcome in outcomes if errors else ():
        if outcome.gold is not None and not outcome.right:
            print(_show(outcome, gold=outcome.gold, got=outcome.predicted))
    scores = score_outcomes(outcomes, precision)
    if against is not None:
        scores |= _compare(
            parse_rows(common.load(against, catalog, gpu_id, threshold), pairs), outcomes
        )
    if output is not None:
        write_file(output, json.dumps(scores, indent=2) + "\n")
    if report is not None:
        write_file(report, render_report(outcomes, scores, f"{Path(model).name} on {file.name}"))
    if max_broken is not None and (scores["broken"] or 0) > max_broken:
        common.say(f"Failed: more than {common.plural(max_broken, 'row')} broken.")
        raise Exit(1)


def parse_texts(nlp: Language, texts: list[str]) -> list[SemGraph]:
    attribute = find_parser(nlp).attribute
    docs = tqdm(nlp.pipe(texts), total=len(texts), leave=False, delay=2)
    return [doc._.get(attribute) for doc in docs]


def parse_rows(nlp: Language, pairs: Pairs) -> list[Outcome]:
    """An outcome for each row, and after them one for each row that could not be read."""
    graphs = parse_texts(nlp, [row.text for row in pairs.rows])
    outcomes = [
        Outcome(row.text, row.graph, graph, f"{Path(row.file).name}:{row.line}")
        for row, graph in zip(pairs.rows, graphs, strict=True)
    ]
    nothing = SemGraph(None, status="empty")
    return outcomes + [
        Outcome("", None, nothing, f"{Path(p.file).name}:{p.line}") for p in pairs.problems
    ]


def score_outcomes(outcomes: list[Outcome], precision: float) -> dict[str, float | None]:
    """Print the main scores, and return them all."""
    right, point = sum(row.right for row in outcomes), at_precision(outcomes, precision)
    rows = common.plural(len(outcomes), "row")
    print(f"Exact match (semgraph_exact): {right / len(outcomes):.1%}, {right:,} of {rows}.")
    if point is None:
        print(f"No threshold gives a precision of {precision:.1%}.")
    else:
        print(
            f"At a precision of {precision:.1%}, {point.coverage:.1%} of the rows are answered: "
            f"the threshold is {math.floor(point.threshold * 1e6) / 1e6}."
        )
    return {
        **score_pairs((outcome.gold, outcome.predicted) for outcome in outcomes),
        "rows": len(outcomes),
        "answered": sum(bool(outcome.predicted) for outcome in outcomes) / len(outcomes),
        "confidence_auroc": auroc(outcomes),
        "wanted_precision": precision,
        "answered_at_precision": point.coverage if point else 0.0,
        "threshold": point and point.threshold,
    }


def _compare(before: list[Outcome], after: list[Outcome]) -> dict[str, float | None]:
    counts: dict[str, float | None] = {}
    for name, now_right in (("mended", True), ("broken", False)):
        both = zip(before, after, strict=True)
        changed = [(old, new) for old, new in both if old.right != new.right == now_right]
        print(f"\n{name.capitalize()}: {common.plural(len(changed), 'row')}.")
        for old, new in changed:
            print(_show(new, old=old.predicted, new=new.predicted))
        counts[name] = len(changed)
    return counts


def _show(outcome: Outcome, **graphs: SemGraph) -> str:
    lines = (f"    {name + ':':<6}{graph or f'({graph.status})'}" for name, graph in graphs.items())
    return "\n".join([f"{outcome.place}: {outcome.text}", *lines])


def write_file(path: Path, content: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, "utf-8")
