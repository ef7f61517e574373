"""From the programs that a search proposes to the graph that a caller gets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..errors import ProgramError
from ..notations import Style
from ..program import Kind, Net, Term, Unresolved, UnusedSpan
from ..semgraph import SemGraph
from .confidence import Calibration, Evidence
from .request import Request

_LEAST = 1e-300  # a confidence of 0 is kept for what may not be answered at any threshold


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A well-formed program, with what speaks for and against it.

    build: Gives the anchored program, from the confidence of each node of the evidence.
    parts: For each of those nodes, its concept and its value, where it has them.
    proved: Whether the search proved its rank.
    missing: The slots for which the text gives no value.
    barred: Whether it has an excluded concept, or a value out of bounds.
    """

    build: Callable[[Sequence[float]], Term | Net]
    evidence: Evidence
    parts: Sequence[tuple[str | None, Term | None]]
    proved: bool
    unused_spans: tuple[UnusedSpan, ...]
    missing: tuple[str, ...] = ()
    unresolved: tuple[Unresolved, ...] = ()
    barred: bool = False


@dataclass(frozen=True)
class Proposal:
    """The best program for a sentence, and the best that are complete and allowed.

    others: The best first. They start with ``best`` if that is one of them.
    rivals: All the programs that two scorers chose among, with the score from each.
    """

    best: Candidate
    others: Sequence[Candidate]
    rivals: Sequence[tuple[Term, float, float]] = ()


def refuse(style: Style, status: str) -> SemGraph:
    return SemGraph(None, style, status, confidence=0.0)


def accept(
    proposal: Proposal, calibration: Calibration, request: Request, style: Style
) -> SemGraph:
    """Give the best program as the answer, or say what keeps it from being one."""
    best, graphs = proposal.best, []
    for candidate in proposal.others:
        graph = _scored(candidate, calibration, style)
        if is_printable(graph):
            graphs.append(graph)
        elif candidate is best:
            return refuse(style, "no_parse")
    alternatives = tuple(_in_order(graphs, 0.0 if best.barred else 1.0))
    refused = request.threshold > 0 and calibration.refusal(best.evidence) > 0
    if best.barred or best.missing or best.unresolved:
        rejected = best.barred or refused
        unresolved = () if rejected else best.unresolved
        return replace(
            refuse(style, "rejected" if rejected else "incomplete"),
            alternatives=alternatives,
            missing=() if rejected else (*best.missing, *(name.slot for name in unresolved)),
            unresolved=unresolved,
            unused_spans=best.unused_spans,
        )
    graph = alternatives[0]
    if refused or (graph.confidence or 0.0) < needed_confidence(graph, request):
        return replace(graph, term=None, net=None, status="rejected", alternatives=alternatives)
    return replace(graph, alternatives=alternatives) if request.k > 1 else graph


def needed_confidence(graph: SemGraph, request: Request) -> float:
    if not request.thresholds or not request.threshold:
        return request.threshold
    concepts = (node.concept for node in graph.nodes if node.kind is Kind.CALL)
    own = (request.thresholds.get(concept, request.threshold) for concept in concepts)
    return max(own, default=request.threshold)


def at_any_doubt(graph: SemGraph) -> SemGraph:
    """What the parser gives at a threshold of 0, from what it gave at another."""
    doubted = graph.status == "rejected" and graph.confidence and graph.alternatives
    return graph.alternatives[0] if doubted else graph


def is_printable(graph: SemGraph) -> bool:
    try:
        graph.to_text()
    except ProgramError:
        return False
    return True


def _scored(candidate: Candidate, calibration: Calibration, style: Style) -> SemGraph:
    program = candidate.build(calibration.of_nodes(candidate.evidence.doubts))
    return SemGraph(
        program if isinstance(program, Term) else None,
        style,
        "optimal" if candidate.proved else "feasible",
        net=program if isinstance(program, Net) else None,
        confidence=max(calibration.of_graph(candidate.evidence), _LEAST),
        unused_spans=candidate.unused_spans,
    )


def _in_order(graphs: Sequence[SemGraph], left: float) -> list[SemGraph]:
    """None is given more confidence than the one before it, nor all more than there is left."""
    ordered, most = [], left
    for graph in graphs:
        most = max(0.0, min(most, left, graph.confidence or 0.0))
        ordered.append(graph if most == graph.confidence else replace(graph, confidence=most))
        left -= most
    return ordered
