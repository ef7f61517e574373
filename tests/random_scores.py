"""What a network could give for a sentence."""

import numpy as np

from spacy_semgraph.parsers.tree.factors import Factors


def random_factors(n, sizes, seed=0, spread=1.0, reach=2):
    rng, k, (_, tags, labels, slots, codes, _) = np.random.default_rng(seed), sizes.positions, sizes
    shapes = [(n * k, tags), (n, slots), (n, codes), (n * k,), (n * k, n * k)]
    shapes += [(n * k, labels), (n * k, labels), (2 * reach + 1, k, k, labels), (2, labels)]
    shapes += [(n, n), (n, slots), (n, slots), (reach + 1, slots)]
    return Factors(*(rng.normal(0, spread, shape).astype(np.float32) for shape in shapes))
