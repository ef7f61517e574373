"""General graphs, as a ``Formalism``."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar, NoReturn, Self

from ...errors import SemGraphError
from ...notations import Style
from ...semgraph import SemGraph
from ...text import Phrases, Sentence, find_slot
from ..call_catalogs import index_names
from ..formalism import Given, Methods, Rows, Scored
from ..patterns import Filler
from ..request import Request
from ..trust import SecondScorer
from ..verdict import Proposal
from .inventory import GraphInventory
from .lemmas import stem_of
from .oracle import decode_graph_oracle
from .parsing import GraphParser
from .recombination import GraphRecombiner
from .sketch import TOP_LOOP
from .supervision import GraphSupervision


class GraphFormalism(GraphInventory):
    name: ClassVar[str] = "graph"
    written = bare_labels = False

    @property
    def grammar(self) -> NoReturn:
        raise SemGraphError("A parser of general graphs has no grammar.")

    @property
    def concept_names(self) -> tuple[str, ...]:
        return tuple(sorted(self.concepts))

    def describe(self) -> str:
        roots = {} if self.transform.loose else self.roots.relaxed
        relaxed = ", ".join(sorted(self.sites.relaxed | roots))
        sets = f"{self.sizes.sites:,} sets of sites, {self.sizes.roots:,} sets of roots."
        return (
            f"General graphs. Positions to a word: {self.n_positions}.\n"
            f"Labels: {', '.join(x for x in self.labels if x != TOP_LOOP) or 'none'}\n"
            f"Slots: {', '.join(self.slot_names) or 'none'}\n"
            f"Supertags: {'none, as the graphs are loose.' if self.transform.loose else sets}"
        ) + (relaxed and f"\nRelaxed valency: {relaxed}")

    def relearn(self, rows: Rows, style: Style, given: Given) -> Self:
        given = replace(given, entries=[*self.catalog, *given.entries])
        return self.learn(rows, style, given, self.transform)

    def untaught(self, graphs: Iterable[SemGraph]) -> set[str]:
        missing = {stem_of(part) for concept in self.concepts for part in concept.split()}
        for graph in graphs:
            missing -= {stem_of(part) for node in graph.nodes for part in node.concept.split()}
            missing -= {edge.label for edge in graph.edges}
        return missing

    def prepare(self, request: Request, catalogs: Mapping[str, Phrases]) -> Request:
        if not catalogs:
            return request
        names = index_names(self, catalogs)
        closed = frozenset(find_slot(slot, self.slot_names) for slot in catalogs)
        return replace(request, names=names, closed=closed)

    def propose(
        self,
        batch: Sequence[Scored],
        methods: Methods,
        seconds: float,
        second: SecondScorer | None = None,
    ) -> list[Proposal | None]:
        parser = GraphParser(self, methods.decoder, seconds)
        return [parser.propose(own.request, own.scores, own.vectors) for own in batch]

    def tags_in(self, sentence: Sentence, gold: SemGraph) -> None:
        return None

    def warm_up(self, methods: Methods) -> None:
        from . import scip  # noqa: F401

    def from_perfect_scores(self, sentence: Sentence, gold: SemGraph) -> SemGraph:
        return decode_graph_oracle(sentence, gold, self)

    def supervision(self, methods: Methods, max_length: int, filler: Filler) -> GraphSupervision:
        return GraphSupervision(self, methods, GraphRecombiner(self, max_length))
