"""Jobs640 (Tang and Mooney 2001), in the FunQL of Guo et al. (2020)."""

from dataclasses import replace
from pathlib import Path

from ..pipeline.pairs import Pair, read_pairs
from ..program import Term
from ..training.review import term_of
from .corpus import Corpus, from_pairs_alone, locate, name_of_split

_UNORDERED = ("intersect", "or")


def load(data: Path, split: str) -> Corpus:
    """Only the scoring knows which concepts take their arguments in any order."""
    name_of_split(split, ["iid"])
    train, test = (read_pairs(locate(data / "jobs", f"{part}.tsv")) for part in ("train", "test"))
    corpus = from_pairs_alone(train, test, split)
    corpus.test.rows = list(map(_in_any_order, corpus.test.rows))
    return corpus


def _in_any_order(row: Pair) -> Pair:
    def mark(term: Term) -> Term:
        return replace(term, args=tuple(map(mark, term.args)), unordered=term.name in _UNORDERED)

    return row._replace(graph=replace(row.graph, term=mark(term_of(row))))
