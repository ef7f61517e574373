"""What the catalogs make of the values of one sentence."""

from collections.abc import Iterator
from typing import NamedTuple

from ....grammar import Param
from ....program import Term, Unresolved
from ....text import Match, Span
from ....value_types.vocabulary import tells_time
from ...request import Request
from ..learned.idioms import public_slot
from ..learned.inventory import Inventory
from .values import Source

TYPO, PART = "misspelt_names", "partial_names"
"""The signs of the confidence for a name that was not said as its catalog has it."""


class Filling(NamedTuple):
    """The value of a candidate.

    listed_in: The key of the call's catalog that it must be in, if any.
    guess: ``TYPO`` or ``PART``, if that is how it was found there.
    """

    slot: str
    span: Span
    value: Term
    source: Source
    listed_in: str = ""
    guess: str = ""


class Names:
    """The catalogs' phrases in a sentence.

    of_call: Those of the call's catalogs. matches: Those and the stored ones.
    scopes: The keys of the form ``function.parameter`` that bear on the sentence.
    """

    def __init__(self, request: Request, inventory: Inventory) -> None:
        self._request, self._inventory = request, inventory
        self.of_call = inventory.rules.matches(request.names, request.sentence)
        overridden = {(own.slot, own.scope, own.span) for own in self.of_call if own.exact}
        stored = inventory.rules.matches(inventory.catalog, request.sentence)
        self.matches = self.of_call + [
            own for own in stored if (own.slot, own.scope, own.span) not in overridden
        ]
        keys = request.closed.union(own.scope for own in stored)
        self.scopes = {key for key in keys if key in inventory.rules.scopes}

    def settle(self, filling: Filling, literal: Param, scope: str = "") -> Filling:
        """Look a value up in the catalogs of its slot, or of its function's parameter."""
        slot, span, value, source = filling[:4]
        if source is Source.NOWHERE:
            return filling
        here = [own for own in self.matches if (own.slot, own.span) == (slot, span)]
        key = scope if scope in self._request.closed else public_slot(slot)
        for own in (own for own in here if scope and own.scope == scope):
            if named := self._inventory.entry_value(slot, literal, own.phrase, own.value):
                value, source = named, Source.CATALOG
                break
        if key not in self._request.closed:
            return Filling(slot, span, value, source)
        if source is Source.CATALOG:
            for own in self._typed(slot, span, key):
                if self._inventory.entry_value(slot, literal, own.phrase, own.value) == value:
                    return Filling(slot, span, value, source, key, "" if own.exact else TYPO)
        # A code, or an entry of the stored catalog, goes through the call's catalog too.
        names, sentence, guess = self._request.names, self._request.sentence, ""
        entry = names.look_up(key, value.name, sentence.lang)
        if not entry and source is Source.SPAN and not self._goes_on(span):
            holders = names.with_part(key, sentence.surface(span), sentence.lang)
            entry, guess = (holders[0], PART) if len(holders) == 1 else (None, "")
        if named := entry and self._inventory.entry_value(slot, literal, *entry):
            return Filling(slot, span, named, Source.CATALOG, key, guess)
        return Filling(slot, span, value, Source.UNLISTED, key)

    def unresolved(self, fillings: list[Filling]) -> Iterator[Unresolved]:
        """The values that the call's catalogs lack, or that fit several entries."""
        for slot, span, _, source, key, _ in fillings:
            text = self._request.sentence.surface(span)
            options = dict.fromkeys(own.value or own.phrase for own in self._typed(slot, span, key))
            if source is Source.UNLISTED and not options:
                suggested = self._request.names.suggest(key, text)
                options = dict.fromkeys(value or phrase for phrase, value in suggested)
            if source is Source.UNLISTED or len(options) > 1:
                yield Unresolved(key, text, tuple(options))

    def _goes_on(self, span: Span) -> bool:
        """Whether a word beside it looks like more of a name: "Tom Smith" is not "Tom Baker"."""
        sentence, known = self._request.sentence, self._inventory.known_words
        return any(
            sentence.words[at].istitle()
            and not (sentence.hashes[at] in known or tells_time(sentence.keys[at]))
            for at in (span[0] - 1, span[1] + 1)
            if 0 <= at < len(sentence)
        )

    def _typed(self, slot: str, span: Span, key: str) -> list[Match]:
        return [
            own
            for own in self.of_call
            if (own.slot, own.span, own.scope or public_slot(slot)) == (slot, span, key)
        ]
