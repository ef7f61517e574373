"""The places of a program that take a value, and the lists and records that they may hold."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ...program import Kind
from ..bounds import Bounds, bounds_for
from ..signature import LIST_SUFFIX
from .algebra import bare_options, parts_of
from .hints import DictOf, Hint, ListOf, Named, Row

_MAX_SUFFIXES = 4


class Place(NamedTuple):
    """The parameter or field of this name, or the items that lie ``depth`` lists within it."""

    hint: Hint
    name: str
    depth: int = 0

    def containers(self) -> Iterator[Container]:
        for option, bounds in bare_options(self.hint):
            if isinstance(option, ListOf | Row):
                yield Container(
                    self._replace(hint=option), Kind.LIST, bounds_for(Kind.LIST, bounds)
                )
            elif isinstance(option, DictOf) or (
                isinstance(option, Named) and option.fields is not None
            ):
                yield Container(self._replace(hint=option), Kind.RECORD)


class Container(NamedTuple):
    """A list or a record, in a place whose type is just that."""

    place: Place
    kind: Kind
    bounds: Bounds = ()

    @property
    def key(self) -> Hashable:
        """Equal for those that share a type in the grammar. A list's type names its items' slot."""
        hint, name, depth = self.place
        return (hint, name, depth > 0, self.bounds) if self.kind is Kind.LIST else hint

    @property
    def type_name(self) -> str:
        hint, name, depth = self.place
        slot = name + "_item" * min(depth, _MAX_SUFFIXES)
        stem = hint.name or slot if isinstance(hint, Named) else slot
        return stem + (LIST_SUFFIX if self.kind is Kind.LIST else "_record")

    def places(self) -> list[Place]:
        """Those of its items or its fields."""
        hint, name, depth = self.place
        if isinstance(hint, Named):
            return [Place(field.hint, field.name) for field in hint.fields or ()]
        return [Place(item, name, depth + 1) for item in parts_of(hint) if self.kind is Kind.LIST]
