"""Find the positions on which a gold tree scores best."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

SMOOTHING = 1.0


class AnchoringProblem(NamedTuple):
    """Give each node a position of its own. Node 0 is the root; parents come first.

    parents, labels: Of the arc into each node. Shape (nodes,).
    node_scores: Shape (nodes, positions); minus infinity where a node may not stand.
    arc_scores: Shape (heads + 1, children, labels), the last row for the root.
    """

    parents: np.ndarray
    labels: np.ndarray
    node_scores: np.ndarray
    arc_scores: np.ndarray

    def score(self, placement: np.ndarray) -> float:
        heads = np.append(-1, placement[self.parents[1:]])
        nodes = self.node_scores[np.arange(len(placement)), placement]
        return float(nodes.sum() + self.arc_scores[heads, placement, self.labels].sum())


Anchorer = Callable[[AnchoringProblem], np.ndarray | None]
"""Returns the position of each node, or None if they do not fit."""


def assign(preferences: np.ndarray) -> np.ndarray | None:
    """The linear assignment of nodes to positions that avoids minus infinity, if any."""
    from scipy.optimize import linear_sum_assignment

    try:
        nodes, positions = linear_sum_assignment(preferences, maximize=True)
    except ValueError:
        return None
    return np.asarray(positions) if len(nodes) == len(preferences) else None


def anchor_frank_wolfe(problem: AnchoringProblem, n_steps: int = 50) -> np.ndarray | None:
    """Frank-Wolfe over the tree dynamic program, rounded by linear assignment."""
    from .kernels import frank_wolfe

    parents, labels, node_scores, arc_scores = map(np.ascontiguousarray, problem)
    point, vertex = frank_wolfe(parents, labels, node_scores, arc_scores, n_steps, SMOOTHING)
    rounded = assign(point + 1e-3 * node_scores)  # the scores break ties and rule positions out
    found = [
        placement for placement in (vertex, rounded) if placement is not None and len(placement)
    ]
    return max(found, key=problem.score, default=None)
