"""What a caller may change for one call."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from ..errors import SemGraphError
from ..values import Catalog, Phrases, find_slot, list_entries
from .inventory import Inventory

if TYPE_CHECKING:
    from .graphs import GraphInventory


@dataclass(frozen=True, kw_only=True)
class Request:
    """The options of a call.

    names: All the names that the ``closed`` slots may take.
    exclude: Concepts that are ruled out.
    """

    names: Catalog = field(default_factory=Catalog)
    closed: frozenset[str] = frozenset()
    exclude: frozenset[str] = frozenset()
    k: int = 1
    threshold: float = 0.0

    @classmethod
    def checked(
        cls,
        inventory: Inventory | GraphInventory,
        catalogs: Mapping[str, Phrases] | None,
        exclude: Iterable[str] | None,
        k: int,
        threshold: float,
    ) -> Request:
        excluded = frozenset([exclude] if isinstance(exclude, str) else exclude or ())
        if unknown := sorted(repr(name) for name in excluded if not inventory.knows(str(name))):
            raise SemGraphError(
                f"Cannot exclude {', '.join(unknown)}: the parser has no such concept."
            )
        if not isinstance(k, int) or k < 1:
            raise SemGraphError(f"k must be a whole number from 1, not {k!r}.")
        if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
            raise SemGraphError(f"The threshold must be from 0 to 1, not {threshold!r}.")
        if not isinstance(inventory, Inventory):
            if catalogs or k > 1:
                raise SemGraphError(
                    "A parser of general graphs takes no catalogs and no k above 1."
                )
            return cls(exclude=excluded, threshold=threshold)
        names = _names(inventory, catalogs) if catalogs else Catalog()
        closed = frozenset(find_slot(slot, list(inventory.rules.slots)) for slot in catalogs or ())
        return cls(names=names, closed=closed, exclude=excluded, k=k, threshold=threshold)


def _names(inventory: Inventory, catalogs: Mapping[str, Phrases]) -> Catalog:
    """Lists and mappings of strings are checked and indexed once, and then only compared."""
    usual = isinstance(catalogs, Mapping) and all(map(_is_plain, catalogs.values()))
    if not usual:
        return _build(inventory, catalogs)
    return _index(
        inventory,
        tuple(
            (slot, tuple(own), tuple(own.values()) if isinstance(own, dict) else None)
            for slot, own in catalogs.items()
        ),
    )


def _is_plain(phrases: Phrases) -> bool:
    if not isinstance(phrases, list | tuple | set | frozenset | dict):
        return False
    values = phrases.values() if isinstance(phrases, dict) else ()
    return {*map(type, phrases), *map(type, values)} <= {str}


@lru_cache(maxsize=8)
def _index(inventory: Inventory, frozen: tuple[tuple[str, tuple, tuple | None], ...]) -> Catalog:
    catalogs: dict[str, Phrases] = {
        slot: phrases if values is None else dict(zip(phrases, values, strict=True))
        for slot, phrases, values in frozen
    }
    return _build(inventory, catalogs)


def _build(inventory: Inventory, catalogs: Mapping[str, Phrases]) -> Catalog:
    return Catalog(inventory.checked_entries(list_entries(catalogs)), typos=True)
