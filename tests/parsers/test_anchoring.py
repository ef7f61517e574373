import itertools

import numpy as np
import pytest
import toy

from spacy_semgraph.parsers.anchoring.anchorer import AnchoringProblem, anchor_frank_wolfe
from spacy_semgraph.parsers.anchoring.kernels import best_placement
from spacy_semgraph.parsers.tree.scores import Scores
from spacy_semgraph.parsers.tree.teaching.targets import find_target


def random_problem(seed):
    rng = np.random.default_rng(seed)
    n_nodes, n = rng.integers(1, 5), rng.integers(2, 6)
    parents = np.array([-1, *(rng.integers(0, node) for node in range(1, n_nodes))])
    node_scores = rng.normal(0, 2, (n_nodes, n)) + rng.normal(0, 2, n)
    node_scores[rng.random(node_scores.shape) < 0.2] = -np.inf
    arcs = rng.normal(0, 1, (n + 1, n, 2))
    arcs[range(n), range(n)] = -np.inf
    return AnchoringProblem(parents, rng.integers(0, 2, n_nodes), node_scores, arcs)


def score(problem, placement):
    heads = [-1 if parent < 0 else placement[parent] for parent in problem.parents]
    return sum(
        problem.node_scores[node, at] + problem.arc_scores[heads[node], at, problem.labels[node]]
        for node, at in enumerate(placement)
    )


def test_the_tree_dynamic_program_matches_brute_force():
    for problem in map(random_problem, range(200)):
        n_nodes, n = problem.node_scores.shape
        best = max(score(problem, p) for p in itertools.product(range(n), repeat=n_nodes))
        assert score(problem, best_placement(*problem)) == pytest.approx(best)


def test_an_anchoring_is_found_whenever_one_exists_and_is_nearly_always_the_best():
    optimal = feasible = 0
    for problem in map(random_problem, range(200)):
        n_nodes, n = problem.node_scores.shape
        scores = (score(problem, p) for p in itertools.permutations(range(n), n_nodes))
        best, found = max(scores, default=-np.inf), anchor_frank_wolfe(problem)
        assert (found is None) == (best == -np.inf)
        if found is not None:
            assert len(set(found)) == n_nodes
            assert score(problem, found) > -np.inf
            feasible += 1
            optimal += score(problem, found) == pytest.approx(best)
    assert optimal >= 0.95 * feasible > 100


def test_a_new_concept_stands_on_its_word_whatever_the_old_arcs_prefer(home):
    parser = home.get_pipe("semgraph")
    pairs = [(f"now reboot the {d}", f"reboot(device='{d}')") for d in toy.DEVICES]
    examples = [toy.make_example(home, *pair) for pair in [*toy.PAIRS, *pairs]]
    parser.extend(examples)
    learner = parser._training()[0]
    (row,), supervision = learner.rows(examples[-1:]), learner.supervision
    scores = Scores.full(len(row.sentence), parser.formalism.sizes, 0.0).masked()
    scores.arcs[-1, 0] = 12  # the first word as the root
    given = scores, row.sentence, row.nodes, parser.formalism, supervision.methods.anchorer
    assert supervision.newcomers == {"reboot"}
    assert find_target(*given).spans[0] == (0, 0)
    assert find_target(*given, newcomers=supervision.newcomers).spans[0] == (1, 1)
