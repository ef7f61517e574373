"""Anchor a gold tree: from scores and a program to what each score should choose."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ....errors import SemGraphError
from ....text import Sentence, Span
from ...anchoring.anchorer import Anchorer, AnchoringProblem
from ...settings import LEARNING
from ...softmax import log_sum_exp
from ..learned.connectives import seat_connectives
from ..learned.gold import GoldNode
from ..learned.inventory import Inventory
from ..learned.words import affinities
from ..scores import Scores
from ..sequence.steps import Lesson, Node, Value, list_steps
from ..settings import TEACHING


class ValueTarget(NamedTuple):
    """The value of a node on a word.

    last: The last word of its span, or None if it is chosen as a code.
    codes: The slot's codes among all codes, and ``code`` the value's, if it is one.
    exclusive: Whether its words belong to it alone.
    row: The slot's place among those whose spans are scored.
    """

    word: int
    slot: int
    last: int | None
    codes: slice
    code: int | None
    exclusive: bool
    row: int


class Target(NamedTuple):
    """An anchored tree. The arrays have shape (nodes,); the root's head is -1."""

    positions: np.ndarray
    tags: np.ndarray
    heads: np.ndarray
    labels: np.ndarray
    values: list[ValueTarget]
    spans: list[Span]


def slots_of(nodes: list[GoldNode], inventory: Inventory) -> np.ndarray:
    """The slots of a tree's values, in order. The spans of no other bear on its loss."""
    slots = {inventory.rules.slots[node.tag.slot] for node in nodes if node.tag.slot is not None}
    return np.array(sorted(slots), dtype=int)


def find_target(
    scores: Scores,
    sentence: Sentence,
    nodes: list[GoldNode],
    inventory: Inventory,
    anchorer: Anchorer,
    prior: np.ndarray | None = None,
    newcomers: Collection[str] = (),
    slots: np.ndarray | None = None,
) -> Target:
    """The anchoring that the scores and the prior like best (thesis §4.3).

    prior: Shape (nodes, words). By default, the affinities of words and concepts.
    newcomers: Concepts that are new to a trained network. Its confident arcs would put each
        wherever it disturbs least, so their prior weighs more.
    slots: Those whose spans the scores have, in order. By default, all.
    """
    k = inventory.n_positions
    tags = np.array([inventory.rules.tags[node.tag] for node in nodes])
    by_word = affinities(inventory.affinities, sentence, nodes) if prior is None else prior.copy()
    values = {}
    for index, node in enumerate(nodes):
        if node.tag.name in newcomers:
            by_word[index] *= TEACHING.newcomer_weight
        if node.value is not None:
            values[index] = _ValueScores(scores, node, inventory, slots)
            by_word[index] += values[index].by_word
    node_scores = scores.concepts.T[tags] + by_word.repeat(k, axis=1)
    node_scores -= LEARNING.upper_position_cost * (np.arange(len(scores.concepts)) % k)
    node_scores[~inventory.allowed_positions(sentence, nodes)] = -np.inf
    parents = np.array([node.parent for node in nodes])
    labels = np.array([node.label for node in nodes])
    positions = anchorer(AnchoringProblem(parents, labels, node_scores, scores.arcs))
    if positions is None:
        raise SemGraphError(
            f"The program's {len(nodes)} nodes do not fit on their words, at {k} to a word."
        )
    positions = seat_connectives(positions, nodes, inventory.connectives, k)
    words = (positions // k).tolist()
    targets = {index: value.target(words[index]) for index, value in values.items()}
    lasts = {index: value.last for index, value in targets.items() if value.last is not None}
    spans = [(word, lasts.get(index, word)) for index, word in enumerate(words)]
    heads = np.where(parents < 0, -1, positions[parents])
    return Target(positions, tags, heads, labels, list(targets.values()), spans)


def to_lesson(gold: list[GoldNode], target: Target, inventory: Inventory) -> Lesson:
    """What the second scorer learns from an anchored tree."""
    nodes, codes, values = [], {}, iter(target.values)
    for index, (node, tag) in enumerate(zip(gold, target.tags.tolist(), strict=True)):
        value = Value()
        if node.value is not None:
            word, _, last, own, code, exclusive, _ = next(values)
            codes[index] = own.start, own.stop, -1 if code is None else code
            value = (
                Value(code=codes[index][2]) if last is None else Value(word, last, -1, exclusive)
            )
        nodes.append(Node(tag, node.parent, node.label, target.spans[index][0], value))
    steps, indices = list_steps(nodes, inventory.prefixes.most, inventory.rules.unordered_tags)
    words = [(-1, -1) if index < 0 else target.spans[index] for index in indices]
    return Lesson(steps, [codes.get(index, (0, 0, -1)) for index in indices], words)


class _ValueScores:
    """The log-probability of a gold value on each word."""

    def __init__(
        self, scores: Scores, node: GoldNode, inventory: Inventory, slots: np.ndarray | None
    ) -> None:
        name = str(node.tag.slot)
        slot = inventory.slots.by_name[name]
        self.slot = inventory.rules.slots[name]
        self.row = self.slot if slots is None else int(slots.searchsorted(self.slot))
        self.exclusive = not slot.shared
        self.codes = slice(*inventory.slots.code_offsets[self.slot : self.slot + 2])
        self.code = None
        if node.value in slot.codes:
            self.code = self.codes.start + slot.codes.index(node.value)
        spans = scores.spans[:, self.row]
        total = log_sum_exp(np.hstack([spans, scores.codes[:, self.codes]]))[:, 0]
        self.lasts: dict[int, int] = {}
        self.by_word = np.full(len(spans), -np.inf) if node.spans else scores.codes[:, self.code]
        for first, last in node.spans:
            score = (
                spans[first, last]
                + scores.inside[first : last + 1, self.slot].sum() * self.exclusive
            )
            if score > self.by_word[first]:
                self.by_word[first], self.lasts[first] = score, last
        self.by_word = self.by_word - total

    def target(self, word: int) -> ValueTarget:
        last = self.lasts.get(word)
        return ValueTarget(word, self.slot, last, self.codes, self.code, self.exclusive, self.row)
