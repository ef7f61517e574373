import itertools

import numpy as np
import pytest

from spacy_semgraph.parsers.anchoring import graphs, junction_tree, max_product
from spacy_semgraph.parsers.anchoring.graphs import (
    GraphAnchoringProblem,
    anchor_factor_graph,
    anchor_junction_tree,
)

SEEDS = range(60)


def random_problem(seed):
    """With cycles, opposite arcs, loops and parts."""
    rng = np.random.default_rng(seed)
    n_vertices, n = rng.integers(1, 6), 5
    pairs = np.argwhere(rng.random((n_vertices, n_vertices)) < 0.4)
    links = np.column_stack([pairs, rng.integers(0, 2, len(pairs))])
    nodes = np.where(
        rng.random((n_vertices, n)) < 0.25, -np.inf, 2 * rng.normal(size=(n_vertices, n))
    )
    return GraphAnchoringProblem(links, nodes, rng.normal(size=(n, n, 2)))


def best_score(problem):
    n_vertices, n = problem.node_scores.shape
    return max(problem.score(np.array(p)) for p in itertools.permutations(range(n), n_vertices))


def test_the_junction_tree_is_exact_when_vertices_may_share_positions():
    for seed in SEEDS:
        nodes, ends, tables = random_problem(seed).factors()
        sizes = (nodes > -np.inf).sum(axis=1)
        if not sizes.all():
            continue
        every = np.array(list(itertools.product(range(5), repeat=len(nodes))))
        found = junction_tree.best_placement(
            nodes, ends, tables, *junction_tree.triangulate(ends, sizes)[:2]
        )
        every = np.vstack([found, every])
        scores = nodes[np.arange(len(nodes)), every].sum(axis=1)
        scores += tables[np.arange(len(ends)), every[:, ends[:, 0]], every[:, ends[:, 1]]].sum(1)
        assert scores[0] == pytest.approx(scores.max())


def test_the_factor_graph_anchorer_is_exact():
    for problem in map(random_problem, SEEDS):
        placement, best = anchor_factor_graph(problem, seconds=30), best_score(problem)
        assert (placement is None) == (best == -np.inf)
        if placement is not None:
            assert len(set(placement)) == len(placement)
            assert problem.score(placement) == pytest.approx(best)


def test_the_messages_bound_every_placement():
    for problem in (p for p in map(random_problem, SEEDS) if best_score(p) > -np.inf):
        beliefs, rest = max_product.pass_messages(*problem.factors(), 10)
        for p in map(np.array, itertools.permutations(range(5), len(beliefs))):
            assert problem.score(p) <= beliefs[np.arange(len(p)), p].sum() + rest + 1e-9


@pytest.mark.parametrize(
    "anchorer", [anchor_junction_tree, lambda p: anchor_factor_graph(p, 30, 0)]
)
def test_the_approximate_anchorers_are_valid_and_mostly_best(anchorer):
    hits = []
    for problem in map(random_problem, SEEDS):
        placement, best = anchorer(problem), best_score(problem)
        assert (placement is None) == (best == -np.inf)
        if placement is not None:
            assert len(set(placement)) == len(placement)
            assert problem.score(placement) > -np.inf
            hits.append(problem.score(placement) == pytest.approx(best))
    assert np.mean(hits) >= 0.85


def test_a_wide_graph_goes_to_the_factor_graph(monkeypatch):
    rng = np.random.default_rng(0)
    links = np.array([(h, c, 0) for h, c in itertools.combinations(range(8), 2)])
    problem = GraphAnchoringProblem(links, rng.normal(size=(8, 20)), rng.normal(size=(20, 20, 1)))
    expected = anchor_factor_graph(problem, seconds=0)
    monkeypatch.setattr(junction_tree, "frank_wolfe", None)
    assert list(graphs.anchor_junction_tree(problem)) == list(expected)
