"""Ordinary typing, odd text, memory over many documents, and kills during training.

    python benchmarks/robustness.py [MEASURE]...

Needs demo-iid and geoquery-iid trained. The last two measures use a small BiLSTM.
"""

import multiprocessing
import os
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import spacy
from common import load, rows, share
from typer.testing import CliRunner

from spacy_semgraph import SemGraph
from spacy_semgraph.cli import semgraph_cli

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


def typing() -> None:
    for name in ("geoquery-iid", "demo-iid"):
        nlp, texts = load(name), [row.text for row in rows(name, "test")]
        plain = [doc._.semgraph for doc in nlp.pipe(texts)]
        for kind, retype in TYPING.items():
            docs = nlp.pipe(map(retype, texts))
            pairs = [(doc._.semgraph, old) for doc, old in zip(docs, plain, strict=True)]
            same = share([new == old for new, old in pairs])
            caseless = share(
                [new == old or str(new).lower() == str(old).lower() for new, old in pairs]
            )
            print(f"{name}, {kind}: {same}; ignoring the case of values {caseless}")


def odd_text(n_texts: int = 10_000) -> None:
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
    grammar, statuses = nlp.get_pipe("semgraph").grammar, Counter()
    for doc in nlp.pipe(texts):
        graph = doc._.semgraph
        statuses[graph.status] += 1
        if graph and SemGraph.from_funql(str(graph), grammar=grammar) != graph:
            raise AssertionError(f"{doc.text!r} gave {graph}")
    print(f"{n_texts} odd texts, no exception and no ill-formed graph: {dict(statuses)}")


def memory(n_docs: int = 100_000) -> None:
    rng, nlp = random.Random(0), spacy.load(TESTS / "stored" / "v1" / "model")
    for done in range(1000, n_docs + 1, 1000):
        with nlp.memory_zone():
            texts = (f"turn on the lamp{rng.randrange(10**9)}" for _ in range(1000))
            assert all(doc._.semgraph is not None for doc in nlp.pipe(texts))
        if done % (n_docs // 10) == 0:
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            print(
                f"{done} documents: {pages * os.sysconf('SC_PAGE_SIZE') / 2**20:.1f} MB", flush=True
            )


def train_quietly(args: list[str]) -> None:
    CliRunner().invoke(semgraph_cli, args)


def kills(n_kills: int = 20) -> None:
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
    print(f"model-best loads after a kill: {share(loads)}; {mid_save} kills fell within a save")


MEASURES = [typing, odd_text, memory, kills]

if __name__ == "__main__":
    for measure in MEASURES:
        if measure.__name__ in sys.argv or len(sys.argv) == 1:
            measure()
