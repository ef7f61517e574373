"""What the benchmarks share. They run in the project's folder, on the models trained there."""

import subprocess
import sys
import time
from pathlib import Path

import spacy
from spacy.language import Language

from spacy_semgraph.pipeline.pairs import Pair, Pairs, read_pairs
from spacy_semgraph.report import Outcome
from spacy_semgraph.training.scoring import parse_rows


def load(name: str) -> Language:
    return spacy.load(Path("training", name, "model-best"))


def rows(name: str, part: str) -> list[Pair]:
    return read_pairs(Path("corpus", name, f"{part}.spacy")).rows


def parse(nlp: Language, pairs: list[Pair]) -> list[Outcome]:
    return parse_rows(nlp, Pairs(pairs))


def share(flags: list[bool]) -> str:
    return f"{sum(flags) / len(flags):.1%} ({sum(flags)} of {len(flags)})"


def semgraph(*args: object) -> float:
    """Run a command, and return the seconds that it took."""
    start = time.monotonic()
    command = [sys.executable, "-m", "spacy", "semgraph", *map(str, args)]
    subprocess.run(command, check=True, capture_output=True)
    return time.monotonic() - start
