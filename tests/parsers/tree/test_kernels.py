import numpy as np
import pytest
from scipy.special import logsumexp, softmax

from spacy_semgraph.parsers.tree.candidates.kernels import add_surprises, rank_values


def with_gaps(rng, *shape):
    return np.where(rng.random(shape) < 0.4, -np.inf, rng.normal(0, 30, shape))


@pytest.mark.parametrize("n", [1, 2, 5])
def test_the_best_values_of_each_word_match_brute_force(n):
    rng, n_openings, n_ends = np.random.default_rng(n), 20, min(n, 3)
    spans, codes = with_gaps(rng, n_openings, n, n), with_gaps(rng, n, n_openings, 2)
    gains, shape = rng.normal(0, 30, spans.shape), (n_openings, n * n_ends + n)
    lasts, scores, doubts = np.zeros(shape, dtype=np.int64), np.zeros(shape), np.zeros(shape)
    numbers = np.arange(2 * n_openings).reshape(-1, 2)
    chosen = rank_values(spans.copy(), gains, codes, numbers, lasts, scores, doubts, n_ends)
    assert not np.isnan(scores).any()
    for i, first in np.ndindex(n_openings, n):
        own, code = spans[i, first], codes[first, i].max()
        assert chosen[i, first] == numbers[i, codes[first, i].argmax()]
        total = logsumexp([-1e30, *own[first:], *codes[first, i]])
        ends = (last for last in range(first, n) if own[last] > -np.inf)
        spelled = [(own[e] - total + gains[i, first, e], total - own[e], e) for e in ends]
        wanted = [*sorted(spelled, reverse=True)[:n_ends], (code - total, total - code, first)]
        columns = [*range(first * n_ends, (first + 1) * n_ends), n * n_ends + first]
        found = [(scores[i, c], doubts[i, c], lasts[i, c]) for c in columns]
        found, wanted = ([x for x in rows if x[0] > -np.inf] for rows in (found, wanted))
        np.testing.assert_allclose(found, wanted, atol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_surprise_is_that_of_the_softmaxes(seed):
    rng = np.random.default_rng(seed)
    concepts, arcs = rng.normal(0, 3, (5, 4)), rng.normal(0, 3, (6, 5, 2))
    arcs[range(5), range(5)] = -np.inf
    positions, tags, heads, labels = nodes = np.array([[0, 2, 3], [1, 1, 3], [2, -1, 2], [1, 0, 0]])
    doubts = np.ones(3)
    absent, split = add_surprises(concepts, arcs, nodes, np.array([-1, 1, -1, -1, -1]), doubts)
    chances = softmax(np.hstack([concepts, np.zeros((5, 1))]), axis=1)[:, :4]
    expected = chances.sum(axis=0)
    counts = np.bincount(tags)
    of_concepts = -np.log(np.minimum(1, expected[tags] / counts[tags]))
    totals = logsumexp(arcs[[*positions, -1]][:, positions], axis=(0, 2))
    of_arcs = totals - arcs[heads, positions, labels]
    np.testing.assert_allclose(doubts, 1 + of_concepts + of_arcs, atol=1e-5)
    assert absent + split == pytest.approx(-np.log(1 - (expected - counts).clip(0, 0.99)).sum())
    expected[1] -= chances[1, 1]
    assert absent == pytest.approx(-np.log(1 - (expected - counts).clip(0, 0.99)).sum())
