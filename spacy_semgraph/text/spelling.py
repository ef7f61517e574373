"""Learn how the words of a sentence are spelled as a value: ``New York`` as ``new_york``."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product, takewhile


def _title(text: str) -> str:
    """A word with a capital or a digit is an identifier, and stays as it is."""
    return " ".join(
        word.capitalize() if word.islower() and not any(map(str.isdigit, word)) else word
        for word in text.split(" ")
    )


def _camel(text: str) -> str:
    first, _, rest = text.partition(" ")
    return f"{first.lower()} {_title(rest)}".rstrip()


# In order of preference, where the examples leave the choice open.
_CASES: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "title": _title,
    "keep": str,
    "upper": str.upper,
    "first": lambda text: text[:1].upper() + text[1:],
    "camel": _camel,
}
_ORDINALS = ("st", "nd", "rd", "th")
_JOINERS = (" ", "_", "-", "")


@dataclass(frozen=True)
class Spelling:
    """A change of case, what stands between words, and whether numbers become digits."""

    case: str = "keep"
    joiner: str = " "
    digits: bool = False

    def __call__(self, text: str) -> str:
        text = _CASES[self.case](text)
        return text if self.joiner == " " else re.sub(r"[ -]+", self.joiner, text)


def learn_spellings(examples: Mapping[str, Sequence[tuple[str, str]]]) -> dict[str, Spelling]:
    """For each slot, the spelling that gets most of its (words, value) examples right.

    A tie goes to the spelling that does best over all slots.
    """
    rules = [Spelling(case, joiner) for joiner, case in product(_JOINERS, _CASES)]
    hits: dict[str, Counter[Spelling]] = {}
    for slot, pairs in examples.items():
        distinct = set(pairs)
        hits[slot] = Counter({r: sum(r(text) == name for text, name in distinct) for r in rules})
    overall: Counter[Spelling] = sum(hits.values(), Counter())
    if not overall:
        return dict.fromkeys(examples, Spelling())
    return {slot: max(rules, key=lambda r: (hits[slot][r], overall[r])) for slot in examples}


class Spacing:
    """Where values have a space that the sentence lacks, as ``5 : 30 am`` for ``5:30am``.

    The choice is by the characters on each side of the gap, with less context as a fallback.
    """

    def __init__(self, splits: Mapping[str, bool] | None = None) -> None:
        self.splits = dict(splits or {})

    @classmethod
    def learn(cls, examples: Iterable[tuple[str, str]]) -> Spacing:
        """Learn from (words, value) pairs."""
        votes: Counter[str] = Counter()
        for text, value in examples:
            if len(text.replace(" ", "")) != len(value.replace(" ", "")):
                continue
            spaced = [left == " " for left, char in pairwise(" " + value) if char != " "]
            offsets = [offset for offset, char in enumerate(text) if char != " "]
            for offset, split in zip(offsets, spaced, strict=True):
                for context in _contexts(text, offset):
                    votes[context] += 1 if split else -1
        splits = {context: vote > 0 for context, vote in votes.items()}
        return cls(splits if any(splits.values()) else None)

    def __call__(self, text: str) -> str:
        if not self.splits:
            return text
        return "".join(" " * self._splits(text, at) + char for at, char in enumerate(text))

    def _splits(self, text: str, offset: int) -> bool:
        return next((self.splits[c] for c in _contexts(text, offset) if c in self.splits), False)


def _contexts(text: str, offset: int) -> list[str]:
    """Descriptions of the gap before ``text[offset]``, the most exact first."""
    padded = f"  {text} "[offset : offset + 4]
    shape = "".join("0" if c.isdigit() else "a" if c.isalpha() else c for c in padded)
    gap = shape[1:3]
    if " " in gap or gap in ("aa", "00"):
        return []
    # The letters tell "11am" from "11th", and the next character "3.50" from "at 3."
    letters = "".join(takewhile(str.isalpha, text[offset : offset + 3])).lower()
    exact = f"{gap}|{letters}|{shape[3]}"
    if gap == "0a" and letters in _ORDINALS:
        return [exact, "0th"]
    return [exact, gap, re.sub("[^a0]", "", gap) + "?", "?"]
