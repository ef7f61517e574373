"""The compiled part of the value candidates and of the surprise of a tree."""

import numpy as np

from ...compiled import kernel


@kernel
def rank_values(
    spans: np.ndarray,
    gains: np.ndarray,
    codes: np.ndarray,
    numbers: np.ndarray,
    lasts: np.ndarray,
    scores: np.ndarray,
    doubts: np.ndarray,
    n_ends: int,
) -> np.ndarray:
    """Fill in the columns of each opening: ``n_ends`` spans from each word, then its best code.

    spans, gains: A span's logit, which is used up, and what its words add to a concept's score.
        Shape (openings, first, last).
    codes: Shape (words, openings, codes). A word's spans and codes share one softmax.
    numbers: Each of those codes among all codes. Shape (openings, codes).
    RETURNS: The number of each best code. Shape (openings, words).
    """
    n_openings, n, _ = spans.shape
    chosen = np.full((n_openings, n), 0)
    for i in range(n_openings):
        for first in range(n):
            top, code, mass = -1e30, -np.inf, 0.0
            for j in range(codes.shape[2]):
                if j == 0 or codes[first, i, j] > code:
                    code, chosen[i, first] = codes[first, i, j], numbers[i, j]
            for last in range(first, n):
                top = max(top, spans[i, first, last])
            top = max(top, code)
            for j in range(codes.shape[2]):
                mass += np.exp(codes[first, i, j] - top)
            for last in range(first, n):
                if spans[i, first, last] > -np.inf:
                    mass += np.exp(spans[i, first, last] - top)
            total = top + np.log(max(mass, 1.0))
            for column in range(first * n_ends, (first + 1) * n_ends):
                best, end = -np.inf, first
                for last in range(first, n):
                    if spans[i, first, last] + gains[i, first, last] > best:
                        best, end = spans[i, first, last] + gains[i, first, last], last
                lasts[i, column], scores[i, column] = end, best - total
                doubts[i, column] = total - spans[i, first, end]
                spans[i, first, end] = -np.inf
            column = n * n_ends + first
            lasts[i, column], scores[i, column] = first, code - total
            doubts[i, column] = total - code
    return chosen


@kernel
def add_surprises(
    concepts: np.ndarray,
    arcs: np.ndarray,
    nodes: np.ndarray,
    within: np.ndarray,
    doubts: np.ndarray,
) -> tuple[float, float]:
    """Add to each node's doubt that of its concept and its arc.

    nodes: The place in ``arcs``, the tag, the head and the label of each. Shape (4, nodes).
    within: For each position, the tag of the value that runs on over it, or -1. That tag is
        not missed there: each word of a value may look like its start.
    RETURNS: The doubt of absent concepts, and what those positions would add to it.
    """
    n_positions, n_tags = concepts.shape
    expected, counts, odds = np.zeros(n_tags), np.zeros(n_tags), np.zeros(n_tags)
    merged = np.zeros(n_tags)
    for position in range(n_positions):
        top = 0.0
        for tag in range(n_tags):
            top = max(top, concepts[position, tag])
        mass = np.exp(-top)
        for tag in range(n_tags):
            odds[tag] = np.exp(concepts[position, tag] - top)
            mass += odds[tag]
        for tag in range(n_tags):
            expected[tag] += odds[tag] / mass
        if within[position] >= 0:
            merged[within[position]] += odds[within[position]] / mass
    for i in range(len(doubts)):
        counts[nodes[1, i]] += 1
    for i in range(len(doubts)):
        position, tag = nodes[0, i], nodes[1, i]
        own, rivals = arcs[nodes[2, i], position, nodes[3, i]], -np.inf
        for j in range(len(doubts) + 1):
            head = nodes[0, j] if j < len(doubts) else -1
            for label in range(arcs.shape[2]):
                rivals = np.logaddexp(rivals, arcs[head, position, label])
        doubts[i] += rivals - own - np.log(min(expected[tag] / counts[tag] + 1e-9, 1.0))
    absent, plain = 0.0, 0.0
    for tag in range(n_tags):
        absent -= np.log1p(-min(max(0.0, expected[tag] - merged[tag] - counts[tag]), 0.99))
        plain -= np.log1p(-min(max(0.0, expected[tag] - counts[tag]), 0.99))
    return absent, plain - absent
