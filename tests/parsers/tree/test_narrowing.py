"""A chart with a part of the grammar, against one with all of it. The rows are model-written."""

from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
import pytest
import spacy
import toy
from random_scores import random_factors

from spacy_semgraph import Grammar, SemGraph
from spacy_semgraph.parsers.formalism import Given
from spacy_semgraph.parsers.request import Request
from spacy_semgraph.parsers.tree import ranking
from spacy_semgraph.parsers.tree.candidates import narrowing
from spacy_semgraph.parsers.tree.candidates.assembly import assemble
from spacy_semgraph.parsers.tree.candidates.chart import Chart
from spacy_semgraph.parsers.tree.candidates.values import most_for_values
from spacy_semgraph.parsers.tree.decoding.decoders import decode_cascade
from spacy_semgraph.parsers.tree.decoding.search import search_k_best
from spacy_semgraph.parsers.tree.formalism import TreeFormalism
from spacy_semgraph.parsers.tree.settings import Narrowing, Ranking
from spacy_semgraph.pipeline.reader import Reader

NLP = spacy.blank("en")
GRAMMAR = """
root command | commands
find(text, tags: tags_list?) -> command
send(to: person, when: 'now' | 'later'?) -> command
wait(minutes: number, when: 'soon' | 'later'?) -> command
stop() -> command
called(text) -> person
boss(of: person) -> person
[text+] -> tags_list
;(command{2,}) -> commands
"""
PAIRS = [
    *((f"find {own}", f"find('{own}')") for own in ["red", "blue sky", "tea"]),
    ("find tea under red", "find('tea', tags=['red'])"),
    ("send it to the boss of ann now", "send(to=boss(of=called('ann')), when='now')"),
    ("wait 5 soon", "wait(minutes=5, when='soon')"),
]
TEXTS = ["find red , 5", 'send " ann " later', "stop tea", "wait twenty five"]


@contextmanager
def narrowed_to(kept):
    with patch.object(narrowing, "NARROWING", Narrowing(whole=0, kept=kept)):
        yield


def sentence(text):
    return Reader.like(NLP)(NLP(text))


def learn(pairs, grammar):
    rows = [(sentence(text), SemGraph.from_python(program)) for text, program in pairs]
    return TreeFormalism.learn(rows, rows[0][1].style, Given(grammar=grammar, thesis_only=True))


@pytest.fixture(scope="module")
def inventory():
    return learn(PAIRS, Grammar.from_text(GRAMMAR))


def charts(inventory, seed):
    """The whole one, and a narrowed one. Every third request has a catalog."""
    request = Request(sentence(TEXTS[seed % len(TEXTS)]))
    request = inventory.prepare(request, {} if seed % 3 else {"tags": ["tea", "red"]})
    factors = random_factors(len(request.sentence), inventory.sizes, seed)
    factors = factors._replace(concepts=4 * factors.concepts - 9, inside=3 * factors.inside)
    with narrowed_to(5 + seed % 5):
        part = Chart(factors, request, inventory)
    return Chart(factors, request, inventory), part


def best_trees(chart):
    trees, exact = search_k_best(chart.problem, chart.meanings(), 12, 8.0, 10**7)
    assert exact
    return [(chart.problem.score(tree), tree) for tree in trees]


@pytest.mark.parametrize("seed", range(12))
def test_a_part_has_its_trees_as_the_whole_does_and_bounds_the_others(inventory, seed):
    whole, part = charts(inventory, seed)
    assert part.left_out and not whole.left_out
    within = []
    for score, tree in best_trees(whole):
        if part.left_out.isdisjoint(whole.tags[[own.candidate for own in tree]]):
            within.append((score, tree))
        else:
            assert score <= part.outside + 1e-9
    for (score, tree), (own_score, own) in zip(within, best_trees(part), strict=False):
        assert own_score == pytest.approx(score)
        assert assemble(part, own).program == assemble(whole, tree).program
        assert part.doubts(own).total == pytest.approx(whole.doubts(tree).total)


@pytest.mark.parametrize("seed", range(24))
def test_no_value_adds_more_than_its_bound(inventory, seed):
    chart, _ = charts(inventory, seed)
    (positions, _, scores, starts, ends), prices = (
        chart.problem.candidates,
        chart.problem.word_prices,
    )
    paid = np.append(0, prices).cumsum()
    added = scores - chart._concepts[positions, chart.tags] - (paid[ends] - paid[starts])
    names = chart.names.matches, chart.names.of_call
    most = most_for_values(chart.scores, chart.sentence, prices, *names)
    assert (added <= most[positions // inventory.n_positions] + 1e-9).all()


def test_the_bound_is_the_score_of_a_rival_that_loses_nothing_else(inventory):
    request, tags = Request(sentence("halt")), [tag.name for tag in inventory.rules.tags]
    factors = random_factors(1, inventory.sizes, spread=0)
    factors.concepts[:], factors.roots[:] = -20, 10
    factors.concepts[0, [tags.index("send"), tags.index("stop")]] = 5, 4
    with narrowed_to(0), patch.object(inventory.families, "of_root", frozenset()):
        part = Chart(factors, request, inventory)
    assert part.outside == best_trees(Chart(factors, request, inventory))[0][0] == 4


def test_each_concept_brings_what_a_program_with_it_needs(inventory):
    request = Request(sentence("wait for ann 5"))
    for concept in inventory.families.concepts:
        factors = random_factors(4, inventory.sizes, spread=0)
        factors.concepts[:] = -20
        factors.concepts[0, concept] = 10
        with narrowed_to(0):
            chart = Chart(factors, request, inventory)
        assert concept in chart.part.tags and decode_cascade(chart.problem, 5).tree
        name = inventory.slot_table.tags[concept].name
        if name not in ("called", "boss"):  # which need a command above them
            assert name in str(assemble(chart, decode_cascade(chart.problem, 5).tree).program)


def test_a_chart_does_not_grow_with_the_number_of_tools():
    def size(n_tools):
        names = ([f"p{i}_{j}" for j in range(12)] for i in range(n_tools))
        tools = [
            {"name": f"t{i}", "parameters": {"properties": {p: {"type": "string"} for p in own}}}
            for i, own in enumerate(names)
        ]
        inventory = learn([("do this", "t0(p0_0='this')")], Grammar.from_json_schema(tools))
        factors = random_factors(4, inventory.sizes)
        chart = Chart(factors, Request(sentence("do that for me")), inventory)
        return len(chart.problem.candidates.scores), chart.scores.spans.shape

    assert size(25) == size(75)


@pytest.mark.parametrize(
    "options",
    [{}, {"k": 3}, {"exclude": ["switch"], "k": 2}, {"catalogs": {"device": ["fan", "big oven"]}}],
    ids=lambda options: "-".join(options),
)
def test_what_is_called_optimal_is_what_the_whole_grammar_gives(home, options):
    texts = [text for text, _ in toy.PAIRS[::3]] + ["start the big oven", "put on ten", "door 5"]
    config = {"semgraph": {"threshold": 0, **options}}
    wholes = [doc._.semgraph for doc in home.pipe(texts, component_cfg=config)]
    statuses = set()
    for kept in (4, 7, 10):
        with narrowed_to(kept):
            graphs = [doc._.semgraph for doc in home.pipe(texts, component_cfg=config)]
        for graph, whole in zip(graphs, wholes, strict=True):
            statuses.add(graph.status)
            if graph.status == "optimal":
                assert graph == whole and whole.status == "optimal"
                assert graph.confidence == pytest.approx(whole.confidence)
            for i, own in enumerate(graph.alternatives):
                assert own.status != "optimal" or own == whole.alternatives[i]
    assert {"optimal", "feasible"} <= statuses


def test_a_concept_that_is_not_excluded_is_kept_for_the_alternatives(home):
    exclude = set(home.get_pipe("semgraph").formalism.concept_names) - {"set_timer"}
    with narrowed_to(7):
        config = {"semgraph": {"exclude": exclude}}
        graph = home("dim the fan to 20", component_cfg=config)._.semgraph
    assert graph.status == "rejected" and "set_timer" in str(graph.alternatives[0])


def test_a_second_scorer_that_runs_out_of_work_proves_nothing(home):
    def parse(k):
        return home("dim the fan to 20", component_cfg={"semgraph": {"k": k}})._.semgraph

    before = parse(2)
    with patch.object(ranking, "RANKING", Ranking(beam_work=0, least_beam_work=0, beam_margin=50)):
        assert (parse(2), parse(2).status, before.status) == (before, "feasible", "optimal")
        assert parse(1).status == "optimal"  # it is sure of the best, and so has no work to do
