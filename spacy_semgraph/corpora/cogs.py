"""COGS (Kim and Linzen 2020): logical forms, tested on 21 kinds of generalization."""

import re
from pathlib import Path

from ..datafiles import Row, Table, read_text
from ..errors import DataError, Problem
from ..pipeline.pairs import Pairs, parse_table
from .corpus import Corpus, check_split, locate, sample_hard

Labelled = list[tuple[Row, str]]  # rows with their cases

_STRUCTURAL = {"obj_pp_to_subj_pp", "pp_recursion", "cp_recursion"}
_RECURSIONS = {
    "pp_recursion": re.compile(r"\. nmod \."),
    "cp_recursion": re.compile(r"\. ccomp \("),
    "rc_recursion": re.compile(r"\. nmod \("),
}


def load(data: Path, split: str) -> Corpus:
    check_split(split, ["gen", "hard"])
    folder = data / "cogs"
    train, dev = read_rows(folder, "train.tsv"), read_rows(folder, "dev.tsv")
    if split == "hard":
        return cut_deepest(train, dev)
    corpus = to_corpus(train, dev, read_rows(folder, "gen.tsv"))
    corpus.groups["lexical"] = sorted(set(corpus.cases.values()) - _STRUCTURAL)
    return corpus


def read_rows(folder: Path, name: str) -> Labelled:
    path = locate(folder, name)
    return split_rows(read_text(path), str(path))


def split_rows(text: str, file: str) -> Labelled:
    rows = []
    for line, content in enumerate(text.splitlines(), 1):
        cells = content.split("\t")
        if len(cells) != 3:
            raise DataError([Problem(file, line, f"Expected 3 columns, but found {len(cells)}.")])
        rows.append((Row(cells[0], cells[1], file, line), cells[2]))
    return rows


def to_corpus(train: Labelled, dev: Labelled, test: Labelled) -> Corpus:
    cases = {row.line: case for row, case in test}
    return Corpus(train=_parse(train), dev=_parse(dev), test=_parse(test), cases=cases)


def cut_deepest(train: Labelled, dev: Labelled) -> Corpus:
    """Test on the training rows with the deepest recursion, and keep no other row that deep."""
    limit = max(_recursion(row)[0] for row, _ in train)
    test = [(row, kind) for row, _ in train for depth, kind in [_recursion(row)] if depth == limit]
    train, dev = ([r for r in part if _recursion(r[0])[0] < limit] for part in (train, dev))
    return to_corpus(train, dev, sample_hard(test))


def _recursion(row: Row) -> tuple[int, str]:
    """How often a row embeds in its commonest way, and that way."""
    return max((len(role.findall(str(row.program))), kind) for kind, role in _RECURSIONS.items())


def _parse(rows: Labelled) -> Pairs:
    return parse_table(Table([row for row, _ in rows]), "cogs")
