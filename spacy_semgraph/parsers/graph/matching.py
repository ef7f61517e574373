"""Join substitution sites to roots, one label at a time (thesis §6.3.3, §6.4.3)."""

import numpy as np

from ..anchoring.anchorer import assign
from .problem import GraphProblem, Link, Supertags

_NEEDED = 1e6  # the bonus for filling a place that must be filled


def match(problem: GraphProblem, supertags: Supertags, arcs: np.ndarray) -> list[Link] | None:
    """The best arcs for some supertags if the graph's shape is ignored, or None if in doubt."""
    links: list[Link] = []
    sites = np.stack(problem.sites[1:])[:, supertags.sites]
    roots = np.stack(problem.roots[1:])[:, supertags.roots]
    for label in np.flatnonzero((sites[1] + roots[1]).any(axis=0)).tolist():
        pairs = _match_label(arcs[:, :, label], sites[:, :, label], roots[:, :, label])
        if pairs is None:
            return None
        links += [(head, child, label) for head, child in pairs]
    return links


def _match_label(
    scores: np.ndarray, heads: np.ndarray, children: np.ndarray
) -> list[tuple[int, int]] | None:
    """heads, children: The least and the most arcs of each vertex. Shape (2, vertices)."""
    if (heads[0] == heads[1]).all():
        rows = np.repeat(np.arange(len(scores)), heads[0])
        room = np.minimum(children[1], len(rows))
        columns, ranks = np.nonzero(np.arange(len(rows)) < room[:, None])
        needed = ranks < children[0, columns]
        chosen = assign(scores[rows][:, columns] + _NEEDED * needed)
        if chosen is None or needed[chosen].sum() < children[0].sum():
            return None
        return list(zip(rows.tolist(), columns[chosen].tolist(), strict=True))
    if (children[0] == children[1]).all():
        pairs = _match_label(scores.T, children, heads)
        return pairs and [(head, child) for child, head in pairs]
    wanted = (scores > 0) & (heads[1, :, None] > 0) & (children[1] > 0)
    counts = zip((wanted.sum(axis=1), wanted.sum(axis=0)), (heads, children), strict=True)
    if all(((least <= count) & (count <= most)).all() for count, (least, most) in counts):
        return [(head, child) for head, child in np.argwhere(wanted).tolist()]
    return None
