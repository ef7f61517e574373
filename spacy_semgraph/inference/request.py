"""What a caller may change for one call."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from ..errors import SemGraphError
from ..values import Catalog, Entry, Phrases, find_slot, list_entries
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
        if unknown := sorted(map(repr, excluded - inventory.concepts)):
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
        names = Catalog()
        if catalogs:
            names = _index(tuple(inventory.checked_entries(list_entries(catalogs))))
        closed = frozenset(find_slot(slot, list(inventory.rules.slots)) for slot in catalogs or ())
        return cls(names=names, closed=closed, exclude=excluded, k=k, threshold=threshold)


@lru_cache(maxsize=8)
def _index(entries: tuple[Entry, ...]) -> Catalog:
    return Catalog(entries, typos=True)
