"""What the standard types mean, whether an annotation is an object or source text."""

from collections import abc
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, Literal

from ...value_types import Money, Period
from .algebra import BOOL, NONE, bare, bounded, deferring, one_of, options_of, rewrite_all
from .hints import Anything, Deferred, DictOf, Hint, ListOf, Row, Scalar, Words

PLAIN: dict[Any, Hint] = {
    Any: Anything(),
    object: Anything(),
    type(None): NONE,
    bool: BOOL,
    **{cls: Scalar(cls) for cls in (str, int, float, Decimal)},
    date: Words("date"),
    time: Words("time"),
    datetime: Words("datetime"),
    timedelta: Words("duration"),
    Period: Words("period"),
    Money: Words("money"),
}
_LISTS = (list, tuple, set, frozenset, abc.Sequence, abc.MutableSequence)
_LOOSE_LISTS = (abc.Iterable, abc.Collection, abc.Set)
_SIDES: tuple[Literal["past", "future"], ...] = ("past", "future")
_DICTS = (dict, abc.Mapping, abc.MutableMapping)
CONTAINERS: tuple[type, ...] = (*_LISTS, *_LOOSE_LISTS, *_DICTS)

BY_NAME: dict[str, Any] = {cls.__name__: cls for cls in (*PLAIN, *CONTAINERS)}
"""The types above by their own names."""


def container(cls: type, items: Sequence[Hint], *, open_ended: bool = False) -> Hint:
    """One of ``CONTAINERS`` with its type arguments. ``open_ended``: they end with ``...``."""
    if cls in _DICTS:
        return DictOf(items[-1], items[0]) if items else DictOf(Anything())
    if cls is tuple and items and not open_ended:
        return Row(tuple(items))
    return ListOf(items[0] if items else Anything(), cls)


def annotated(base: Hint, notes: Iterable[object], value_types: Container[str]) -> Hint:
    """``Annotated[base, *notes]``. A note may name a value type, or a side of now."""
    names = [note for note in notes if isinstance(note, str)]
    value_type = next((name for name in names if name in value_types), None)
    hint = base if value_type is None else _in_words(base, value_type)
    if sides := [side for side in _SIDES if side in names]:
        side = sides[0] if len(sides) == 1 else None
        hint = rewrite_all(hint, lambda h: replace(h, prefer=side) if isinstance(h, Words) else h)
    return hint


def _in_words(base: Hint, value_type: str) -> Hint:
    def change(hint: Hint) -> Hint:
        if isinstance(hint, Deferred):
            return defer(hint)
        options = options_of(hint)
        if len(options) > 1:
            return one_of(map(change, options))
        hint, bounds = bare(hint)
        if isinstance(hint, ListOf):
            hint = ListOf(change(hint.item), hint.container)
        elif hint != NONE:
            hint = Words(value_type, hint, hint.prefer if isinstance(hint, Words) else None)
        return bounded(hint, bounds)

    defer = deferring(change)
    return change(base)
