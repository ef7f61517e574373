"""The second scorer, and how it is weighed against the first. The sentences are model-written."""

import itertools

import numpy as np
import pytest
import spacy
import torch
import toy
from brute_force import random_problem

from spacy_semgraph import SemGraph, make_example
from spacy_semgraph.model.parser import second_scorer_of
from spacy_semgraph.model.sequence import SequenceScorer
from spacy_semgraph.parsers.tree.scores import Sizes
from spacy_semgraph.parsers.tree.sequence.given import Given, judge
from spacy_semgraph.parsers.tree.sequence.network import SequenceNetwork
from spacy_semgraph.parsers.tree.sequence.prefixes import Prefix, Prefixes
from spacy_semgraph.parsers.tree.sequence.steps import (
    END,
    Lesson,
    Node,
    Offer,
    Step,
    Value,
    list_steps,
)
from spacy_semgraph.parsers.trust import USUAL_TRUST, fit_trust


def test_parsing_runs_the_network_that_was_trained():
    module = SequenceScorer(12, 16, 0.0, Sizes(2, 4, 3, 2, 5)).eval()
    for weight in module.parameters():
        torch.nn.init.normal_(weight, std=0.3)
    vectors = [np.random.default_rng(n).normal(size=(n, 12)).astype("float32") for n in (6, 4)]
    nodes = [
        Node(0, -1, 0, 0),
        Node(1, 0, 2, 1, Value(1, 2, -1, True)),
        Node(2, 0, 1, 3, Value(code=3)),
    ]
    steps, _ = list_steps([*nodes, Node(1, 2, 0, 0, Value(0, 0, -1, True))], [5, 0, 1, 0], ())
    codes = [(2, 5, step.value.code) if step.value != Value() else (0, 0, -1) for step in steps]
    lesson = Lesson(steps, codes, [(-1, -1)] * len(steps))
    trained = module([torch.tensor(own) for own in vectors], [lesson] * 2, smoothing=0.0)

    network, total = SequenceNetwork(module.arrays(), vectors), 0.0
    state = network.start()
    for last, step in zip([Step(END, 0), *steps], steps, strict=False):
        state = network.step(state, [0, 1], [last] * 2, [step] * 2)
        gains = network.tags(state.output)
        for row, n in enumerate(map(len, vectors)):
            query, (first, end, code, _) = network.query(state.output[row], step.tag), step.value
            total += gains[row, step.tag] + (step.tag != END and network.labels(query)[step.label])
            if step.value != Value():
                place = first * n + end if code < 0 else n * n + code - 2
                total += network.values(query, row, slice(2, 5))[place]
    assert total == pytest.approx(-trained.item(), rel=1e-4)


def test_no_other_program_scores_above_the_bound_that_skips_the_search():
    module = SequenceScorer(12, 16, 0.0, Sizes(2, 2, 2, 1, 2)).eval()
    torch.manual_seed(0)
    for weight in module.parameters():
        torch.nn.init.normal_(weight, std=0.7)
    vectors = [np.random.default_rng(0).normal(size=(2, 12)).astype("float32")]
    values = [Value(0, 0), Value(0, 1), Value(1, 1), Value(code=0), Value(code=1)]
    numbers = [value.number(2) for value in values]
    trusted = np.array([1, 0, 1, 1, 1])  # one is a catalog's
    offer = Offer(numbers, None, np.array(numbers), slice(0, 2), trusted, np.zeros(5))

    def trees(parent, nodes):
        """Tag 0 has up to one argument, and tag 1 has a value."""
        for label in range(2):
            yield from ([*nodes, Node(1, parent, label, 0, value)] for value in values)
            yield (longer := [*nodes, Node(0, parent, label, 0)])
            yield from trees(len(nodes), longer) if len(longer) < 3 else ()

    programs = {}
    for nodes in trees(-1, []):
        steps = tuple(list_steps(nodes, [1, 0], ())[0])
        programs[steps] = [0 if step.tag == 1 else -1 for step in steps]
    network = SequenceNetwork(module.arrays(), vectors)
    (judged,) = judge(network, [Given(programs, lambda _: offer, 2)])
    totals = {steps: sum(own.gains) for steps, own in judged.items()}
    assert len(totals) == 84
    for steps, own in judged.items():
        assert max(total for other, total in totals.items() if other != steps) <= own.rival + 1e-5
        (alone,) = judge(network, [Given({steps: programs[steps]}, lambda _: offer, 2)])
        assert alone[steps].gains == pytest.approx(own.gains, abs=1e-4)
    best = max(totals, key=totals.get)
    assert judged[best].rival < -0.1  # so it is no bound that anything would meet


def trees_by_enumeration(valency, role, size):
    """Each tree of so many nodes that can fill a role, as (tag, label, children)."""

    def forests(size):
        if not size:
            yield ()
        for first, own in itertools.product(range(1, size + 1), range(len(valency.labels))):
            for tree in trees_by_enumeration(valency, own, first):
                yield from (((own, tree), *rest) for rest in forests(size - first))

    found = set()
    for children, variant in itertools.product(forests(size - 1), range(len(valency.accepts))):
        counts = np.bincount([own for own, _ in children], minlength=len(valency.labels))
        fits = (valency.minimum[variant] <= counts) & (counts <= valency.maximum[variant])
        if valency.accepts[variant, role] and fits.all():
            found.add((variant // 2, valency.labels[role], tuple(tree for _, tree in children)))
    return found


def as_nodes(tree, parent, nodes):
    index = len(nodes)
    nodes.append(Node(tree[0], parent, tree[1], 0))
    for child in tree[2]:
        as_nodes(child, index, nodes)
    return nodes


def finished(prefixes, prefix, steps, size):
    if not prefix.opened:
        yield steps
        return
    for tag, choices in prefixes.options(prefix).items():
        for label, opening in choices if size or tag == END else ():
            step = prefix.next._replace(tag=tag, label=label)
            longer = prefixes.advance(prefix, tag, label, opening)
            yield from finished(prefixes, longer, (*steps, step), size - (tag != END))


def test_the_steps_that_are_offered_give_just_the_well_formed_trees():
    n_trees = 0
    for seed in range(40):
        valency = random_problem(seed).valency
        variants = np.arange(len(valency.accepts))
        prefixes = Prefixes(valency, variants // 2, 0 * variants - 1)  # they pair up as overloads
        trees = set().union(*(trees_by_enumeration(valency, 0, size) for size in (1, 2, 3)))
        expected = {tuple(list_steps(as_nodes(t, -1, []), prefixes.most, ())[0]) for t in trees}
        assert set(finished(prefixes, Prefix(), (), 3)) == expected, seed
        n_trees += len(trees)
    assert n_trees > 200


def test_trust_goes_to_the_scorer_that_is_right():
    second_right = [[(0.0, -3.0, False), (-3.0, 0.0, True)]] * 20
    first_right = [[(0.0, -3.0, True), (-3.0, 0.0, False)]] * 20
    assert fit_trust(first_right) < 0.3 < fit_trust([]) < 0.7 < fit_trust(second_right)


ITEMS = ["ham", "egg", "rice", "corn", "fish"]
# The order is neither the sentence's nor the alphabet's, and depends on another word.
ORDERS = [
    (f"{a} {word} {b}", f"eat(dish('{first}'), dish('{second}'){end})")
    for a, b in itertools.permutations(ITEMS, 2)
    for word, first, second, end in [("before", a, b, ""), ("after", b, a, "")]
] + [(f"just {a}", f"eat(dish('{a}'))") for a in ITEMS]


def test_the_second_scorer_learns_an_order_that_arcs_cannot_show(trained):
    nlp = spacy.load(trained("orders", ORDERS, 200))
    parser = nlp.get_pipe("semgraph")

    def right():
        graphs = [
            doc._.semgraph for doc in parser.pipe(map(nlp.make_doc, dict(ORDERS)), threshold=0)
        ]
        assert all(node.start is not None for graph in graphs for node in graph.nodes)
        return sum(g == SemGraph.from_funql(p) for g, (_, p) in zip(graphs, ORDERS, strict=True))

    assert right() >= len(ORDERS) - 2
    parser.thesis_only = True
    assert right() <= len(ORDERS) - 15


def test_the_trust_is_fitted_and_stored(trained, tmp_path):
    nlp = spacy.load(trained("orders", ORDERS, 200))
    examples = [make_example(nlp, *pair) for pair in ORDERS]
    nlp.get_pipe("semgraph").calibrate(examples, examples)
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).get_pipe("semgraph").calibration.trust > USUAL_TRUST + 0.05


def test_the_thesis_alone_has_no_second_scorer():
    nlp = toy.train(steps=1, thesis_only=True)
    assert second_scorer_of(nlp.get_pipe("semgraph").model) is None
