"""Find what a trained parser gets wrong, so that the plan can ask for more of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from spacy.language import Language

from ..pipeline.pairs import Pair
from ..program import Kind, Term
from ..semgraph import SemGraph
from ..training.scoring import parse_pairs

NO_PROGRAM = ""
"""The part that stands for requests that should be refused."""

_BOOST = 3  # What is always wrong is asked for 1 + 3 times as often as what is always right.


@dataclass
class Weakness:
    """rates: How often each part is missed. A part is a concept, or ``concept.keyword``.

    misses: The samples that the parser got wrong, or would not answer.
    """

    rates: dict[str, float] = field(default_factory=dict)
    misses: list[Pair] = field(default_factory=list)

    def weight(self, part: str) -> float:
        return 1 + _BOOST * self.rates.get(part, 0.0)


def find_weakness(nlp: Language, samples: Sequence[Pair]) -> Weakness:
    """Parse the samples at the parser's own threshold."""
    graphs = parse_pairs(nlp, samples)
    seen, missed, misses = Counter[str](), Counter[str](), []
    for sample, graph in zip(samples, graphs, strict=True):
        # To refuse a good request is no reason for more near misses.
        gold, found = parts_of(sample.graph), parts_of(graph) if graph else {}
        seen.update(gold.keys() | found.keys())
        if graph != sample.graph:
            misses.append(sample)
            missed.update(p for p in gold.keys() | found.keys() if gold.get(p) != found.get(p))
    return Weakness({part: missed[part] / (seen[part] + 1) for part in sorted(missed)}, misses)


def parts_of(graph: SemGraph) -> dict[str, list[Term]]:
    """What a program holds under each concept, and under each of its keywords."""
    if graph.term is None:
        return {NO_PROGRAM: []}
    parts: dict[str, list[Term]] = {}
    for term in graph.term.walk():
        if term.kind not in (Kind.STRING, Kind.NUMBER):
            parts.setdefault(term.name, []).append(term)
            for arg in term.args:
                if arg.keyword:
                    parts.setdefault(f"{term.name}.{arg.keyword}", []).append(arg)
    return parts
