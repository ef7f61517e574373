import itertools

import numpy as np
import pytest
import spacy

from spacy_semgraph import make_example
from spacy_semgraph.model.graph_loss import pairwise_loss
from spacy_semgraph.model.loss import matrix_tree_loss, separable_loss
from spacy_semgraph.parsers.anchoring.anchorer import anchor_frank_wolfe
from spacy_semgraph.parsers.formalism import Given
from spacy_semgraph.parsers.graph.scores import GraphScores, GraphSizes
from spacy_semgraph.parsers.graph.targets import GraphTarget
from spacy_semgraph.parsers.tree.scores import Scores, Sizes
from spacy_semgraph.parsers.tree.teaching.targets import Target, find_target
from spacy_semgraph.pipeline.annotations import get_gold
from spacy_semgraph.pipeline.encoding import Limits
from spacy_semgraph.pipeline.formalisms import learn_formalism
from spacy_semgraph.pipeline.reader import Reader, to_sentence

PAIRS = [
    ("fly to new york on delta", "book(city('new york'), airline='delta')"),
    ("fly to rome on american", "book(city('rome'), airline='aa')"),
    ("fly to oslo on aa", "book(city('oslo'), airline='aa')"),
]


def setting(pairs, index):
    nlp = spacy.blank("en")
    examples = [make_example(nlp, *pair) for pair in pairs]
    inventory = learn_formalism(examples, Limits(50, Reader.like(nlp)), Given())
    sentence = to_sentence(examples[index].x)
    nodes = inventory.gold_nodes(sentence, get_gold(examples[index]).term)
    rng = np.random.default_rng(index)
    shapes = Scores.shapes(len(sentence), inventory.sizes)
    scores = Scores(*(rng.normal(0, 3, shape) for shape in shapes)).masked()
    return scores, find_target(scores, sentence, nodes, inventory, anchor_frank_wolfe)


@pytest.mark.parametrize("measure", [separable_loss, matrix_tree_loss])
@pytest.mark.parametrize("index", range(len(PAIRS)))
def test_the_gradient_matches_finite_differences(index, measure):
    scores, target = setting(PAIRS, index)
    loss, gradient = measure(scores, target)
    assert loss > 0
    for array, slopes in zip(scores, gradient, strict=True):
        for cell in zip(*np.nonzero(np.isfinite(array)), strict=True):
            array[cell] += 1e-6
            change = measure(scores, target)[0] - loss
            array[cell] -= 1e-6
            assert change / 1e-6 == pytest.approx(slopes[cell], abs=1e-3)


def with_heads(*heads):
    """The target in which every position is used. The root is -1."""
    zeros = np.zeros(len(heads), dtype=int)
    return Target(np.arange(len(heads)), zeros, np.array(heads), zeros, [], [])


def forests(n):
    """Each choice of heads without a cycle. None leaves a position empty."""
    for heads in itertools.product([None, *range(-1, n)], repeat=n):
        reached = range(n)
        for _ in range(n):
            reached = [heads[p] for p in reached if heads[p] not in (None, -1)]
        if not reached:
            yield heads


def test_the_matrix_tree_loss_matches_brute_force():
    rng = np.random.default_rng(0)
    for n in (1, 2, 3, 4):
        shapes = Scores.shapes(n, Sizes(1, 1, 2, 0, 0))
        scores = Scores(*(rng.normal(0, 3, shape) for shape in shapes)).masked()
        scores.concepts[:] = 50
        weights = np.exp(scores.arcs).sum(axis=2)
        total = sum(
            np.prod([weights[h, c] for c, h in enumerate(heads) if h is not None])
            for heads in forests(n)
        )
        gold = sum(scores.arcs[c - 1, c, 0] for c in range(n))
        loss = matrix_tree_loss(scores, with_heads(*range(-1, n - 1)))[0]
        assert loss == pytest.approx(np.log(total) - gold)


@pytest.mark.parametrize("measure,winner", [(separable_loss, "b"), (matrix_tree_loss, "a")])
def test_only_the_matrix_tree_loss_learns_the_likeliest_tree(measure, winner):
    """The counterexample of Caio Corro (EACL 2023): separable losses are not Bayes consistent."""
    trees = {"a": (0.4, (-1, 0)), "b": (0.3, (-1, -1)), "c": (0.3, (1, -1))}
    scores = Scores.full(2, Sizes(1, 1, 1, 0, 0), 0.0).masked()
    for _ in range(400):
        slopes = (p * measure(scores, with_heads(*heads))[1].arcs for p, heads in trees.values())
        scores.arcs[:] -= 2 * sum(slopes)
    assert max(trees, key=lambda name: scores.arcs[trees[name][1], [0, 1], 0].sum()) == winner


def test_gold_anchors_choose_between_equal_words():
    text = "tell ann that ann is late and so on"
    _, target = setting([(text, "[IN:SAY tell ann that [SL:WHO ann ] is late and so on ]")], 0)
    assert target.spans[1] == (3, 3)


@pytest.mark.parametrize("supertags", [True, False])
def test_the_gradient_for_graphs_matches_finite_differences(supertags):
    rng = np.random.default_rng(0)
    scores = GraphScores(*(rng.normal(size=shape) for shape in GraphSizes(2, 3, 2, 4, 3).shapes(2)))
    target = GraphTarget(*map(np.array, ([0, 3], [2, 0], [1, 3], [0, 2], [[0, 3, 1], [3, 0, 0]])))
    loss, gradient = pairwise_loss(scores, target, supertags)
    assert gradient.sites.any() == supertags
    for array, slopes in zip(scores, gradient, strict=True):
        for index in np.ndindex(array.shape):
            array[index] += 1e-6
            change = pairwise_loss(scores, target, supertags)[0] - loss
            array[index] -= 1e-6
            assert change / 1e-6 == pytest.approx(slopes[index], abs=1e-4)
