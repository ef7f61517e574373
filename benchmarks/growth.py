"""Time and memory when one thing grows tenfold, on a made-up language of nested calls.

    python benchmarks/growth.py

Decoding has perfect scores, and includes the anchoring that makes them. Memory is the most that
Python and NumPy hold at once, in a second pass: tracing slows the first down. The calls with a
catalog are to a network that is hardly trained, so they do no search.
"""

import random
import time
import tracemalloc
from collections.abc import Iterator

import spacy
from common import report
from timing import figure

from spacy_semgraph import make_example
from spacy_semgraph.parsers.tree.oracle import decode_oracle
from spacy_semgraph.pipeline.annotations import get_gold
from spacy_semgraph.pipeline.reader import to_sentence
from spacy_semgraph.presets import preset_path

USUAL = {"words": 10, "concepts": 50, "catalog": 10_000, "rows": 500}
STAGES = ["Initialise", "Train on a row", "Decode a row", "Index a catalog", "A call with it"]


def word(number: int) -> str:
    return "".join("bdfgklmnpr"[int(digit)] + "a" for digit in f"{number:03}")


def stages(words: int, concepts: int, catalog: int, rows: int) -> Iterator[int]:
    """Yield after the set-up, and then after each stage, how many times it was done."""
    rng, pairs = random.Random(0), []
    for _ in range(rows):
        calls = [word(rng.randrange(concepts)) for _ in range(words // 2 - 1)]
        name = word(rng.randrange(1000, 9999))
        program = "".join(f"{call}(" for call in calls) + f"name('{name}')" + ")" * len(calls)
        pairs.append((" of ".join([*calls, name]) + " now", program))
    nlp = spacy.util.load_model_from_config(
        spacy.util.load_config(preset_path("bilstm")), auto_fill=True
    )
    examples, parser = [make_example(nlp, *pair) for pair in pairs], nlp.get_pipe("semgraph")
    options = {"semgraph": {"catalogs": {"name": [word(10**6 + n) for n in range(catalog)]}}}
    yield 0
    optimizer = nlp.initialize(lambda: examples)
    yield 1
    for start in (0, 16):
        nlp.update(examples[start : start + 16], sgd=optimizer)
    yield 32
    for example in examples[:8]:
        gold = get_gold(example).term
        decode_oracle(to_sentence(example.x), gold, parser.formalism)
    yield 8
    nlp(pairs[0][0], component_cfg=options)
    yield 1
    for text, _ in pairs[:4]:
        nlp(text, component_cfg=options)
    yield 4


def measure(sizes: dict[str, int]) -> list[str]:
    seconds, start = [], 0.0
    for count in stages(**sizes):
        seconds += [(time.perf_counter() - start) / count] if count else []
        start = time.perf_counter()
    tracemalloc.start()
    for _ in stages(**sizes):
        pass
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    return [*(figure(1e3 * own) for own in seconds), f"{peak:.0f} MB"]


def table() -> Iterator[list[str]]:
    yield ["", *STAGES, "Memory"]
    yield [", ".join(f"{name}: {size:,}" for name, size in USUAL.items()), *measure(USUAL)]
    for name, size in USUAL.items():
        yield [f"{name}: {10 * size:,}", *measure(USUAL | {name: 10 * size})]


if __name__ == "__main__":
    list(stages(10, 5, 10, 40))  # imports and compiles
    report("growth", table())
