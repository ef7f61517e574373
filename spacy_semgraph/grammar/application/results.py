"""Find the result types that fit a parameter, without trying them all."""

from collections import defaultdict
from collections.abc import Iterable

from .algebra import Comparison, parts_of
from .hints import Choice, DictOf, Hint, Named, Scalar, Words
from .limits import Budget, too_deep

_ANY, _LITERAL = "<any>", "<literal>"


class Results:
    """Result types, filed under marks: one that fits a parameter shares a mark with it."""

    def __init__(self, hints: Iterable[Hint], budget: Budget) -> None:
        self._hints = list(dict.fromkeys(hints))
        self._place = ""
        self._comparison = Comparison(lambda: budget.spend(self._place, entries=1))
        self._marked: dict[str, list[int]] = defaultdict(list)
        for index, hint in enumerate(self._hints):
            for mark in _offered(hint):
                self._marked[mark].append(index)
        self._fitting: dict[Hint, list[Hint]] = {}

    def fitting(self, wanted: Hint, place: str) -> list[Hint]:
        if wanted not in self._fitting:
            marks = _asked(wanted)
            filed = {index for mark in (*marks, _ANY) for index in self._marked[mark]}
            tried = self._hints if _ANY in marks else [self._hints[index] for index in filed]
            self._place = place
            try:
                self._fitting[wanted] = [
                    hint for hint in tried if self._comparison.fits(hint, wanted)
                ]
            except RecursionError:
                raise too_deep(place) from None
        return self._fitting[wanted]


def _offered(hint: Hint) -> set[str]:
    match hint:
        case Named(_, name, supers):
            return {name}.union(*map(_offered, supers))
        case Words(value_type, base):
            return {value_type, *(_offered(base) if base else ())}
        case Choice(name=name):
            return {name or _LITERAL}
        case Scalar():
            return {_LITERAL}
        case DictOf(value):
            return _offered(value)
    # Every part has to fit, so the rarest marks will do.
    offers = map(_offered, parts_of(hint))
    return min(offers, key=lambda marks: (_ANY in marks, _LITERAL in marks), default={_ANY})


def _asked(hint: Hint) -> set[str]:
    match hint:
        case Named(_, name):
            return {name}
        case Words(value_type, base):
            return {value_type, *(_asked(base) if base else ())}
        case Choice(name=name):
            return {name, _LITERAL}
        case Scalar():
            return {_LITERAL}
        case DictOf(value):
            return _asked(value)
    return set().union(*map(_asked, parts_of(hint))) or {_ANY}
