"""Concepts that only join others and that no word says, such as the conjunction in "open bugs".

Left to choose, the anchorer puts one on another kind of word in each row, and the network then
misses it and loses an argument with it.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from statistics import median

import numpy as np

from ....text import Sentence
from ...affinity import LIKELY, Table
from ..settings import PRIORS
from .gold import GoldNode
from .words import affinities


def find_connectives(
    rows: Sequence[tuple[Sentence, list[GoldNode]]], table: Table, root_types: Collection[str]
) -> frozenset[str]:
    """They have two arguments or more, which could mostly stand in their place."""
    said: dict[str, list[float]] = defaultdict(list)
    fitting: dict[str, list[bool]] = defaultdict(list)
    others = set()
    for sentence, nodes in rows:
        for index, node in enumerate(nodes):
            children = [child for child in nodes[index:] if child.parent == index]
            if len(children) < 2 or node.value is not None:
                others.add(node.tag.name)
            elif node.tag.name not in others:
                said[node.tag.name].append(affinities(table, sentence, nodes)[index].max())
                accepted = node.accepted if index else root_types
                fitting[node.tag.name] += [child.returns in accepted for child in children]
    return frozenset(
        name
        for name in said.keys() - others
        if len(said[name]) >= PRIORS.connective_rows
        and median(said[name]) < LIKELY
        and median(fitting[name])
    )


def seat_connectives(
    positions: np.ndarray, nodes: list[GoldNode], connectives: Collection[str], k: int
) -> np.ndarray:
    """Move each to the word of its leftmost argument that has a position free."""
    seats = positions.tolist()
    for index in reversed(range(len(nodes))):
        if nodes[index].tag.name in connectives:
            taken = {*seats[:index], *seats[index + 1 :]}
            words = [p // k for p, node in zip(seats, nodes, strict=True) if node.parent == index]
            free = {word * k + level for word in words for level in range(k)} - taken
            seats[index] = min(free, default=seats[index])
    return np.array(seats)
