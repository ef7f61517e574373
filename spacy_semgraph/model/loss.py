"""The losses for trees: token-separable (thesis §4.1), or normalised over trees."""

from collections.abc import Callable

import numpy as np

from ..parsers.softmax import log_sum_exp
from ..parsers.tree.scores import Scores
from ..parsers.tree.teaching.targets import Target

Loss = Callable[[Scores, Target], tuple[float, Scores]]
"""Returns the loss of one sentence, and its gradient."""


_LEAST = 1e-10  # the least share of "no head" in a position's weights: the matrix stays invertible


def separable_loss(scores: Scores, target: Target) -> tuple[float, Scores]:
    """A cross-entropy for each choice: a position's tag and head, a word's slot, a node's value."""
    loss, gradient = _node_loss(scores, target)
    arcs = target.heads, target.positions, target.labels
    return loss + or_none(scores.arcs, gradient.arcs, (0, 2), arcs), gradient


def matrix_tree_loss(scores: Scores, target: Target) -> tuple[float, Scores]:
    """The same, with all heads chosen together: only choices without a cycle are normalised over.

    The matrix-tree theorem sums over them. An empty position counts as a child of the root.
    """
    loss, gradient = _node_loss(scores, target)
    shifts = np.logaddexp(0, log_sum_exp(scores.arcs, (0, 2)))
    weights = np.exp(scores.arcs - shifts)
    pairs = weights.sum(axis=2)
    empty = np.maximum(np.exp(-shifts.ravel()), _LEAST)
    laplacian = np.diag(pairs.sum(axis=0) + empty) - pairs[:-1]
    inverse = np.linalg.inv(laplacian)
    slopes = inverse.diagonal() - np.vstack([inverse.T, np.zeros(len(inverse))])
    arcs = target.heads, target.positions, target.labels
    gradient.arcs[:] = weights * slopes[:, :, None]
    gradient.arcs[arcs] -= 1
    log_total = np.linalg.slogdet(laplacian)[1] + shifts.sum()
    return loss + float(log_total - scores.arcs[arcs].sum()), gradient


def _node_loss(scores: Scores, target: Target) -> tuple[float, Scores]:
    gradient = Scores(*(np.zeros_like(array) for array in scores))
    values = [value for value in target.values if value.last is not None and value.exclusive]
    inside = [(w, v.slot) for v in values for w in range(v.word, (v.last or 0) + 1)]
    words, slots = np.array(list(dict(inside).items()), dtype=int).reshape(-1, 2).T
    loss = or_none(scores.concepts, gradient.concepts, 1, (target.positions, target.tags))
    loss += or_none(scores.inside, gradient.inside, 1, (words, slots))
    n_words = len(scores.inside)
    for word, _, last, codes, code, _, row in target.values:
        logits = np.append(scores.spans[word, row], scores.codes[word, codes])
        chosen = last if last is not None else n_words + (code or 0) - codes.start
        cost, slope = _cross_entropy(logits, chosen)
        if last is not None and code is not None:
            # A spelled value also teaches the codes, which serve when it is put in other words.
            extra, extra_slope = _cross_entropy(logits[n_words:], code - codes.start)
            cost += extra
            slope[n_words:] += extra_slope
        loss += cost
        gradient.spans[word, row] += slope[:n_words]
        gradient.codes[word, codes] += slope[n_words:]
    return loss, gradient


def or_none(
    logits: np.ndarray, gradient: np.ndarray, axis: int | tuple[int, ...], gold: tuple
) -> float:
    """Softmaxes over an axis and "none", which is right wherever ``gold`` points at nothing."""
    totals = np.logaddexp(0, log_sum_exp(logits, axis))
    gradient += np.exp(logits - totals)
    gradient[gold] -= 1
    return float(totals.sum() - logits[gold].sum())


def _cross_entropy(logits: np.ndarray, gold: int) -> tuple[float, np.ndarray]:
    log_probabilities = logits - log_sum_exp(logits)
    gradient = np.exp(log_probabilities)
    gradient[gold] -= 1
    return float(-log_probabilities[gold]), gradient
