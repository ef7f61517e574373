"""Phrases that stand for the values of a slot."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import OSA

from ..errors import SemGraphError
from .matching import hashed, match_key
from .sentence import Sentence, Span

Phrases = Mapping[str, str] | Iterable[str]
"""Phrases with their values, or bare phrases, which are their own values."""

Entry = tuple[str, str, str]
"""A slot, a phrase and a value. The value is empty for a bare phrase."""

_Frame = tuple[int, str, str]
_SHORTEST_TYPO = 5  # in a shorter phrase, one wrong letter makes another word
_SUGGESTIONS = 5
_NO_TEXT = re.compile("[\0\ud800-\udfff]")
_CONCEALED = "\0"  # before the hash that stands for a phrase


class Match(NamedTuple):
    """A span that is a phrase of a catalog, exactly or but for a typo."""

    span: Span
    slot: str
    phrase: str
    value: str
    exact: bool = True


class Catalog:
    """Entries by the hash of their phrase. A later entry replaces an earlier one."""

    def __init__(self, entries: Iterable[Sequence[str]] = (), *, typos: bool = False) -> None:
        self._by_hash: dict[str, dict[str, tuple[str, str]]] = {}
        self._by_frame: dict[_Frame, list[str]] = defaultdict(list)
        for slot, phrase, value in entries:
            self._by_hash.setdefault(_hash_of(phrase), {})[slot] = (phrase, value)
            for frame in _frames(key := match_key(phrase), len(key)) if typos else ():
                self._by_frame[frame].append(key)

    def __iter__(self) -> Iterator[Entry]:
        for found in self._by_hash.values():
            for slot, (phrase, value) in found.items():
                yield slot, phrase, value

    def matches(self, sentence: Sentence) -> list[Match]:
        phrases = sentence.phrases() if self._by_hash else {}
        keys = sorted(key for key, code in phrases.items() if code in self._by_hash)
        exact = [match for key in keys for match in self._matches(sentence, key, key)]
        near = [
            match
            for typed in (sorted(phrases) if self._by_frame else ())
            for key in self._one_edit_from(typed)
            if key not in keys
            for match in self._matches(sentence, typed, key)
        ]
        settled = {(match.span, match.slot) for match in exact}
        return exact + [match for match in near if (match.span, match.slot) not in settled]

    def look_up(self, slot: str, name: str) -> tuple[str, str] | None:
        """The phrase and the value of the entry that has this name as either."""
        entries = (found[slot] for found in self._by_hash.values() if slot in found)
        by_phrase = self._by_hash.get(_hash_of(name), {}).get(slot)
        return by_phrase or next((entry for entry in entries if entry[1] == name), None)

    def suggest(self, slot: str, text: str) -> list[tuple[str, str]]:
        """The phrases of a slot that hold this text or are like it, each with its value."""
        typed = match_key(text)
        own = {match_key(phrase): (phrase, value) for name, phrase, value in self if name == slot}
        holding = sorted((key for key in own if typed in key or key in typed), key=len)
        alike = difflib.get_close_matches(typed, own, _SUGGESTIONS)
        return [own[key] for key in dict.fromkeys(holding + alike)][:_SUGGESTIONS]

    def _matches(self, sentence: Sentence, typed: str, key: str) -> Iterator[Match]:
        for span in sentence.trimmed_spans(typed):
            for slot, (phrase, value) in self._by_hash[hashed(key)].items():
                yield Match(span, slot, phrase, value, typed == key)

    def _one_edit_from(self, typed: str) -> list[str]:
        lengths = range(len(typed) - 1, len(typed) + 2)
        frames = (frame for length in lengths for frame in _frames(typed, length))
        keys = {key for frame in frames for key in self._by_frame.get(frame, ())}
        return sorted(key for key in keys if _one_edit_apart(typed, key))


def conceal(entry: Sequence[str]) -> Entry:
    """An entry as it is stored. A phrase that has a value is never printed, so its hash will do."""
    slot, phrase, value = entry
    return slot, _CONCEALED + _hash_of(phrase) if value else phrase, value


def is_concealed(phrase: str) -> bool:
    return phrase.startswith(_CONCEALED)


def _hash_of(phrase: str) -> str:
    return phrase[1:] if is_concealed(phrase) else hashed(match_key(phrase))


def _frames(text: str, length: int) -> list[_Frame]:
    """A key of this length without each of its quarters. One edit, even a swap, spares one."""
    cuts = [length * i // 4 for i in range(5)] if length >= _SHORTEST_TYPO else []
    return [
        (length, text[:start], text[len(text) - max(0, length - end - 1) :])
        for start, end in pairwise(cuts)
    ]


def _one_edit_apart(a: str, b: str) -> bool:
    """One letter added, lost or changed, or two swapped. Digits must all be right."""
    return OSA.distance(a, b) == 1 and [*filter(str.isdigit, a)] == [*filter(str.isdigit, b)]


def list_entries(catalogs: Mapping[str, Phrases]) -> list[Entry]:
    """Flatten a mapping of slots to phrases."""
    if not isinstance(catalogs, Mapping):
        raise SemGraphError("Catalogs are a mapping of slots to phrases, such as {'city': [...]}.")
    entries = []
    for slot, phrases in catalogs.items():
        if isinstance(phrases, str) or not isinstance(phrases, Iterable):
            raise SemGraphError(f"The catalog for {slot!r} must be a list or a mapping of phrases.")
        pairs = phrases.items() if isinstance(phrases, Mapping) else ((p, "") for p in phrases)
        for phrase, value in pairs:
            if not isinstance(phrase, str) or not match_key(phrase) or _NO_TEXT.search(phrase):
                raise SemGraphError(f"The catalog for {slot!r} has {phrase!r} as a phrase.")
            entries.append((slot, phrase, "" if value is None else str(value)))
    return entries


def find_slot(name: str, slots: Sequence[str]) -> str:
    """The slot that a user means. Case and a prefix such as ``SL:`` may be left out."""
    if name in slots:
        return name
    alike = [slot for slot in slots if slot.rpartition(":")[2].lower() == str(name).lower()]
    if len(alike) != 1:
        known = ", ".join(slots) or "none"
        raise SemGraphError(f"A catalog names the slot {name!r}. The parser's slots are: {known}.")
    return alike[0]
