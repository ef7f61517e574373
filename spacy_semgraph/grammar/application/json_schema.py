"""Read the type that a JSON Schema gives."""

import math
from collections.abc import Iterator, Mapping, Sequence

from ...errors import GrammarError
from ..bounds import UNIQUE, Bound
from .algebra import BOOL, NONE, bounded, choice, one_of
from .cases import Case, Cases
from .definitions import Definitions
from .facets import OF_ARRAYS, Facet
from .hints import Anything, Argument, Choice, DictOf, Hint, ListOf, Named, Row, Scalar
from .limits import Budget

_SIMPLE: dict[str, Hint] = {
    "string": Scalar(str),
    "integer": Scalar(int),
    "number": Scalar(float),
    "boolean": BOOL,
    "null": NONE,
}
_NUMBERS = {"integer", "number"}  # the first is what both allow


def read_schema(root: Facet, budget: Budget) -> Hint:
    """The values that meet the schema of one tool. A fault in a field shows when that is read."""
    return _Reader(root, budget).hint([root])


class _Reader:
    def __init__(self, root: Facet, budget: Budget) -> None:
        self._definitions = Definitions(budget)
        self._cases = Cases(root, self._definitions)
        self._records: dict[object, Named] = {}

    def hint(self, facets: Sequence[Facet]) -> Hint:
        """The values that meet all of these schemas."""
        if not facets:
            return Anything()
        path = facets[0].path
        options = [hint for case in self._cases.of_all(facets) for hint in self._case(case, path)]
        if not options:
            raise GrammarError(f"{path}: The schema allows no value.")
        return one_of(options)

    def _case(self, case: Case, path: str) -> list[Hint]:
        size = sum(1 + len(facet.listed.terms if facet.listed else ()) for facet in case)
        self._definitions.budget.spend(path, entries=size)
        return self._definitions.once(
            case,
            lambda: self._options(case, path),
            lambda: GrammarError(f"{path}: It leads back to itself."),
        )

    def _options(self, case: Case, path: str) -> list[Hint]:
        types, listed = _types(case), _listed(case)
        options: list[Hint] = []
        with self._definitions.level(path, types=0):
            if listed is None:
                options += [self._typed(name, case, path) for name in types]
            elif (kept := bounded(listed, _bounds(case, "any"))) != choice([]):
                options.append(kept)
        if _is_nullable(case, types):
            options.append(NONE)
        return options

    def _typed(self, name: str, case: Case, path: str) -> Hint:
        if name == "object":
            return self._object(case, path)
        if name == "array":
            return self._array(case)
        return bounded(_SIMPLE.get(name, Anything()), _bounds(case, name))

    def _array(self, case: Case) -> Hint:
        bounds, shared, rows = _bounds(case, "array"), [], []
        for facet in case:
            items = facet.keywords.get("prefixItems", facet.keywords.get("items"))
            if isinstance(items, list | tuple):
                rows.append([facet.inner(item, f"items[{i}]") for i, item in enumerate(items)])
            elif items is not None:
                shared.append(facet.inner(items, "items"))
        low = max((b.limit for b in bounds if b.name == "min_length"), default=0)
        high = min((b.limit for b in bounds if b.name == "max_length"), default=math.inf)
        if low > high:
            raise GrammarError(f"{case[-1].path}.minItems: It is above maxItems.")
        if rows:
            places = range(max(map(len, rows)))
            parts = ([*shared, *(row[i] for row in rows if i < len(row))] for i in places)
            return bounded(Row(tuple(map(self._item, parts))), [UNIQUE] * (UNIQUE in bounds))
        return bounded(ListOf(self._item(shared)), bounds) if high else Row(())

    def _item(self, facets: Sequence[Facet]) -> Hint:
        return self._definitions.item(self.hint, facets)

    def _object(self, case: Case, path: str) -> Hint:
        required = {str(name): None for facet in case for name in facet.get("required", list)}
        properties: dict[str, dict[Facet, None]] = {}
        for facet in case:
            for name, part in facet.get("properties", Mapping).items():
                properties.setdefault(str(name), {})[facet.inner(part, f"properties.{name}")] = None
        properties |= {name: {} for name in required if name not in properties}
        if not properties:
            return DictOf(Anything())
        self._definitions.budget.spend(path, entries=sum(1 + len(p) for p in properties.values()))

        def read_fields() -> Iterator[Argument]:
            for name, parts in properties.items():
                if not any(part.schema is False for part in parts):
                    yield Argument(name, self.hint(list(parts)), name in required)

        key = frozenset(
            (name, frozenset(parts), name in required) for name, parts in properties.items()
        )
        return self._records.setdefault(key, Named(object(), "", read_fields=read_fields))


def _bounds(case: Case, type_name: str) -> list[Bound]:
    return [bound for facet in case for bound in facet.bounds(type_name)]


def _types(case: Case) -> list[str]:
    """The types that all the schemas allow."""
    common = None
    for names in (facet.types for facet in case if facet.types is not None):
        pairs = ({a, b} for a in (names if common is None else common) for b in names)
        common = list(dict.fromkeys(min(p) for p in pairs if len(p) == 1 or p == _NUMBERS))
    if common is not None:
        return common
    keys = {key for facet in case for key in facet.keywords}
    return ["object" if "properties" in keys else "array" if keys & OF_ARRAYS else "any"]


def _listed(case: Case) -> Choice | None:
    """The values that every ``enum`` and ``const`` has, if there is one."""
    sets = [facet.listed for facet in case if facet.listed is not None]
    if len(sets) <= 1:
        return sets[0] if sets else None
    common = set(sets[0].terms).intersection(*(own.terms for own in sets[1:]))
    pairs = zip(sets[-1].terms, sets[-1].values, strict=True)
    return choice(value for term, value in pairs if term in common)


def _is_nullable(case: Case, types: Sequence[str]) -> bool:
    """A type of null beside an ``enum`` that lacks it is how OpenAI's strict mode says optional."""
    if any(facet.keywords.get("nullable") is True for facet in case):
        return True
    return "null" in types and all(
        facet.listed is None or facet.types is not None or None in facet.listed.values
        for facet in case
    )
