"""Fill the patterns of ``text/wordings.py`` in, with words that the training rows lack."""

import random
from collections.abc import Sequence

from ..text import Sentence, Word, hashed
from ..text.wordings import english_past, wordings
from .known_words import KnownWords
from .settings import REFUSING

_CLINGING = ("n't", "'", ",", ".", "!", "?", ":", ";")
_SHORTEST = 4


class Filler:
    """For one training run. ``count`` must see a row before anything is made from it.

    vocabulary: The encoder's common words. No list of ours could be as varied.
    """

    def __init__(
        self, known_words: KnownWords, vocabulary: Sequence[str] = (), seed: int | None = None
    ) -> None:
        self.known_words, self.random = (
            known_words,
            random.Random(random.random() if seed is None else seed),
        )
        self._vocabulary = {"verbed": [word for word in vocabulary if word.endswith("ed")]}
        self._vocabulary["noun"] = self._vocabulary["adjective"] = list(vocabulary)
        self._met: set[str] = set()
        self._in_values: list[str] = []

    def count(self, sentence: Sentence) -> None:
        for key, code in zip(sentence.keys, sentence.hashes, strict=True):
            if key not in self._met and code not in self.known_words and key.isalpha():
                self._in_values += [key] * (len(key) >= _SHORTEST)
            self._met.add(key)

    def is_known(self, word: str) -> bool:
        """Whether the rows have the word outside values, with or without an English ending."""
        forms = (word, word + "s", english_past(word))
        return any(hashed(form) in self.known_words for form in forms)

    def foreign(self, kind: str, lang: str) -> str | None:
        """A word that has nothing to do with the rows. Without a list, one of their values."""
        lists, choose = wordings(lang), self.random.choice
        drawn = self._vocabulary.get(kind if lists.nouns else "noun")
        if drawn and (not lists.nouns or self.random.random() < REFUSING.drawn):
            return None if self.is_known(word := choose(drawn)) or word in self._met else word
        if not lists.nouns:
            return choose(self._in_values) if self._in_values else None
        for _ in range(10):
            if kind.startswith("verb"):
                group = choose(lists.verbs)
            else:
                group = (choose(lists.nouns if kind == "noun" else lists.adjectives),)
            word = choose(group)
            alike = (own for others in lists.synonyms if word in others for own in others)
            if not any(map(self.is_known, [*group, *alike])) and word not in self._met:
                return english_past(word) if kind == "verbed" else word
        return None

    def synonym(self, verb: str, lang: str) -> str | None:
        """One that the rows lack. A verb that they have may mean something else in them."""
        groups = (group for group in wordings(lang).synonyms if verb in group)
        others = [own for group in groups for own in group if not self.is_known(own.split()[0])]
        return self.random.choice(others) if others else None

    def fill(self, pattern: str, lang: str) -> list[Word]:
        """The words of a pattern that has no place for the request, or none."""
        parts = pattern.split()
        words = [self.foreign(p[1:-1], lang) if p.startswith("{") else p for p in parts]
        return [(word, True) for word in filter(None, words)] if all(words) else []


def joined(*parts: Sequence[Word]) -> list[Word]:
    """With a space between two parts, and none before a mark or an ending that was added."""
    words: list[Word] = []
    for part in filter(None, parts):
        words += [*part[:-1], (part[-1][0], True)]
    following = [word for word, _ in words[1:]] + ["."]
    return [
        (word, space and not (after.startswith(_CLINGING) and len(after) <= len("n't")))
        for (word, space), after in zip(words, following, strict=True)
    ]
