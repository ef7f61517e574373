"""Score given programs with the second scorer, and search for those that it prefers."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from ..settings import RANKING
from .network import SequenceNetwork, State
from .prefixes import Prefix, Prefixes, Typed
from .steps import END, Step, Value

Steps = tuple[Step, ...]


class Offer(NamedTuple):
    """The values that a sentence has for an opening.

    numbers: Of the values. ``named`` gives the value for one.
    places: Where each is among the network's values. codes: Its slot's among all codes.
    trusted: 0 for a catalog's value, which the network may never have seen, and else 1.
    costs: For words that a catalog gives to another slot.
    """

    numbers: list[int]
    named: Callable[[int], Value]
    places: np.ndarray
    codes: slice
    trusted: np.ndarray
    costs: np.ndarray


class Finished(NamedTuple):
    """A finished program, with the log-probability of each step.

    typed: Its nodes, if the search found it. A program that was given has none.
    """

    steps: Steps
    gains: tuple[float, ...]
    typed: Typed


@dataclass
class Task:
    """What is asked for one sentence.

    given: The programs to score, each with the opening of each step, or -1.
    offer: Gives the values for an opening. room: The most nodes that a program can have.
    left_out: The tags that are not to be followed.
    work: How many spans it may score. Past that, it follows only the given programs.
    cut: Whether either has kept it from a step.
    found: Receives the programs.
    """

    given: dict[Steps, Sequence[int]]
    offer: Callable[[int], Offer]
    n_words: int
    room: int
    left_out: Container[int] = ()
    work: float = np.inf
    cut: bool = False
    found: dict[Steps, Finished] = field(default_factory=dict)
    best: float = -np.inf


class _Start(NamedTuple):
    """The start of a program, with the row of the network's state from before its last step.

    prefix: None if it is followed only because some given program starts so.
    """

    score: float
    row: int
    steps: Steps
    gains: tuple[float, ...]
    prefix: Prefix | None


def search(network: SequenceNetwork, prefixes: Prefixes, tasks: Sequence[Task]) -> None:
    """A beam search over all the sentences at once. The given programs are never dropped."""
    state = network.start()
    beams = {i: [_Start(0.0, i, (), (), Prefix())] for i in range(len(tasks))}
    while beams:
        starts = [(tasks[i], start) for i, beam in beams.items() for start in beam]
        last = [start.steps[-1] if start.steps else Step(END, 0) for _, start in starts]
        opened = [
            own.prefix.next if own.prefix else _ahead(task, own)[0][0] for task, own in starts
        ]
        state, gains = network.step(state, [start.row for _, start in starts], last, opened)
        row, grown = 0, {}
        for i, beam in beams.items():
            choices = [
                _Choices(network, state, row + j, tasks[i], start, gains[row + j].data)
                for j, start in enumerate(beam)
            ]
            row += len(beam)
            grown[i] = _grow(tasks[i], choices, prefixes)
        beams = {i: beam for i, beam in grown.items() if beam}


def _ahead(task: Task, start: _Start) -> list[tuple[Step, int]]:
    """The next step and its opening, in each given program that starts in this way."""
    n = len(start.steps)
    return [(own[n], openings[n]) for own, openings in task.given.items() if own[:n] == start.steps]


class _Choices:
    """The scores of the steps that may follow one start."""

    def __init__(
        self,
        network: SequenceNetwork,
        state: State,
        row: int,
        task: Task,
        start: _Start,
        tags: Sequence[float],
    ) -> None:
        self._network, self._state, self._task, self._tags = network, state, task, tags
        self.row, self.start = row, start
        self._known: dict[int, tuple[np.ndarray, list[float]]] = {}
        self._scored: dict[tuple[int, int], np.ndarray] = {}

    def _query(self, tag: int) -> tuple[np.ndarray, list[float]]:
        """With the log-probabilities of the labels."""
        if tag not in self._known:
            query = self._network.query(self._state, self.row, tag)
            self._known[tag] = query, self._network.labels(query).tolist()
        return self._known[tag]

    def _values(self, tag: int, opening: int) -> np.ndarray:
        if (tag, opening) not in self._scored:
            offer, owner = self._task.offer(opening), self._state.owners[self.row]
            self._task.work -= self._task.n_words**2 + RANKING.value_work
            scores = self._network.values(self._query(tag)[0], owner, offer.codes)
            self._scored[tag, opening] = scores[offer.places] * offer.trusted - offer.costs
        return self._scored[tag, opening]

    def gain(self, step: Step, opening: int) -> float:
        gain = self._tags[step.tag] + (step.tag != END and self._query(step.tag)[1][step.label])
        if opening >= 0:
            place = self._task.offer(opening).numbers.index(step.value.number(self._task.n_words))
            gain += self._values(step.tag, opening)[place]
        return float(gain)

    def best(self, prefixes: Prefixes, floor: float) -> Iterator[tuple[float, Step, int]]:
        """The well-formed steps that lose little against the best, each with its opening."""
        assert self.start.prefix is not None
        options, (parent, place, *_) = prefixes.options(self.start.prefix), self.start.prefix.next
        for tag in nlargest(RANKING.beam, options, key=self._tags.__getitem__):
            if self._tags[tag] < floor:
                return
            if tag in self._task.left_out or self._task.work < 0:
                self._task.cut = True
                continue
            for label, opening in options[tag]:
                gain = self._tags[tag] + (tag != END and self._query(tag)[1][label])
                values = [(0.0, Value())] if opening < 0 else self._free(tag, opening, floor - gain)
                for own, value in values:
                    floor = max(floor, gain + own - RANKING.beam_margin)
                    yield gain + own, Step(parent, place, tag, label, value), opening

    def _free(self, tag: int, opening: int, floor: float) -> Iterator[tuple[float, Value]]:
        """The best values whose words no other has."""
        if floor > 0:
            return
        scores, offer = self._values(tag, opening), self._task.offer(opening)
        taken, left = self._state.taken[self.row], RANKING.beam
        for i in np.argsort(-scores).tolist():
            first, last, _, exclusive = value = offer.named(offer.numbers[i])
            if not left or scores[i] < floor:
                return
            if not (exclusive and taken[first : last + 1].any()):
                left, floor = left - 1, max(floor, scores[i] - RANKING.beam_margin)
                yield float(scores[i]), value


def _grow(task: Task, choices: list[_Choices], prefixes: Prefixes) -> list[_Start]:
    """The starts that are one step longer. Those that are finished go to the task."""
    top, free = task.best, []
    for own in (own for own in choices if own.start.prefix):
        for gain, step, opening in own.best(prefixes, top - RANKING.beam_margin - own.start.score):
            free.append((own.start.score + gain, gain, step, opening, own))
            top = max(top, free[-1][0])
    grown = {}
    for score, gain, step, opening, own in nlargest(RANKING.beam, free, key=lambda f: f[0]):
        if score >= top - RANKING.beam_margin and own.start.prefix:
            prefix = prefixes.advance(own.start.prefix, step.tag, step.label, opening)
            if len(prefix.readings[0][1]) <= task.room:
                grown[own.row, step] = _longer(own, step, gain, prefix)
    for own in choices:
        for step, opening in _ahead(task, own.start):
            if (own.row, step) not in grown:
                grown[own.row, step] = _longer(own, step, own.gain(step, opening), None)
    beam = []
    for start in grown.values():
        if (start.prefix and not start.prefix.opened) or start.steps in task.given:
            typed = start.prefix.readings[0][1] if start.prefix else ()
            task.found[start.steps] = Finished(start.steps, start.gains, typed)
            task.best = max(task.best, start.score)
        else:
            beam.append(start)
    return beam


def _longer(own: _Choices, step: Step, gain: float, prefix: Prefix | None) -> _Start:
    score, _, steps, gains, _ = own.start
    return _Start(score + gain, own.row, (*steps, step), (*gains, gain), prefix)
