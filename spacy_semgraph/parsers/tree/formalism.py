"""Trees under a grammar, as a ``Formalism``."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from ...errors import SemGraphError
from ...notations import Style
from ...semgraph import SemGraph
from ...text import Phrases, Sentence
from ..call_catalogs import index_names
from ..formalism import Given, Methods, Rows, Scored
from ..patterns import Filler
from ..request import Request
from ..trust import SecondScorer
from ..verdict import Proposal
from .learned.inventory import Inventory
from .oracle import decode_oracle
from .parsing import Parser
from .rewriting.moments import DAY
from .sources import describe_sources
from .teaching.recombination import Recombiner
from .teaching.rewording import Reworder
from .teaching.supervision import TreeSupervision, tree_of


@dataclass(frozen=True, kw_only=True, eq=False)
class TreeFormalism(Inventory):
    """newcomers: The concepts that the last ``relearn`` added."""

    name: ClassVar[str] = "tree"
    newcomers: frozenset[str] = frozenset()

    @property
    def slot_names(self) -> tuple[str, ...]:
        return tuple(slot for slot in self.rules.public_slots if not slot.endswith(DAY))

    @property
    def bare_labels(self) -> bool:
        return not any(own.signature and own.signature.params for own in self.rules.variants)

    def describe(self) -> str:
        title, slots = "Grammar" if self.written else "Induced grammar", ", ".join(self.slot_names)
        lines = "".join(f"{own.name} ({self.uses[own.name]})\n" for own in self.idioms.all)
        idioms = lines and f"Idioms, each learned as one concept:\n{lines}\n"
        head = f"{title}:\n{self.grammar.to_text()}\n{idioms}Slots: {slots or 'none'}"
        return "\n".join([head, *describe_sources(self)])

    def relearn(self, rows: Rows, style: Style, given: Given) -> Self:
        new = self.learn(rows, style, replace(given, entries=[*self.catalog, *given.entries]), self)
        newcomers = frozenset(new.uses.keys() - self.uses.keys() - {""})
        return replace(new, biases=self.biases, newcomers=newcomers)

    def untaught(self, graphs: Iterable[SemGraph]) -> set[str]:
        taught = {name for name in self.concept_names if name in self.uses or not self.written}
        return taught - {term.name for graph in graphs if graph.term for term in graph.term.walk()}

    def prepare(self, request: Request, catalogs: Mapping[str, Phrases]) -> Request:
        if not catalogs:
            return request
        names = index_names(self, catalogs)
        closed = frozenset(map(self.rules.catalog_key, catalogs))
        return replace(request, names=names, closed=closed)

    def propose(
        self,
        batch: Sequence[Scored],
        methods: Methods,
        seconds: float,
        second: SecondScorer | None = None,
    ) -> list[Proposal | None]:
        return Parser(self, methods, seconds, second).propose(batch)

    def tags_in(self, sentence: Sentence, gold: SemGraph) -> np.ndarray | None:
        try:
            nodes = self.gold_nodes(sentence, tree_of(gold))
        except SemGraphError:
            return None
        present = np.zeros(len(self.rules.tags), dtype=bool)
        present[[self.rules.tags[node.tag] for node in nodes]] = True
        return present

    def warm_up(self, methods: Methods) -> None:
        from .warming import warm_up

        warm_up(methods.anchorer)

    def from_perfect_scores(self, sentence: Sentence, gold: SemGraph) -> SemGraph:
        term = decode_oracle(sentence, tree_of(gold), self)
        return SemGraph(term, self.style, "optimal" if term else "no_parse")

    def supervision(self, methods: Methods, max_length: int, filler: Filler) -> TreeSupervision:
        makers = Recombiner(self, max_length), Reworder(self, max_length, filler)
        return TreeSupervision(self, methods, *makers, self.newcomers)
