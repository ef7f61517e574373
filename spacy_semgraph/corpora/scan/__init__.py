"""SCAN (Lake and Baroni 2018), with Herzig and Berant's programs and in their splits."""

import json
from pathlib import Path

from ...datafiles import Row, Table, read_text
from ...grammar import Grammar
from ...pipeline.pairs import parse_table
from ..corpus import Answer, Corpus, check_split, locate
from .executor import execute

GRAMMAR = Path(__file__).with_name("grammar.txt")

_FILES = {"iid": "simple", "right": "right", "around_right": "around_right"}


def load(data: Path, split: str) -> Corpus:
    check_split(split, list(_FILES))
    parts = [read(data, split, part) for part in ("train", "dev", "test")]
    train, dev, test = (parse_table(Table(list(part)), "funql") for part in parts)
    answers = {row.line: Answer(actions) for row, actions in parts[-1].items()}
    grammar = Grammar.from_file(GRAMMAR)
    return Corpus(train=train, dev=dev, test=test, grammar=grammar, answers=answers)


def read(data: Path, split: str, part: str) -> dict[Row, str]:
    """Each row with its recorded actions."""
    path = locate(data / "scan", f"dsl/{part}_{_FILES[split]}.json")
    records = enumerate(map(json.loads, read_text(path).splitlines()), 1)
    return {Row(r["question"], r["program"], str(path), line): r["answer"] for line, r in records}
