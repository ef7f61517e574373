import numpy as np
import pytest

from spacy_semgraph.inference.confidence import Calibration, Doubts, Evidence, Novelty


def test_novelty_is_the_mahalanobis_distance():
    rng = np.random.default_rng(0)
    words = rng.normal(size=(300, 37)) @ rng.normal(size=(37, 37))
    novelty, vectors = Novelty.fit([words]), rng.normal(size=(5, 37))
    covariance = np.cov(words.T, bias=True)
    covariance += 0.1 * covariance.diagonal().mean() * np.eye(37)
    centred = vectors - words.mean(axis=0)
    squares = (centred @ np.linalg.inv(covariance) * centred).sum(axis=1)
    assert novelty(vectors) == pytest.approx(np.log(squares.mean()), abs=1e-3)


def test_a_concept_on_an_unseen_word_costs_more_than_the_word_alone():
    plain = Evidence(Doubts(0.01, np.array([0.01])), 0, np.zeros((1, 4)))
    cases = plain, plain._replace(n_unseen=1), plain._replace(n_unseen=1, n_guessed=1)
    known, unseen, guessed = map(Calibration().of_graph, cases)
    assert known > unseen > guessed


@pytest.mark.parametrize("far_is_wrong", [True, False])
def test_distance_counts_within_the_usual_range_only_if_dev_errors_lie_far(far_is_wrong):
    rng = np.random.default_rng(0)
    doubts = Doubts(0.01, np.array([0.01]))
    near, far = (Evidence(doubts, 0, np.full((1, 4), size)) for size in (0.5, 1.5))
    parses = [(near, far_is_wrong, [True]), (far, not far_is_wrong, [True])] * 50
    fitted = Calibration.fit(parses, [rng.normal(size=(200, 4))])
    gap = fitted.of_graph(near) - fitted.of_graph(far)
    assert gap > 0.5 if far_is_wrong else gap == pytest.approx(0, abs=1e-6)
