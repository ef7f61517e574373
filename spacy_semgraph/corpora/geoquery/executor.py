"""Run FunQL on the geobase. docs/corpora.md gives the rules where other executors differ."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ...program import Kind, Term
from ..corpus import CannotExecute
from .geobase import Entity, Geobase

_IDS = {f"{kind}id": kind for kind in ("city", "country", "place", "river", "state")}
_MEASURES = {f"{name}_1": name for name in ("area", "density", "elevation", "population")}
_MEASURES |= {"len": "len", "size": "size"}
# A measure, and 1 where more is wanted or -1 where less is.
_SUPERLATIVES = {
    "largest": ("size", 1),
    "smallest": ("size", -1),
    "highest": ("elevation", 1),
    "lowest": ("elevation", -1),
    "longest": ("len", 1),
    "shortest": ("len", -1),
}
_COMPARATIVES = {
    "higher_1": ("elevation", -1),
    "higher_2": ("elevation", 1),
    "lower_1": ("elevation", 1),
    "lower_2": ("elevation", -1),
    "longer": ("len", 1),
}


class Amount(NamedTuple):
    """A number. Two states of equal area are two amounts, and both count in a sum."""

    value: float
    owner: Entity | None = None


Item = Entity | Amount


def execute(program: Term, facts: str) -> list[str | float]:
    """The answer, sorted and without repeats: numbers to 6 decimals, or ``type:name`` strings.

    facts: The text of geobase.pl.
    """
    items = _executor(facts).run(program)
    numbers = {round(item.value, 6) for item in items if isinstance(item, Amount)}
    return [*sorted(numbers), *sorted({str(item) for item in items if isinstance(item, Entity)})]


@lru_cache(maxsize=1)
def _executor(facts: str) -> "_Executor":
    return _Executor(Geobase(facts))


class _Executor:
    def __init__(self, base: Geobase) -> None:
        self.base = base

    def run(self, term: Term) -> set[Item]:
        match term.name, term.args:
            case number, () if term.kind is Kind.NUMBER:
                return {Amount(float(number))}
            case name, (_, *_) if name in _IDS:
                return self._named(term)
            case "intersection", (left, right):
                return self.run(left) & self.run(right)
            case "exclude", (left, right):
                return self.run(left) - self.run(right)
            case "most" | "fewest", (arg,):
                return _best(self._tally(arg), 1 if term.name == "most" else -1)
            case name, (Term(kind=Kind.SYMBOL, name="all"),) if name in self.base.sets:
                return set(self.base.sets[name])
            case name, (arg,):
                return self._apply(name, self.run(arg))
        raise CannotExecute(term.name)

    def _apply(self, name: str, items: set[Item]) -> set[Item]:
        if name == "answer":
            return items
        if name == "count":
            return {Amount(len(items))}
        if name == "sum":
            return {Amount(sum(sorted(amount.value for amount in _amounts(name, items))))}
        if name in ("largest_one", "smallest_one"):
            owned = [(a.owner, a.value) for a in _amounts(name, items) if a.owner]
            return _best(owned, 1 if name == "largest_one" else -1)
        if name == "elevation_2":
            wanted = {amount.value for amount in _amounts(name, items)}
            return {e for e, own in self.base.measures["elevation"].items() if wanted & set(own)}
        if name in ("largest", "smallest") and all(isinstance(i, Amount) for i in items):
            return _best([(a, a.value) for a in _amounts(name, items)], _SUPERLATIVES[name][1])
        if any(isinstance(item, Amount) for item in items):
            raise CannotExecute(name)
        if name in self.base.sets:
            return items & self.base.sets[name]
        if name in _MEASURES:
            return {Amount(value, owner) for owner, value in self._values(_MEASURES[name], items)}
        if name in _SUPERLATIVES:
            measure, sign = _SUPERLATIVES[name]
            return _best(self._values(measure, items), sign)
        if name in _COMPARATIVES:
            measure, sign = _COMPARATIVES[name]
            bars = [sign * value for _, value in self._values(measure, items)]
            values = self._values(measure, self.base.entities)
            return {entity for entity, value in values if bars and sign * value > min(bars)}
        return {result for given, result in self._pairs(name) if given in items}

    def _named(self, term: Term) -> set[Item]:
        """A city with ``_`` for its state is all the cities of that name."""
        name, state, *rest = [arg.name for arg in term.args] + ["_"]
        found = [entity for entity in self.base.entities if entity[:2] == (_IDS[term.name], name)]
        if not found or len(rest) > 1 or not all(arg.is_leaf for arg in term.args):
            raise CannotExecute(term.name)
        return {entity for entity in found if state in ("_", entity.state)}

    def _values(self, measure: str, items: Iterable[Item]) -> list[tuple[Entity, float]]:
        known = self.base.measures[measure]
        return [(e, value) for e in items if isinstance(e, Entity) for value in known.get(e, ())]

    def _pairs(self, name: str) -> list[tuple[Entity, Entity]]:
        """A relation as (argument, result). The suffix says which side the argument is on."""
        relation, _, side = name.rpartition("_")
        if relation not in self.base.relations or side not in ("1", "2"):
            raise CannotExecute(name)
        return [(a, b) if side == "1" else (b, a) for a, b in self.base.relations[relation]]

    def _tally(self, term: Term) -> list[tuple[Entity, float]]:
        """For ``state(loc_1(river(all)))``, each state that has rivers, with their number."""
        filters = []
        while term.name in self.base.sets and len(term.args) == 1:
            filters.append(self.base.sets[term.name])
            term = term.args[0]
        pairs = self._pairs(term.name)
        if len(term.args) != 1:
            raise CannotExecute(term.name)
        counted = self.run(term.args[0])
        counts = Counter(owner for given, owner in pairs if given in counted)
        return [(owner, counts[owner]) for owner in set(counts).intersection(*filters)]


def _amounts(name: str, items: set[Item]) -> list[Amount]:
    amounts = [item for item in items if isinstance(item, Amount)]
    if len(amounts) < len(items):
        raise CannotExecute(name)
    return amounts


def _best(scored: Iterable[tuple[Item, float]], sign: int) -> set[Item]:
    """All that tie for the first place."""
    signed = [(item, sign * value) for item, value in scored]
    top = max((value for _, value in signed), default=0)
    return {item for item, value in signed if value == top}
