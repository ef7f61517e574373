"""From docs to the sentences that are parsed, and to the model's input."""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import torch
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab
from thinc.api import Model

from ..errors import SemGraphError
from ..model.parser import Output, Words, heads_of, is_one_piece, listens, overflows
from ..program import Anchor
from ..semgraph import REASONS
from ..text import Sentence, join_turns, straighten
from .annotations import get_background
from .reader import Reader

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
    """How long a text may be: in the reader's tokens, and for the model's encoder."""

    max_length: int
    reader: Reader
    model: Model | None = None

    @property
    def max_characters(self) -> int:
        return _CHARACTERS_PER_WORD * self.max_length

    def read(self, span: Doc | Span, *, joined: bool = False) -> Sentence | str:
        """The sentence, or the status of a text that is not to be parsed.

        joined: Whether the user's earlier words, if the doc has any, are to begin it.
        """
        found = self._read(span)
        if isinstance(found, str) or not (background := get_background(span.doc)):
            return found
        found = replace(found, background=background)
        return self.with_earlier(found) if joined else found

    def with_earlier(self, sentence: Sentence) -> Sentence:
        """If they fit, and it is the first of its doc. They count as lying before that."""
        text = join_turns([sentence.background.earlier])
        if not text or sentence.offset or len(text) > self.max_characters:
            return sentence
        tokenizer = self.reader.tokenizer or (lambda own: Doc(self.reader.vocab, own.split()))
        before = self._read(tokenizer(text))
        if isinstance(before, str) or len(before) + len(sentence) >= self.max_length:
            return sentence
        start = len(before.text) + len(", ")
        spans = [*(own[:2] for own in before.places), (start - 2, start - 1)]
        places = [Anchor(first, last, 0, 0) for first, last in spans]
        places += (Anchor(a + start, b + start, *tokens) for a, b, *tokens in sentence.places)
        return replace(
            sentence,
            text=f"{before.text}, {sentence.text}",
            places=tuple(places),
            offset=-start,
        )

    def is_word(self, word: str) -> bool:
        """Whether the encoder knows it whole."""
        with _lock:
            return self.model is not None and is_one_piece(self.model, word)

    def _read(self, span: Doc | Span) -> Sentence | str:
        most = self.max_characters
        if len(span) > most:
            return "too_long"
        text = span.text
        if not text.strip():
            return "empty"
        if len(text) > most or len(sentence := self.reader(span)) > self.max_length:
            return "too_long"
        with _lock:  # the encoder's tokenizer has settings that each call changes
            return "too_long" if self.model and overflows(self.model, text) else sentence

    def sentence(self, doc: Doc, *, joined: bool = False) -> Sentence:
        """The sentence, or an error that says why the text is not to be parsed."""
        found = self.read(doc, joined=joined)
        if isinstance(found, str):
            setting = f" (max_length = {self.max_length})" if found == "too_long" else ""
            raise SemGraphError(f"{REASONS[found].capitalize()}{setting}.")
        return found


@dataclass(frozen=True)
class Network:
    """A model, with the vocabulary that its input is made in.

    reads_chat: Whether it has learned to read what came before a sentence.
    """

    model: Model
    vocab: Vocab
    reads_chat: bool = False

    def words(self, batch: Iterable[tuple[Sentence, Doc]]) -> list[Words]:
        """A listener reads the words within their doc. A parser's own encoder gets them tidied."""
        if listens(self.model):
            return [Words(doc, [place.start or 0 for place in own.places]) for own, doc in batch]
        return [self._words(own) for own, _ in batch]

    def _words(self, sentence: Sentence) -> Words:
        before = sentence.background.words if self.reads_chat else []
        words = [*before, *map(straighten, sentence.as_meant)]
        doc = Doc(self.vocab, words=words, spaces=[True] * len(before) + sentence.spaces)
        return Words(doc, list(range(len(before), len(doc))))

    def score(self, batch: Sequence[tuple[Sentence, Doc]]) -> Iterator[tuple[int, Output]]:
        """Yield the index and the output of each sentence, working in batches of like length."""
        if _forked:
            torch.set_num_threads(1)  # a forked process hangs on its parent's thread pool
        weight = next(heads_of(self.model).parameters())
        for indices in batch_by_length([len(sentence) for sentence, _ in batch]):
            words = self.words(batch[i] for i in indices)
            with _lock, torch.cuda.device_of(weight):  # each new thread starts on the first GPU
                outputs = self.model.predict(words)
            yield from zip(indices, outputs, strict=True)


def batch_by_length(lengths: Sequence[int]) -> Iterator[list[int]]:
    """The indices of batches that need little padding."""
    waiting = sorted(range(len(lengths)), key=lambda i: -lengths[i])
    while waiting:
        longest = lengths[waiting[0]]
        alike = sum(3 * lengths[i] >= 2 * longest - 6 for i in waiting[:_WORDS_PER_BATCH])
        size = max(1, min(alike, _WORDS_PER_BATCH // longest))
        yield waiting[:size]
        del waiting[:size]
