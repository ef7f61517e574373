"""From docs to the sentences that are parsed, and to the model's input."""

import os
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab
from thinc.api import Model

from ..model import Output, Words, listens, overflows
from ..semgraph import REASONS
from ..values import Sentence, straighten

_CHARACTERS_PER_WORD = 20
_WORDS_PER_BATCH = 1024

# Thinc switches a PyTorch model out of training mode for the length of a call.
_lock = threading.Lock()


def _after_fork() -> None:
    global _lock, _forked
    _lock, _forked = threading.Lock(), True


_forked = False
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


@dataclass(frozen=True)
class Limits:
    """How long a text may be: in tokens, and for the model's encoder."""

    words: int
    model: Model | None = None

    def refusal(self, span: Doc | Span) -> str | None:
        """The status of a text that is not to be parsed."""
        if len(span) > self.words:
            return "too_long"
        if all(token.is_space for token in span):
            return "empty"
        text = span.text
        too_long = len(text) > _CHARACTERS_PER_WORD * self.words
        with _lock:  # the encoder's tokenizer has settings that each call changes
            return "too_long" if too_long or (self.model and overflows(self.model, text)) else None

    def explain(self, doc: Doc) -> str | None:
        """Why a text is not to be parsed, in words."""
        status = self.refusal(doc)
        return status and f"{REASONS[status].capitalize()}."


def to_words(sentence: Sentence, vocab: Vocab, doc: Doc | None = None) -> Words:
    """A listener reads the words within their doc. A parser's own encoder gets them tidied."""
    if doc is not None:
        return Words(doc, [place.start or 0 for place in sentence.places])
    words = list(map(straighten, sentence.words))
    return Words(Doc(vocab, words=words, spaces=sentence.spaces), list(range(len(words))))


def batch_by_length(lengths: Sequence[int]) -> Iterator[list[int]]:
    """The indices of batches that need little padding."""
    waiting = sorted(range(len(lengths)), key=lambda i: -lengths[i])
    while waiting:
        longest = lengths[waiting[0]]
        alike = sum(3 * lengths[i] >= 2 * longest - 6 for i in waiting[:_WORDS_PER_BATCH])
        size = max(1, min(alike, _WORDS_PER_BATCH // longest))
        yield waiting[:size]
        del waiting[:size]


def score_sentences(
    model: Model, batch: Sequence[tuple[Sentence, Doc]]
) -> Iterator[tuple[int, Output]]:
    """Yield the index and the output of each sentence, working in batches of like length."""
    if _forked:
        torch.set_num_threads(1)  # a forked process hangs on its parent's thread pool
    shared = listens(model)
    for indices in batch_by_length([len(sentence) for sentence, _ in batch]):
        pairs = (batch[i] for i in indices)
        words = [to_words(sentence, doc.vocab, doc if shared else None) for sentence, doc in pairs]
        with _lock:
            outputs = model.predict(words)
        yield from zip(indices, outputs, strict=True)
