"""Say when a run has gone badly, and what the likely cause is."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from spacy.language import Language

from ..parsers.verdict import at_any_doubt
from ..pipeline.component import find_parser
from ..pipeline.pairs import Pair
from ..text import UNSPACED
from . import review
from .scoring import parse_pairs

_SAMPLE = 200  # of the training rows
_MANY = 0.1  # of them
_LEARNED = 0.8  # a model that gets fewer of its own rows right has not learned them
_FEW_DEV_ROWS = 5


def doubt_rows(nlp: Language, rows: Sequence[Pair]) -> Iterator[str]:
    """Before training: whether many rows have a program that no network could give."""
    parser, sample = find_parser(nlp), _sample(rows)
    lost = list(review.find_unreachable(sample, parser.formalism, parser.limits, nlp))
    if len(lost) > _MANY * len(sample):
        yield (
            f"Warning: {len(lost)} of {len(sample)} rows that were tried cannot be represented, "
            "and the parser will get rows like them wrong. `spacy semgraph check` lists them all. "
            f"The first:\n{lost[0]}"
        )


def doubt_model(nlp: Language, rows: Sequence[Pair], dev: Sequence[Pair]) -> Iterator[str]:
    """After training: whether the model does no better than to copy a training row's program."""
    rows, dev = [row for row in rows if row.graph], [row for row in dev if row.graph]
    if len(dev) < _FEW_DEV_ROWS:
        return
    nearest = nearest_rows(rows, [row.text for row in dev])
    copied = sum(own.graph == row.graph for own, row in zip(nearest, dev, strict=True)) / len(dev)
    if copied < (ours := _exact(nlp, dev)) or ours == 1:
        return
    if (learned := _exact(nlp, _sample(rows))) < _LEARNED:
        cause = (
            f"It gets only {learned:.0%} of its own training rows right. It may need more steps "
            "(--training.max_steps), or `spacy semgraph check` may find rows that contradict each "
            "other or cannot be represented."
        )
    else:
        cause = (
            "It has learned its training rows, but they do not carry over. It may need more rows "
            "for each kind of request, or the programs may hold what their sentences do not say."
        )
    yield (
        f"Warning: the model gets {ours:.0%} of the {len(dev)} dev rows right. That is no better "
        f"than copying the program of the nearest training row, which gets {copied:.0%}. {cause}"
    )


def nearest_rows(rows: Sequence[Pair], texts: Sequence[str]) -> list[Pair]:
    """For each text, the row whose words are most like its own, by the cosine of TF-IDF."""
    having: dict[str, list[int]] = defaultdict(list)
    for index, row in enumerate(rows):
        for word in _words(row.text):
            having[word].append(index)
    weights = {word: math.log(1 + len(rows) / len(own)) ** 2 for word, own in having.items()}
    lengths = np.sqrt([1e-9 + sum(map(weights.__getitem__, _words(row.text))) for row in rows])
    places = {word: np.array(own) for word, own in having.items()}
    found = []
    for text in texts:
        shared = np.zeros(len(rows))
        for word in _words(text) & having.keys():
            shared[places[word]] += weights[word]
        found.append(rows[int((shared / lengths).argmax())])
    return found


def _words(text: str) -> set[str]:
    return set(re.findall(rf"[{UNSPACED}]|\w+", text.casefold()))


def _sample(rows: Sequence[Pair]) -> list[Pair]:
    known = [row for row in rows if row.graph]
    return known[:: math.ceil(len(known) / _SAMPLE)]


def _exact(nlp: Language, rows: Sequence[Pair]) -> float:
    graphs = map(at_any_doubt, parse_pairs(nlp, rows))
    return sum(graph == row.graph for graph, row in zip(graphs, rows, strict=True)) / len(rows)
