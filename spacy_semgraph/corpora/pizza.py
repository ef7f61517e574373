"""PIZZA (Arkoudas et al. 2022): orders, scored on EXR with the order of siblings ignored."""

from dataclasses import replace
from pathlib import Path

from ..datafiles import ReadOptions, read_text
from ..pipeline.pairs import Pairs, read_pairs
from ..program import Term
from ..text import Entry
from ..training.review import term_of
from .corpus import Corpus, check_split, locate

# drink_volume.txt is left out: no training row has a VOLUME.
_CATALOGS = {
    "container": "CONTAINERTYPE",
    "drinks": "DRINKTYPE",
    "number": "NUMBER",
    "quant_qualifier": "QUANTITY",
    "size": "SIZE",
    "style": "STYLE",
    "topping": "TOPPING",
}


def load(data: Path, split: str) -> Corpus:
    """Train on the 348 rows that people wrote as a dev set, as few-shot papers do."""
    check_split(split, ["iid"])
    folder = data / "pizza"
    catalog: list[Entry] = []
    for name, slot in _CATALOGS.items():
        for line in read_text(locate(folder, f"catalogs/{name}.txt")).strip().splitlines():
            phrase, value = line.split("\t")
            value = value.strip().partition("(")[2].removesuffix(")")
            catalog.append((slot, phrase.strip(), value))
    return Corpus(train=_read(folder, "dev"), dev=None, test=_read(folder, "test"), catalog=catalog)


def _read(folder: Path, part: str) -> Pairs:
    columns = ReadOptions(text_column=f"{part}.SRC", program_column=f"{part}.EXR")
    pairs = read_pairs(locate(folder, f"PIZZA_{part}.json"), columns, "sexpr")
    pairs.rows = [
        row._replace(graph=replace(row.graph, term=_unordered(term_of(row)))) for row in pairs.rows
    ]
    return pairs


def _unordered(term: Term) -> Term:
    return replace(term, args=tuple(map(_unordered, term.args)), unordered=not term.is_leaf)
