"""GeoQuery (Zelle and Mooney 1996) in FunQL, in Herzig and Berant's splits and in German."""

import random
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...datafiles import ReadOptions, Table, read_table, read_text
from ...grammar import Grammar, mend
from ...pipeline.pairs import Pair, Pairs, parse_table, read_pairs
from ...text import Entry
from ...training.review import term_of
from ..corpus import Answer, CannotExecute, Corpus, check_split, locate
from .executor import execute

GRAMMAR = Path(__file__).with_name("grammar.txt")

_SUFFIXES = {"iid": "", "template": "_template", "length": "_len"}
# Which name of which geobase fact fills which slot, counting its quoted fields from 0.
_NAMES = {
    "state": {0: "stateid", 2: "cityid"},
    "city": {2: "cityid"},
    "river": {0: "riverid"},
    "mountain": {2: "placeid"},
    "highlow": {2: "placeid", 3: "placeid"},
}


def load(data: Path, split: str) -> Corpus:
    """After a split's name, ``_bare`` means no grammar, lexicon or list of names.

    ``_no_lexicon`` leaves out just that, and ``_hard`` tests on a part of the training rows.
    """
    variants = ("", "_bare", "_no_lexicon", "_hard")
    check_split(split, [*(name + variant for variant in variants for name in _SUFFIXES), "german"])
    folder = data / "geoquery"
    german = split == "german"
    corpus = _load_german(folder / "geo-aligned") if german else _load_english(folder, split)
    facts = read_text(locate(folder, "geobase/corrected/geobase.pl"))
    corpus.worlds["geobase"] = facts
    for row in corpus.test.rows:
        with suppress(CannotExecute):
            corpus.answers[row.line] = Answer(execute(term_of(row), facts), "geobase")
    return corpus


def _load_english(folder: Path, split: str) -> Corpus:
    suffix = _SUFFIXES[split.partition("_")[0]]
    train, dev, test = (
        read_pairs(locate(folder, f"funql/{part}{suffix}.json"))
        for part in ("train", "dev", "test")
    )
    if split.endswith("_hard"):
        train, test = _cut(train.rows, split.removesuffix("_hard"))
    corpus = Corpus(train=train, dev=dev, test=test)
    if not split.endswith("_bare"):
        lines = GRAMMAR.read_text("utf-8").splitlines()
        if split.endswith("_no_lexicon"):
            lines = [line for line in lines if not line.startswith("lexicon")]
        corpus.grammar = mend(Grammar.from_text("\n".join(lines)), map(term_of, train.rows))
        corpus.catalog = _read_names(locate(folder, "geobase/original/geobase.pl"))
    return corpus


def _cut(rows: list[Pair], split: str) -> tuple[Pairs, Pairs]:
    """Hold out about a third of the rows: the longest programs, whole templates, or any."""
    keys: list[Any] = list(range(len(rows)))
    if split != "iid":
        keys = [tuple(t.name for t in term_of(row).walk() if not t.is_leaf) for row in rows]
    if split == "length":
        held = {key for key in keys if len(key) == max(map(len, keys))}
    else:
        held = set(random.Random(0).sample(sorted(set(keys)), len(set(keys)) // 3))
    both = list(zip(rows, keys, strict=True))
    return Pairs([r for r, k in both if k not in held]), Pairs([r for r, k in both if k in held])


def _read_names(path: Path) -> list[Entry]:
    entries = set()
    for line in read_text(path).splitlines():
        fact, names = line.partition("(")[0], re.findall(r"'([^']*)'", line)
        entries |= {(slot, names[i], names[i]) for i, slot in _NAMES.get(fact, {}).items()}
        if fact == "state":
            entries.add(("cityid.2", names[0], names[1]))
    return sorted(entries)


def _load_german(folder: Path) -> Corpus:
    """GEO-Aligned's standard test set and first dev set. The alignments are not read."""
    path = locate(folder, "data/DE.csv")
    table = read_table(path, ReadOptions(text_column="NL", program_column="MR"))
    lines = read_text(path).split("\n")
    parts = {name: Table() for name in ("train", "dev1", "test")}
    part_of = {
        number: name
        for name in ("dev1", "test")
        for number in read_text(locate(folder, f"splits/question/{name}.txt")).split()
    }
    for row in table.rows:
        parts[part_of.get(lines[row.line - 1].partition(",")[0], "train")].rows.append(row)
    train, dev, test = (parse_table(part, "funql") for part in parts.values())
    train.problems += table.problems
    return Corpus(train=train, dev=dev, test=test, lang="de")
