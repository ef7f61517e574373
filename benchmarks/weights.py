"""Fit the weights that a new parser's confidence starts from, and print them.

    python benchmarks/weights.py

It pools the dev rows of trained runs, with rows to refuse: SGD's turns with no call, the demo's
near misses, left-out intents of two CLINC domains, and CLINC's dev requests that fit no domain.
Each run has an offset of its own. The runs must have kept their rows. No test row is used.
"""

import json

import numpy as np
from common import DATA, load
from refusal import clinc_model, clinc_rows
from scipy.optimize import minimize
from spacy.language import Language

from spacy_semgraph.corpora import demo
from spacy_semgraph.parsers.weights import FOR_LABELS, FOR_PROGRAMS, RARE
from spacy_semgraph.pipeline.annotations import OUT_OF_SCOPE
from spacy_semgraph.pipeline.calibrating import parse_dev
from spacy_semgraph.pipeline.pairs import Pair, Pairs, read_out_of_scope, read_pairs, to_doc
from spacy_semgraph.training.review import apply_grammar
from spacy_semgraph.training.runs import stored_rows

RUNS = ["demo-plain", "sgd-travel", "planner", "jobs-iid", "mtop-en", "top-weather_25"]
DOMAINS = ["home", "auto_and_commute"]
ROWS, FAR, RIDGE, OFFSET_RIDGE = 250, 0.3, 0.3, 3.0  # no run counts for more rows than ROWS


def _table(nlp: Language, rows: list[Pair]) -> list[tuple[dict, bool, float]]:
    """The signs of each parse, whether it is right, and what it counts for."""
    parser, data = (
        nlp.get_pipe("semgraph"),
        json.loads((DATA / "clinc" / "data_small.json").read_bytes()),
    )
    far = [Pair(text, OUT_OF_SCOPE, "", 0) for text, _ in data["oos_val"][::2]]
    if parser.formalism.written:
        rows = apply_grammar(Pairs(rows), parser.grammar).rows
    table = []
    for own, weight in ((rows, 1.0), (far, FAR)):
        golds = [(to_doc(nlp, row), row.graph) for row in own if not row.background.unfinished]
        parses = parse_dev(parser._predictor, golds, parser.calibration)
        table += [(parser.calibration.signs(p.evidence), p.right, weight) for p in parses]
    return [(signs, right, weight * min(1, ROWS / len(table))) for signs, right, weight in table]


def _fit(tables: list[list[tuple[dict, bool, float]]], names: list[str]) -> dict[str, float]:
    signs, right, counts = zip(*(row for table in tables for row in table), strict=True)
    runs = np.repeat(range(len(tables)), list(map(len, tables)))
    features = np.array([[own.get(name, 0.0) for name in names] for own in signs])
    fixed = np.array([RARE["refused"] * own["refused"] * ("surprise" in names) for own in signs])
    spreads, sides = features.std(axis=0), np.where(right, 1, -1)

    def cost(fitted: np.ndarray) -> float:
        weights, offsets = fitted[: len(names)], fitted[len(names) :]
        misfit = counts @ np.logaddexp(0, -sides * (features @ weights + fixed + offsets[runs]))
        return (
            misfit + RIDGE * np.square(weights * spreads).sum() + OFFSET_RIDGE * offsets @ offsets
        )

    bounds = [(None, None if name == "bias" else 0) for name in names] + [(None, None)] * len(
        tables
    )
    found = minimize(cost, np.zeros(len(bounds)), bounds=bounds).x
    return dict(zip(names, found.round(2).tolist(), strict=False))


if __name__ == "__main__":
    more = {
        "demo-plain": read_pairs(demo.FOLDER / "more.tsv").rows[::2]
        + read_out_of_scope(demo.FOLDER / "near_misses.txt")[::4],
        "sgd-travel": read_pairs(DATA / "sgd" / "travel" / "dev.jsonl.gz").rows[::2],
    }
    tables = [_table(nlp := load(own), stored_rows(nlp, "dev") + more.get(own, [])) for own in RUNS]
    print("FOR_PROGRAMS =", _fit(tables, list(FOR_PROGRAMS)))
    tables = [_table(clinc_model(domain), clinc_rows(domain, "val")) for domain in DOMAINS]
    print("FOR_LABELS =", _fit(tables, list(FOR_LABELS)))
