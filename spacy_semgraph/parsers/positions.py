"""Whether the nodes of a program have room on the words of their sentence."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from ..errors import SemGraphError
from .anchoring.anchorer import assign
from .formalism import Given
from .settings import LEARNING

_Row = TypeVar("_Row")


def has_room(allowed: np.ndarray) -> bool:
    """Whether each node can have a position to itself. Shape: (nodes, positions)."""
    return assign(np.where(allowed, 0, -np.inf)) is not None


def check_room(allowed: np.ndarray, n_words: int) -> None:
    if not has_room(allowed):
        raise SemGraphError(
            f"The program's {len(allowed)} nodes cannot be anchored on their words, "
            f"at {allowed.shape[1] // n_words} to a word."
        )


def count_positions(
    rows: Sequence[_Row], fits: Callable[[_Row, int], bool], least: int, given: Given
) -> int:
    """The fewest positions to a word with which enough rows fit, unless the user chose."""
    if given.n_positions is not None and given.n_positions < 1:
        raise SemGraphError(f"A word needs at least 1 position, not {given.n_positions}.")
    left = rows
    for count in () if given.n_positions else range(least, LEARNING.max_positions):
        left = [row for row in left if not fits(row, count)]
        if len(left) <= given.crowded * len(rows):
            return count
    return given.n_positions or LEARNING.max_positions
