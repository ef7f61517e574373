"""The compiled part of ``Factors``: the sums that give arcs and spans, and their gradients.

The sums are in single precision, like the network's own.
"""

import numpy as np

from ..compiled import kernel

ARC_COST = np.float32(3)  # so that "no head" is favoured from the start


@kernel
def _add_up(terms: tuple, head: int, child: int, row: np.ndarray) -> None:
    """Write the score of an arc with each label into ``row``."""
    pairs, head_labels, child_labels, near, slopes = terms
    k, reach = near.shape[1], len(near) // 2
    offset = child // k - head // k
    biases = near[max(-reach, min(offset, reach)) + reach, head % k, child % k]
    pair, length, slope = pairs[head, child], np.float32(abs(offset)), slopes[int(offset > 0)]
    of_head, of_child = head_labels[head], child_labels[child]
    for i in range(len(row)):
        row[i] = pair + (of_head[i] + of_child[i]) + (biases[i] - slope[i] * length) - ARC_COST


@kernel
def fill_arcs(terms: tuple, roots: np.ndarray, positions: np.ndarray, arcs: np.ndarray) -> None:
    """arcs: Minus infinity, which stays for what cannot be. Shape (heads + 1, children, labels)."""
    for j in range(len(positions)):
        arcs[-1, j, 0] = roots[positions[j]] - ARC_COST
    for i in range(len(positions)):
        for j in range(len(positions)):
            if i != j:
                _add_up(terms, positions[i], positions[j], arcs[i, j])


@kernel
def fill_best_arcs(terms: tuple, highest: tuple, roots: np.ndarray, best: np.ndarray) -> None:
    """The highest score of an arc to each position, with no room taken for the others.

    highest: The terms of a label that has the best of each, and so bounds them all.
    """
    row, bound = np.empty(terms[1].shape[1], np.float32), np.empty(1, np.float32)
    for child in range(len(best)):
        best[child] = roots[child] - ARC_COST
        for step in range(1, len(best)):  # the nearest first, as they tend to be best
            for head in (child - step, child + step):
                if 0 <= head < len(best):
                    _add_up(highest, head, child, bound)
                    if bound[0] > best[child]:
                        _add_up(terms, head, child, row)
                        for own in row:
                            best[child] = max(best[child], own)


@kernel
def add_arc_gradients(gradient: np.ndarray, terms: tuple) -> None:
    """Add the gradient of the arcs to those of their terms."""
    pairs, head_labels, child_labels, near, slopes = terms
    k, reach = near.shape[1], len(near) // 2
    for head in range(len(pairs)):
        for child in range(len(pairs)):
            offset = child // k - head // k
            biases = near[max(-reach, min(offset, reach)) + reach, head % k, child % k]
            for i in range(gradient.shape[2]):
                own = gradient[head, child, i]
                pairs[head, child] += own
                head_labels[head, i] += own
                child_labels[child, i] += own
                biases[i] += own
                slopes[int(offset > 0), i] -= own * abs(offset)


@kernel
def fill_spans(terms: tuple, slots: np.ndarray, spans: np.ndarray) -> None:
    """spans: Minus infinity, which stays where they end too soon. Shape (slots, first, last)."""
    ends, firsts, lasts, lengths = terms
    for i in range(len(slots)):
        slot = slots[i]
        for first in range(len(ends)):
            for last in range(first, len(ends)):
                length = lengths[min(last - first, len(lengths) - 1), slot]
                edges = firsts[first, slot] + lasts[last, slot]
                spans[i, first, last] = ends[first, last] + edges + length
