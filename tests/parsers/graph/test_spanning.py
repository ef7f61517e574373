import itertools
from collections import Counter

import networkx
import numpy as np
import pytest

from spacy_semgraph.parsers.graph.decoders import decode_supertags
from spacy_semgraph.parsers.graph.problem import Choices, GraphProblem, Shape
from spacy_semgraph.parsers.graph.supertags import MANY

SEEDS = range(60)


def random_problem(seed):
    """Each vertex has a bag of its own on each side."""
    rng = np.random.default_rng(seed)
    n = int(rng.integers(1, 5))
    own = np.where(np.eye(n), 0, -np.inf)
    most = rng.choice([0, 1, MANY], size=(2, n, 2), p=[0.25, 0.6, 0.15])
    sides = (Choices(own, np.zeros((n, 2), int), side) for side in most)
    arcs = rng.normal(size=(n, n, 2))
    arcs[np.diag_indices(n)] = -np.inf
    return GraphProblem(*sides, arcs, np.arange(n), Shape(mutual=n < 4 and seed % 2), loose=True)


def is_allowed(problem, links):
    n, sites, roots = len(problem.words), problem.sites.most, problem.roots.most
    leaving, entering = (Counter((link[end], link[2]) for link in links) for end in (0, 1))
    if any(k > sites[key] for key, k in leaving.items()):
        return False
    if not all(roots[key] for key in entering):
        return False
    heads = Counter(child for _, child, _ in links)
    graph = networkx.empty_graph(n)
    graph.add_edges_from(link[:2] for link in links)
    return (
        all(heads[vertex] <= 1 for vertex in range(n) if not sites[vertex].any())
        and networkx.is_connected(graph)
        and (problem.shape.mutual or len(graph.edges) == len(links))
    )


def every_graph(problem):
    n = len(problem.words)
    if problem.shape.mutual:
        options = [[(h, c, 0), (h, c, 1)] for h, c in itertools.permutations(range(n), 2)]
    else:
        pairs = itertools.combinations(range(n), 2)
        options = [[(*p, x) for p in (pair, pair[::-1]) for x in (0, 1)] for pair in pairs]
    sites, roots = problem.sites.most, problem.roots.most
    options = [[(h, c, x) for h, c, x in own if sites[h, x] and roots[c, x]] for own in options]
    for chosen in itertools.product(*([None, *own] for own in options)):
        if is_allowed(problem, links := list(filter(None, chosen))):
            yield links


def score(problem, links):
    return sum(problem.arcs[link] for link in links)


@pytest.mark.parametrize("seed", SEEDS)
def test_against_brute_force(seed):
    problem = random_problem(seed)
    best = max((score(problem, links) for links in every_graph(problem)), default=None)
    solution = decode_supertags(problem, 60)
    assert (solution is None) == (best is None)
    if solution is not None:
        assert solution.optimal and is_allowed(problem, solution.links)
        assert score(problem, solution.links) == pytest.approx(best)


def test_with_no_time_a_graph_is_still_allowed_but_not_always_proved():
    found = [(own, decode_supertags(own, 0)) for own in map(random_problem, SEEDS)]
    assert all(is_allowed(problem, solution.links) for problem, solution in found if solution)
    assert {solution.optimal for _, solution in found if solution} == {True, False}
