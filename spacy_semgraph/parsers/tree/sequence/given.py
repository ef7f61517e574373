"""Score given programs with the second scorer, and tell whether it might prefer another."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from .network import SequenceNetwork
from .steps import END, Offer, Step, Steps


class Given(NamedTuple):
    """The programs of one sentence.

    programs: Each with the opening of each step, or -1. offer: Gives the values for an opening.
    """

    programs: Mapping[Steps, Sequence[int]]
    offer: Callable[[int], Offer]
    n_words: int


class Judged(NamedTuple):
    """gains: The log-probability of each step. rival: A score that no other program exceeds."""

    gains: tuple[float, ...]
    rival: float


class _Taken(NamedTuple):
    """A step after some start, which several programs may share."""

    owner: int
    step: Step
    opening: int


def judge(network: SequenceNetwork, sentences: Sequence[Given]) -> list[dict[Steps, Judged]]:
    """Any other program parts from one at some step, and can only lose from there on."""
    taken, outputs, paths = _follow(network, sentences)
    tags, labels = np.array([own.step[2:4] for own in taken]).T
    gains, others = _own_and_best_other(network.tags(outputs), tags)
    nodes = np.flatnonzero(tags != END)
    queries = network.query(outputs[nodes], tags[nodes])
    own, other = _own_and_best_other(network.labels(queries), labels[nodes])
    others[nodes] = np.maximum(others[nodes], gains[nodes] + other)
    gains[nodes] += own
    for i, query in zip(nodes.tolist(), queries, strict=True):
        if taken[i].opening >= 0:
            gain, rival = _of_value(network, query, taken[i], sentences[taken[i].owner])
            gains[i], others[i] = gains[i] + gain, max(others[i], gains[i] + rival)
    found: list[dict[Steps, Judged]] = [{} for _ in sentences]
    for (owner, steps), path in paths.items():
        each = gains[path].tolist()
        rivals = map(sum, zip(accumulate(each, initial=0.0), others[path].tolist(), strict=False))
        found[owner][steps] = Judged(tuple(each), max(rivals))
    return found


def _follow(
    network: SequenceNetwork, sentences: Sequence[Given]
) -> tuple[list[_Taken], np.ndarray, dict[tuple[int, Steps], list[int]]]:
    """All steps, with the network's output before each, and their indices in each program."""
    paths = {(i, steps): list[int]() for i, own in enumerate(sentences) for steps in own.programs}
    left = [(i, i, steps, sentences[i].programs[steps], path) for (i, steps), path in paths.items()]
    state, taken, outputs, depth = network.start(), list[_Taken](), [], 0
    while left:
        starts: dict[tuple[int, Step], int] = {}
        numbers: dict[tuple[int, Step, int], int] = {}
        opened, rows, going = list[Step](), [], []
        for before, owner, steps, openings, path in left:
            step, last = steps[depth], steps[depth - 1] if depth else Step(END, 0)
            if (row := starts.setdefault((before, last), len(starts))) == len(opened):
                opened.append(step)
            path.append(numbers.setdefault((row, step, openings[depth]), len(taken)))
            if path[-1] == len(taken):
                taken.append(_Taken(owner, step, openings[depth]))
                rows.append(row)
            if len(path) < len(steps):
                going.append((row, owner, steps, openings, path))
        state = network.step(state, [row for row, _ in starts], [s for _, s in starts], opened)
        outputs.append(state.output[rows])
        left, depth = going, depth + 1
    return taken, np.concatenate(outputs), paths


def _own_and_best_other(scores: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row of the scores, which are used up."""
    rows = np.arange(len(scores))
    own = scores[rows, chosen].astype(float)
    scores[rows, chosen] = -np.inf
    return own, scores.max(axis=1).astype(float)


def _of_value(
    network: SequenceNetwork, query: np.ndarray, taken: _Taken, sentence: Given
) -> tuple[float, float]:
    """The score of a step's value, and the best of any other, in whatever opening of its slot."""
    offer = sentence.offer(taken.opening)
    place = offer.numbers.index(taken.step.value.number(sentence.n_words))
    scores = network.values(query, taken.owner, offer.codes)
    offered = offer.scores(scores)
    own = float(offered[place])
    offered[place] = scores[offer.places[place]] = -np.inf
    return own, float(max(offered.max(), scores.max()))
