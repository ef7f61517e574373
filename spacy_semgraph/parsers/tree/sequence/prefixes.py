"""Which steps may follow the start of a program, so that it can end well-formed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..decoding.problem import ROOT_ROLE, UNLIMITED, Valency
from .steps import END, PLACES, Step

_TOP = -1  # the variant above the root
_READINGS = 64  # the most ways to type one prefix that are followed

_Frame = tuple[int, tuple[int, ...]]  # a variant, and the roles of its arguments so far
Typed = tuple[tuple[int, int, int], ...]
"""The variant, the role and the parent of each node."""


class Prefix(NamedTuple):
    """The start of a program. A concept may have several signatures, and so it has readings.

    opened: For each node that may get more arguments, its index, its tag and how many it has.
    readings: For each way to type those nodes, a way to type all nodes.
    """

    opened: tuple[tuple[int, int, int], ...] = ((-1, END, 0),)
    readings: tuple[tuple[tuple[_Frame, ...], Typed], ...] = ((((_TOP, ()),), ()),)

    @property
    def next(self) -> Step:
        """The parent and the place of the next step."""
        return Step(self.opened[-1][1], min(self.opened[-1][2], PLACES - 1))


class Prefixes:
    """most: How many arguments each tag can have."""

    def __init__(self, valency: Valency, tags: np.ndarray, openings: np.ndarray) -> None:
        """tags, openings: Those of each variant."""
        self._valency, self._tags, self._openings = valency, tags.tolist(), openings.tolist()
        self._fillers = [np.flatnonzero(own).tolist() for own in valency.accepts.T]
        most = np.zeros(tags.max() + 1, dtype=int)
        np.maximum.at(most, tags, valency.maximum.sum(axis=1).clip(max=UNLIMITED))
        self.most: list[int] = most.tolist()

    def options(self, prefix: Prefix) -> dict[int, list[tuple[int, int]]]:
        """For each tag that may come next, the labels and the openings that it may have."""
        return self._options(frozenset(frames[-1] for frames, _ in prefix.readings))

    @lru_cache(maxsize=2**12)  # noqa: B019 - it is bounded, and holds only small tables
    def _options(self, frames: frozenset[_Frame]) -> dict[int, list[tuple[int, int]]]:
        options = defaultdict(list)
        for tag, label, opening in sorted({key for own in frames for key in self._moves(own)}):
            options[tag].append((label, opening))
        return dict(options)

    @lru_cache(maxsize=2**12)  # noqa: B019
    def _moves(self, frame: _Frame) -> dict[tuple[int, int, int], list[tuple[int, int]]]:
        """The variants and roles for each tag, label and opening."""
        variant, counts = frame[0], Counter(frame[1])
        moves: dict[tuple[int, int, int], list[tuple[int, int]]] = defaultdict(list)
        roles: Iterable[int] = [ROOT_ROLE]
        if variant != _TOP:
            least, most = self._valency.minimum[variant], self._valency.maximum[variant]
            roles = [role for role in np.flatnonzero(most).tolist() if counts[role] < most[role]]
            if all(counts[role] >= least[role] for role in roles):
                moves[END, 0, -1] = []
        for role in roles:
            label = int(self._valency.labels[role])
            for child in self._fillers[role]:
                moves[self._tags[child], label, self._openings[child]].append((child, role))
        return dict(moves)

    def advance(self, prefix: Prefix, tag: int, label: int, opening: int) -> Prefix:
        """After one of its options. A finished program has no node opened."""
        key, (index, parent, count) = (tag, label, opening), prefix.opened[-1]
        opened, readings = prefix.opened[:-1], {}
        stays = tag != END and parent != END and count + 1 < self.most[parent]
        opens = tag != END and self.most[tag] > 0
        for frames, typed in prefix.readings:
            below, (own, roles) = frames[:-1], frames[-1]
            moves = self._moves(frames[-1]).get(key)
            if moves is not None and tag == END:
                readings[below] = typed
            for variant, role in moves or ():
                after = below + ((own, tuple(sorted((*roles, role)))),) * stays
                readings[after + ((variant, ()),) * opens] = (*typed, (variant, role, index))
        opened += ((index, parent, count + 1),) * stays
        opened += ((len(prefix.readings[0][1]), tag, 0),) * opens
        return Prefix(opened, tuple(readings.items())[:_READINGS])
