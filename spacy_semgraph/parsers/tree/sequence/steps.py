"""A tree as the sequence of choices that the second scorer sees."""

from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

import numpy as np

END = -1
"""The tag that closes a node's arguments. As an index, it picks the row after the last tag's."""

PLACES = 8  # later arguments all count as the last of these


class Value(NamedTuple):
    """A span of words, or else a code by its number among all codes.

    exclusive: Whether no other value may have its words.
    """

    first: int = -1
    last: int = -1
    code: int = -1
    exclusive: bool = False

    def number(self, n_words: int) -> int:
        """Spans come first, at ``first * words + last``, and then the codes. No value is -1."""
        if self.first >= 0:
            return self.first * n_words + self.last
        return -1 if self.code < 0 else n_words**2 + self.code


class Node(NamedTuple):
    """A node of a tree that is listed depth first, in the order in which it is printed."""

    tag: int
    parent: int
    label: int
    word: int
    value: Value = Value()


class Step(NamedTuple):
    """A tag with its label and its value, chosen as the next argument of a parent.

    parent: That parent's tag, or ``END`` at the root. place: How many arguments it has so far.
    """

    parent: int
    place: int
    tag: int = END
    label: int = 0
    value: Value = Value()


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

    def scores(self, of_network: np.ndarray) -> np.ndarray:
        return np.asarray(of_network[self.places] * self.trusted - self.costs)


class Lesson(NamedTuple):
    """Gold steps, with what else is known of each.

    codes: The range of its slot's codes, and its value's number if that is one of them.
    words: The first and the last word that its node stands on, which it should attend to.
    """

    steps: Sequence[Step]
    codes: Sequence[tuple[int, int, int]]
    words: Sequence[tuple[int, int]]


def list_steps(
    nodes: Sequence[Node], most: Sequence[int], unordered: Container[int]
) -> tuple[list[Step], list[int]]:
    """The steps, and the index of each one's node, which is -1 for an end.

    most: How many arguments each tag can have. A node that has as many needs no ``END``.
    unordered: The tags whose arguments may come in any order. They follow the sentence.
    """
    arguments: dict[int, list[int]] = defaultdict(list)
    for index, node in enumerate(nodes):
        arguments[node.parent].append(index)

    def visit(index: int) -> tuple[int, list[tuple[Step, int]]]:
        """The last word of a subtree, and the steps below its top."""
        tag, steps = nodes[index].tag, []
        children = [(*visit(i), i) for i in arguments[index]]
        if tag in unordered:
            children.sort(key=lambda child: child[0])
        for place, (_, below, i) in enumerate(children):
            steps += [(_step(nodes[i], tag, place), i), *below]
        if len(children) < most[tag]:
            steps.append((Step(tag, min(len(children), PLACES - 1)), -1))
        return max([nodes[index].word, *(word for word, _, _ in children)]), steps

    both = [(_step(nodes[0], END, 0), 0), *visit(0)[1]] if nodes else [(Step(END, 0), -1)]
    return [step for step, _ in both], [index for _, index in both]


def _step(node: Node, parent: int, place: int) -> Step:
    return Step(parent, min(place, PLACES - 1), node.tag, node.label, node.value)
