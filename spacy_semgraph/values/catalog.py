"""Phrases that stand for the values of a slot."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..errors import SemGraphError
from .matching import match_key
from .sentence import Sentence, Span

Phrases = Mapping[str, str] | Iterable[str]
"""Phrases with their values, or bare phrases, which are their own values."""

Entry = tuple[str, str, str]
"""A slot, a phrase and a value. The value is empty for a bare phrase."""


class Catalog:
    """Entries by the match key of their phrase. A later entry replaces an earlier one."""

    def __init__(self, entries: Iterable[Sequence[str]] = ()) -> None:
        self.by_key: dict[str, dict[str, tuple[str, str]]] = {}
        for slot, phrase, value in entries:
            self.by_key.setdefault(match_key(phrase), {})[slot] = (phrase, value)

    def __iter__(self) -> Iterator[Entry]:
        for found in self.by_key.values():
            for slot, (phrase, value) in found.items():
                yield slot, phrase, value

    def find(self, sentence: Sentence, slot: str) -> Iterator[tuple[Span, tuple[str, str]]]:
        """The spans that are phrases of a slot, each with the phrase and its value."""
        for span, found in self.matches(sentence):
            if slot in found:
                yield span, found[slot]

    def matches(self, sentence: Sentence) -> Iterator[tuple[Span, dict[str, tuple[str, str]]]]:
        """The spans that are phrases, each with its entries by slot."""
        for key in sorted(self.by_key.keys() & sentence.spans.keys()) if self.by_key else ():
            for span in sentence.trimmed_spans(key):
                yield span, self.by_key[key]


def list_entries(catalogs: Mapping[str, Phrases]) -> list[Entry]:
    """Flatten a mapping of slots to phrases."""
    entries = []
    for slot, phrases in catalogs.items():
        if isinstance(phrases, str):
            raise SemGraphError(f"The catalog for {slot!r} is a string: give a list of phrases.")
        pairs = phrases.items() if isinstance(phrases, Mapping) else ((p, "") for p in phrases)
        for phrase, value in pairs:
            if not isinstance(phrase, str) or not match_key(phrase):
                raise SemGraphError(f"The catalog for {slot!r} has {phrase!r} as a phrase.")
            entries.append((slot, phrase, str(value)))
    return entries


def find_slot(name: str, slots: Sequence[str]) -> str:
    """The slot that a user means. Case and a prefix such as ``SL:`` may be left out."""
    if name in slots:
        return name
    alike = [slot for slot in slots if slot.rpartition(":")[2].lower() == name.lower()]
    if len(alike) != 1:
        known = ", ".join(slots) or "none"
        raise SemGraphError(f"A catalog names the slot {name!r}. The parser's slots are: {known}.")
    return alike[0]
