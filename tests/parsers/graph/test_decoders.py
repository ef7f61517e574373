import itertools

import networkx
import numpy as np
import pytest

from spacy_semgraph.parsers.graph import scip
from spacy_semgraph.parsers.graph.decoders import decode_independent, decode_supertags
from spacy_semgraph.parsers.graph.problem import Choices, GraphProblem, Shape, count_overlaps
from spacy_semgraph.parsers.graph.supertags import MANY

SEEDS = range(40)
BAGS = np.array([[0, 0], [1, 0], [0, 1], [1, 1], [2, 0]])


def random_problem(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(1, 4))
    sides = []
    for _ in range(2):
        most = np.where((BAGS > 0) & (rng.random(2) < 0.3), MANY, BAGS)
        barred = rng.random((n, len(BAGS))) < 0.3
        barred[np.arange(n), rng.integers(0, len(BAGS), n)] = False
        sides.append(Choices(np.where(barred, -np.inf, rng.normal(size=barred.shape)), BAGS, most))
    shape = Shape(loops=n < 3 and rng.random() < 0.3, mutual=rng.random() < 0.5)
    return GraphProblem(*sides, rng.normal(size=(n, n, 2)), np.arange(n), shape)


def well_formed(problem):
    """Every graph of an allowed shape, as its links and its counts of sites and roots."""
    n, shape = len(problem.words), problem.shape
    pairs = [(h, c) for h in range(n) for c in range(n) if h != c or shape.loops]
    for labels in itertools.product([None, 0, 1], repeat=len(pairs)):
        links = [(*pair, x) for pair, x in zip(pairs, labels, strict=True) if x is not None]
        graph = networkx.empty_graph(n)
        graph.add_edges_from(link[:2] for link in links)
        if networkx.is_connected(graph) and (shape.mutual or len(graph.edges) == len(links)):
            counts = np.zeros((2, n, 2))
            for head, child, label in links:
                counts[0, head, label] += 1
                counts[1, child, label] += 1
            yield links, counts


def fitting(side, counts):
    """The score of each bag on each vertex, if it fits these counts."""
    fits = (side.least <= counts[:, None]) & (counts[:, None] <= side.most)
    return np.where(fits.all(axis=2), side.scores, -np.inf)


def chosen(scores, bags):
    return scores[np.arange(len(bags)), bags].sum()


def arc_score(problem, links):
    return sum(problem.arcs[link] for link in links)


def test_the_random_problems_are_varied():
    solved = [scip.solve_arcs(random_problem(seed), np.inf) for seed in SEEDS]
    assert {solution and len(solution.links) for solution in solved} >= {None, 0, 1, 2, 3}


@pytest.mark.parametrize("seed", SEEDS)
def test_the_decoder_against_brute_force(seed):
    problem = random_problem(seed)
    graphs = [
        (links, [fitting(side, own) for side, own in zip(problem[:2], counts, strict=True)])
        for links, counts in well_formed(problem)
    ]
    totals = [
        sum(s.max(axis=1).sum() for s in sides) + arc_score(problem, links)
        for links, sides in graphs
    ]
    joint = scip.solve_arcs(problem, np.inf)
    assert (joint is None) == (max(totals) == -np.inf)
    if joint is not None:
        tags = sum(chosen(s.scores, b) for s, b in zip(problem[:2], joint.supertags, strict=True))
        assert tags + arc_score(problem, joint.links) == pytest.approx(max(totals))
    for shortcuts in (True, False):
        solution = decode_supertags(problem, 30, shortcuts)
        assert (solution is None) == (joint is None)
        if solution is not None:
            assert solution.optimal
            rivals = [
                links
                for links, sides in graphs
                if sum(map(chosen, sides, solution.supertags)) > -np.inf
            ]
            assert sorted(solution.links) == max(
                rivals, key=lambda links: arc_score(problem, links)
            )


@pytest.mark.parametrize("seed", SEEDS)
def test_the_companionship_program_against_brute_force(seed):
    problem = random_problem(seed)
    problem = problem._replace(shape=Shape(parts=True))
    n = len(problem.words)
    every = np.array(list(itertools.product(range(len(BAGS)), repeat=n)))
    (scores, least, most), (scores2, least2, most2) = (
        (
            s.scores[np.arange(n), every].sum(1),
            s.least[every].sum(1),
            s.most[every].clip(0, n).sum(1),
        )
        for s in problem[:2]
    )
    balanced = ((least[:, None] <= most2) & (least2 <= most[:, None])).all(axis=2)
    best = np.where(balanced, scores[:, None] + scores2, -np.inf).max()
    supertags, optimal = scip.solve_supertags(problem, np.inf)
    assert optimal == (best > -np.inf)
    if optimal:
        assert sum(map(chosen, (s.scores for s in problem[:2]), supertags)) == pytest.approx(best)


def embedded(crossing):
    """Two nouns and then two verbs, whose scores favour crossing arcs."""
    bags = np.array([[0], [1]])
    verbs = np.array([[0, -9], [0, -9], [-9, 0], [-9, 0]], dtype=float)
    arcs = np.zeros((4, 4, 1))
    arcs[2, 0] = arcs[3, 1] = 1
    sides = Choices(verbs, bags, bags), Choices(verbs[::-1], bags, bags)
    return GraphProblem(*sides, arcs, np.arange(4), Shape(parts=True, crossing=crossing))


def test_arcs_nest_if_they_did_in_training():
    assert decode_supertags(embedded(True), 1).links == [(2, 0, 0), (3, 1, 0)]
    nested = decode_supertags(embedded(False), 1)
    assert (nested.links, nested.optimal) == ([(2, 1, 0), (3, 0, 0)], False)


def test_arcs_of_one_label_nest_even_if_others_crossed_in_training():
    problem = embedded(True)._replace(shape=Shape(parts=True, like_crossing=False))
    assert decode_supertags(problem, 1).links == [(2, 1, 0), (3, 0, 0)]
    assert count_overlaps([(2, 5, "a"), (7, 4, "b"), (0, 9, "b"), (6, 8, "b")]) == (3, 2, 1)


def test_scip_is_not_called_when_the_argmax_will_do(monkeypatch):
    monkeypatch.setattr(scip, "new_model", None)
    assert decode_supertags(embedded(True), 1).optimal


def test_independent_arcs_ignore_the_supertags():
    problem = embedded(True)
    problem.arcs[0, 1] = 1
    assert decode_independent(problem, 0).links == [(0, 1, 0), (2, 0, 0), (3, 1, 0)]
