"""Make, combine and compare the types of ``hints``."""

import math
import reprlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache

from ...program import Kind, Term
from ..bounds import Bound, Bounds, unmet
from .hints import (
    Anything,
    Bounded,
    Choice,
    Deferred,
    DictOf,
    Hint,
    ListOf,
    Named,
    OneOf,
    Row,
    Scalar,
    Words,
)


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
            raise TypeError(
                f"{reprlib.repr(value)} is not a string, a number, a truth value or None"
            )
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
    hint = hint.target if isinstance(hint, Deferred) else hint
    return hint.options if isinstance(hint, OneOf) else (hint,)


def parts_of(hint: Hint) -> tuple[Hint, ...]:
    """The types that one is made of. Classes and deferred types are not entered."""
    match hint:
        case OneOf(parts) | Row(parts):
            return parts
        case Bounded(part) | ListOf(part):
            return (part,)
        case DictOf(value, key):
            return key, value
    return ()


def types_within(hints: Iterable[Hint], enters: Callable[[Named], bool]) -> Iterator[Hint]:
    """These types and all in them, each once. ``enters``: Whether a record's fields count."""
    found = list(dict.fromkeys(hints))
    seen = set(found)
    for hint in found:
        yield hint
        parts = (hint.target,) if isinstance(hint, Deferred) else parts_of(hint)
        if isinstance(hint, Named) and enters(hint):
            parts = tuple(field.hint for field in hint.fields or ())
        found += [part for part in dict.fromkeys(parts) if part not in seen]
        seen.update(parts)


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
        out = {id(v) for t, v in pairs if t.kind is not Kind.SYMBOL and unmet(added, t)}
        kept = {t: v for t, v in pairs if id(v) not in out}
        return Choice(tuple(kept), tuple(kept.values()), hint.name)
    base, own = bare(hint)
    return Bounded(base, tuple(dict.fromkeys((*own, *added))))


def rewrite(hint: Hint, change: Callable[[Hint], Hint]) -> Hint:
    """Apply ``change`` to a type and to its parts, and theirs, the innermost first."""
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


def rewrite_all(hint: Hint, change: Callable[[Hint], Hint]) -> Hint:
    """As ``rewrite``, and within deferred types too."""
    defer = deferring(lambda target: rewrite(target, step))

    def step(part: Hint) -> Hint:
        return defer(part) if isinstance(part, Deferred) else change(part)

    return rewrite(hint, step)


def deferring(change: Callable[[Hint], Hint]) -> Callable[[Deferred], Deferred]:
    """Makes the change to a deferred type once that is read, and only once, so circles close."""
    return cache(lambda deferred: Deferred(lambda: change(deferred.target)))


def unbounded(hint: Hint) -> Hint:
    return rewrite(hint, lambda part: bare(part)[0])


def fits(given: Hint, wanted: Hint) -> bool:
    """Whether a result of one type may fill a parameter of the other, as far as both are known.

    Bounds do not count: they are checked on the result itself.
    """
    return Comparison().fits(given, wanted)


class Comparison:
    """Compares types that may hold themselves: a pair that comes round again is taken to fit.

    on_step: Called for each pair of types, so that a caller can limit the work.
    """

    def __init__(self, on_step: Callable[[], None] = lambda: None) -> None:
        self._on_step = on_step
        self._assumed: dict[tuple[Hint, Hint], None] = {}
        self._refuted: set[tuple[Hint, Hint]] = set()

    def fits(self, given: Hint, wanted: Hint) -> bool:
        self._on_step()
        given, wanted = bare(given)[0], bare(wanted)[0]
        if given == wanted or isinstance(given, Anything) or isinstance(wanted, Anything):
            return True
        match given, wanted:
            case (Deferred(), _) | (_, Deferred()):
                return self._unfold(given, wanted)
            case OneOf(options), _:
                same = set(options_of(wanted))
                return all(option in same or self.fits(option, wanted) for option in options)
            case _, OneOf(options):
                return any(self.fits(given, option) for option in options)
            case _, Words(_, base) if base is not None:
                return self.fits(given, base)
            case Words(_, base), _ if base is not None:
                return self.fits(base, wanted)
            case (Named(str()), Named()) | (Named(), Named(str())) if str(given) == str(wanted):
                return True
            case Named(), _:
                return any(self.fits(parent, wanted) for parent in given.supers)
            case Scalar(cls), Scalar(other):
                return (cls, other) == (int, float)
            case Choice(), Choice():
                return set(given.terms) <= set(wanted.terms) and given.name in ("", wanted.name)
            case Choice(name=""), Scalar():
                return all(self.fits(Scalar(type(value)), wanted) for value in given.values)
            case ListOf(), ListOf():
                return issubclass(given.container, wanted.container) and self.fits(
                    given.item, wanted.item
                )
            case Row(items), ListOf(item, container):
                return issubclass(tuple, container) and all(self.fits(each, item) for each in items)
            case Row(items), Row(others):
                return len(items) == len(others) and all(map(self.fits, items, others))
            case DictOf(), DictOf():
                return self.fits(given.key, wanted.key) and self.fits(given.value, wanted.value)
        return False

    def _unfold(self, given: Hint, wanted: Hint) -> bool:
        pair = given, wanted
        if pair not in self._assumed and pair not in self._refuted:
            self._assumed[pair] = None
            if not self.fits(one_of([given]), one_of([wanted])):
                self._refuted.add(pair)
                while pair in self._assumed:  # what was found since may rest on it
                    self._assumed.popitem()
        return pair in self._assumed
