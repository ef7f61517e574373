"""A grammar as the network and the decoders see it: tags, variants and roles."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ....grammar import Grammar, Param, Signature
from ....program import CONTAINER_NAMES, Kind
from ....text import Catalog, Match, Sentence, find_slot
from ..decoding.problem import COUNT, UNLIMITED, Valency
from .idioms import Idiom, parts_of, public_slot

ROOT_SLOT = "program"

_Key = TypeVar("_Key", bound=Hashable)


class Tag(NamedTuple):
    """What the network may put on a position.

    A literal has no kind and no name, only a slot. A call that carries its first
    argument has all three.
    """

    kind: Kind | None
    name: str
    slot: str | None = None


@dataclass(frozen=True)
class Variant:
    """One way to read a tag: a signature, a literal, or a signature that carries a literal.

    literal: The parameter that says which values it may carry.
    params: For each of its roles, the index of the signature's parameter.
    """

    tag: int
    signature: Signature | None
    literal: Param | None
    params: dict[int, int]


def tag_of(signature: Signature, carries: bool) -> Tag:
    name = signature.returns if signature.kind in CONTAINER_NAMES else signature.name
    return Tag(signature.kind, name, signature.slot(0) if carries else None)


def can_carry(signature: Signature) -> bool:
    """Whether a literal first argument rides on the call's own node."""
    if signature.kind is not Kind.CALL or not signature.n_fixed:
        return False
    return signature.params[0].takes_literals and signature.params[0].default is None


def label_of(signature: Signature, index: int) -> str:
    """The label of the arcs to a parameter. A literal's tag already says where it belongs."""
    param = signature.params[index]
    if not param.types and not isinstance(signature, Idiom):  # whose holes may share a slot
        return "0"
    return str(min(index, signature.n_fixed)) if param.keyword is None else f"{param.keyword}="


def _find_needs(signatures: Sequence[Signature]) -> set[tuple[Signature, int]]:
    """The parameters that a call cannot do without, by any signature of its concept."""
    known = {(s.kind, s.name, s.returns, s.params) for s in signatures}
    return {
        (s, i)
        for s in signatures
        for i, param in enumerate(s.params)
        if param.once and param.default is None and not s.unordered
        if (s.kind, s.name, s.returns, s.params[:i] + s.params[i + 1 :]) not in known
    }


def _number(table: dict[_Key, int], key: _Key) -> int:
    return table.setdefault(key, len(table))


class Rules:
    """Numbers the tags, the arc labels and the slots: as they were stored, or else as they come.

    needs: Each signature with the index of a parameter whose value is missed if it is left out.
    """

    def __init__(self, grammar: Grammar, stored: Mapping[str, Any] | None = None) -> None:
        stored = stored or {"tags": [], "labels": ["0"], "slots": []}
        tags = (Tag(kind and Kind(kind), name, slot) for kind, name, slot in stored["tags"])
        self.tags = {tag: i for i, tag in enumerate(tags)}
        self.labels = {label: i for i, label in enumerate(stored["labels"])}
        self.slots = {slot: i for i, slot in enumerate(stored["slots"])}
        self.variants: list[Variant] = []
        self._typed: dict[Hashable, list[int]] = defaultdict(list)  # the variants of each type
        self._roles: dict[tuple[int, frozenset[Hashable]], int] = {}
        self._limits: dict[tuple[int, int], tuple[int, int]] = {}  # by variant and role
        self._role("0", grammar.root, ROOT_SLOT)
        for signature in grammar.signatures:
            if can_carry(signature):
                self._add_signature(signature, carries=True)
            if not can_carry(signature) or signature.params[0].types:
                self._add_signature(signature, carries=False)
        self.tag_slots = np.array(
            [-1 if tag.slot is None else _number(self.slots, tag.slot) for tag in self.tags]
        )
        self.variant_tags = np.array([variant.tag for variant in self.variants])
        self.valency = self._valency()
        self.needs = _find_needs(grammar.signatures)
        self._signatures = grammar.signatures

    def to_dict(self) -> dict[str, Any]:
        tags = [[kind and kind.value, name, slot] for kind, name, slot in self.tags]
        return {"tags": tags, "labels": list(self.labels), "slots": list(self.slots)}

    @cached_property
    def unordered_tags(self) -> frozenset[int]:
        return frozenset(v.tag for v in self.variants if v.signature and v.signature.unordered)

    @cached_property
    def public_slots(self) -> dict[str, list[str]]:
        """The slots that users know, each with itself and its places in idioms."""
        found: dict[str, list[str]] = {}
        for slot in self.slots:
            found.setdefault(public_slot(slot), []).append(slot)
        return found

    @cached_property
    def scopes(self) -> dict[str, str]:
        """The slot of each ``function.parameter``, or that of the list which it takes."""
        lists = {
            own.returns: own.slot(0)
            for own in self._signatures
            if own.kind is Kind.LIST and own.params
        }
        found = {
            f"{own.name}.{param.keyword}": slot
            for own in self._signatures
            for param in (own.params if own.kind is Kind.CALL else ())
            for slot in [
                *map(lists.get, sorted(param.types)),
                *[param.keyword] * param.takes_literals,
            ]
            if param.keyword and slot and slot in self.public_slots
        }
        return {key: slot for key, slot in found.items() if key not in self.public_slots}

    def catalog_key(self, name: str) -> str:
        """The slot or the ``function.parameter`` that a user means."""
        return name if name in self.scopes else find_slot(name, list(self.public_slots))

    def matches(self, catalog: Catalog, sentence: Sentence) -> list[Match]:
        """The phrases of a catalog in a sentence, for each place that their slot has."""
        return [
            match._replace(slot=own, scope=match.slot if match.slot in self.scopes else "")
            for match in catalog.matches(sentence)
            for own in self.public_slots[self.scopes.get(match.slot, match.slot)]
        ]

    def literal_params(self, slot: str) -> list[Param]:
        """The parameters whose literals go by this name."""
        return self._literals.get(slot, [])

    @cached_property
    def _literals(self) -> dict[str | None, list[Param]]:
        found, tags = defaultdict(list), list(self.tags)
        for variant in self.variants:
            if variant.literal is not None:
                found[tags[variant.tag].slot].append(variant.literal)
        return dict(found)

    @cached_property
    def holders(self) -> dict[str, list[int]]:
        """The variants that are or hold each concept, or may bring it in as a default."""
        found = defaultdict(list)
        for index, variant in enumerate(self.variants):
            parts = parts_of(variant.signature) if variant.signature else ()
            defaults = (param.default for part in parts for param in part.params if param.default)
            names = {term.name for own in defaults for term in own.walk() if not term.is_leaf}
            for name in names.union(part.name for part in parts):
                found[name].append(index)
        return dict(found)

    def _role(self, label: str, param: Param, slot: str) -> int:
        types: set[Hashable] = set(param.types)
        if param.takes_literals:
            literal = Param(kinds=param.kinds, values=param.values)
            types.add((slot, literal))
            if (slot, literal) not in self._typed:
                self._typed[slot, literal].append(len(self.variants))
                self.variants.append(
                    Variant(_number(self.tags, Tag(None, "", slot)), None, literal, {})
                )
        return _number(self._roles, (_number(self.labels, label), frozenset(types)))

    def _add_signature(self, signature: Signature, carries: bool) -> None:
        params: dict[int, int] = {}
        limits: dict[int, tuple[int, int]] = {}
        for index, param in enumerate(signature.params):
            if index == 0 and can_carry(signature):
                param = Param() if carries else replace(param, kinds=frozenset(), values=())
            if not (param.types or param.takes_literals):
                continue
            role = self._role(label_of(signature, index), param, signature.slot(index))
            params.setdefault(role, index)
            low, high = limits.get(role, (0, 0))
            low += param.min if param.default is None else 0
            limits[role] = low, min(UNLIMITED, high + (param.max or UNLIMITED))
        for role, pair in limits.items():
            self._limits[len(self.variants), role] = pair
        tag = _number(self.tags, tag_of(signature, carries))
        self._typed[signature.returns].append(len(self.variants))
        self.variants.append(
            Variant(tag, signature, signature.params[0] if carries else None, params)
        )

    def _valency(self) -> Valency:
        shape = len(self.variants), len(self._roles)
        minimum, maximum = np.zeros(shape, dtype=COUNT), np.zeros(shape, dtype=COUNT)
        for cell, (low, high) in self._limits.items():
            minimum[cell], maximum[cell] = min(low, UNLIMITED), high
        accepts = np.zeros(shape, dtype=bool)
        for (_, types), role in self._roles.items():
            accepts[[index for own in types for index in self._typed.get(own, ())], role] = True
        return Valency(np.array([label for label, _ in self._roles]), accepts, minimum, maximum)
