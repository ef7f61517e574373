"""Parse a batch of docs, and calibrate the confidence on such parses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from ..errors import SemGraphError
from ..inference import Calibration, DevParse, Parser, Proposal, accept, refuse
from ..inference.carriers import read_signs
from ..inference.confidence import Doubts, Evidence
from ..inference.graphs import GraphParser
from ..model import listens
from ..semgraph import SemGraph
from .encoding import Limits, Network

NOVELTY_ROWS = 600
_CHUNK = 32  # sentences whose charts are held at once

_T = TypeVar("_T")


def split_sentences(doc: Doc) -> list[Span]:
    if len(doc) > 1 and not doc.has_annotation("SENT_START"):
        raise SemGraphError(
            "The parser has `sentences = true`, and the doc has no sentence boundaries. "
            "Add a component that sets them: `nlp.add_pipe('sentencizer', first=True)`."
        )
    return list(doc.sents) if len(doc) > 1 else [doc[:]]


def propose(
    spans: Sequence[Span], network: Network, parser: Parser | GraphParser, limits: Limits
) -> Iterator[tuple[int, Proposal | str]]:
    """Each span's index with its candidates, or with the status that says why it has none."""
    indices, batch = [], []
    for i, span in enumerate(spans):
        found = limits.read(span)
        if isinstance(found, str):
            yield i, found
            continue
        sentence = parser.inventory.tidier(found)
        known = not parser.inventory.carriers.keys().isdisjoint(sentence.hashes)
        if known or any(map(str.isalnum, "".join(sentence.words))):
            indices.append(i)
            batch.append((sentence, span.doc))
        else:
            yield i, "empty"
    for chunk in minibatch(network.score(batch), _CHUNK):
        proposals = parser.propose([(batch[i][0], *output) for i, output in chunk])
        for (i, _), proposal in zip(chunk, proposals, strict=True):
            yield indices[i], proposal or "no_parse"


def parse_spans(
    spans: Sequence[Span],
    network: Network,
    parser: Parser | GraphParser,
    limits: Limits,
    calibration: Calibration,
) -> list[SemGraph]:
    style = parser.inventory.style
    graphs = {
        i: refuse(style, found)
        if isinstance(found, str)
        else accept(found, calibration, parser.request, style)
        for i, found in propose(spans, network, parser, limits)
    }
    return [graphs[i] for i in range(len(spans))]


def sample_for_novelty(rows: list[_T]) -> list[_T]:
    """Enough training rows to tell what a sentence in scope is like."""
    return rows[:: max(1, len(rows) // NOVELTY_ROWS)]


def _has_vectors(doc: Doc) -> bool:
    from_transformer = Doc.has_extension("trf_data") and doc._.trf_data is not None
    return not len(doc) or bool(doc.tensor.size) or from_transformer


def fit_calibration(
    dev: Sequence[tuple[Doc, SemGraph]],
    train: Sequence[Doc],
    network: Network,
    parser: Parser | GraphParser,
    limits: Limits,
) -> Calibration:
    """Parse the dev docs, and fit the confidence to how often such parses are right."""
    inventory, outcomes = parser.inventory, []
    docs = [*(doc for doc, _ in dev), *train]
    if listens(network.model) and not all(map(_has_vectors, docs)):
        raise SemGraphError(
            "The parser listens to another component. Run that on each example's `predicted` "
            "doc before calibrating."
        )
    for i, found in propose([doc[:] for doc, _ in dev], network, parser, limits):
        if isinstance(found, str):
            continue
        graph, gold = accept(found, Calibration(), parser.request, inventory.style), dev[i][1]
        terms = list(gold.term.walk()) if gold.term else []
        wanted = Counter([*(term.name for term in terms), *(t for t in terms if t.is_leaf)])
        wanted.update(node.concept for node in (gold.net.nodes if gold.net else ()))
        right_nodes = []
        for part in found.best.parts:
            keys = [key for key in part if key is not None]
            right_nodes.append(all(wanted[key] > 0 for key in keys))
            wanted.subtract(keys)
        if graph:
            outcomes.append(DevParse(found.best.evidence, graph == gold, right_nodes, bool(gold)))
    sample = sample_for_novelty(list(train))
    return Calibration.fit(outcomes, describe_rows(sample, network, parser, limits))


def describe_rows(
    docs: Sequence[Doc], network: Network, parser: Parser | GraphParser, limits: Limits
) -> list[Evidence]:
    """What each training doc shows without a parse: its word vectors and the signs of its words."""
    read, inventory = ((limits.read(doc), doc) for doc in docs), parser.inventory
    batch = [(inventory.tidier(own), doc) for own, doc in read if not isinstance(own, str)]
    vectors = {i: output.vectors for i, output in network.score(batch)}
    return [
        Evidence(Doubts(0.0, np.zeros(0)), signs, vectors[i])
        for i, (sentence, _) in enumerate(batch)
        if np.isfinite(vectors[i]).all()
        for signs, _ in [
            read_signs(sentence, set(), inventory.carriers, parser.stop_words, rarities={})
        ]
    ]
