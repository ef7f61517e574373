import numpy as np
import pytest

from spacy_semgraph.inference.confidence import Novelty


def test_novelty_is_the_mahalanobis_distance():
    rng = np.random.default_rng(0)
    words = rng.normal(size=(300, 37)) @ rng.normal(size=(37, 37))
    novelty, vectors = Novelty.fit([words]), rng.normal(size=(5, 37))
    covariance = np.cov(words.T, bias=True)
    covariance += 0.1 * covariance.diagonal().mean() * np.eye(37)
    centred = vectors - words.mean(axis=0)
    squares = (centred @ np.linalg.inv(covariance) * centred).sum(axis=1)
    assert novelty(vectors) == pytest.approx(np.log(squares.mean()), abs=1e-3)
