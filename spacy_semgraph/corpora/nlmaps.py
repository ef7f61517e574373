"""NLmaps, version 1 (Haas and Riezler 2016): questions to OpenStreetMap."""

from pathlib import Path

from ..datafiles import ReadOptions
from ..pipeline.pairs import Pairs, read_pairs
from .corpus import Corpus, from_pairs_alone, locate, name_of_split


def load(data: Path, split: str) -> Corpus:
    name_of_split(split, ["iid"])
    return from_pairs_alone(_read(data / "nlmaps", "train"), _read(data / "nlmaps", "test"), split)


def _read(folder: Path, part: str) -> Pairs:
    options = ReadOptions(programs=locate(folder, f"{part}.mrl"))
    return read_pairs(locate(folder, f"{part}.en"), options, "funql")
