"""The separable loss for general graphs (thesis §6.5.1)."""

from collections.abc import Callable

import numpy as np

from ..parsers.graph.scores import GraphScores
from ..parsers.graph.targets import GraphTarget
from ..parsers.softmax import log_sum_exp
from .loss import or_none

GraphLoss = Callable[[GraphScores, GraphTarget], tuple[float, GraphScores]]
"""Returns the loss of one sentence, and its gradient."""


def pairwise_loss(
    scores: GraphScores, target: GraphTarget, supertags: bool = True
) -> tuple[float, GraphScores]:
    """A cross-entropy for each position's tag, each pair's label, and each vertex's supertag."""
    gradient = GraphScores(*(np.zeros_like(array) for array in scores))
    positions = target.positions
    loss = or_none(scores.concepts, gradient.concepts, 1, (positions, target.tags))
    # With the labels first, the sums run over long rows.
    arcs = np.ascontiguousarray(scores.arcs.transpose(2, 0, 1))
    slopes, (heads, children, labels) = np.zeros_like(arcs), target.links.T
    loss += or_none(arcs, slopes, 0, (labels, heads, children))
    gradient.arcs[:] = slopes.transpose(1, 2, 0)
    sides = (
        (scores.sites, gradient.sites, target.sites),
        (scores.roots, gradient.roots, target.roots),
    )
    for logits, slope, bags in sides if supertags else ():
        totals = log_sum_exp(logits[positions])
        slope[positions] = np.exp(logits[positions] - totals)
        slope[positions, bags] -= 1
        loss += float(totals.sum() - logits[positions, bags].sum())
    return loss, gradient
