"""Supertags: the arcs that leave a vertex, and those that enter it (thesis §6.2, §6.4)."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .settings import GRAPHS
from .sketch import Sketch

Bag = tuple[str, ...]
"""The sorted labels of a vertex's substitution sites, or of its roots."""

MANY = 1000


def list_bags(sketch: Sketch) -> tuple[list[Bag], list[Bag]]:
    """The sites and the roots of each vertex."""
    sites: list[Bag] = [()] * len(sketch.vertices)
    roots = sites.copy()
    for head, child, label in sorted(sketch.arcs, key=lambda arc: arc.label):
        sites[head] += (label,)
        roots[child] += (label,)
    return sites, roots


@dataclass(frozen=True)
class Side:
    """The bags of sites, or of roots, that a vertex may have.

    by_sort: The bags of each sort of vertex.
    relaxed: The labels whose valency is relaxed, each with the least count that was seen.
        A bag holds such a label once, for that count or any higher.
    loose: Whether each sort has one bag, of all the labels that it may have. None is required.
    """

    by_sort: dict[str, list[Bag]]
    relaxed: dict[str, int]
    loose: bool = False

    @classmethod
    def learn(cls, seen: Counter[tuple[str, Bag]], added: Collection[str] = ()) -> Side:
        """seen: How often each sort has each bag.

        added: Labels that may join any bag of a sort that has them.
        """
        counts = {pair for _, bag in seen for pair in Counter(bag).items()}
        # Good and Turing: the share of things seen once estimates the share of the unseen.
        crowded = sum(n == 1 for n in seen.values()) > GRAPHS.unseen_bags * seen.total()
        relaxed = {
            label: min(n for other, n in counts if other == label)
            for label, most in sorted(counts)
            if most >= (2 if crowded else GRAPHS.open_ended)
        }
        joining = {(sort, label) for sort, bag in seen for label in bag if label in added}
        joined = ((s, (*bag, x)) for s, bag in seen for sort, x in joining if sort == s)
        side = cls({}, relaxed)
        for sort, bag in sorted({(sort, side.relax(bag)) for sort, bag in (*seen, *joined)}):
            side.by_sort.setdefault(sort, []).append(bag)
        return side

    @classmethod
    def learn_loose(cls, seen: Counter[tuple[str, Bag]]) -> Side:
        uses, repeats, labels = Counter[str](), Counter[str](), defaultdict[str, set[str]](set)
        for (sort, bag), count in seen.items():
            labels[sort].update(bag)
            for label in set(bag):
                uses[label] += count
                repeats[label] += count * (bag.count(label) > 1)
        relaxed = {x: 0 for x in sorted(uses) if repeats[x] >= GRAPHS.repeats * uses[x]}
        return cls({sort: [tuple(sorted(labels[sort]))] for sort in sorted(labels)}, relaxed, True)

    def to_dict(self) -> dict[str, Any]:
        return {"by_sort": self.by_sort, "relaxed": self.relaxed, "loose": self.loose}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Side:
        by_sort = {sort: list(map(tuple, bags)) for sort, bags in data["by_sort"].items()}
        return cls(by_sort, data["relaxed"], data["loose"])

    def relax(self, labels: Iterable[str]) -> Bag:
        bag = sorted(labels)
        return tuple(x for i, x in enumerate(bag) if x not in self.relaxed or x not in bag[:i])

    def bag_of(self, sort: str, labels: Bag) -> Bag:
        """The bag that stands for these labels."""
        fits = self.loose and set(labels) <= set(self.by_sort[sort][0])
        return self.by_sort[sort][0] if fits else self.relax(labels)

    @cached_property
    def bags(self) -> dict[Bag, int]:
        """The number of each bag."""
        every = {bag for bags in self.by_sort.values() for bag in bags}
        return {bag: i for i, bag in enumerate(sorted(every))}

    def bounds(self, labels: Sequence[str]) -> np.ndarray:
        """The least and the most arcs of each label in each bag. Shape (2, bags, labels)."""
        counts = np.array([[bag.count(x) for x in labels] for bag in self.bags], dtype=int)
        least = np.array([self.relaxed.get(label, 1) for label in labels], dtype=int)
        most = np.array([MANY if label in self.relaxed else 1 for label in labels], dtype=int)
        return np.stack([counts * least * (not self.loose), counts * most])
