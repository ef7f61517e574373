"""What a number, a text or a list must keep to, besides its type."""

import operator
from collections.abc import Collection, Iterable
from datetime import date, time, timedelta
from decimal import Context, Decimal
from numbers import Integral, Real
from typing import Any, NamedTuple

from ..program import Kind, Term
from .patterns import compile_pattern, matches

_ORDERS = {"min": operator.ge, "max": operator.le, "above": operator.gt, "below": operator.lt}
_LENGTHS = {"min_length": operator.ge, "max_length": operator.le}
_WANTED = {
    "whole": "a whole number",
    "min": "at least {}",
    "max": "at most {}",
    "above": "above {}",
    "below": "below {}",
    "step": "a multiple of {}",
    "min_length": "a length of at least {}",
    "max_length": "a length of at most {}",
    "pattern": "a match of {!r}",
    "format": "a {}",
    "unique": "no item twice",
}
_ARITHMETIC = Context(prec=1000)

FLAGS = ("whole", "unique")
"""The bounds that have no limit."""

FORMATS = ("date", "time", "date-time")
"""The limits of ``format``, which is only a hint: rows may keep the user's words instead."""

NAMES = {
    Kind.NUMBER: ("whole", *_ORDERS, "step"),
    Kind.STRING: (*_LENGTHS, "pattern", "format"),
    Kind.LIST: (*_LENGTHS, "unique"),
}
"""The bounds that each kind of term may have."""


class Bound(NamedTuple):
    """One condition. A limit that is a number is a ``Decimal``."""

    name: str
    limit: Any = None

    def __str__(self) -> str:
        return _WANTED[self.name].format(self.limit)

    def holds(self, value: Any) -> bool:
        """A bound says nothing of other kinds of value: text has no maximum."""
        if value is None or isinstance(value, bool) or self.name == "format":
            return True
        if self.name in NAMES[Kind.NUMBER]:
            return isinstance(value, Collection) or self._holds_for_amount(_exact(value))
        if self.name == "pattern":
            return not isinstance(value, str) or matches(self.limit, value)
        if not isinstance(value, Collection):
            return True
        if self.name in _LENGTHS:
            return bool(_LENGTHS[self.name](len(value), self.limit))
        items = [] if isinstance(value, str) else list(value)
        return all(item not in items[:index] for index, item in enumerate(items))

    def _holds_for_amount(self, value: Any) -> bool:
        try:
            if self.name == "whole":
                return isinstance(value, Decimal) and value == value.to_integral_value()
            if self.name == "step":
                return not _ARITHMETIC.remainder(value, self.limit)
            return bool(_ORDERS[self.name](value, self.limit))
        except (ArithmeticError, TypeError):  # what cannot be compared is not known to be within
            return False


Bounds = tuple[Bound, ...]
"""Conditions that must all hold."""

WHOLE, UNIQUE = Bound("whole"), Bound("unique")


def make_bound(name: str, limit: object) -> Bound:
    """A bound with a limit, or a ``ValueError`` that says what is wrong with the limit."""
    if name == "pattern":
        if not isinstance(limit, str):
            raise ValueError(f"expected a regular expression, got {limit!r:.60}")
        compile_pattern(limit)
        return Bound(name, limit)
    if name == "format":
        if limit not in FORMATS:
            raise ValueError(f"expected one of {', '.join(FORMATS)}, got {limit!r:.60}")
        return Bound(name, limit)
    if name in _ORDERS and isinstance(limit, date | time | timedelta):
        return Bound(name, limit)
    number = _exact(limit)
    if not isinstance(number, Decimal) or not number.is_finite() or abs(number.adjusted()) > 400:
        raise ValueError(f"expected a number, got {limit!r:.60}")
    if name == "step" and number <= 0:
        raise ValueError(f"expected a number above 0, got {limit}")
    if name in _LENGTHS and (number < 0 or not WHOLE.holds(number)):
        raise ValueError(f"expected a whole number, got {limit}")
    return Bound(name, number)


def bounds_for(kind: Kind, bounds: Iterable[Bound]) -> Bounds:
    """Those that a grammar can state for this kind of term, each once and in one order."""
    stated = (b for b in bounds if isinstance(b.limit, Decimal | str | None))
    own = dict.fromkeys(bound for bound in stated if bound.name in NAMES[kind])
    return tuple(sorted(own, key=lambda bound: NAMES[kind].index(bound.name)))


def unmet(bounds: Iterable[Bound], value: object) -> Bound | None:
    """The first bound that a value breaks. A term counts as the literal or the list it spells."""
    if isinstance(value, Term):
        spelled = value.name if value.is_leaf else value.args
        value = Decimal(value.name) if value.kind is Kind.NUMBER else spelled
    return next((bound for bound in bounds if not bound.holds(value)), None)


def _exact(value: object) -> object:
    """A number as the decimal that it prints as, so that 0.3 is a multiple of 0.1."""
    if isinstance(value, bool) or not isinstance(value, Real):
        return value
    return Decimal(int(value) if isinstance(value, Integral) else str(float(value)))
