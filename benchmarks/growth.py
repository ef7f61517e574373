"""Time and memory when one thing grows tenfold, on a made-up language of nested calls.

    python benchmarks/growth.py

Decoding has perfect scores, and includes the anchoring that makes them. Each row has a process of
its own, for its peak of memory. The calls with a catalog are to a network that is hardly trained,
so they do no search, and the names that they find are not in the catalog.
"""

import random
import time
from collections.abc import Iterator
from multiprocessing import get_context

import spacy
from common import Table, main
from timing import figure, peak_mb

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
    list(stages(10, 5, 10, 40))  # imports and compiles
    seconds, start = [], 0.0
    for count in stages(**sizes):
        seconds += [(time.process_time() - start) / count] if count else []
        start = time.process_time()
    return [*(figure(1e3 * own) for own in seconds), f"{peak_mb():,} MB"]


def growth() -> Table:
    yield ["", *STAGES, "Memory"]
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for own in [USUAL, *({name: 10 * size} for name, size in USUAL.items())]:
            label = ", ".join(f"{name}: {size:,}" for name, size in own.items())
            yield [label, *pool.apply(measure, [USUAL | own])]


if __name__ == "__main__":
    main(growth)
