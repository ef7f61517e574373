"""A part of a grammar, and what each concept brings into one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ....program import CONTAINER_NAMES
from ..decoding.problem import ROOT_ROLE, Valency
from .rules import Rules, Variant
from .slot_table import SlotTable


class Subgrammar(NamedTuple):
    """Some variants, with the roles, labels and openings that they have, all numbered anew.

    Tags, slots and codes keep their numbers.

    numbers, roles, labels: The whole grammar's numbers of its variants, roles and labels, in order.
    tags: The tag of each variant.
    """

    variants: list[Variant]
    numbers: np.ndarray
    roles: np.ndarray
    labels: np.ndarray
    tags: np.ndarray
    valency: Valency
    table: SlotTable

    @classmethod
    def whole(cls, rules: Rules, table: SlotTable) -> Subgrammar:
        counts = len(rules.variants), len(rules.valency.labels), len(rules.labels)
        numbers, roles, labels = (np.arange(count) for count in counts)
        return cls(rules.variants, numbers, roles, labels, rules.variant_tags, rules.valency, table)

    def take(self, kept: Iterable[int]) -> Subgrammar:
        """A part of the whole grammar."""
        numbers = np.array(sorted(kept))
        variants = [self.variants[i] for i in numbers.tolist()]
        roles = np.array(sorted({ROOT_ROLE}.union(*(own.params for own in variants))))
        labels, renumbered = np.unique(self.valency.labels[roles], return_inverse=True)
        cells = numbers[:, None] * len(self.roles) + roles
        valency = Valency(renumbered, *(table.take(cells) for table in self.valency[1:]))
        table = self.table.take(numbers)
        return Subgrammar(variants, numbers, roles, labels, self.tags[numbers], valency, table)


class Families:
    """A concept's family is its variants, with the literals and containers that they can hold.

    It also has a shallowest way to fill each role that must be filled, so that any families
    together with the root's allow a whole program.

    concepts: The tags that are no literals or containers.
    """

    def __init__(self, rules: Rules) -> None:
        self._variants = rules.variants
        self._of_concept: dict[int, list[int]] = defaultdict(list)
        for index, own in enumerate(rules.variants):
            if own.signature is not None and own.signature.kind not in CONTAINER_NAMES:
                self._of_concept[own.tag].append(index)
        self.concepts = np.array(sorted(self._of_concept), dtype=int)
        self._fills: list[list[int]] = [[] for _ in rules.variants]
        self._parts: dict[int, list[int]] = defaultdict(list)  # the fillers that are no concepts
        for index, role in np.argwhere(rules.valency.accepts).tolist():
            self._fills[index].append(role)
            if rules.variants[index].tag not in self._of_concept:
                self._parts[role].append(index)
        self._needs = [
            {role for role in own.params if rules.valency.minimum[index, role]}
            for index, own in enumerate(rules.variants)
        ]
        self._shallowest = self._find_shallowest()
        self.of_root = self._close(self._fillers(ROOT_ROLE, needed=True))
        self._known: dict[int, frozenset[int]] = {}

    def of(self, concept: int) -> frozenset[int]:
        if concept not in self._known:
            self._known[concept] = self._close(self._of_concept[concept])
        return self._known[concept]

    def _find_shallowest(self) -> dict[int, int]:
        found: dict[int, int] = {}
        waiting = set(range(len(self._variants)))
        while ready := sorted(index for index in waiting if self._needs[index] <= found.keys()):
            waiting.difference_update(ready)
            for index in ready:
                for role in self._fills[index]:
                    found.setdefault(role, index)
        return found

    def _fillers(self, role: int, needed: bool) -> list[int]:
        shallowest = [self._shallowest[role]] if needed and role in self._shallowest else []
        return [*self._parts.get(role, ()), *shallowest]

    def _close(self, variants: Iterable[int]) -> frozenset[int]:
        found, pending = set(), list(variants)
        while pending:
            if (index := pending.pop()) not in found:
                found.add(index)
                pending += self._of_concept.get(self._variants[index].tag, ())
                for role in self._variants[index].params:
                    pending += self._fillers(role, role in self._needs[index])
        return frozenset(found)
