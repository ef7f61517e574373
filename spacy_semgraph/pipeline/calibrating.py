"""Fit the confidence to how often the parses of held-out rows are right."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from spacy.tokens import Doc

from ..errors import SemGraphError
from ..model.parser import common_words, listens, refusal_of
from ..model.regression import fit_presence
from ..parsers.confidence import Calibration, DevParse, Doubts, Evidence
from ..parsers.near_misses import NearMisses
from ..parsers.patterns import Filler
from ..parsers.presence import Presence, features_of
from ..parsers.request import Request
from ..parsers.settings import FITTING, PRESENCE
from ..parsers.trust import fit_trust
from ..parsers.verdict import Candidate, Proposal, accept
from ..semgraph import SemGraph
from .annotations import OUT_OF_SCOPE, get_background
from .prediction import Predictor

NOVELTY_ROWS = 600

Golds = Sequence[tuple[Doc, SemGraph]]
_T = TypeVar("_T")


def fit_calibration(predictor: Predictor, dev: Golds, train: Golds) -> Calibration:
    if listens(predictor.network.model) and not all(_has_vectors(doc) for doc, _ in [*dev, *train]):
        raise SemGraphError(
            "The parser listens to another component. Run that on each example's `predicted` "
            "doc before calibrating."
        )
    dev = [(doc, gold) for doc, gold in dev if not get_background(doc).unfinished]
    search = Calibration(presence=_fit_presence(predictor, sample_rows(list(train))))
    search = replace(search, trust=_fit_trust(predictor, dev, search))
    sample = sample_rows(list(train), NOVELTY_ROWS)
    parses = [*parse_dev(predictor, dev, search), *_near_misses(predictor, dev, sample, search)]
    fitted = Calibration.fit(parses, describe(predictor, sample))
    return replace(fitted, trust=search.trust, presence=search.presence)


def parse_dev(predictor: Predictor, dev: Golds, search: Calibration) -> Iterator[DevParse]:
    """Of the rows that get a program. search: Only what changes a program is taken from it."""
    search = Calibration(trust=search.trust, presence=search.presence)
    found = predictor.propose([doc[:] for doc, _ in dev], Request(), search)
    for i, proposal in found:
        yield from _judged(predictor, proposal, dev[i][1])


def _judged(predictor: Predictor, found: Proposal | str, gold: SemGraph) -> Iterator[DevParse]:
    if isinstance(found, str):
        return
    if graph := accept(found, Calibration(), Request(), predictor.formalism.style):
        nodes = _right_nodes(found.best, gold)
        yield DevParse(found.best.evidence, graph == gold, nodes, bool(gold))


def _near_misses(
    predictor: Predictor, dev: Golds, train: Golds, search: Calibration
) -> list[DevParse]:
    """Made from the dev rows, since most users give none of their own."""
    model, in_scope = predictor.network.model, [own for own in dev if own[1]]
    if listens(model) or not refusal_of(model) or not in_scope:
        return []
    filler = Filler(predictor.formalism.known_words, common_words(model), seed=0)
    maker = NearMisses(filler, joins=True)
    for rows in (train, in_scope):
        requests = predictor.read([doc[:] for doc, _ in rows], Request())
        for (request, _), (_, gold) in zip(requests, rows, strict=True):
            if not isinstance(request, str):
                maker.count(request.sentence, gold, drawn_on=rows is in_scope)
    made = maker.make(min(len(in_scope) // 2, FITTING.near_misses))
    found = predictor.search(((Request(own.sentence), dev[0][0][:]) for own in made), search)
    parses = (parse for _, own in found for parse in _judged(predictor, own, OUT_OF_SCOPE))
    return [parse._replace(made_up=True) for parse in parses]


def _fit_presence(predictor: Predictor, train: Golds) -> Presence | None:
    spans, features, present = [doc[:] for doc, _ in train] if predictor.second else [], [], []
    for i, own in predictor.score(predictor.read(spans, Request(), joined=True)):
        if isinstance(own, str):
            continue
        if (tags := predictor.formalism.tags_in(own[0].sentence, train[i][1])) is not None:
            features.append(features_of(own[1].vectors, own[1].gist))
            present.append(tags)
    return fit_presence(np.array(features), np.array(present)) if len(present) > 1 else None


def _fit_trust(predictor: Predictor, dev: Golds, search: Calibration) -> float:
    spans = [doc[:] for doc, _ in dev] if predictor.second else []
    contests = [
        [(first, second, program == dev[i][1].term) for program, first, second in found.rivals]
        for i, found in predictor.propose(spans, Request(), search)
        if not isinstance(found, str)
    ]
    return fit_trust(contests)


def describe(predictor: Predictor, rows: Sequence[tuple[Doc, SemGraph | None]]) -> list[Evidence]:
    """What each training row shows without a parse."""
    found, sure = {}, Doubts(0.0, np.zeros(0))
    for i, own in predictor.score(predictor.read([doc[:] for doc, _ in rows], Request())):
        if not isinstance(own, str):
            term = gold.term if (gold := rows[i][1]) else None
            label = term.name if term and not term.args else ""
            found[i] = Evidence(sure, {}, own[1].vectors, gist=own[1].gist, label=label)
    return [found[i] for i in sorted(found)]


def sample_rows(rows: list[_T], enough: int = PRESENCE.rows) -> list[_T]:
    """Some of the training rows. By default, all that calibration has a use for."""
    return rows[:: max(1, len(rows) // enough)]


def _has_vectors(doc: Doc) -> bool:
    from_transformer = Doc.has_extension("trf_data") and doc._.trf_data is not None
    return not len(doc) or bool(doc.tensor.size) or from_transformer


def _right_nodes(candidate: Candidate, gold: SemGraph) -> list[bool]:
    terms = list(gold.term.walk()) if gold.term else []
    wanted = Counter([*(term.name for term in terms), *(t for t in terms if t.is_leaf)])
    wanted.update(node.concept for node in (gold.net.nodes if gold.net else ()))
    right = []
    for part in candidate.parts:
        keys = [key for key in part if key is not None]
        right.append(all(wanted[key] > 0 for key in keys))
        wanted.subtract(keys)
    return right
