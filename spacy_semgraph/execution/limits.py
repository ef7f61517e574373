"""Hold the values of a program to the bounds of the parameters that get them."""

import reprlib
from collections.abc import Callable, Collection, Iterable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

from ..grammar.application.algebra import bare_options, types_within
from ..grammar.application.hints import Bounded, Choice, DictOf, Hint, ListOf, Named, Row, Scalar
from ..grammar.application.models import is_model
from ..grammar.bounds import Bound, Bounds, unmet
from ..grammar.syntax import show_term
from ..program import Kind, Term
from ..value_types import Money
from .errors import ExecutionError
from .steps import Step, failure


def precheck(
    step: Step, term: Term, hint: Bounded, label: str, is_call: Callable[[Term], bool]
) -> Step:
    """Check a literal, a list or a record before anything runs, as far as it holds no calls."""
    value: Any
    if term.is_leaf:
        value = step.run()
    elif term.kind is Kind.RECORD:
        value = {arg.keyword for arg in term.args}
    else:
        value = [object() if any(map(is_call, arg.walk())) else arg for arg in term.args]
    if bound := _unmet(hint.bounds, value):
        return failure(f"{label}: Expected {bound}, got {show_term(term):.80}.")
    return step if term.is_leaf else guard(step, hint, label)


def guard(step: Step, hint: Hint, label: str) -> Step:
    """Check a value that only running gives, before it is passed on."""

    def check(value: Any) -> Any:
        if breach := _breach(value, hint, set()):
            raise ExecutionError([f"{label}: {breach}"])
        return value

    return step.then(check) if _has_bounds(hint) else step


def _unmet(bounds: Bounds, value: object) -> Bound | None:
    return unmet(bounds, value.amount if isinstance(value, Money) else value)


def _has_bounds(hint: Hint) -> bool:
    """Those within a model do not count: pydantic saw to them when it made the instance."""
    within = types_within([hint], lambda named: not is_model(named.key))
    return any(isinstance(part, Bounded) for part in within)


def _breach(value: Any, hint: Hint, seen: set[tuple[int, Hint]]) -> str | None:
    """Why a value is out of bounds as every member of a union, if it is."""
    if (id(value), hint) in seen or not _has_bounds(hint):
        return None
    seen = seen | {(id(value), hint)}
    breaches = []
    for base, bounds in bare_options(hint):
        if (parts := _parts(value, base)) is not None:
            inner = (_breach(part, part_hint, seen) for part, part_hint in parts)
            bound = _unmet(bounds, value)
            own = bound and f"Expected {bound}, got {reprlib.repr(value)}."
            breaches.append(own or next(filter(None, inner), None))
    if not breaches:
        return f"Expected {hint}, got {reprlib.repr(value)}."
    return breaches[0] if all(breaches) else None


def _parts(value: Any, hint: Hint) -> Iterable[tuple[Any, Hint]] | None:
    """The values within a value, with their types; None if it is not of this type."""
    is_list = isinstance(value, Collection) and not isinstance(value, str | Mapping)
    match hint:
        case Scalar(cls):
            return () if isinstance(value, str if cls is str else Real | Decimal) else None
        case Choice():
            return () if value in hint.values else None
        case ListOf(item):
            return ((part, item) for part in value) if is_list else None
        case Row(items):
            return zip(value, items, strict=False) if is_list else None
        case DictOf():
            if not isinstance(value, Mapping):
                return None
            return (p for k, v in value.items() for p in ((k, hint.key), (v, hint.value)))
        case Named(cls) if is_model(cls):
            return () if isinstance(value, cls) else None
        case Named(cls, fields=fields):
            if isinstance(value, Mapping) and fields:
                return [(value[f.name], f.hint) for f in fields if f.name in value]
            if isinstance(cls, type) and cls not in type(value).__mro__:
                return None
            return [
                (getattr(value, f.name), f.hint) for f in fields or () if hasattr(value, f.name)
            ]
    return ()
