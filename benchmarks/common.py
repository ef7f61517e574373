"""What the benchmarks share. They run in the project's folder, on the models trained there."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import spacy
from spacy.language import Language

from spacy_semgraph.corpora.pages import save_table
from spacy_semgraph.pipeline.pairs import Pair, Pairs, read_pairs
from spacy_semgraph.report import Outcome
from spacy_semgraph.training.scoring import parse_rows

DATA = Path(os.environ.get("SEMGRAPH_DATA", "assets"))


def load(name: str) -> Language:
    return spacy.load(Path("training", name, "model-best"))


def rows(name: str, part: str) -> list[Pair]:
    return read_pairs(Path("corpus", name, f"{part}.spacy")).rows


def parse(nlp: Language, pairs: list[Pair]) -> list[Outcome]:
    return parse_rows(nlp, Pairs(pairs))


def share(flags: list[bool]) -> str:
    return f"{sum(flags) / len(flags):.1%} ({sum(flags)} of {len(flags)})"


def report(name: str, table: Iterable[Sequence[str]]) -> None:
    """Print a table row by row, head first, and keep it in metrics/ for the manual."""
    done = []
    for row in table:
        print(*row, sep=" | ", flush=True)
        done.append(row)
    save_table(name, done)


def semgraph(*args: object) -> float:
    """Run a command, and return the seconds that it took. What it says goes to commands.log."""
    start = time.monotonic()
    command = [sys.executable, "-m", "spacy", "semgraph", *map(str, args)]
    done = subprocess.run(command, capture_output=True, text=True)
    with Path("commands.log").open("a", encoding="utf-8") as log:
        print(*command[3:], f"\n{done.stderr}{done.stdout}", file=log)
    if done.returncode:
        sys.exit(done.stderr)
    return time.monotonic() - start


def trained(name: str, *args: object) -> Language:
    """The model of this name, which is trained with these arguments if it is not there."""
    if not Path("training", name, "model-best").exists():
        semgraph("train", *args, "--output", Path("training", name))
    return load(name)


def main(measures: Sequence[Callable[..., None]]) -> None:
    """Run the measure that the command line names, on the arguments after it, or else all."""
    for measure in measures:
        if sys.argv[1:2] in ([], [measure.__name__]):
            measure(*sys.argv[2:])
