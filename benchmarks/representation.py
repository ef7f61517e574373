"""How many training rows the decoder gets right from perfect scores.

python benchmarks/representation.py DATA [CORPUS:SPLIT[:N]]...

With N, every Nth row is decoded.
"""

import sys
from pathlib import Path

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
    "demo:iid",
    "geoquery:iid",
    "geoquery:iid_bare",
    "geoquery:german",
    "top:reminder_25",
    "top:weather_25",
    "pizza:iid",
    "top:reminder_500",
    "top:weather_500",
    "snips:iid",
    "top:navigation",
    "cogs:gen:10",
    "slog:gen:10",
    "cfq:mcd1:40",
]


def measure(name: str, data: Path) -> None:
    corpus_name, split, *step = name.split(":")
    corpus = load_corpus(corpus_name, split, data)
    rows, nlp = corpus.train.rows, blank(corpus.lang)
    examples = (to_example(nlp, row) for row in rows)
    limits = Limits(default_settings()["max_length"], Reader.like(nlp))
    inventory = learn_formalism(
        examples, limits, Given(grammar=corpus.grammar, entries=corpus.catalog)
    )
    every = int(step[0]) if step else 1
    rows = rows[::every]
    lost = list(review.find_unreachable(rows, inventory, limits, nlp))
    total = len(rows) + len(corpus.train.problems[::every])
    print(
        f"{name}: {len(rows) - len(lost)} of {total} ({(len(rows) - len(lost)) / total:.1%}), "
        f"K={inventory.n_positions}",
        flush=True,
    )
    print(*lost[:5], sep="\n", file=sys.stderr)


if __name__ == "__main__":
    for split in sys.argv[2:] or SPLITS:
        measure(split, Path(sys.argv[1]))
