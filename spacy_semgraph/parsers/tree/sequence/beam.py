"""Search for the programs that the second scorer prefers."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from ..settings import RANKING
from .network import SequenceNetwork, State
from .prefixes import Prefix, Prefixes, Typed
from .steps import END, Offer, Step, Steps, Value


class Finished(NamedTuple):
    """A finished program, with the log-probability of each step, and its nodes."""

    steps: Steps
    gains: tuple[float, ...]
    typed: Typed


@dataclass
class Task:
    """What is asked for one sentence.

    offer: Gives the values for an opening. room: The most nodes that a program can have.
    floor: The score below which no program is wanted. It rises as good ones are found.
    left_out: The tags that are not to be followed. work: How many spans it may score.
    cut: Whether either has kept it from a step.
    found: Receives the programs.
    """

    offer: Callable[[int], Offer]
    n_words: int
    room: int
    floor: float
    left_out: Container[int] = ()
    work: float = np.inf
    cut: bool = False
    found: dict[Steps, Finished] = field(default_factory=dict)


class _Start(NamedTuple):
    """The start of a program, with the row of the network's state from before its last step."""

    score: float
    row: int
    steps: Steps
    gains: tuple[float, ...]
    prefix: Prefix


def search(network: SequenceNetwork, prefixes: Prefixes, tasks: Mapping[int, Task]) -> None:
    """A beam search over several sentences at once, each by its index in the network's batch."""
    state = network.start()
    beams = {i: [_Start(0.0, i, (), (), Prefix())] for i in tasks}
    while starts := [start for beam in beams.values() for start in beam]:
        last = [start.steps[-1] if start.steps else Step(END, 0) for start in starts]
        opened = [start.prefix.next for start in starts]
        state = network.step(state, [start.row for start in starts], last, opened)
        rows = enumerate(network.tags(state.output))
        for i, beam in beams.items():
            choices = [
                _Choices(network, state, row, tasks[i], start, gains.data)
                for start, (row, gains) in zip(beam, rows, strict=False)
            ]
            beams[i] = _grow(tasks[i], choices, prefixes) if beam else []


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
            query = self._network.query(self._state.output[self.row], tag)
            self._known[tag] = query, self._network.labels(query).tolist()
        return self._known[tag]

    def _values(self, tag: int, opening: int) -> np.ndarray:
        if (tag, opening) not in self._scored:
            offer, owner = self._task.offer(opening), self._state.owners[self.row]
            self._task.work -= self._task.n_words**2 + RANKING.value_work
            scores = self._network.values(self._query(tag)[0], owner, offer.codes)
            self._scored[tag, opening] = offer.scores(scores)
        return self._scored[tag, opening]

    def best(self, prefixes: Prefixes, floor: float) -> Iterator[tuple[float, Step, int]]:
        """The well-formed steps that lose little against the best, each with its opening."""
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
    floor, free = task.floor, []
    for own in choices:
        for gain, step, opening in own.best(prefixes, floor - own.start.score):
            free.append((own.start.score + gain, gain, step, opening, own))
            floor = max(floor, free[-1][0] - RANKING.beam_margin)
    grown = {}
    for score, gain, step, opening, own in nlargest(RANKING.beam, free, key=lambda f: f[0]):
        if score >= floor:
            _, _, steps, gains, prefix = own.start
            prefix = prefixes.advance(prefix, step.tag, step.label, opening)
            if len(prefix.readings[0][1]) <= task.room:
                longer = (*steps, step), (*gains, gain)
                grown[own.row, step] = _Start(score, own.row, *longer, prefix)
    for score, _, steps, gains, prefix in grown.values():
        if not prefix.opened:
            task.found[steps] = Finished(steps, gains, prefix.readings[0][1])
            task.floor = max(task.floor, score - RANKING.beam_margin)
    return [start for start in grown.values() if start.prefix.opened]
