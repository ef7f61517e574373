"""The evaluation report: one HTML page that needs no other file."""

import base64
import hashlib
import math
from collections.abc import Mapping, Sequence
from importlib import resources
from string import Template

from ..drawing import as_markup, draw
from ..semgraph import SemGraph, why_no_program
from .chart import draw_chart
from .curve import at_precision, precision_coverage
from .differences import WORDING, Difference, differences, tally
from .marking import mark_programs
from .outcome import Outcome

_PRECISIONS = (0.99, 0.95, 0.9)
_MAX_CONFUSIONS = 50
_MAX_TEXT = 2000


def render_report(
    outcomes: Sequence[Outcome], scores: Mapping[str, float | int | None], title: str
) -> str:
    """Write the page. Scores show under their own names, and errors the most confident first."""
    wrong = [outcome for outcome in outcomes if not outcome.right]
    wrong.sort(key=lambda row: (not row.predicted, -row.confidence))
    found = [differences(outcome) for outcome in wrong]
    counted = tally(found)
    numbers = {difference: number for number, (difference, _) in enumerate(counted)}
    style, script = _read("page.css"), _read("page.js")
    return Template(_read("page.html")).substitute(
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        title=as_markup(title),
        summary=f"{len(outcomes) - len(wrong):,} of {len(outcomes):,} right, {len(wrong):,} wrong",
        scores="".join(
            f"<div><dt>{as_markup(name)}</dt><dd>{_score(value)}</dd></div>"
            for name, value in scores.items()
        ),
        curve=_curve(outcomes),
        confusions=_confusions(counted[:_MAX_CONFUSIONS]),
        errors="\n".join(
            _error(outcome, {numbers[d]: d for d in own})
            for outcome, own in zip(wrong, found, strict=True)
        ),
    )


def is_report(content: bytes) -> bool:
    """Whether a file is a page that ``render_report`` wrote, in this release or another."""
    return content.lower().startswith(b"<!doctype html>") and b"data-confusion" in content


def _read(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text("utf-8")


def _hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _score(value: float | int | None) -> str:
    if value is None or not math.isfinite(value):
        return "–"
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.3f}" if abs(value) < 100 else f"{value:,.0f}"


def _curve(outcomes: Sequence[Outcome]) -> str:
    points = precision_coverage(outcomes)
    if not points:
        return '<p class="quiet">No row was answered.</p>'
    aims = {f"{wanted:.0%} precision": at_precision(outcomes, wanted) for wanted in _PRECISIONS}
    aims["Every answer"] = points[-1]
    rows = []
    for aim, point in aims.items():
        cells = '<td colspan="3" class="quiet">not reached</td>'
        if point is not None:
            # Rounded down, so that the printed threshold still admits the point's last answer.
            threshold = math.floor(point.threshold * 1e4 + 1e-9) / 1e4
            cells = f"<td>{threshold:.4f}</td><td>{point.coverage:.1%}</td>"
            cells += f"<td>{point.precision:.1%}</td>"
        rows.append(f"<tr><th>{aim}</th>{cells}</tr>")
    return (
        draw_chart(points, [point for point in aims.values() if point is not None])
        + "<table><thead><tr><th>For</th><th>Threshold</th><th>Coverage</th><th>Precision</th>"
        + f"</tr></thead><tbody>{''.join(rows)}</tbody></table>"
    )


def _confusions(counted: Sequence[tuple[Difference, int]]) -> str:
    if not counted:
        return '<p class="quiet">There are none.</p>'
    items = "".join(
        f'<li><button type="button" data-confusion="{number}" aria-pressed="false">'
        f'<span>{_describe(difference)}</span><progress value="{rows}" max="{counted[0][1]}" '
        f'aria-hidden="true"></progress><b>{rows:,}</b></button></li>'
        for number, (difference, rows) in enumerate(counted)
    )
    return f'<ol id="confusions">{items}</ol>'


def _describe(difference: Difference) -> str:
    return WORDING[difference.kind].format(
        subject=f"<code>{as_markup(difference.subject)}</code>",
        given=f"<code>{as_markup(difference.given)}</code>",
    )


def _error(outcome: Outcome, found: Mapping[int, Difference]) -> str:
    gold, predicted = outcome.gold, outcome.predicted
    gold_program, predicted_program = mark_programs(gold, predicted)
    facts = as_markup(predicted.status)
    if predicted.confidence is not None:
        facts += f", confidence {_score(float(predicted.confidence))}"
    tags = " ".join(
        f'<button type="button" data-confusion="{number}" aria-pressed="false">'
        f"{_describe(difference)}</button>"
        for number, difference in found.items()
    )
    place = f"{outcome.place}, {outcome.kind}" if outcome.kind else outcome.place
    text = outcome.text[:_MAX_TEXT] + "…" * (len(outcome.text) > _MAX_TEXT)
    return (
        f'<article data-confusions="{" ".join(map(str, found))}"><header>'
        f'<h3 dir="auto" data-search>{as_markup(text)}</h3>'
        f'<span class="tags" data-search>{tags}</span>'
        f'<span class="quiet" data-search>{as_markup(place)}</span></header>'
        f'<div class="gold"><h4>Gold</h4>{_side(gold, gold_program, outcome.text)}</div>'
        f'<div class="predicted"><h4>Predicted <span data-search>{facts}</span></h4>'
        f"{_side(predicted, predicted_program, outcome.text)}</div></article>"
    )


def _side(graph: SemGraph | None, program: str, text: str) -> str:
    if graph is None:
        return '<p class="quiet">The row could not be read.</p>'
    if not graph:
        return f'<p class="quiet" data-search>{as_markup(why_no_program(graph))}</p>'
    anchored = graph.unused_spans or any(node.start_char is not None for node in graph.nodes)
    sentence = (graph.text or text) if anchored else None
    top = graph.net.top if graph.net else None
    drawing = draw(graph.nodes, graph.edges, sentence, unused=graph.unused_spans, top=top)
    # A browser skips over <noscript> quickly, and the script unpacks the drawings that it shows.
    return f"<pre data-search>{program}</pre><figure><noscript>{drawing}</noscript></figure>"
