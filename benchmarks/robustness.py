"""Ordinary typing, odd text, memory over many documents, and kills during training.

    python benchmarks/robustness.py

Needs demo-iid and geoquery-iid trained. Memory and kills are measured with a small BiLSTM.
"""

import multiprocessing
import os
import random
import sys
import tempfile
import time
from pathlib import Path

import spacy
from common import Table, load, main, rows, share
from typer.testing import CliRunner

from spacy_semgraph import SemGraph
from spacy_semgraph.cli import semgraph_cli
from spacy_semgraph.parsers.verdict import at_any_doubt

TESTS = Path(__file__).parents[1] / "tests"
sys.path.append(str(TESTS))
import toy  # noqa: E402

TYPING = {
    "first letter a capital": lambda text: text[0].upper() + text[1:],
    "all capitals": str.upper,
    "no question mark": lambda text: text.rstrip(" ?."),
    "attached question mark": lambda text: text.rstrip(" ?.") + "?",
    "doubled spaces": lambda text: text.replace(" ", "  "),
    "curly apostrophes": lambda text: text.replace("'", "’"),
    "trailing newline": lambda text: text + "\n",
    "emoji": lambda text: text + " 🙂",
    "greeting": lambda text: "Hi, " + text,
    "please first": lambda text: "please " + text,
    "please last": lambda text: text.rstrip(" ?.") + ", please",
}


def typing() -> Table:
    for name in ("geoquery-iid", "demo-iid"):
        nlp, texts, same = load(name), [row.text for row in rows(name, "test")], {}
        plain = [doc._.semgraph for doc in nlp.pipe(texts)]
        for kind, retype in TYPING.items():
            graphs = (doc._.semgraph for doc in nlp.pipe(map(retype, texts)))
            same[kind] = [new == old for new, old in zip(graphs, plain, strict=True)]
        worst = min(same, key=lambda kind: sum(same[kind]))
        label = f"`{name}`: the same answer under the worst of {len(same)} kinds of ordinary typing"
        yield [label, share(same[worst]) + ("" if all(same[worst]) else f": {worst}")]


def odd_text(n_texts: int = 10_000) -> Table:
    rng, nlp = random.Random(0), load("demo-iid")
    words = " ".join(row.text for row in rows("demo-iid", "dev")).split()
    marks = [
        *"\0\x07\x1b\t\n\u200b\u202e\ufeff'\"\\()[]{}<>&,;-_?#🙂中ß\u0301",
        "1e999",
        "-0",
        "NaN",
    ]

    def piece() -> str:
        point = rng.choice([rng.randrange(0xD800), rng.randrange(0xE000, 0x110000)])
        odd = [rng.choice(marks), chr(point), rng.choice(marks) * 5, "x" * rng.choice([30, 5000])]
        return rng.choices([rng.choice(words), *odd], [10, 5, 3, 1, 0.3])[0]

    texts = (
        rng.choice([" ", " ", ""]).join(piece() for _ in range(rng.randrange(8)))
        for _ in range(n_texts)
    )
    grammar = nlp.get_pipe("semgraph").grammar
    graphs = (at_any_doubt(doc._.semgraph) for doc in nlp.pipe(texts))
    sound = [not own or SemGraph.from_funql(str(own), grammar=grammar) == own for own in graphs]
    yield ["Odd texts that give a well-formed graph or none, and no exception", share(sound)]


def memory(n_docs: int = 100_000) -> Table:
    rng, nlp, held = random.Random(0), spacy.load(TESTS / "stored" / "v1" / "model"), {}
    for done in range(1000, n_docs + 1, 1000):
        with nlp.memory_zone():
            texts = (f"turn on the lamp{rng.randrange(10**9)}" for _ in range(1000))
            assert all(doc._.semgraph is not None for doc in nlp.pipe(texts))
        if done in (n_docs // 10, n_docs // 2, n_docs):
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            held[f"{done:,}"] = f"{pages * os.sysconf('SC_PAGE_SIZE') / 2**20:.0f}"
    label = f"Memory after {' / '.join(held)} documents under `nlp.memory_zone()`"
    yield [label, f"{' / '.join(held.values())} MB"]


def train_quietly(args: list[str]) -> None:
    CliRunner().invoke(semgraph_cli, args)


def kills(n_kills: int = 20) -> Table:
    """With a checkpoint at every step and two rows to score, much of the time goes on saving."""
    rng, loads, mid_save = random.Random(0), [], 0
    for _ in range(n_kills):
        with tempfile.TemporaryDirectory() as folder:
            pairs, best = (
                toy.write_pairs(Path(folder, "p.tsv"), toy.PAIRS[-2:]),
                Path(folder, "model-best"),
            )
            args = ["train", str(pairs), "--output", folder, *toy.FLAGS]
            args += ["--training.max_steps", "9999", "--training.eval_frequency", "1"]
            process = multiprocessing.get_context("fork").Process(target=train_quietly, args=[args])
            process.start()
            while not best.exists() and process.is_alive():
                time.sleep(0.05)
            time.sleep(rng.uniform(0, 1))
            process.kill()
            process.join()
            mid_save += Path(folder, ".model-best.new").exists()
            loads.append(spacy.load(best)("lock the door")._.semgraph is not None)
    label = "`model-best` loads after a kill at a random moment of training"
    yield [label, f"{share(loads)}; {mid_save} kills fell within a save"]


def robustness() -> Table:
    """The kills come first, for a process that has run a network cannot be forked safely."""
    yield ["Measure", "Result"]
    for measure in kills, memory, typing, odd_text:
        yield from measure()


if __name__ == "__main__":
    main(robustness)
