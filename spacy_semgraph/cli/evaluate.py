"""``spacy semgraph evaluate``."""

import json
import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from spacy.language import Language
from typer import Exit, Option

from ..errors import SemGraphError
from ..pipeline.component import find_parser
from ..pipeline.pairs import Pair, Pairs, read_out_of_scope
from ..pipeline.scorer import score_pairs
from ..report import Outcome, Point, auroc, render_report
from ..semgraph import SemGraph
from ..text import sentence_key
from ..training.planning import is_traffic, pool
from ..training.runs import stored_rows
from ..training.scoring import UNCHECKED, find_threshold, parse_rows
from . import common, outputs

PRECISION = 0.98
_KINDS = {
    "first": ("first_turns_exact", "First turns"),
    "follow-up": ("follow_ups_exact", "Follow-ups"),
    "no call": ("no_call_turns_refused", "Turns with no call that get none"),
}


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
    older = None if against is None else common.load(against, catalog, gpu_id, threshold)
    if older is not None and is_traffic(pairs.rows):
        pairs = _held_out(pairs, [nlp, older])
    outcomes = parse_rows(nlp, pairs)
    for outcome in outcomes if errors else ():
        if outcome.gold is not None and not outcome.right:
            print(_show(outcome, gold=outcome.gold, got=outcome.predicted))
    scores = score_outcomes(outcomes, precision, nlp, pairs.unchecked)
    if older is not None:
        scores |= _compare(parse_rows(older, pairs), outcomes)
    if output is not None:
        outputs.write_file(output, json.dumps(scores, indent=2) + "\n")
    if report is not None:
        page = render_report(outcomes, scores, f"{Path(model).name} on {file.name}")
        outputs.write_file(report, page)
    if max_broken is not None and (scores["broken"] or 0) > max_broken:
        common.say(f"Failed: more than {common.plural(max_broken, 'row')} broken.")
        raise Exit(1)


def _held_out(pairs: Pairs, models: list[Language]) -> Pairs:
    """Of a router's log, the turns that neither model was trained on.

    They may lack any that the router was sure of, so those held out of earlier logs join them.
    """
    said = {row.said for row in pairs.rows}
    held = (row for row in stored_rows(models[0], "dev") if row.said not in said)
    learned = list(map(_learned_by, models))
    earlier, rows = (
        [row for row in own if not any(knows(row) for knows in learned)]
        for own in ((row for row in held if is_traffic([row])), pairs.rows)
    )
    if not rows:
        raise SemGraphError("A model was trained on all of this log. Compare them on a later one.")
    more = f", and on {len(earlier):,} from earlier logs" if earlier else ""
    turns = common.plural(len(rows), "turn")
    print(f"Comparing on the {turns} that neither model has learned{more}.")
    return replace(pairs, rows=pool(earlier, rows) if earlier else rows)


def _learned_by(nlp: Language) -> Callable[[Pair], bool]:
    """Without its rows, a model knows only their sentences."""
    if kept := {row.said for row in stored_rows(nlp, "train")}:
        return lambda row: row.said in kept
    parser = find_parser(nlp)
    return lambda row: parser.has_learned(row.text)


def score_outcomes(
    outcomes: list[Outcome], precision: float, nlp: Language, unchecked: bool = False
) -> dict[str, float | None]:
    """Print the main scores, and return them all."""
    right, rows = sum(row.right for row in outcomes), common.plural(len(outcomes), "row")
    share = f"{right / len(outcomes):.1%}, {right:,} of {rows}"
    print(f"Exact match (semgraph_exact): {share}, by the best program whatever its confidence.")
    by_kind: dict[str, float | None] = {}
    for kind, (key, title) in _KINDS.items():
        if marks := [row.right for row in outcomes if row.kind == kind]:
            by_kind[key] = sum(marks) / len(marks)
            print(f"  {title}: {by_kind[key]:.1%}, {sum(marks):,} of {len(marks):,}")
    if any(row.weight != 1 for row in outcomes):
        print("Below, each request is weighted by the inverse of its chance of going upstream.")
    answered, precise = _service(outcomes)
    print(
        f"At the threshold in force, {find_parser(nlp).threshold}, {_describe(answered, precise)}."
    )
    point = None
    if unchecked:
        print(UNCHECKED)
    else:
        point = _choose_threshold(_not_learned(outcomes, nlp), len(outcomes), precision)
    return {
        **score_pairs((outcome.gold, _given(outcome)) for outcome in outcomes),
        **by_kind,
        "rows": len(outcomes),
        "answered": answered,
        "answered_precision": precise,
        "confidence_auroc": auroc(outcomes),
        "wanted_precision": precision,
        "answered_at_precision": point.coverage if point else 0.0,
        "threshold": point and point.threshold,
    }


def _service(outcomes: list[Outcome]) -> tuple[float, float | None]:
    """The share of requests that are answered, and of those answers that are right."""
    answered = sum(row.weight for row in outcomes if row.answered)
    right = sum(row.weight for row in outcomes if row.answered and row.right)
    return answered / sum(row.weight for row in outcomes), right / answered if answered else None


def _describe(answered: float, precise: float | None) -> str:
    rightly = "" if precise is None else f", {precise:.1%} of them rightly"
    return f"{answered:.1%} of the rows are answered{rightly}"


def _not_learned(outcomes: list[Outcome], nlp: Language) -> list[Outcome]:
    parser = find_parser(nlp)
    kept = {sentence_key(row.text) for row in stored_rows(nlp, "train")}
    known = [parser.has_learned(o.text) or sentence_key(o.text) in kept for o in outcomes]
    if all(o.kind for o in outcomes) and 2 * sum(known) < len(known):
        return outcomes  # in real traffic, some requests come again
    return [outcome for outcome, learned in zip(outcomes, known, strict=True) if not learned]


def _choose_threshold(fresh: list[Outcome], n_rows: int, precision: float) -> Point | None:
    """A parser is sure of the rows that it was trained on, and right, as it will not be in use."""
    learned = f"The model was trained on {n_rows - len(fresh):,} of these rows"
    if 2 * len(fresh) < n_rows:
        print(f"{learned}, so they give no threshold: use a file of other rows.")
        return None
    if len(fresh) < n_rows:
        print(f"{learned}, which the next line leaves out.")
    point, message = find_threshold(fresh, precision)
    print(message)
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
    (answered, precise), (now_answered, _) = _service(before), _service(after)
    gain, luck = _gain(before, after)
    verdict = (
        "not surely better or worse" if abs(gain) <= luck else "better" if gain > 0 else "worse"
    )
    print(f"\nWith the older model, {_describe(answered, precise)}.")
    print(
        f"This one is {verdict}. The share that it answers differs by "
        f"{now_answered - answered:+.1%}, and its right answers less its wrong ones by "
        f"{gain:+.1%} ± {luck:.1%}."
    )
    return counts | {"answered_before": answered, "answered_precision_before": precise}


def _gain(before: list[Outcome], after: list[Outcome]) -> tuple[float, float]:
    """In right answers less wrong ones, as a share of the requests, with two standard errors."""

    def worth(row: Outcome) -> float:
        return row.weight * row.answered * (1 if row.right else -1)

    total = sum(row.weight for row in after)
    changes = [worth(new) - worth(old) for old, new in zip(before, after, strict=True)]
    return sum(changes) / total, 2 * math.sqrt(sum(own**2 for own in changes)) / total


def _show(outcome: Outcome, **graphs: SemGraph) -> str:
    lines = (f"    {name + ':':<6}{graph or f'({graph.status})'}" for name, graph in graphs.items())
    return "\n".join([f"{outcome.place}: {outcome.text}", *lines])
