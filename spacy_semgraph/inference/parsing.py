"""From the scores of a sentence to its graph: status, confidence, alternatives and all."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..errors import ProgramError
from ..graph import CONTAINER_NAMES, Term, Unresolved
from ..semgraph import SemGraph
from ..values import Sentence
from .carriers import concept_name, find_unseen, unused_spans
from .chart import Chart, Filling
from .confidence import Calibration, Evidence, measure_doubts
from .decoding import Choice, Decoder, best_distinct
from .inventory import Inventory
from .readings import Source
from .request import Request
from .rules import Tag
from .scores import Scores

_SURE = 0.7  # a node in more doubt than this does not account for the word that it stands on


class Parse(NamedTuple):
    """A graph, with the evidence for its best tree and that tree's (concept, value) pairs."""

    graph: SemGraph
    evidence: Evidence | None = None
    nodes: Sequence[tuple[str | None, Term | None]] = ()


@dataclass(frozen=True)
class Parser:
    """Everything that decoding needs besides a sentence and its scores."""

    inventory: Inventory
    calibration: Calibration
    decoder: Decoder
    seconds: float
    request: Request
    stop_words: Collection[str]

    def refuse(self, status: str) -> SemGraph:
        return SemGraph(None, self.inventory.style, status, confidence=0.0)

    def parse_all(self, batch: Sequence[tuple[Sentence, Scores, np.ndarray]]) -> list[Parse]:
        """Each stage takes the whole batch, which keeps its code in the CPU's caches."""
        barred = not self.request.exclude.isdisjoint(self.inventory.grammar.wrappers)
        charts = {
            i: Chart(scores, sentence, self.inventory, self.request)
            for i, (sentence, scores, _) in enumerate(batch)
            if not barred and all(np.isfinite(array).all() for array in scores)
        }
        solutions = {i: self.decoder(chart.problem, self.seconds) for i, chart in charts.items()}
        found = {
            i: (solution.tree, *self._graph(charts[i], solution.tree, batch[i][2], status))
            for i, solution in solutions.items()
            if solution.tree is not None
            for status in ["optimal" if solution.optimal else "feasible"]
        }
        return [
            self._judge(charts[i], *found[i]) if i in found else Parse(self.refuse("no_parse"))
            for i in range(len(batch))
        ]

    def _judge(
        self, chart: Chart, tree: Sequence[Choice], best: SemGraph, evidence: Evidence
    ) -> Parse:
        """Give the best graph as the answer, or say what keeps it from being one."""
        fillings = [chart.filling(choice.candidate) for choice in tree]
        names = [_public_name(chart.tag(choice.candidate)) for choice in tree]
        nodes = [(name, f and f.value) for name, f in zip(names, fillings, strict=True)]
        gaps = [filling for filling in fillings if filling and filling.source is Source.NOWHERE]
        unresolved = tuple(self._unresolved(chart, filter(None, fillings)))
        missing = (*(gap.slot for gap in gaps), *(name.slot for name in unresolved))
        alternatives: tuple[SemGraph, ...] = () if gaps else (best,)
        if gaps or self.request.k > 1:
            alternatives = self._alternatives(
                chart, None if gaps else tree, evidence.vectors, best.status
            )
        if gaps:  # a program with other concepts is no completion
            wanted = {name for name, _ in nodes if name is not None}
            alternatives = tuple(g for g in alternatives if wanted <= {n.concept for n in g.nodes})
        elif not is_printable(best):
            return Parse(self.refuse("no_parse"))
        alternatives = tuple(g for g in alternatives if g is best or is_printable(g))
        if missing:
            graph = replace(best, term=None, status="incomplete", confidence=0.0)
        elif (best.confidence or 0.0) < self.request.threshold:
            graph = replace(best, term=None, status="rejected")
        else:
            graph, alternatives = best, alternatives if self.request.k > 1 else ()
        if alternatives or missing:
            graph = replace(
                graph, alternatives=alternatives, missing=missing, unresolved=unresolved
            )
        return Parse(graph, evidence, nodes)

    def _graph(
        self, chart: Chart, tree: Sequence[Choice], vectors: np.ndarray, status: str
    ) -> tuple[SemGraph, Evidence]:
        sentence = chart.sentence
        doubts = measure_doubts(chart, tree)
        sure = (choice for choice, doubt in zip(tree, doubts.nodes, strict=True) if doubt < _SURE)
        valued = {w for c in tree if chart.filling(c.candidate) for w in chart.words(c.candidate)}
        used = valued.union(*(chart.words(choice.candidate) for choice in sure))
        concepts = {concept_name(chart.tag(choice.candidate)) for choice in tree}
        n_unused, spans = unused_spans(
            sentence, used, concepts, self.inventory.carriers, self.stop_words
        )
        unseen = find_unseen(sentence, self.inventory.carriers, self.stop_words) - valued
        guessed = unseen and unseen & {w for c in tree for w in chart.words(c.candidate)}
        evidence = Evidence(doubts, n_unused, vectors, len(unseen), len(guessed))
        graph = SemGraph(
            chart.program(tree, self.calibration.of_nodes(evidence)),
            self.inventory.style,
            status,
            confidence=self.calibration.of_graph(evidence),
            unused_spans=spans,
        )
        return graph, evidence

    def _alternatives(
        self, chart: Chart, best: Sequence[Choice] | None, vectors: np.ndarray, status: str
    ) -> tuple[SemGraph, ...]:
        """The best complete programs. None is given more confidence than the one before it."""
        problem = chart.complete_problem()
        best = best or self.decoder(problem, self.seconds).tree
        if best is None:
            return ()
        trees, exact = best_distinct(problem, best, chart.meanings(), self.request.k, self.seconds)
        graphs: list[SemGraph] = []
        for tree in trees:
            graph, _ = self._graph(
                chart, tree, vectors, status if exact or not graphs else "feasible"
            )
            if graphs:
                left = max(0.0, 1 - sum(earlier.confidence or 0.0 for earlier in graphs))
                limit = min(left, graphs[-1].confidence or 0.0, graph.confidence or 0.0)
                graph = replace(graph, confidence=limit)
            graphs.append(graph)
        return tuple(graphs)

    def _unresolved(self, chart: Chart, fillings: Iterator[Filling]) -> Iterator[Unresolved]:
        """The values that the call's catalogs lack, or that are a typo for several entries."""
        for slot, span, _, source in fillings:
            text = chart.sentence.surface(span)
            typed = (match for match in chart.names if (match.slot, match.span) == (slot, span))
            options = dict.fromkeys(match.value or match.phrase for match in typed)
            if source is Source.UNLISTED and not options:
                suggested = self.request.names.suggest(slot, text)
                options = dict.fromkeys(value or phrase for phrase, value in suggested)
            if source is Source.UNLISTED or len(options) > 1:
                yield Unresolved(slot, text, tuple(options))


def is_printable(graph: SemGraph) -> bool:
    try:
        graph.to_text()
    except ProgramError:
        return False
    return True


def _public_name(tag: Tag) -> str | None:
    return tag.kind and CONTAINER_NAMES.get(tag.kind, tag.name)
