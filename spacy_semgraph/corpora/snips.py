"""SNIPS (Coucke et al. 2018), in the split of Goo et al., read as TOP brackets."""

from pathlib import Path

from ..datafiles import Row, Table, read_text
from ..notations import escape_top
from ..pipeline.pairs import Pairs, parse_table
from .corpus import Corpus, check_split, locate


def load(data: Path, split: str) -> Corpus:
    check_split(split, ["iid"])
    train, dev, test = (_read(data / "snips" / part) for part in ("train", "dev", "test"))
    return Corpus(train=train, dev=dev, test=test)


def _read(folder: Path) -> Pairs:
    paths = [locate(folder, name) for name in ("seq.in", "seq.out", "label")]
    columns = (read_text(path).strip().split("\n") for path in paths)
    table = Table()
    for line, (text, tags, intent) in enumerate(zip(*columns, strict=True), 1):
        program = to_brackets(intent.strip(), text.split(), tags.split())
        table.rows.append(Row(" ".join(text.split()), program, str(paths[0]), line))
    return parse_table(table, "top")


def to_brackets(intent: str, words: list[str], tags: list[str]) -> str:
    parts = [f"[IN:{intent}"]
    for word, tag, following in zip(words, tags, [*tags[1:], "O"], strict=True):
        if tag.startswith("B-"):
            parts.append(f"[SL:{tag[2:]}")
        parts.append(escape_top(word))
        if tag != "O" and not following.startswith("I-"):
            parts.append("]")
    return " ".join([*parts, "]"])
