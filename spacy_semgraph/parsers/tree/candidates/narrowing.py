"""Choose the part of a large grammar that a sentence can need, and bound what the rest can do."""

from collections.abc import Collection

import numpy as np

from ..decoding.problem import TreeProblem
from ..decoding.pruning import Regrets
from ..learned.inventory import Inventory
from ..learned.subgrammar import Subgrammar
from ..settings import NARROWING


def narrow(concepts: np.ndarray, inventory: Inventory, excluded: Collection[int]) -> Subgrammar:
    """The families of the concepts that score best anywhere, or else the whole grammar.

    concepts: The scores to decode from. Shape (positions, tags).
    excluded: The variants that the call rules out. They show what a text asks for, and the
        others give its alternatives, so each second concept is the best of those others.
    """
    whole = inventory.whole
    if len(whole.variants) <= NARROWING.whole:
        return whole
    families = inventory.families
    order = families.concepts[np.argsort(-concepts.max(axis=0)[families.concepts], kind="stable")]
    if excluded:
        allowed = order[np.isin(order, np.delete(whole.tags, list(excluded)))]
        order = np.insert(order, np.arange(len(allowed)) + 1, allowed)
    kept = set(families.of_root)
    for concept in order.tolist():
        kept |= families.of(concept)
        if len(kept) >= NARROWING.kept:
            break
    return whole.take(kept)


def concepts_left_out(part: Subgrammar, inventory: Inventory) -> np.ndarray:
    """Their tags. A tree that the part lacks has one, since a family has all the rest."""
    concepts = inventory.families.concepts
    return np.asarray(concepts[~np.isin(concepts, part.tags)])


def bound_left_out(
    problem: TreeProblem,
    part: Subgrammar,
    inventory: Inventory,
    concepts: np.ndarray,
    most_for_values: np.ndarray,
) -> float:
    """A score that no tree with a concept from outside the part exceeds.

    As in ``Regrets``, each position takes its best node, and the words' prices are paid back.
    One position must take such a concept. No arc scores above 0.

    most_for_values: The most that a value on each word can add, once it has paid for its words.
    """
    lacking = concepts_left_out(part, inventory)
    if not len(lacking):
        return -np.inf
    extra = most_for_values.repeat(inventory.n_positions)

    def best_of(tags: np.ndarray) -> np.ndarray:
        valued = inventory.rules.tag_slots[tags] >= 0
        plain, carrying = (
            concepts.take(own, axis=1).max(axis=1, initial=-np.inf)
            for own in (tags[~valued], tags[valued])
        )
        return np.asarray(np.maximum(plain, carrying + extra))

    best = np.maximum(Regrets(problem).best, best_of(np.delete(inventory.whole.tags, part.numbers)))
    return float(best.sum() + problem.word_prices.sum() - (best - best_of(lacking)).min())
