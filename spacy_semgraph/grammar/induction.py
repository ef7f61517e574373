"""Induce a grammar from sentences and their programs."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..errors import GrammarError
from ..program import CONTAINER_NAMES, Kind, Term
from ..text import is_spelled_in
from .clustering import cluster
from .shapes import Place, Use, find_shapes
from .signature import LIST_SUFFIX, Param, Signature, is_wrapper
from .syntax import LITERAL_TYPES

_HABIT = 5  # uses after which something that always held is taken for a rule
_FIRM_HABIT = 30  # the same, for how often an argument repeats
_FEW_VALUES = 12  # the most values of a closed set whose members mostly stand in the text


class _Concept(NamedTuple):
    """A call or symbol by its name; a container by the name of the place that holds it."""

    kind: Kind
    name: str


_Parameter = tuple[_Concept, str | int]


def induce_parts(pairs: Sequence[tuple[str, Term]]) -> tuple[list[Signature], Param, list[str]]:
    """The signatures, root and wrappers that accept these programs, and others built alike."""
    if not pairs:
        raise GrammarError("There are no pairs to induce a grammar from.")
    uses = [Use(program, text) for text, program in pairs]
    wrappers = []
    while all(is_wrapper(term) and term.name == uses[0].term.name for term, _ in uses):
        inner = [Use(term.args[0], text) for term, text in uses]
        if uses[0].term.unordered or any(term.kind is not Kind.CALL for term, _ in inner):
            break
        wrappers.append(uses[0].term.name)
        uses = inner
    return *_Induction(uses).signatures_and_root(), wrappers


class _Induction:
    def __init__(self, programs: list[Use]) -> None:
        self.root = Place(fillings=[[use] for use in programs])
        self.concept_of: dict[int, _Concept] = {}
        self.key_of: dict[int, Term] = {}  # for a later argument, a literal that is the first
        uses: dict[_Concept, list[Use]] = defaultdict(list)
        for use in programs:
            self._collect(use, "program", uses)
        self.unordered = {c for c, found in uses.items() if any(u.term.unordered for u in found)}
        self.shapes = {concept: find_shapes(found) for concept, found in uses.items()}
        places = [place for shapes in self.shapes.values() for shape in shapes for place in shape]
        # An argument that some uses lack says something, even if it is always the same.
        self.defaults = {
            place: _default(place) if place.keyword or i < min(map(_n_positional, shapes)) else None
            for shapes in self.shapes.values()
            for shape in shapes
            for i, place in enumerate(shape)
        }
        places.insert(0, self.root)
        self.literals: dict[Place, list[Use]] = {}
        seen = {place: self._sort_arguments(place) for place in places}
        apart = {c for c in self.shapes if c.kind in CONTAINER_NAMES}
        apart.update(c for place in places for c in self._exactly_once(place))
        groups = cluster(self._pool(seen), seen[self.root], apart)
        names = _name_types(groups)
        self.type_of = {c: name for name, group in zip(names, groups, strict=True) for c in group}
        self.accepted = {place: {self.type_of[c] for c in found} for place, found in seen.items()}
        self._share_commands([place for place in places if place.holder is Kind.SEQUENCE])
        bare = {self.type_of.get(c) for c in self.unordered if any(not t.args for t, _ in uses[c])}
        self.optional = {  # "set a reminder" is a request if "pause" is, though no row shows it
            place
            for concept in self.unordered
            if concept.kind is Kind.CALL and self.type_of.get(concept) in bare
            for shape in self.shapes[concept]
            for place in shape
        }

    def _pool(self, seen: dict[Place, Counter[_Concept]]) -> dict[_Parameter, Counter[_Concept]]:
        """Let the signatures of one concept share what they have seen in the same parameter."""
        concepts: dict[_Parameter, Counter[_Concept]] = defaultdict(Counter)
        literals: dict[_Parameter, list[Use]] = defaultdict(list)
        for concept, shapes in self.shapes.items():
            for index, place in (item for shape in shapes for item in enumerate(shape)):
                key = concept, index if place.keyword is None else place.keyword
                concepts[key].update(seen[place])
                if seen[place]:
                    seen[place] = concepts[key]
                if self.literals[place]:
                    literals[key] += self.literals[place]
                    self.literals[place] = literals[key]
        return concepts

    def _share_commands(self, sequences: list[Place]) -> None:
        """A command may stand alone if it may stand in a sequence, and the other way round."""
        for place in sequences:
            wholes = {name for c, name in self.type_of.items() if c.kind is Kind.SEQUENCE}
            self.accepted[self.root] |= self.accepted[place]
            self.accepted[place] = self.accepted[self.root] - wholes

    def signatures_and_root(self) -> tuple[list[Signature], Param]:
        signatures = [
            Signature(
                name=CONTAINER_NAMES.get(concept.kind, concept.name),
                kind=concept.kind,
                params=tuple(param for place in shape for param in self._params(place)),
                returns=self.type_of[concept],
                unordered=concept in self.unordered,
            )
            for concept, shapes in self.shapes.items()
            if concept in self.type_of  # the others occur only within defaults
            for shape in shapes
        ]
        signatures.sort(key=lambda signature: (signature.returns, signature.name))
        return signatures, self._params(self.root)[0]

    def _collect(self, use: Use, holder: str, uses: dict[_Concept, list[Use]]) -> None:
        term = use.term
        if term.is_leaf:
            return
        concept = _Concept(term.kind, term.name if term.kind is Kind.CALL else holder)
        self.concept_of[id(term)] = concept
        uses[concept].append(use)
        if term.args and term.args[0].is_leaf:
            self.key_of.update(dict.fromkeys(map(id, term.positional[1:]), term.args[0]))
        for arg in term.args:
            inner = concept.name + ("_item" if term.kind is Kind.LIST else "")
            self._collect(Use(arg, use.text), arg.keyword or inner, uses)

    def _sort_arguments(self, place: Place) -> Counter[_Concept]:
        """Set the literals of a place aside, and count its concepts."""
        uses = [use for use in place.uses if use.term != self.defaults.get(place)]
        symbols = [use for use in uses if use.term.kind is Kind.SYMBOL]
        beside_calls = any(use.term.kind is Kind.CALL for use in uses)
        if beside_calls and not _is_varied(symbols):
            for term, _ in symbols:
                self.concept_of[id(term)] = _Concept(Kind.SYMBOL, term.name)
                self.shapes[self.concept_of[id(term)]] = [[]]
        self.literals[place] = [use for use in uses if id(use.term) not in self.concept_of]
        return Counter(self._concepts(uses))

    def _concepts(self, filling: list[Use]) -> list[_Concept]:
        return [self.concept_of[id(term)] for term, _ in filling if id(term) in self.concept_of]

    def _exactly_once(self, place: Place) -> set[_Concept]:
        if not place.repeated or len(place.fillings) < _FIRM_HABIT:
            return set()
        counts = [Counter(self._concepts(filling)) for filling in place.fillings]
        return {concept for concept in counts[0] if all(c[concept] == 1 for c in counts)}

    def _params(self, place: Place) -> list[Param]:
        kinds, values = _literal_choices(self.literals[place], self.key_of)
        param = Param(
            types=frozenset(self.accepted[place]),
            kinds=kinds,
            values=values,
            keyword=place.keyword,
            min=int(all(place.fillings)),
            default=self.defaults.get(place),
        )
        return self._repeated_params(place, param) if place.repeated else [param]

    def _repeated_params(self, place: Place, whole: Param) -> list[Param]:
        """An open-ended parameter, then one for each concept that is always there, once."""
        singles = sorted(self.type_of[concept] for concept in self._exactly_once(place))
        params = [Param(types=frozenset([name])) for name in singles]
        rest = replace(whole, types=whole.types - set(singles))
        if not (rest.types or rest.takes_literals):
            if place.unordered:
                return params
            rest, params = whole, []
        counts = {len(filling) - len(params) for filling in place.fillings}
        firm = len(place.fillings) >= _FIRM_HABIT
        if firm and place.unordered and len(counts) == 1:
            return [replace(rest, min=min(counts), max=min(counts)), *params]
        if place.holder is Kind.SEQUENCE:
            return [replace(rest, min=max(0, min(*counts, 2 - len(params))), max=None), *params]
        if place in self.optional or (place.unordered and not firm and len(counts) > 1):
            counts.add(0)
        plural = place.holder is Kind.CALL and len(place.fillings) >= _HABIT
        fewest = min(*counts, 2 if plural else 1)
        return [replace(rest, min=fewest, max=None), *params]


def _n_positional(shape: list[Place]) -> int:
    return sum(place.keyword is None for place in shape)


def _is_varied(uses: list[Use]) -> bool:
    """Whether these literals look like names from an open set."""
    distinct = len({term for term, _ in uses})
    return distinct >= _HABIT and 2 * distinct > len(uses) and _spelled_share(uses) > 0.9


def _spelled_share(uses: list[Use]) -> float:
    return sum(is_spelled_in(term, text) for term, text in uses) / len(uses)


def _default(place: Place) -> Term | None:
    """The argument that a place holds when the sentence is silent, if there is one."""
    if place.repeated or not all(place.fillings):
        return None
    uses = place.uses
    constants = Counter(term for term, _ in uses if term.is_leaf)
    if not constants:
        first = uses[0].term
        if len(uses) < _HABIT or any(term != first for term, _ in uses):
            return None
        spelled = any(is_spelled_in(t, text) for _, text in uses for t in first.walk() if t.is_leaf)
        return None if spelled else _bare(first)
    term, count = constants.most_common(1)[0]
    beside_calls = constants.total() < len(uses)
    if beside_calls:
        silent = len(constants) == 1 and term.kind is Kind.SYMBOL
    else:
        only_argument = len(constants) > 1 and place.keyword is None and term.name != "_"
        silent = count >= max(_HABIT, 0.7 * len(uses)) and not only_argument
    if silent and _spelled_share([use for use in uses if use.term == term]) < 0.3:
        return _bare(term)
    return None


def _bare(term: Term) -> Term:
    args = tuple(replace(_bare(arg), keyword=arg.keyword) for arg in term.args)
    return Term(term.kind, term.name, args, unordered=term.unordered)


def _literal_choices(
    uses: list[Use], key_of: Mapping[int, Term]
) -> tuple[frozenset[Kind], tuple[Term, ...]]:
    """Tell the open kinds of literal from the closed sets.

    In ``tag(key, value)``, values are open if those of any one key are.
    """
    kinds: set[Kind] = set()
    values: list[Term] = []
    for kind in {term.kind for term, _ in uses}:
        found = [use for use in uses if use.term.kind is kind]
        counts = Counter(_bare(term) for term, _ in found)
        spelled = _spelled_share(found)
        settled = len(counts) <= _FEW_VALUES and min(counts.values()) > 1
        by_key = defaultdict(list)
        for use in (use for use in found if id(use.term) in key_of):
            by_key[key_of[id(use.term)]].append(use)
        copied = (own for own in by_key.values() if _spelled_share(own) > 0.9)
        names = any(len({term for term, _ in own}) >= _HABIT for own in copied)
        if kind is not Kind.NUMBER and not names and (spelled < 0.4 or (spelled < 0.9 and settled)):
            values += counts
        else:
            kinds.add(kind)
    return frozenset(kinds), tuple(sorted(values, key=lambda term: (term.kind.value, term.name)))


def _name_types(groups: list[list[_Concept]]) -> list[str]:
    """Name each type after its commonest concept."""
    suffixes = {Kind.LIST: LIST_SUFFIX, Kind.RECORD: "_record", Kind.SEQUENCE: "_sequence"}
    names: list[str] = []
    for (kind, name), *_ in groups:
        stem, suffix = name, suffixes.get(kind, "")
        if not suffix:
            stem = "".join(map(str.capitalize, re.findall(r"[^\W_]+", name))) or "Type"
        name, number = stem + suffix, 1
        while name in names or name in LITERAL_TYPES:
            number += 1
            name = f"{stem}{number}{suffix}"
        names.append(name)
    return names
