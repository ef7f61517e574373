"""Parse a batch of docs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import zip_longest

import numpy as np
from spacy.tokens import Doc, Span

from ..errors import SemGraphError
from ..model.parser import Output, refusal_of
from ..parsers.completion import complete
from ..parsers.confidence import Calibration
from ..parsers.formalism import Formalism, Methods, Scored
from ..parsers.presence import features_of
from ..parsers.request import Request
from ..parsers.trust import SecondScorer
from ..parsers.verdict import Proposal, accept, refuse
from ..semgraph import SemGraph
from ..text import Background
from ..text.typos import respell
from .annotations import get_background
from .encoding import Limits, Network

_CHUNK = 32  # sentences whose charts are held at once
_CHUNK_PAIRS = 128**2  # or fewer, once they have so many pairs of words

_Scored = tuple[int, tuple[Request, Output] | str]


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
            for i, found in self.propose(spans, options, calibration)
        }
        return [graphs[i] for i in range(len(spans))]

    def propose(
        self, spans: Sequence[Span], options: Request, calibration: Calibration
    ) -> Iterator[tuple[int, Proposal | str]]:
        """Each span's index with its candidates, or with the status that says why it has none.

        A reply to a question is read with the user's earlier words, unless it stands alone.
        """
        style = self.formalism.style
        replies, likely = [], replace(options, threshold=0.5, thresholds={})
        for i, found in self.search(self.read(spans, options), calibration):
            earlier = options.sentence.background.earlier or get_background(spans[i].doc).earlier
            if isinstance(found, str):
                alone = not earlier or found != "no_parse"
            else:
                alone = not earlier or bool(accept(found, calibration, likely, style))
            if alone:
                yield i, found
            else:
                replies.append(i)
        joined = self.read([spans[i] for i in replies], options, joined=True)
        yield from ((replies[i], found) for i, found in self.search(joined, calibration))

    def search(
        self, requests: Iterable[tuple[Request | str, Span]], calibration: Calibration
    ) -> Iterator[tuple[int, Proposal | str]]:
        second = SecondScorer(self.second, calibration.trust) if self.second else None
        presence = calibration.presence if self.second else None
        refusal = refusal_of(self.network.model)
        for chunk in _chunks(self.score(requests)):
            yield from ((i, found) for i, found in chunk if isinstance(found, str))
            scored = {i: found for i, found in chunk if not isinstance(found, str)}
            batch = [
                Scored(request, scores, vectors, presence and presence(features_of(vectors, gist)))
                for request, (scores, vectors, gist) in scored.values()
            ]
            proposals = self.formalism.propose(batch, self.methods, self.seconds, second)
            blame = refusal.score([own.vectors for own in batch]) if refusal and batch else ()
            for i, own, proposal, words in zip_longest(scored, batch, proposals, blame):
                known = own.request.sentence, scored[i][1].gist, words, own.presence
                yield i, complete(proposal, *known) if proposal else "no_parse"

    def read(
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

    def score(self, requests: Iterable[tuple[Request | str, Span]]) -> Iterator[_Scored]:
        own, batch = [], []
        for i, (request, span) in enumerate(requests):
            if isinstance(request, str):
                yield i, request
            else:
                own.append((i, request))
                batch.append((request.sentence, span.doc))
        for i, output in self.network.score(batch):
            finite = all(np.isfinite(array).all() for array in output.scores)
            yield own[i][0], (own[i][1], output) if finite else "no_parse"


def _chunks(scored: Iterable[_Scored]) -> Iterator[list[_Scored]]:
    chunk, n_pairs = [], 0
    for i, found in scored:
        chunk.append((i, found))
        n_pairs += 0 if isinstance(found, str) else len(found[0].sentence) ** 2
        if len(chunk) == _CHUNK or n_pairs >= _CHUNK_PAIRS:
            yield chunk
            chunk, n_pairs = [], 0
    if chunk:
        yield chunk
