"""The demo domain: model-written questions to an issue tracker."""

from pathlib import Path

from ...grammar import Grammar
from ...pipeline.pairs import read_pairs
from ..corpus import Corpus, check_split

FOLDER = Path(__file__).parent


def load(data: Path, split: str) -> Corpus:
    check_split(split, ["iid"])
    train, dev, test = (read_pairs(FOLDER / f"{part}.tsv") for part in ("train", "dev", "test"))
    return Corpus(
        train=train, dev=dev, test=test, grammar=Grammar.from_file(FOLDER / "grammar.txt")
    )
