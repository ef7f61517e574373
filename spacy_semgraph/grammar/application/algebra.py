"""Make, combine and compare the types of ``hints``."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

from ...program import Kind, Term
from ..bounds import Bound, Bounds, unmet
from .hints import Anything, Bounded, Choice, DictOf, Hint, ListOf, Named, OneOf, Row, Scalar, Words


def literal(value: object) -> Term | None:
    """The term that spells a value, if there is one."""
    if value is None or isinstance(value, bool):
        return Term(Kind.SYMBOL, str(value))
    if isinstance(value, str):
        return Term(Kind.STRING, value)
    if isinstance(value, int) and abs(value) < 10**100:
        return Term(Kind.NUMBER, str(value))
    if isinstance(value, float) and math.isfinite(value):
        return Term(Kind.NUMBER, repr(value))
    return None


def choice(values: Iterable[object], name: str = "") -> Choice:
    """The set of these values. One that no literal spells is a ``TypeError``."""
    spelled = {}
    for value in values:
        term = literal(value)
        if term is None:
            raise TypeError(f"{value!r} is not a string, a number, a truth value or None")
        spelled[term] = value
    return Choice(tuple(spelled), tuple(spelled.values()), name)


def enumeration(members: Iterable[tuple[str, object, object]], name: str = "") -> Choice:
    """The set of an enum's (name, value, member) triples.

    A member goes by its value if that is a string, and otherwise by its name or its number.
    """
    spelled: dict[Term, object] = {}
    for member_name, value, member in members:
        if not isinstance(value, str):
            spelled.setdefault(Term(Kind.STRING, member_name), member)
        if (term := literal(value)) is not None and term.kind is not Kind.SYMBOL:
            spelled.setdefault(term, member)
    return Choice(tuple(spelled), tuple(spelled.values()), name)


NONE = choice([None])
BOOL = choice([True, False], "bool")


def options_of(hint: Hint) -> tuple[Hint, ...]:
    return hint.options if isinstance(hint, OneOf) else (hint,)


def one_of(hints: Iterable[Hint]) -> Hint:
    options = tuple(dict.fromkeys(option for hint in hints for option in options_of(hint)))
    return options[0] if len(options) == 1 else OneOf(options)


def bare(hint: Hint) -> tuple[Hint, Bounds]:
    """A type without its own bounds, and those."""
    return (hint.base, hint.bounds) if isinstance(hint, Bounded) else (hint, ())


def bare_options(hint: Hint) -> list[tuple[Hint, Bounds]]:
    """Each member of a union without its own bounds, and those."""
    return [bare(option) for option in options_of(hint)]


def bounded(hint: Hint, bounds: Iterable[Bound]) -> Hint:
    """The values of a type that keep to these bounds too."""
    added = tuple(bounds)
    if not added:
        return hint
    if isinstance(hint, OneOf):
        return one_of(bounded(option, added) for option in hint.options)
    if isinstance(hint, Choice):
        pairs = list(zip(hint.terms, hint.values, strict=True))
        # A member of an enum that is out by its number is out by its name too.
        out = [v for t, v in pairs if t.kind is not Kind.SYMBOL and unmet(added, t)]
        kept = {t: v for t, v in pairs if not any(v is value for value in out)}
        return Choice(tuple(kept), tuple(kept.values()), hint.name)
    base, own = bare(hint)
    return Bounded(base, tuple(dict.fromkeys((*own, *added))))


def rewrite(hint: Hint, change: Callable[[Hint], Hint]) -> Hint:
    """Apply ``change`` to a type and to all in it, the innermost first. Classes are not entered."""
    match hint:
        case OneOf(options):
            return one_of(rewrite(option, change) for option in options)
        case Bounded(base, bounds):
            hint = bounded(rewrite(base, change), bounds)
        case ListOf(item):
            hint = replace(hint, item=rewrite(item, change))
        case Row(items):
            hint = Row(tuple(rewrite(item, change) for item in items))
        case DictOf(value):
            hint = replace(hint, value=rewrite(value, change))
    return change(hint)


def unbounded(hint: Hint) -> Hint:
    return rewrite(hint, lambda part: bare(part)[0])


def fits(given: Hint, wanted: Hint) -> bool:
    """Whether a result of one type may fill a parameter of the other, as far as both are known.

    Bounds do not count: they are checked on the result itself.
    """
    given, wanted = bare(given)[0], bare(wanted)[0]
    if given == wanted or isinstance(given, Anything) or isinstance(wanted, Anything):
        return True
    match given, wanted:
        case OneOf(options), _:
            return all(fits(option, wanted) for option in options)
        case _, OneOf(options):
            return any(fits(given, option) for option in options)
        case _, Words(_, base) if base is not None:
            return fits(given, base)
        case Words(_, base), _ if base is not None:
            return fits(base, wanted)
        case (Named(str()), Named()) | (Named(), Named(str())) if str(given) == str(wanted):
            return True
        case Named(), _:
            return any(fits(parent, wanted) for parent in given.supers)
        case Scalar(cls), Scalar(other):
            return (cls, other) == (int, float)
        case Choice(), Choice():
            return set(given.terms) <= set(wanted.terms) and given.name in ("", wanted.name)
        case Choice(name=""), Scalar():
            return all(fits(Scalar(type(value)), wanted) for value in given.values)
        case ListOf(), ListOf():
            return issubclass(given.container, wanted.container) and fits(given.item, wanted.item)
        case Row(items), ListOf(item, container):
            return issubclass(tuple, container) and all(fits(each, item) for each in items)
        case Row(items), Row(others):
            return len(items) == len(others) and all(map(fits, items, others))
        case DictOf(), DictOf():
            return fits(given.key, wanted.key) and fits(given.value, wanted.value)
    return False
