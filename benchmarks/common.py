"""What the benchmarks share. They run in the project's folder, on the models trained there."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import spacy
from spacy.language import Language

from spacy_semgraph.corpora.pages import save_table
from spacy_semgraph.pipeline.pairs import Pair, Pairs, read_pairs
from spacy_semgraph.report import Outcome
from spacy_semgraph.training.scoring import parse_rows

DATA = Path(os.environ.get("SEMGRAPH_DATA", "assets"))

Table = Iterator[list[str]]
"""Its first row is its head."""


def load(name: str) -> Language:
    return spacy.load(Path("training", name, "model-best"))


def rows(name: str, part: str) -> list[Pair]:
    return read_pairs(Path("corpus", name, f"{part}.spacy")).rows


def parse(nlp: Language, pairs: list[Pair]) -> list[Outcome]:
    return parse_rows(nlp, Pairs(pairs))


def share(flags: list[bool]) -> str:
    return f"{sum(flags) / len(flags):.1%} ({sum(flags):,} of {len(flags):,})" if flags else ""


def percent(flags: list[bool]) -> str:
    return share(flags).partition(" ")[0]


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


def main(*measures: Callable[[], Table]) -> None:
    """Report the measures that the command line names, or else all."""
    by_name = {measure.__name__: measure for measure in measures}
    if unknown := set(sys.argv[1:]) - by_name.keys():
        sys.exit(f"No measure is named {', '.join(unknown)}. Choose among: {', '.join(by_name)}.")
    names = sys.argv[1:] or list(by_name)
    if len(names) == 1:
        report(names[0], by_name[names[0]]())
    else:  # a process each, so that peak memory is each one's own
        for name in names:
            subprocess.run([sys.executable, sys.argv[0], name], check=True)
