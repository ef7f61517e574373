"""Set aside the ways of typing that say nothing: greetings, final marks, emoji, shouting."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..program import Anchor, Term
from .languages import WordLists, word_lists
from .matching import match_key
from .sentence import Sentence
from .units import learn_units, split_units

_SMILEYS = (":)", ":-)", ";)", ":d", ":(")
_MARKS = frozenset(".,!?…。，！？¿¡")
_EMOJI, _CAPITALS, _TITLE = "<emoji>", "<capitals>", "<title>"


@dataclass(frozen=True)
class Tidier:
    """Gives the words of a sentence that the parser reads.

    kept: What the training rows show to matter. None keeps everything.
    units: The hashes of what they write against a number, as "min" in "10min". Those are split off.
    """

    kept: frozenset[str] | None = frozenset()
    units: frozenset[str] = frozenset()

    @classmethod
    def learn(cls, rows: Sequence[tuple[Sentence, Term | None]], tidy: bool = True) -> Tidier:
        """Keep what a value needs, and what tells two programs apart."""
        units = learn_units(rows)
        if not tidy:
            return cls(None, units)
        kept: set[str] = set()
        alike: dict[tuple[str, ...], list[tuple[set[str], Term | None]]] = defaultdict(list)
        for sentence, program in rows:
            left, removed = cls()._tidy(sentence)
            alike[tuple(left.keys)].append((removed, program))
            for leaf in (t for t in (program.walk() if program and removed else ()) if t.is_leaf):
                key = match_key(leaf.name)
                if sentence.find(key) and not left.find(key):
                    kept.update(u for u in removed if u == _EMOJI or match_key(u) in key)
                if leaf.name in sentence.text and leaf.name not in left.text:
                    kept.update(removed & {_CAPITALS, _TITLE})
        for (removed, program), *others in alike.values():
            kept.update(*(removed ^ theirs for theirs, other in others if other != program))
        return cls(frozenset(kept), units)

    @property
    def ignores_case(self) -> bool:
        """Whether no two rows showed that capitals change a program."""
        return self.kept is not None and self.kept.isdisjoint([_CAPITALS, _TITLE])

    def to_dict(self) -> dict[str, Any]:
        return {
            "kept": None if self.kept is None else sorted(self.kept),
            "units": sorted(self.units),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Tidier:
        return cls(
            None if data["kept"] is None else frozenset(data["kept"]), frozenset(data["units"])
        )

    def __call__(self, sentence: Sentence) -> Sentence:
        return split_units(self._tidy(sentence)[0], self.units)

    def _tidy(self, sentence: Sentence) -> tuple[Sentence, set[str]]:
        """The tidied sentence, and what was set aside. Something is always left."""
        if self.kept is None:
            return sentence, set()
        kept, removed = self.kept, set()
        words = [word.lower() for word in sentence.words]
        left = list(range(len(words)))
        while True:
            found = _fillers([words[i] for i in left], word_lists(sentence.lang))
            spare = ((unit, at) for unit, at in found if unit not in kept and len(at) < len(left))
            unit, at = next(spare, ("", range(0)))
            if not at:
                break
            removed.add(unit)
            del left[at.start : at.stop]
        text, case = sentence.text, _case([sentence.words[i] for i in left])
        places = [sentence.places[i] for i in left]
        if case is not None and case not in kept and len(text.lower()) == len(text):
            sentence, text = replace(sentence, typed=text), text.lower()
            places = [part for place in places for part in _split_negation(text, place)]
            removed.add(case)
        return replace(sentence, text=text, places=tuple(places)), removed


def _split_negation(text: str, place: Anchor) -> list[Anchor]:
    """spaCy splits "don't" in two, but not "DON'T"."""
    cut = place.end_char - len("n't")
    if cut > place.start_char and match_key(text[cut : place.end_char]) == "n't":
        return [place._replace(end_char=cut), place._replace(start_char=cut)]
    return [place]


def _fillers(words: list[str], lists: WordLists) -> Iterator[tuple[str, range]]:
    """From the ends inwards, since what stands before a final "thanks" shows it to be one."""
    n = len(words)
    for i in (0, n - 1) if words else ():
        if _is_emoji(words[i]):
            yield _EMOJI, range(i, i + 1)
        elif set(words[i]) <= _MARKS:
            yield words[i][0], range(i, i + 1)
    for size in (2, 1):
        opening, closing = " ".join(words[:size]), " ".join(words[-size:])
        if opening in lists.greetings:
            yield opening, range(size)
        # Without a mark before it, "thanks" may well be a message to pass on.
        if closing in lists.thanks and n > size and _is_pause(words[-size - 1], lists):
            yield closing, range(n - size, n)
    for i, word in enumerate(words):
        if word in lists.please and _stands_apart(words, i, lists):
            yield word, range(i, i + 1)
        elif _is_emoji(word):
            yield _EMOJI, range(i, i + 1)


def _stands_apart(words: list[str], at: int, lists: WordLists) -> bool:
    """Whether a "please" cannot be part of a value, as it is in "issues about please wait"."""
    if at in (0, len(words) - 1) or words[at - 1] in lists.before_please:
        return True
    return any(set(word) <= _MARKS or _is_emoji(word) for word in (words[at - 1], words[at + 1]))


def _is_pause(word: str, lists: WordLists) -> bool:
    return set(word) <= _MARKS or word in lists.please or _is_emoji(word)


def _is_emoji(word: str) -> bool:
    pictures = all(
        unicodedata.category(c) in ("So", "Sk", "Mn", "Cf") and c > "\u2000" for c in word
    )
    # Signs such as ℃ and № are short for letters.
    return (pictures and unicodedata.is_normalized("NFKC", word)) or word in _SMILEYS


def _case(words: Iterable[str]) -> str | None:
    lettered = [word for word in words if word[0].upper() != word[0].lower()]
    if len(lettered) > 1 and all(word.isupper() for word in lettered):
        return _CAPITALS
    return _TITLE if len(lettered) > 3 and all(word[0].isupper() for word in lettered) else None
