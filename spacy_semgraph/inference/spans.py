"""The compiled part of the readings."""

import numpy as np

from .compiled import kernel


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
    """Fill in the readings of each opening: ``n_ends`` spans from each word, then its best code.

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
