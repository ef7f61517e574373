"""Overnight (Wang, Berant and Liang 2015): paraphrased questions, with lambda-DCS programs."""

from pathlib import Path

from ..pipeline.pairs import read_pairs
from .corpus import Corpus, from_pairs_alone, locate, name_of_split


def load(data: Path, split: str) -> Corpus:
    domain = name_of_split(split, ["calendar", "housing"])
    paths = (locate(data / "overnight", f"{domain}_{part}.tsv") for part in ("train", "test"))
    train, test = (read_pairs(path, notation="sexpr") for path in paths)
    return from_pairs_alone(train, test, split)
