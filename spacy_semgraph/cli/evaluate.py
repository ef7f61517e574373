"""``spacy semgraph evaluate``."""

import json
import math
from pathlib import Path
from typing import Annotated

from spacy.language import Language
from tqdm import tqdm
from typer import Exit, Option

from ..errors import SemGraphError
from ..parsers.verdict import at_any_doubt
from ..pipeline.component import find_parser
from ..pipeline.pairs import Pairs, read_out_of_scope
from ..pipeline.scorer import score_pairs
from ..report import Outcome, Point, at_precision, auroc, render_report
from ..semgraph import SemGraph
from ..text import sentence_key
from ..training.runs import stored_rows
from . import common, outputs

PRECISION = 0.98


@common.with_reading_flags
def evaluate_cli(
    model: common.ModelName,
    reading: common.Reading,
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
) -> None:
    """Score a parser. Every row counts: one that cannot be read is named, and is wrong."""
    if max_broken is not None and against is None:
        raise SemGraphError("--max-broken needs an older model: give it with --against.")
    if output and report and output.resolve() == report.resolve():
        raise SemGraphError(f"--output and --report both name {output}: give each its own file.")
    for target, check in ((output, outputs.check_scores), (report, outputs.check_report)):
        if target is not None:
            check(target, [file, reading.programs, catalog, out_of_scope])
    pairs = reading.read(file)
    pairs.rows += read_out_of_scope(out_of_scope) if out_of_scope else []
    common.say(*(f"{problem}\n    This row counts as wrong." for problem in pairs.problems))
    nlp = common.load(model, catalog, gpu_id, threshold)
    outcomes = parse_rows(nlp, pairs)
    for outcome in outcomes if errors else ():
        if outcome.gold is not None and not outcome.right:
            print(_show(outcome, gold=outcome.gold, got=outcome.predicted))
    scores = score_outcomes(outcomes, precision, nlp)
    if against is not None:
        scores |= _compare(
            parse_rows(common.load(against, catalog, gpu_id, threshold), pairs), outcomes
        )
    if output is not None:
        outputs.write_file(output, json.dumps(scores, indent=2) + "\n")
    if report is not None:
        page = render_report(outcomes, scores, f"{Path(model).name} on {file.name}")
        outputs.write_file(report, page)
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
        Outcome(
            row.text, row.graph, at_any_doubt(graph), f"{Path(row.file).name}:{row.line}", not graph
        )
        for row, graph in zip(pairs.rows, graphs, strict=True)
    ]
    nothing = SemGraph(None, status="empty")
    return outcomes + [
        Outcome("", None, nothing, f"{Path(p.file).name}:{p.line}") for p in pairs.problems
    ]


def score_outcomes(
    outcomes: list[Outcome], precision: float, nlp: Language
) -> dict[str, float | None]:
    """Print the main scores, and return them all."""
    right, rows = sum(row.right for row in outcomes), common.plural(len(outcomes), "row")
    share = f"{right / len(outcomes):.1%}, {right:,} of {rows}"
    print(f"Exact match (semgraph_exact): {share}, by the best program whatever its confidence.")
    threshold, answered = find_parser(nlp).threshold, [row for row in outcomes if row.answered]
    precise = sum(row.right for row in answered) / len(answered) if answered else None
    print(
        f"At the threshold in force, {threshold}, {len(answered) / len(outcomes):.1%} of the rows "
        f"are answered{'' if precise is None else f', {precise:.1%} of them rightly'}."
    )
    point = _choose_threshold(_not_learned(outcomes, nlp), len(outcomes), precision)
    return {
        **score_pairs((outcome.gold, _given(outcome)) for outcome in outcomes),
        "rows": len(outcomes),
        "answered": len(answered) / len(outcomes),
        "answered_precision": precise,
        "confidence_auroc": auroc(outcomes),
        "wanted_precision": precision,
        "answered_at_precision": point.coverage if point else 0.0,
        "threshold": point and point.threshold,
    }


def _not_learned(outcomes: list[Outcome], nlp: Language) -> list[Outcome]:
    parser = find_parser(nlp)
    kept = {sentence_key(row.text) for row in stored_rows(nlp, "train")}
    return [o for o in outcomes if not (parser.has_learned(o.text) or sentence_key(o.text) in kept)]


def _choose_threshold(fresh: list[Outcome], n_rows: int, precision: float) -> Point | None:
    """A parser is sure of the rows that it was trained on, and right, as it will not be in use."""
    learned = f"The model was trained on {n_rows - len(fresh):,} of these rows"
    if 2 * len(fresh) < n_rows:
        print(f"{learned}, so they give no threshold: use a file of other rows.")
        return None
    if len(fresh) < n_rows:
        print(f"{learned}, which the next line leaves out.")
    if (point := at_precision(fresh, precision)) is None:
        print(f"No threshold gives a precision of {precision:.1%}.")
    else:
        print(
            f"At a precision of {precision:.1%}, {point.coverage:.1%} of the rows are answered: "
            f"the threshold is {math.floor(point.threshold * 1e6) / 1e6}."
        )
    return point


def _given(outcome: Outcome) -> SemGraph:
    """The graph that an application gets."""
    best = outcome.predicted
    if best and outcome.withheld:
        return SemGraph(
            None, best.style, "rejected", confidence=best.confidence, alternatives=(best,)
        )
    return best


def _compare(before: list[Outcome], after: list[Outcome]) -> dict[str, float | None]:
    counts: dict[str, float | None] = {}
    for name, now_right in (("mended", True), ("broken", False)):
        both = zip(before, after, strict=True)
        changed = [(old, new) for old, new in both if old.served != new.served == now_right]
        print(f"\n{name.capitalize()}: {common.plural(len(changed), 'row')}.")
        for old, new in changed:
            print(_show(new, old=_given(old), new=_given(new)))
        counts[name] = len(changed)
    return counts


def _show(outcome: Outcome, **graphs: SemGraph) -> str:
    lines = (f"    {name + ':':<6}{graph or f'({graph.status})'}" for name, graph in graphs.items())
    return "\n".join([f"{outcome.place}: {outcome.text}", *lines])
