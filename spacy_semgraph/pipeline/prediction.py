"""Parse a batch of docs, and calibrate the confidence on such parses."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import zip_longest
from typing import TypeVar

import numpy as np
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from ..errors import SemGraphError
from ..model.parser import listens, refusal_of
from ..parsers.completion import complete
from ..parsers.confidence import Calibration, DevParse, Doubts, Evidence
from ..parsers.formalism import Formalism, Methods, Scored
from ..parsers.known_words import read_signs
from ..parsers.request import Request
from ..parsers.trust import SecondScorer, fit_trust
from ..parsers.verdict import Candidate, Proposal, accept, refuse
from ..semgraph import SemGraph
from ..text import Background
from ..text.typos import respell
from .annotations import get_background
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


@dataclass(frozen=True)
class Predictor:
    """Takes spans through the three stages of a parse: score, propose, accept.

    second: The weights of the second scorer, if one is used.
    """

    formalism: Formalism
    methods: Methods
    network: Network
    limits: Limits
    seconds: float
    second: Mapping[str, np.ndarray] | None = None

    def parse(
        self, spans: Sequence[Span], options: Request, calibration: Calibration
    ) -> list[SemGraph]:
        style = self.formalism.style
        graphs = {
            i: refuse(style, found)
            if isinstance(found, str)
            else accept(found, calibration, options, style)
            for i, found in self._propose(spans, options, calibration)
        }
        return [graphs[i] for i in range(len(spans))]

    def _propose(
        self, spans: Sequence[Span], options: Request, calibration: Calibration
    ) -> Iterator[tuple[int, Proposal | str]]:
        """Each span's index with its candidates, or with the status that says why it has none.

        A reply to a question is read with the user's earlier words, unless it stands alone.
        """
        style = self.formalism.style
        replies, likely = [], replace(options, threshold=0.5, thresholds={})
        for i, found in self._search(self._read(spans, options), calibration.trust):
            earlier = options.sentence.background.earlier or get_background(spans[i].doc).earlier
            if isinstance(found, str):
                alone = not earlier or found != "no_parse"
            else:
                alone = not earlier or bool(accept(found, calibration, likely, style))
            if alone:
                yield i, found
            else:
                replies.append(i)
        joined = self._read([spans[i] for i in replies], options, joined=True)
        yield from ((replies[i], found) for i, found in self._search(joined, calibration.trust))

    def _search(
        self, requests: Iterable[tuple[Request | str, Span]], trust: float
    ) -> Iterator[tuple[int, Proposal | str]]:
        second = SecondScorer(self.second, trust) if self.second else None
        refusal = refusal_of(self.network.model)
        for chunk in minibatch(self._score(requests), _CHUNK):
            yield from ((i, found) for i, found in chunk if isinstance(found, str))
            scored = {i: found for i, found in chunk if not isinstance(found, str)}
            batch = list(scored.values())
            proposals = self.formalism.propose(batch, self.methods, self.seconds, second)
            blame = refusal.score([own[2] for own in batch]) if refusal and batch else ()
            for i, proposal, words in zip_longest(scored, proposals, blame):
                sentence = scored[i][0].sentence
                yield i, complete(proposal, sentence, words) if proposal else "no_parse"

    def _read(
        self, spans: Sequence[Span], options: Request, joined: bool = False
    ) -> Iterator[tuple[Request | str, Span]]:
        """The request for each span, or the status of one that is not to be parsed."""
        known, clock = self.formalism.known_words, Background(now=datetime.now().astimezone())
        for span in spans:
            found = self.limits.read(span)
            if isinstance(found, str):
                yield found, span
                continue
            background = clock.under(found.background).under(options.sentence.background)
            found = replace(found, background=background)
            sentence = self.formalism.tidier(self.limits.with_earlier(found) if joined else found)
            if known.keys().isdisjoint(sentence.hashes) and not any(
                map(str.isalnum, "".join(sentence.words))
            ):
                yield "empty", span
            else:
                yield replace(options, sentence=respell(sentence, known, self.limits.is_word)), span

    def _score(
        self, requests: Iterable[tuple[Request | str, Span]]
    ) -> Iterator[tuple[int, Scored | str]]:
        own, batch = [], []
        for i, (request, span) in enumerate(requests):
            if isinstance(request, str):
                yield i, request
            else:
                own.append((i, request))
                batch.append((request.sentence, span.doc))
        for i, (scores, vectors) in self.network.score(batch):
            finite = all(np.isfinite(array).all() for array in scores)
            yield own[i][0], (own[i][1], scores, vectors) if finite else "no_parse"

    def fit_calibration(self, dev: Sequence[tuple[Doc, SemGraph]], train: list[Doc]) -> Calibration:
        """Parse the dev docs, and fit the confidence to how often such parses are right."""
        docs, parses = [doc for doc, _ in dev], []
        if listens(self.network.model) and not all(map(_has_vectors, docs + train)):
            raise SemGraphError(
                "The parser listens to another component. Run that on each example's `predicted` "
                "doc before calibrating."
            )
        trust = self._fit_trust(dev)
        for i, found in self._propose(
            [doc[:] for doc in docs], Request(), Calibration(trust=trust)
        ):
            if isinstance(found, str):
                continue
            gold = dev[i][1]
            if graph := accept(found, Calibration(), Request(), self.formalism.style):
                nodes = _right_nodes(found.best, gold)
                parses.append(DevParse(found.best.evidence, graph == gold, nodes, bool(gold)))
        fitted = Calibration.fit(parses, self.describe(sample_for_novelty(train)))
        return replace(fitted, trust=trust)

    def _fit_trust(self, dev: Sequence[tuple[Doc, SemGraph]]) -> float:
        spans = [doc[:] for doc, _ in dev] if self.second else []
        contests = [
            [(first, second, program == dev[i][1].term) for program, first, second in found.rivals]
            for i, found in self._propose(spans, Request(), Calibration())
            if not isinstance(found, str)
        ]
        return fit_trust(contests)

    def describe(self, docs: Sequence[Doc]) -> list[Evidence]:
        """What each training doc shows without a parse: its vectors, and the signs of its words."""
        rows, sure = {}, Doubts(0.0, np.zeros(0))
        for i, found in self._score(self._read([doc[:] for doc in docs], Request())):
            if not isinstance(found, str):
                signs, _ = read_signs(found[0].sentence, set(), self.formalism.known_words)
                rows[i] = Evidence(sure, signs, found[2])
        return [rows[i] for i in sorted(rows)]


def sample_for_novelty(rows: list[_T]) -> list[_T]:
    """Enough training rows to tell what a sentence in scope is like."""
    return rows[:: max(1, len(rows) // NOVELTY_ROWS)]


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
