"""Anchor a gold graph: from scores and a program to what each score should choose."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ...errors import SemGraphError
from ...text import Sentence, hashed
from ..anchoring.graphs import GraphAnchorer, GraphAnchoringProblem, anchor_junction_tree
from ..positions import check_room
from ..settings import LEARNING
from .inventory import GraphInventory
from .placements import Placement
from .scores import GraphScores
from .settings import GRAPHS
from .sketch import Sketch
from .supertags import list_bags
from .word_statistics import anchor_words, tag_name


class GraphRow(NamedTuple):
    """A sentence and its graph, also in numbers. ``links`` has the shape (arcs, 3)."""

    sentence: Sentence
    sketch: Sketch
    placements: list[Placement]
    tags: np.ndarray
    sites: np.ndarray
    roots: np.ndarray
    links: np.ndarray


class GraphTarget(NamedTuple):
    """An anchored graph. ``links`` holds positions; the rest have the shape (vertices,)."""

    positions: np.ndarray
    tags: np.ndarray
    sites: np.ndarray
    roots: np.ndarray
    links: np.ndarray


def make_row(sentence: Sentence, sketch: Sketch, inventory: GraphInventory) -> GraphRow:
    """What to learn from a graph, or an error that says why it cannot be learned."""
    placements = inventory.lexicon.placements(sentence, sketch)
    for tag in (tag for tag, _ in placements if tag not in inventory.tags):
        raise SemGraphError(f"No training row has a concept like {tag.name or tag.sort!r}.")
    if placements:
        check_room(inventory.allowed_positions(sentence, placements), len(sentence))
    sites, roots = (
        map(side.bag_of, (tag.sort for tag, _ in placements), bags)
        for side, bags in zip((inventory.sites, inventory.roots), list_bags(sketch), strict=True)
    )
    labels = _number(inventory.labels, (arc.label for arc in sketch.arcs), "the label")
    ends = np.array([arc[:2] for arc in sketch.arcs], dtype=np.int64).reshape(-1, 2)
    return GraphRow(
        sentence,
        sketch,
        placements,
        _number(inventory.tags, (tag for tag, _ in placements), "the concept"),
        _number(inventory.sites.bags, sites, "a node with the roles"),
        _number(inventory.roots.bags, roots, "a node in the roles"),
        np.column_stack([ends, labels]),
    )


def _number(known: Mapping[Any, int], things: Iterable[Any], what: str) -> np.ndarray:
    try:
        return np.array([known[thing] for thing in things], dtype=np.int64)
    except KeyError as error:
        raise SemGraphError(f"No training row has {what} {error}.") from None


def find_graph_target(
    scores: GraphScores, row: GraphRow, inventory: GraphInventory, anchorer: GraphAnchorer
) -> GraphTarget:
    """The anchoring that the scores of concepts and arcs, and the affinities, like best."""
    arcs = scores.arcs
    if inventory.transform.loose:  # many concepts have no word, and keep near to their neighbours
        arcs = arcs - GRAPHS.loose_length_cost * np.sqrt(_lengths(row, inventory))
    positions = _place(row, inventory, scores.concepts.T[row.tags], arcs, anchorer)
    links = np.column_stack([positions[row.links[:, :2]], row.links[:, 2]])
    return GraphTarget(positions, row.tags, row.sites, row.roots, links)


def guess_words(row: GraphRow, inventory: GraphInventory) -> list[int]:
    """The word of each vertex, going by the affinities and by short arcs alone."""
    if all(len(words) == 1 for _, words in row.placements):
        return [words[0] for _, words in row.placements]
    arcs = -GRAPHS.anchor_length_cost * _lengths(row, inventory)
    unlabelled = row._replace(links=row.links * [1, 1, 0])
    return list(
        _place(unlabelled, inventory, 0.0, arcs, anchor_junction_tree) // inventory.n_positions
    )


def _lengths(row: GraphRow, inventory: GraphInventory) -> np.ndarray:
    """Of each arc, in words. Shape (heads, children, 1)."""
    words = np.arange(len(row.sentence)).repeat(inventory.n_positions)
    return np.asarray(abs(words[:, None, None] - words[:, None]))


def _place(
    row: GraphRow,
    inventory: GraphInventory,
    concepts: np.ndarray | float,
    arcs: np.ndarray,
    anchorer: GraphAnchorer,
) -> np.ndarray:
    if not row.placements:
        return np.zeros(0, dtype=np.int64)
    k = inventory.n_positions
    words = anchor_words(row.sentence, row.placements, inventory.transform.loose)
    tables = [inventory.affinities.get(hashed(word), {}) for word in words]
    names = (tag_name(tag) for tag, _ in row.placements)
    prior = np.array([[table.get(name, 0.0) for table in tables] for name in names])
    costs = np.full((len(prior), 1), LEARNING.upper_position_cost)
    if inventory.transform.loose:  # a word's own concept goes before those that it only implies
        costs[[bool(words) for _, words in row.placements]] = GRAPHS.own_position_cost
    nodes = concepts + prior.repeat(k, axis=1) - costs * (np.arange(len(arcs)) % k)
    nodes[~inventory.allowed_positions(row.sentence, row.placements)] = -np.inf
    positions = anchorer(
        GraphAnchoringProblem(row.links, nodes, arcs).narrowed(GRAPHS.anchor_margin)
    )
    if positions is None:
        raise SemGraphError(f"The anchorer found no place for the {len(row.tags)} nodes.")
    return positions
