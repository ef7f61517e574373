"""Add to a formalism's candidates what is known of their sentence as a whole."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from ..program import Net, Term, UnusedSpan
from ..text import Sentence
from .known_words import unused_span
from .presence import doubt
from .verdict import Candidate, Proposal

_BLAMELESS = -30.0  # the score of a name that the application has listed


def complete(
    proposal: Proposal,
    sentence: Sentence,
    gist: np.ndarray | None,
    blame: np.ndarray | None,
    presence: np.ndarray | None,
) -> Proposal:
    """blame: The refusal's score for each word, if the model has learned to refuse.
    presence: The log-odds that the sentence has each tag, if a model of that was fitted.
    """
    signs, blamed = {}, []
    if blame is not None:
        blame = blame.copy()
        blame[list(proposal.best.evidence.listed)] = _BLAMELESS
        signs["refusal"] = float(np.logaddexp.reduce(blame))
        if signs["refusal"] > 0:  # the words that would nearly be enough on their own
            blamed = np.flatnonzero(blame >= min(0.0, blame.max() - 1)).tolist()

    def change(candidate: Candidate) -> Candidate:
        def build(sureness: Sequence[float]) -> Term | Net:
            program = candidate.build(sureness)
            return _within_doc(program) if sentence.offset < 0 else program

        unused = _with_words(candidate.unused_spans, blamed, sentence)
        (name, value), *others = candidate.parts
        label = "" if others or (name and value) else name or (value.name if value else "")
        own = {**candidate.evidence.signs, **signs}
        if presence is not None:
            own["other_concepts"] = doubt(presence, candidate.evidence.tags)
        return replace(
            candidate,
            build=build,
            evidence=candidate.evidence._replace(signs=own, gist=gist, label=label),
            unused_spans=tuple(span for span in unused if span.start_char >= 0),
        )

    best = change(proposal.best)
    others = [best if own is proposal.best else change(own) for own in proposal.others]
    return replace(proposal, best=best, others=others)


def _with_words(
    spans: Sequence[UnusedSpan], words: list[int], sentence: Sentence
) -> Sequence[UnusedSpan]:
    if not words:
        return spans
    chars = {at for span in spans for at in range(span.start_char, span.end_char)}
    chosen = [
        i in words or sentence.anchor((i, i)).start_char in chars for i in range(len(sentence))
    ]
    runs = (list(run) for own, run in groupby(range(len(chosen)), chosen.__getitem__) if own)
    return [unused_span(sentence, (run[0], run[-1])) for run in runs]


def _within_doc(program: Term | Net) -> Term | Net:
    """The user's earlier words lie before the doc, and are no anchors."""
    if isinstance(program, Net):
        nowhere: dict[str, Any] = dict.fromkeys(["start", "end", "start_char", "end_char"])
        nodes = (replace(n, **nowhere) if (n.start_char or 0) < 0 else n for n in program.nodes)
        return replace(program, nodes=tuple(nodes))
    return _term_within_doc(program)


def _term_within_doc(term: Term) -> Term:
    anchor = term.anchor if term.anchor and term.anchor.start_char >= 0 else None
    return replace(term, args=tuple(map(_term_within_doc, term.args)), anchor=anchor)
