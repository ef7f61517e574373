"""The catalogs that come with one call, checked and indexed."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Protocol

from ..text import Catalog, Entry, Phrases, list_entries


class Checker(Protocol):
    """A formalism, which knows what entries its slots can take."""

    def checked_entries(self, entries: Iterable[Entry]) -> list[Entry]: ...

    def __hash__(self) -> int: ...


def index_names(owner: Checker, catalogs: Mapping[str, Phrases]) -> Catalog:
    """Lists and mappings of strings are checked and indexed once, and then only compared."""
    usual = isinstance(catalogs, Mapping) and all(map(_is_plain, catalogs.values()))
    if not usual:
        return _build(owner, catalogs)
    return _index(
        owner,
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
def _index(owner: Checker, frozen: tuple[tuple[str, tuple, tuple | None], ...]) -> Catalog:
    catalogs: dict[str, Phrases] = {
        slot: phrases if values is None else dict(zip(phrases, values, strict=True))
        for slot, phrases, values in frozen
    }
    return _build(owner, catalogs)


def _build(owner: Checker, catalogs: Mapping[str, Phrases]) -> Catalog:
    return Catalog(owner.checked_entries(list_entries(catalogs)), typos=True)
