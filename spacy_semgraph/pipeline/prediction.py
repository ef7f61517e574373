"""Parse a batch of docs, and calibrate the confidence on such parses."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from spacy.tokens import Doc, Span
from spacy.util import minibatch
from thinc.api import Model

from ..errors import SemGraphError
from ..inference import Calibration, Parse, Parser
from ..inference.graphs import GraphParser
from ..model import listens
from ..semgraph import SemGraph
from .annotations import to_sentence
from .encoding import Limits, score_sentences

_NOVELTY_ROWS = 600
_CHUNK = 32  # sentences whose charts are held at once

_T = TypeVar("_T")


def split_sentences(doc: Doc) -> list[Span]:
    if len(doc) > 1 and not doc.has_annotation("SENT_START"):
        raise SemGraphError(
            "The parser has `sentences = true`, and the doc has no sentence boundaries. "
            "Add a component that sets them: `nlp.add_pipe('sentencizer', first=True)`."
        )
    return list(doc.sents) if len(doc) > 1 else [doc[:]]


def parse_spans(
    spans: Sequence[Span], model: Model, parser: Parser | GraphParser, limits: Limits
) -> list[Parse]:
    refusals = [limits.refusal(span) for span in spans]
    parses = [Parse(parser.refuse(status or "no_parse")) for status in refusals]
    indices, batch = [], []
    for i in (i for i, status in enumerate(refusals) if status is None):
        sentence = parser.inventory.tidier(to_sentence(spans[i]))
        known = not parser.inventory.carriers.keys().isdisjoint(sentence.keys)
        if known or any(map(str.isalnum, "".join(sentence.words))):
            indices.append(i)
            batch.append((sentence, spans[i].doc))
        else:
            parses[i] = Parse(parser.refuse("empty"))
    for chunk in minibatch(score_sentences(model, batch), _CHUNK):
        found = parser.parse_all([(batch[i][0], *output) for i, output in chunk])
        for (i, _), parse in zip(chunk, found, strict=True):
            parses[indices[i]] = parse
    return parses


def sample_for_novelty(rows: list[_T]) -> list[_T]:
    """Enough training rows to tell what a sentence in scope is like."""
    return rows[:: max(1, len(rows) // _NOVELTY_ROWS)]


def _has_vectors(doc: Doc) -> bool:
    from_transformer = Doc.has_extension("trf_data") and doc._.trf_data is not None
    return not len(doc) or bool(doc.tensor.size) or from_transformer


def fit_calibration(
    dev: Sequence[tuple[Doc, SemGraph]],
    train: Sequence[Doc],
    model: Model,
    parser: Parser | GraphParser,
    limits: Limits,
) -> Calibration:
    """Parse the dev docs, and fit the confidence to how often such parses are right."""
    inventory, outcomes = parser.inventory, []
    docs = [*(doc for doc, _ in dev), *train]
    if listens(model) and not all(map(_has_vectors, docs)):
        raise SemGraphError(
            "The parser listens to another component. Run that on each example's `predicted` "
            "doc before calibrating."
        )
    parses = parse_spans([doc[:] for doc, _ in dev], model, parser, limits)
    for (_, gold), (graph, evidence, nodes) in zip(dev, parses, strict=True):
        if evidence is None or not graph:
            continue
        terms = list(gold.term.walk()) if gold.term else []
        wanted = Counter([*(term.name for term in terms), *(t for t in terms if t.is_leaf)])
        wanted.update(node.concept for node in (gold.net.nodes if gold.net else ()))
        right_nodes = []
        for name, value in nodes:
            keys = [key for key in (name, value) if key is not None]
            right_nodes.append(all(wanted[key] > 0 for key in keys))
            wanted.subtract(keys)
        outcomes.append((evidence, graph == gold, right_nodes))
    if not outcomes:
        return Calibration()
    usable = [doc for doc in train if not limits.refusal(doc)]
    sample = sample_for_novelty(usable)
    batch = [(inventory.tidier(to_sentence(doc)), doc) for doc in sample]
    return Calibration.fit(outcomes, [out.vectors for _, out in score_sentences(model, batch)])
