import functools
import gc
import itertools
import signal
import threading
import time

import numpy as np
import pytest
from brute_force import all_trees, is_well_formed, random_problem, score_of

from spacy_semgraph.parsers.tree.decoding import k_best
from spacy_semgraph.parsers.tree.decoding.decoders import (
    decode_argmax,
    decode_cascade,
    decode_frank_wolfe,
    decode_scip,
)
from spacy_semgraph.parsers.tree.decoding.frank_wolfe import relax
from spacy_semgraph.parsers.tree.decoding.greedy import decode_greedy
from spacy_semgraph.parsers.tree.decoding.k_best import Meanings, best_distinct
from spacy_semgraph.parsers.tree.decoding.kernels import max_arborescence
from spacy_semgraph.parsers.tree.decoding.problem import TreeProblem
from spacy_semgraph.parsers.tree.decoding.pruning import Regrets
from spacy_semgraph.parsers.tree.decoding.search import decode_search, search_k_best

SEEDS = range(120)
EXACT = [decode_scip, *(functools.partial(decode_cascade, work=n) for n in (0, 150, 10**6))]
DECODERS = [*EXACT, decode_frank_wolfe, decode_argmax]


@functools.cache
def solved(seed):
    problem = random_problem(seed)
    trees = sorted(all_trees(problem), key=lambda found: -found[0])
    return problem, trees, trees[0][0] if trees else -np.inf


def test_the_random_problems_are_varied():
    sizes = [len(trees[0][1]) if trees else 0 for _, trees, _ in map(solved, SEEDS)]
    assert set(sizes) == {0, 1, 2, 3, 4}


@pytest.mark.parametrize("decode", EXACT)
def test_exact_decoders_match_brute_force(decode):
    for seed in SEEDS:
        problem, _, best = solved(seed)
        solution = decode(problem, 60)
        assert solution.optimal, seed
        assert solution.score == pytest.approx(best), seed


@pytest.mark.parametrize("seconds", [0, 1e-4, 60])
@pytest.mark.parametrize("decode", DECODERS)
def test_every_decoder_keeps_the_contract(decode, seconds):
    n_trees = 0
    for seed in SEEDS:
        problem, trees, best = solved(seed)
        solution = decode(problem, seconds)
        assert solution.bound >= best - 1e-6, seed
        if solution.tree is not None:
            n_trees += 1
            assert is_well_formed(problem, solution.tree), seed
            assert solution.score == pytest.approx(score_of(problem, solution.tree)), seed
        if solution.optimal:
            assert solution.score == pytest.approx(best), seed
        assert trees or solution.tree is None
    assert n_trees > 0.75 * len(SEEDS) or decode is decode_argmax


def test_the_argmax_gives_a_tree_that_the_scores_single_out():
    """On random scores its free choices are never well-formed."""
    found = 0
    for problem, trees, _ in filter(lambda own: own[1], map(solved, SEEDS)):
        tree, scores = trees[0][1], np.full_like(problem.candidates.scores, -1000)
        arcs = problem.arc_scores.copy()
        for candidate, head, role in tree:
            scores[candidate] = 1000
            arcs[head, problem.candidates.positions[candidate], problem.valency.labels[role]] = 500
        candidates = problem.candidates._replace(scores=scores)
        clear = TreeProblem(problem.valency, candidates, arcs, np.zeros(4))
        solution = decode_argmax(clear, 60)
        assert is_well_formed(clear, solution.tree)
        assert solution.score == pytest.approx(score_of(clear, tree))
        found += 1
    assert found > 0.75 * len(SEEDS)


def test_the_search_alone_matches_brute_force():
    for seed in SEEDS:
        problem, trees, best = solved(seed)
        solution = decode_search(problem, 10**7)
        assert solution.score == pytest.approx(best), seed
        assert not trees or (solution.optimal and is_well_formed(problem, solution.tree)), seed


def test_the_search_agrees_with_scip_on_larger_problems():
    for seed in range(25):
        problem = random_problem(seed, n_positions=7)
        found = decode_search(problem, 10**8).score
        assert found == pytest.approx(decode_scip(problem, 60).score), seed


def test_the_frank_wolfe_bound_holds_and_tightens():
    tighter = 0
    for seed in SEEDS:
        problem, _, best = solved(seed)
        regrets = Regrets(problem)
        bound = relax(problem, regrets.prune(regrets.largest()), 200).bound
        assert bound >= best - 1e-6, seed
        tighter += bound - best < (regrets.ceiling - best) / 2
    assert tighter > len(SEEDS) / 3


def test_a_solver_out_of_time_still_gives_a_tree():
    problem = random_problem(3, n_positions=60)
    solution = decode_cascade(problem, 1e-3)
    assert is_well_formed(problem, solution.tree)
    assert not solution.optimal


def test_ctrl_c_stops_scip():
    """SCIP would take the signal for itself, print a message and go on."""
    problem = random_problem(3, n_positions=150)
    decode_scip(random_problem(0), 5)
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.disable()  # Python drops an exception raised in a collection hook, and Hypothesis has one
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            while timer.is_alive():
                decode_scip(problem, 60)
            time.sleep(1)
    finally:
        gc.enable()
        signal.signal(signal.SIGINT, previous)


def test_scip_prints_nothing(capfd):
    for seed in range(10):
        decode_scip(random_problem(seed, n_positions=8), 5)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(("k", "margin"), [(1, 50.0), (3, 50.0), (8, 50.0), (8, 2.0)])
def test_the_compiled_k_best_match_brute_force(k, margin):
    for seed in SEEDS:
        problem, trees, _ = solved(seed)
        meanings, expected = meanings_of(problem), {}
        for score, tree in trees:
            expected.setdefault(meanings.of_tree(tree), score)
        near = [score for score in expected.values() if score > trees[0][0] - margin]
        found, exact = search_k_best(problem, meanings.numbers, k, margin, 10**8)
        assert exact == bool(trees), seed
        assert all(is_well_formed(problem, tree) for tree in found), seed
        assert len({meanings.of_tree(tree) for tree in found}) == len(found), seed
        assert [score_of(problem, tree) for tree in found] == pytest.approx(near[:k]), seed


@pytest.mark.parametrize(("k", "work"), [(2, 10**7), (5, 10**7), (2, 300), (5, 0)])
def test_the_k_best_meanings_match_brute_force(k, work, monkeypatch):
    monkeypatch.setattr(k_best, "work_for", lambda seconds: work)  # with little, SCIP takes over
    for seed in SEEDS[:50]:
        problem, trees, _ = solved(seed)
        if not trees:
            continue
        meanings = meanings_of(problem)
        expected = {}
        for score, tree in trees:
            expected.setdefault(meanings.of_tree(tree), score)
        found, exact = best_distinct(problem, trees[0][1], meanings, k, 60)
        assert exact, seed
        assert all(is_well_formed(problem, tree) for tree in found), seed
        assert len({meanings.of_tree(tree) for tree in found}) == len(found), seed
        scores = [score_of(problem, tree) for tree in found]
        assert scores == pytest.approx(list(expected.values())[:k]), seed


def meanings_of(problem):
    """Variants pair up as overloads of one concept, and anchors mean nothing."""
    candidates = problem.candidates

    def of_node(candidate):
        return candidates.variants[candidate] // 2

    def below(tree, head):
        children = [(c, role) for c, own, role in tree if own == head]
        labels, positions = problem.valency.labels, candidates.positions
        return tuple(
            sorted((labels[r], of_node(c), below(tree, positions[c])) for c, r in children)
        )

    return Meanings(lambda tree: below(tree, -1), of_node, candidates.variants // 2)


def test_the_arborescence_oracle_matches_brute_force():
    rng = np.random.default_rng(0)
    for n in [1, 2, 3, 4] * 40 + [5] * 10:
        weights = rng.integers(-3, 9, (n + 1, n)).astype(float)
        weights[n] -= 5
        weights[:n][(rng.random((n, n)) < 0.2) | np.eye(n, dtype=bool)] = -np.inf

        def value(heads, n=n, weights=weights):
            reached = np.arange(n)
            for _ in range(n):
                reached = np.append(heads, n)[reached]
            return weights[heads, np.arange(n)].sum() if (reached == n).all() else -np.inf

        best = max(value(np.array(h)) for h in itertools.product(range(n + 1), repeat=n))
        assert value(max_arborescence(weights)) == best


@pytest.mark.parametrize("seed", range(10))
def test_a_greedy_tree_that_has_enough_nodes_is_still_well_formed(seed):
    problem = random_problem(seed, 6)
    small, full = decode_greedy(problem, enough=1), decode_greedy(problem)
    assert (small is None) == (full is None)
    assert small is None or (is_well_formed(problem, small) and small == full[: len(small)])
