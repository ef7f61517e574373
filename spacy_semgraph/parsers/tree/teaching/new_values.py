"""Make values up for slots of free text, so that the network learns to copy what it never saw."""

import random
import string

from ....text import Word, hashed, word_lists
from ...known_words import KnownWords
from ..learned.gold import Row


class ValueMaker:
    """Draws on the words of the rows. One that they have outside values is only used in parts."""

    def __init__(self, known_words: KnownWords, rng: random.Random) -> None:
        self._known, self._random = known_words, rng
        self._met: set[str] = set()
        self._every: list[str] = []
        self._whole: list[str] = []
        self._stop_words: list[str] = []

    def count(self, row: Row) -> None:
        sentence = row.sentence
        stop_words = word_lists(sentence.lang).stop_words
        if not self._met:
            self._stop_words = sorted(
                word for word in stop_words if hashed(word) not in self._known
            )
        for key, code in zip(sentence.keys, sentence.hashes, strict=True):
            if key.isalpha() and key not in self._met:
                self._met.add(key)
                self._every.append(key)
                if code not in self._known and key not in stop_words:
                    self._whole.append(key)

    def make(self, like: list[Word]) -> list[Word]:
        """Some words, with capitals if these have them."""
        words = [self._word() for _ in range(self._random.choice([1, 1, 2, 2, 3, 4]))]
        return [(word.title() if like[0][0].istitle() else word, True) for word in words]

    def label(self, number: Word) -> Word:
        """A number with a label before it, as in "PROJ-412"."""
        label = "".join(self._random.choices(string.ascii_uppercase, k=self._random.randint(2, 4)))
        return f"{label}-{number[0].lstrip('#')}", number[1]

    def _word(self) -> str:
        whole, every = self._whole, self._every
        choose, chance = self._random.choice, self._random.random()
        if chance < 0.1 or not every:
            return (
                choose(string.ascii_lowercase) + choose(["", "-"]) + choose(["2", "1.4", "3.0.7"])
            )
        if self._stop_words and chance < 0.2:  # that no row has: "Will" is a name too
            return choose(self._stop_words)
        if whole and chance < 0.4:
            return choose(whole)
        return choose(every)[: self._random.randint(2, 4)] + choose(every)[-3:]
