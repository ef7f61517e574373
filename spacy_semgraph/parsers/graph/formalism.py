"""General graphs, as a ``Formalism``."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, NoReturn, Self

from ...errors import SemGraphError
from ...notations import Style
from ...semgraph import SemGraph
from ...text import Entry, Phrases, Sentence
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
from .supervision import GraphSupervision

_NO_GRAMMAR = "A parser of general graphs has no grammar and no catalog."


class GraphFormalism(GraphInventory):
    name: ClassVar[str] = "graph"
    written = False
    slot_names: tuple[str, ...] = ()

    @property
    def grammar(self) -> NoReturn:
        raise SemGraphError(_NO_GRAMMAR)

    @property
    def concept_names(self) -> tuple[str, ...]:
        return tuple(sorted(self.concepts))

    def describe(self) -> str:
        relaxed = ", ".join(sorted(self.sites.relaxed | self.roots.relaxed))
        return (
            f"General graphs. Positions to a word: {self.n_positions}.\n"
            f"Labels: {', '.join(self.labels) or 'none'}\n"
            f"Supertags: {self.sizes.sites:,} sets of sites, {self.sizes.roots:,} sets of roots."
        ) + (relaxed and f"\nRelaxed valency: {relaxed}")

    def relearn(self, rows: Rows, style: Style, given: Given) -> Self:
        return self.learn(rows, style, given)

    def untaught(self, graphs: Iterable[SemGraph]) -> set[str]:
        missing = set(map(stem_of, self.concepts))
        for graph in graphs:
            missing -= {*(stem_of(n.concept) for n in graph.nodes), *(e.label for e in graph.edges)}
        return missing

    def with_entries(self, entries: Iterable[Entry]) -> NoReturn:
        raise SemGraphError(_NO_GRAMMAR)

    def prepare(self, request: Request, catalogs: Mapping[str, Phrases]) -> Request:
        if catalogs or request.k > 1:
            raise SemGraphError("A parser of general graphs takes no catalogs and no k above 1.")
        return request

    def propose(
        self,
        batch: Sequence[Scored],
        methods: Methods,
        seconds: float,
        second: SecondScorer | None = None,
    ) -> list[Proposal | None]:
        return [GraphParser(self, methods.decoder, seconds).propose(*item) for item in batch]

    def warm_up(self, methods: Methods) -> None:
        from . import scip  # noqa: F401

    def from_perfect_scores(self, sentence: Sentence, gold: SemGraph) -> SemGraph:
        return decode_graph_oracle(sentence, gold, self)

    def supervision(self, methods: Methods, max_length: int, filler: Filler) -> GraphSupervision:
        return GraphSupervision(self, methods, GraphRecombiner(self, max_length))
