"""How often the root concept is right, beside a linear classifier over TF-IDF.

    python benchmarks/intents.py

The classifier is a logistic regression on words and pairs of words. It has the parser's training
rows, and its penalty is chosen on the parser's dev rows.
"""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
from common import Table, load, main, parse, percent, rows
from scipy import optimize, sparse, special

from spacy_semgraph.pipeline.pairs import Pair
from spacy_semgraph.training.planning import hold_out


def terms(text: str) -> list[str]:
    words = re.findall(r"\w+", text.lower())
    return words + [" ".join(pair) for pair in pairwise(words)]


def classify(train: list[Pair], dev: list[Pair], test: list[Pair]) -> list[str]:
    having = Counter(term for row in train for term in set(terms(row.text)))
    columns, names = {t: i for i, t in enumerate(having)}, sorted({root(row) for row in train})

    def features(part: list[Pair]) -> sparse.csr_array:
        table = sparse.lil_array((len(part), len(columns) + 1))
        for i, row in enumerate(part):
            own = Counter(term for term in terms(row.text) if term in columns)
            values = [n * (1 + np.log(len(train) / having[term])) for term, n in own.items()]
            unit = np.array(values) / (np.linalg.norm(values) or 1)
            table[[i], [*map(columns.get, own), len(columns)]] = [*unit, 1]
        return table.tocsr()

    inputs, gold = features(train), np.eye(len(names))[[names.index(root(row)) for row in train]]

    def fit(penalty: float) -> np.ndarray:
        def cost(flat: np.ndarray) -> tuple[float, np.ndarray]:
            logs = special.log_softmax(inputs @ flat.reshape(-1, len(names)), axis=1)
            gradient = (inputs.T @ (np.exp(logs) - gold)).ravel() + penalty * flat
            return penalty * flat @ flat / 2 - (logs * gold).sum(), gradient

        start = np.zeros(inputs.shape[1] * len(names))
        return optimize.minimize(cost, start, jac=True, method="L-BFGS-B", tol=1e-5).x

    def predict(weights: np.ndarray, part: list[Pair]) -> list[str]:
        return [names[i] for i in (features(part) @ weights.reshape(-1, len(names))).argmax(axis=1)]

    def on_dev(weights: np.ndarray) -> int:
        return sum(own == root(row) for own, row in zip(predict(weights, dev), dev, strict=True))

    return predict(max(map(fit, (0.1, 0.01, 0.001)), key=on_dev), test)


def root(row: Pair) -> str | None:
    return row.graph.term and row.graph.term.name


def intents() -> Table:
    yield ["Run", "Ours", "TF-IDF"]
    for name in ("mtop-en", "snips-iid"):
        train, test = rows(name, "train"), rows(name, "test")
        has_dev = Path("corpus", name, "dev.spacy").exists()
        train, dev = (train, rows(name, "dev")) if has_dev else hold_out(train, 0)
        ours = [own.predicted.term and own.predicted.term.name for own in parse(load(name), test)]
        marks = (
            [bool(own) and own == root(row) for own, row in zip(found, test, strict=True)]
            for found in (ours, classify(train, dev, test))
        )
        yield [f"`{name}`", *map(percent, marks)]


if __name__ == "__main__":
    main(intents)
