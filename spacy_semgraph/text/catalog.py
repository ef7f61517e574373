"""Phrases that stand for the values of a slot."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from ..errors import SemGraphError
from .languages import word_lists
from .matching import end_marks, hashed, key_words, match_key, plain_keys
from .sentence import Sentence, Span

Phrases = Mapping[str, str] | Iterable[str]
"""Phrases with their values, or bare phrases, which are their own values."""

Entry = tuple[str, str, str]
"""A slot, a phrase and a value. The value is empty for a bare phrase."""

_Frame = tuple[int, str, str]
_SHORTEST_TYPO = 5  # in a shorter phrase, one wrong letter makes another word
_SUGGESTIONS = 5
_SHARED = 60  # the percentage of letters that a suggestion has in common with what was typed
_NO_TEXT = re.compile("[\0\ud800-\udfff]")
_CONCEALED = "\0"  # before the hashes that stand for a phrase


class Match(NamedTuple):
    """A span that is a phrase of a catalog, exactly or but for a typo.

    scope: The key of its catalog, where that is narrower than the slot.
    """

    span: Span
    slot: str
    phrase: str
    value: str
    exact: bool = True
    scope: str = ""


class _Form(NamedTuple):
    """All that is needed to match a phrase but for typos, and to keep it secret.

    key, plain: The hashes of its match key, and of that without its accents.
    wording: The hash of its words with their spaces, if it has several.
    """

    key: str
    ends: str = ""
    wording: str = ""
    plain: tuple[str, ...] = ()

    @classmethod
    def of(cls, phrase: str) -> "_Form":
        if is_concealed(phrase):
            key, ends, wording, *plain = (phrase[1:] + "||").split("|")
            return cls(key, ends, wording, tuple(filter(None, plain)))
        words = key_words(phrase)
        key, wording = "".join(words), hashed(" ".join(words)) if words[1:] else ""
        others = () if key.isascii() else tuple(hashed(k) for k in plain_keys(key) if k != key)
        return cls(hashed(key), end_marks(phrase), wording, others)


class _Listed(NamedTuple):
    slot: str
    phrase: str
    value: str
    form: _Form


class Catalog:
    """Entries by the hash of their phrase. A later entry replaces an earlier one."""

    def __init__(self, entries: Iterable[Sequence[str]] = (), *, typos: bool = False) -> None:
        listed = (_Listed(slot, phrase, value, _Form.of(phrase)) for slot, phrase, value in entries)
        self._entries = [*{(own.slot, *own.form[:2]): own for own in listed}.values()]
        self._typos = typos
        self._by_hash: dict[str, list[_Listed]] = defaultdict(list)
        self._by_frame: dict[_Frame, list[str]] = defaultdict(list)
        for own in self._entries:
            for code in (own.form.key, *own.form.plain):
                self._by_hash[code].append(own)
            for key in plain_keys(match_key(own.phrase)) if typos else ():
                for frame in _frames(key, len(key)):
                    self._by_frame[frame].append(key)

    def __iter__(self) -> Iterator[Entry]:
        return (own[:3] for own in self._entries)

    def matches(self, sentence: Sentence) -> list[Match]:
        phrases = sentence.phrases() if self._entries else {}
        keys = (key for key, code in phrases.items() if code in self._by_hash or self._alike(key))
        exact = [
            Match(span if own.form.ends else trimmed, *own[:3])
            for key in sorted(keys)
            for trimmed in sentence.trimmed_spans(key)
            for span in [_with_marks(sentence, trimmed)]
            for own in self._named(sentence.surface(span), sentence.lang)
        ]
        if not self._typos:  # nobody would be told that the words fit several values
            values = Counter((span, slot) for span, slot, _ in set(map(_meaning, exact)))
            return [match for match in exact if values[match.span, match.slot] == 1]
        settled = {(match.span, match.slot) for match in exact}
        said = {match.phrase for match in exact}
        near = (
            Match(span, *own[:3], exact=False)
            for typed in sorted(phrases)
            for key in self._one_edit_from(plain_keys(typed)[0])
            for own in self._by_hash[hashed(key)]
            for span in sentence.trimmed_spans(typed)
            if own.phrase not in said and (span, own.slot) not in settled
            if _may_be_typo(sentence.surface(span), own.phrase, sentence.lang)
        )
        return exact + list(dict.fromkeys(near))

    def look_up(self, slot: str, name: str, lang: str = "en") -> tuple[str, str] | None:
        """The phrase and the value of the entry that has this name as either."""
        named = [own for own in self._named(name, lang) if own.slot == slot]
        found = _distinct(named or self._by_value.get((slot, name), ()))
        return found[0] if len(found) == 1 else None

    def with_part(self, slot: str, text: str, lang: str = "en") -> list[tuple[str, str]]:
        """For each value that has these words within a phrase, that phrase and the value."""
        words = key_words(text)
        if _says_nothing(words, lang) or sum(map(str.isalpha, text)) < 2:
            return []
        wanted = [set(plain_keys(word)) for word in words]

        def holds(entry: _Listed) -> bool:
            own = [plain_keys(word) for word in key_words(entry.phrase)]
            runs = (own[at : at + len(words)] for at in range(len(own) - len(words) + 1))
            return any(all(map(set.intersection, wanted, run)) for run in runs)

        first = (own for key in sorted(wanted[0]) for own in self._by_word.get((slot, key), ()))
        return _distinct(filter(holds, first))

    def suggest(self, slot: str, text: str) -> list[tuple[str, str]]:
        """The phrases of a slot that hold this text or are like it, each with its value."""
        typed, own = match_key(text), self._by_key.get(slot, {})
        holding = sorted((key for key in own if typed in key or key in typed), key=len)
        close = process.extract(
            typed, list(own), scorer=fuzz.ratio, limit=_SUGGESTIONS, score_cutoff=_SHARED
        )
        alike = (entry for key in holding + [key for key, *_ in close] for entry in own[key])
        return list(dict.fromkeys([*self.with_part(slot, text), *alike]))[:_SUGGESTIONS]

    @cached_property
    def _by_key(self) -> dict[str, dict[str, list[tuple[str, str]]]]:
        """For each slot, the phrases and values by their match key."""
        found: dict[str, dict[str, list[tuple[str, str]]]] = defaultdict(dict)
        for slot, phrase, value in self:
            found[slot].setdefault(match_key(phrase), []).append((phrase, value))
        return found

    @cached_property
    def _by_value(self) -> dict[tuple[str, str], list[_Listed]]:
        return {(own.slot, own.value): [own] for own in reversed(self._entries) if own.value}

    @cached_property
    def _by_word(self) -> dict[tuple[str, str], list[_Listed]]:
        """Only the phrases of several words."""
        found = defaultdict(list)
        for own in (own for own in self._entries if own.form.wording):
            for key in {key for word in key_words(own.phrase) for key in plain_keys(word)}:
                found[own.slot, key].append(own)
        return found

    def _alike(self, key: str) -> bool:
        """Whether a key with accents may be that of an entry without them."""
        return not key.isascii() and any(hashed(own) in self._by_hash for own in plain_keys(key))

    def _named(self, text: str, lang: str) -> list[_Listed]:
        """In each slot, the entries that are most like the text, of those that it may be."""
        typed, words = _Form.of(text.lstrip(_CONCEALED)), key_words(text)
        codes = (typed.key, *typed.plain)
        found = [*dict.fromkeys(own for code in codes for own in self._by_hash.get(code, ()))]
        if _says_nothing(words, lang):  # "in a" is not "Ina"
            found = [own for own in found if own.form.key == typed.key]
            found = [own for own in found if own.form.wording == typed.wording or not words[1:]]
        if len("".join(words)) < _SHORTEST_TYPO:
            found = [own for own in found if own.form.ends == typed.ends]

        def distance(own: _Listed) -> tuple[bool, bool]:
            return own.form.key != typed.key, own.form.ends != typed.ends

        least = {own.slot: distance(own) for own in sorted(found, key=distance, reverse=True)}
        return [own for own in found if distance(own) == least[own.slot]]

    def _one_edit_from(self, typed: str) -> list[str]:
        lengths = range(len(typed) - 1, len(typed) + 2)
        frames = (frame for length in lengths for frame in _frames(typed, length))
        keys = {key for frame in frames for key in self._by_frame.get(frame, ())}
        return sorted(key for key in keys if _one_edit_apart(typed, key))


def conceal(entry: Sequence[str]) -> Entry:
    """An entry as it is stored. A phrase that has a value is never printed, so hashes will do."""
    slot, phrase, value = entry
    key, ends, wording, plain = _Form.of(phrase)
    hidden = _CONCEALED + "|".join([key, ends, wording, *plain]).rstrip("|")
    return slot, hidden if value else phrase, value


def is_concealed(phrase: str) -> bool:
    return phrase.startswith(_CONCEALED)


def _meaning(match: Match) -> tuple[Span, str, str]:
    return match.span, match.slot, match.value or match.phrase


def _distinct(entries: Iterable[_Listed]) -> list[tuple[str, str]]:
    """A phrase and a value for each value."""
    return [*{own.value or own.phrase: (own.phrase, own.value) for own in entries}.values()]


def _with_marks(sentence: Sentence, span: Span) -> Span:
    """The span with the dashes that are written against it, and against no other word."""
    keys, spaces, (first, last) = sentence.keys, sentence.spaces, span
    while first and not keys[first - 1] and not spaces[first - 1]:
        first -= 1
    while last + 1 < len(keys) and not keys[last + 1] and not spaces[last]:
        last += 1
    joined_left = first and not spaces[first - 1] and keys[first - 1].isalnum()
    joined_right = last + 1 < len(keys) and not spaces[last] and keys[last + 1].isalnum()
    return span[0] if joined_left else first, span[1] if joined_right else last


def _says_nothing(words: Sequence[str], lang: str) -> bool:
    return all(word in word_lists(lang).stop_words for word in words)


def _may_be_typo(text: str, phrase: str, lang: str) -> bool:
    """A letter or two that stand alone, as in "Room B", must be right, as digits must."""
    typed, listed = ([plain_keys(word)[0] for word in key_words(own)] for own in (text, phrase))
    short = [[w for w in own if len(w) <= 2 and w.isalpha()] for own in (typed, listed)]
    return short[0] == short[1] and not _says_nothing(key_words(text), lang)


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
            text = "" if value is None else str(value)
            several = isinstance(value, Collection) and not isinstance(value, str)
            if several or _NO_TEXT.search(text):
                raise SemGraphError(
                    f"The catalog for {slot!r} has {value!r:.80} as the value of {phrase!r}. "
                    "It must map each phrase to one text or number."
                )
            entries.append((slot, phrase, text))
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
