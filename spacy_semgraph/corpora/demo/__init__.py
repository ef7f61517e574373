"""The demo domain: model-written questions to an issue tracker."""

from pathlib import Path

from ...grammar import Grammar
from ...pipeline.pairs import read_out_of_scope, read_pairs
from ..corpus import Corpus, check_split

FOLDER = Path(__file__).parent


def load(data: Path, split: str) -> Corpus:
    """The split ``plain`` lacks the rows in varied wording, and those to refuse."""
    check_split(split, ["iid", "plain"])
    train, dev, test = (read_pairs(FOLDER / f"{part}.tsv") for part in ("train", "dev", "test"))
    if split == "iid":
        train.rows += read_pairs(FOLDER / "more.tsv").rows
        train.rows += read_out_of_scope(FOLDER / "near_misses.txt")
    return Corpus(
        train=train, dev=dev, test=test, grammar=Grammar.from_file(FOLDER / "grammar.txt")
    )
