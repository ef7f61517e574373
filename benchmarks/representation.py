"""How many training rows the decoder gets right from perfect scores.

    python benchmarks/representation.py

The folder that SEMGRAPH_DATA names must hold the corpora. Some of the rows that are lost are shown.
"""

import sys

from common import DATA, Table, main, share

from spacy_semgraph.cli.common import blank
from spacy_semgraph.corpora import load_corpus
from spacy_semgraph.parsers.formalism import Given
from spacy_semgraph.pipeline.encoding import Limits
from spacy_semgraph.pipeline.formalisms import learn_formalism
from spacy_semgraph.pipeline.pairs import to_example
from spacy_semgraph.pipeline.reader import Reader
from spacy_semgraph.presets import default_settings
from spacy_semgraph.training import review

SPLITS = [
    ("demo", "iid", 1),
    *(("geoquery", split, 1) for split in ("iid", "iid_bare", "german")),
    *(("top", f"{name}_{n}", 1) for n in (25, 500) for name in ("reminder", "weather")),
    ("top", "navigation", 10),
    ("pizza", "iid", 1),
    ("snips", "iid", 10),
    ("cogs", "gen", 10),
    ("slog", "gen", 10),
    ("cfq", "mcd1", 40),
]


def measure(name: str, split: str, every: int) -> list[str]:
    corpus = load_corpus(name, split, DATA)
    rows, nlp = [row for row in corpus.train.rows if row.graph], blank(corpus.lang)
    examples = (to_example(nlp, row) for row in rows)
    limits = Limits(default_settings()["max_length"], Reader.like(nlp))
    inventory = learn_formalism(
        examples, limits, Given(grammar=corpus.grammar, entries=corpus.catalog)
    )
    rows = rows[::every]
    lost = list(review.find_unreachable(rows, inventory, limits, nlp))
    sys.stderr.writelines(f"{own}\n" for own in lost[:5])
    failed = len(lost) + len(corpus.train.problems[::every])
    label = f"`{name}-{split}`" + (f", every {every}th row" if every > 1 else "")
    return [label, share([True] * (len(rows) - len(lost)) + [False] * failed)]


def representation() -> Table:
    yield ["Corpus", "Rows given back"]
    yield from (measure(*own) for own in SPLITS)


if __name__ == "__main__":
    main(representation)
