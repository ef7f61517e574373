"""A parallel subset of MTOP (Li et al. 2021), as XSemPLR ships it: requests to an assistant."""

import json
from pathlib import Path

from ..datafiles import Row, Table, read_text
from ..pipeline.pairs import Pairs, parse_table
from .corpus import Corpus, from_pairs_alone, locate, name_of_split


def load(data: Path, split: str) -> Corpus:
    """The split is a language. It trains on ``test.json``, and is scored on ``dev.json``."""
    lang = name_of_split(split, ["en", "de", "fr", "es", "hi", "th"])
    train, test = (_read(locate(data / "mtop", name), lang) for name in ("test.json", "dev.json"))
    corpus = from_pairs_alone(train, test, split)
    # The Thai rows have spaces between their words, and spaCy's Thai needs a further package.
    corpus.lang = "xx" if lang == "th" else lang
    return corpus


def _read(path: Path, lang: str) -> Pairs:
    rows = [
        Row(row["question"][lang], row["mr"]["slot_intent"][lang], str(path), number)
        for number, row in enumerate(json.loads(read_text(path)), 1)
    ]
    return parse_table(Table(rows), "top")
