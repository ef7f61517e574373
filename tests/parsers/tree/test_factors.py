"""The sums of the network's terms and their gradients, against dense arrays in PyTorch."""

import numpy as np
import pytest
import torch
from random_scores import random_factors

from spacy_semgraph.parsers.tree.factors import Factors
from spacy_semgraph.parsers.tree.scores import Scores, Sizes

CASES = [(1, 1, 0), (1, 2, 1), (5, 2, 2), (7, 3, 3)]


def dense(own, k):
    word, level = torch.arange(len(own.roots)) // k, torch.arange(len(own.roots)) % k
    offsets, index = word - word[:, None], torch.arange(len(own.ends))
    distance = own.near[offsets.clamp(-2, 2) + 2, level[:, None], level]
    distance = distance - own.slopes[(offsets > 0).long()] * offsets.abs()[..., None]
    arcs = own.pairs[..., None] + (own.head_labels[:, None] + own.child_labels) + distance
    arcs = torch.cat([arcs, own.roots[None, :, None].expand(1, *arcs.shape[1:])]) - 3
    lengths = own.lengths[(index - index[:, None]).clamp(0, 2)]
    spans = own.ends[..., None] + (own.firsts[:, None] + own.lasts) + lengths
    return Scores(own.concepts, arcs, own.inside, spans.transpose(1, 2), own.codes)


def case(n, k, seed):
    factors = random_factors(n, Sizes(k, 3, 4, 5, 2), seed)
    leaves = Factors(*(torch.tensor(own, requires_grad=True) for own in factors))
    sums = dense(leaves, k)
    return factors, leaves, sums, Scores(*(own.detach().numpy() for own in sums)).masked()


@pytest.mark.parametrize("n, k, seed", CASES)
def test_any_part_of_the_sums_is_that_of_the_dense_arrays_to_the_last_bit(n, k, seed):
    factors, *_, scores = case(n, k, seed)
    labels, slots, positions = np.array([0, 2]), np.array([1, 4]), np.arange(n * k)[::-2].copy()
    np.testing.assert_array_equal(factors.arcs_of(), scores.arcs)
    for given in (labels, None), (None, positions):
        np.testing.assert_array_equal(factors.arcs_of(*given), scores.arcs_of(*given))
    np.testing.assert_array_equal(factors.best_arcs(), scores.arcs.max(axis=(0, 2)))
    np.testing.assert_array_equal(factors.spans_of(slots), scores.spans[:, slots])


@pytest.mark.parametrize("slots", [[], [0, 3]])
@pytest.mark.parametrize("n, k, seed", CASES)
def test_the_gradient_is_that_of_the_dense_arrays(n, k, seed, slots):
    factors, leaves, sums, scores = case(n, k, seed)
    rng, slots = np.random.default_rng(seed), np.array(slots, dtype=int)
    given = Scores(*(rng.normal(size=own.shape) * np.isfinite(own) for own in scores))
    given.spans[:, np.setdiff1d(range(5), slots)] = 0
    sum((own * torch.tensor(d)).sum() for own, d in zip(sums, given, strict=True)).backward()
    found = factors.gradient(given._replace(spans=given.spans[:, slots]), slots)
    for own, leaf in zip(found, leaves, strict=True):
        np.testing.assert_allclose(own, leaf.grad, atol=1e-3)
