"""The language and the tokens that a parser was trained with, whatever pipeline it is in."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from spacy import util
from spacy.language import Language
from spacy.lookups import Lookups, Table
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab, create_vocab

from ..program import Anchor
from ..text import Sentence

_NORMS = "lexeme_norm"  # the table behind a token's NORM, which a BiLSTM embeds


@dataclass(frozen=True)
class Reader:
    """Has a vocabulary of its own, so what it reads is never saved with a pipeline.

    tokenizer: None stands for one that spaCy cannot store. The doc's own tokens then serve.
    config: How the tokenizer is built, unless it is spaCy's rule-based one.
    """

    vocab: Vocab
    tokenizer: Any
    config: Mapping[str, Any] | None

    @classmethod
    def like(cls, nlp: Language) -> Reader:
        """A copy of the way in which this pipeline reads."""
        tokenizer: Any = nlp.tokenizer
        by_rules = type(tokenizer) is Tokenizer
        data = {
            "lang": nlp.lang or "xx",
            "norms": _norms(nlp.vocab),
            "config": None if by_rules else nlp.config.interpolate()["nlp"]["tokenizer"],
        }
        try:
            copy = cls.from_dict(data | {"tokenizer": tokenizer.to_bytes(exclude=["vocab"])})
            if type(copy.tokenizer) is type(tokenizer):
                return copy
        except (AttributeError, TypeError, ValueError):
            pass  # it was put together in code
        return cls.from_dict(data | {"tokenizer": None, "config": None})

    def to_dict(self) -> dict[str, Any]:
        return {
            "lang": self.vocab.lang,
            "norms": _norms(self.vocab),
            "config": self.config,
            "tokenizer": self.tokenizer and self.tokenizer.to_bytes(exclude=["vocab"]),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Reader:
        language = util.get_lang_class(data["lang"])
        vocab = create_vocab(data["lang"], language.Defaults)
        tokenizer: Any = None
        if data["norms"] is not None:
            lookups = Lookups()
            lookups.set_table(_NORMS, Table().from_bytes(data["norms"]))
            vocab.lookups = lookups
        if data["config"] is not None:
            create = util.registry.resolve({"own": data["config"]})["own"]
            tokenizer = language(vocab, create_tokenizer=create).tokenizer
        elif data["tokenizer"] is not None:
            tokenizer = Tokenizer(vocab)
        if tokenizer is not None:
            tokenizer.from_bytes(data["tokenizer"], exclude=["vocab"])
        return cls(vocab, tokenizer, data["config"])

    @contextmanager
    def memory_zone(self, mem: Any) -> Iterator[None]:
        with ExitStack() as stack:
            for owner in (self.vocab, self.tokenizer):
                if hasattr(owner, "memory_zone"):
                    stack.enter_context(owner.memory_zone(mem))
            yield

    def __call__(self, span: Doc | Span) -> Sentence:
        """The words of a span. Each is anchored to the tokens of the doc that it touches."""
        theirs = to_sentence(span, self.vocab.lang)
        if self.tokenizer is None or not theirs.places:
            return theirs
        starts, ends, firsts, _ = zip(*theirs.places, strict=True)
        places = (
            Anchor(a, b, firsts[bisect_right(ends, a)], firsts[bisect_left(starts, b) - 1] + 1)
            for a, b, _, _ in _places(self.tokenizer(theirs.text), 0)
        )
        return Sentence(theirs.text, tuple(places), theirs.lang, theirs.offset)


def to_sentence(span: Doc | Span, lang: str | None = None) -> Sentence:
    """A span by its own tokens. Characters count from its start, and tokens from its doc's."""
    start = span[0].idx if len(span) else 0
    return Sentence(span.text, _places(span, start), lang or span.vocab.lang, start)


def _norms(vocab: Vocab) -> bytes | None:
    return vocab.lookups.get_table(_NORMS).to_bytes() if _NORMS in vocab.lookups else None


def _places(span: Doc | Span, start: int) -> tuple[Anchor, ...]:
    words = (token for token in span if not token.text.isspace())
    return tuple(Anchor(t.idx - start, t.idx - start + len(t), t.i, t.i + 1) for t in words)
