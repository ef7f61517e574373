"""Idioms are found, folded and unfolded. The sentences are model-written."""

import itertools

import pytest
import spacy
import toy

from spacy_semgraph import SemGraph
from spacy_semgraph.parsers.formalism import Given
from spacy_semgraph.parsers.tree.formalism import TreeFormalism
from spacy_semgraph.text import Sentence

TOWNS = ["Oslo", "Lima", "Bern", "Kyiv", "Riga", "Doha"]
KINDS = {"pubs": "bar", "cinemas": "movies", "chemists": "pharmacy"}
ASKED = {"count": "count()", "list": "key('label')"}


def query(asked, kind, town):
    found = f"area(tag('name', '{town}'), tag('level', 'city')), find(tag('use', '{KINDS[kind]}'))"
    return f"{asked} {kind} in {town}", f"run(query({found}, want({ASKED[asked]})), mode('fast'))"


MAPS = [query(*own) for own in itertools.product(ASKED, KINDS, TOWNS)]
JOBS = [
    *((f"jobs in {town}", f"jobs(place(const({town})))") for town in TOWNS),
    *((f"jobs at {firm}", f"jobs(firm(const({firm})))") for firm in ["Acme", "Initech", "Hooli"]),
]


def rows_of(pairs):
    words = ([(word, True) for word in text.split()] for text, _ in pairs)
    graphs = [SemGraph.from_funql(program) for _, program in pairs]
    return [(Sentence.of_words(w, "en"), graph) for w, graph in zip(words, graphs, strict=True)]


def learn(pairs, **given):
    rows = rows_of(pairs)
    return TreeFormalism.learn(rows, rows[0][1].style, Given(**given))


def names(formalism):
    return {idiom.name for idiom in formalism.idioms.all}


def test_an_argument_that_the_grammar_forces_is_folded_and_no_other():
    assert names(learn(JOBS)) == {"place(const(…))", "firm(const(…))"}
    assert "place(const(…)) (6)" in learn(JOBS).describe()
    assert names(learn(JOBS, thesis_only=True)) == set()


def test_boilerplate_is_folded_and_every_row_comes_back():
    formalism = TreeFormalism.from_dict(learn(MAPS).to_dict())
    assert not any(town in name for name in names(formalism) for town in TOWNS)
    for sentence, gold in rows_of([*MAPS, query("list", "pubs", "Quito")]):
        assert len(formalism.gold_nodes(sentence, gold.term)) <= len(sentence)
        assert str(formalism.from_perfect_scores(sentence, gold)) == str(gold)


def test_training_further_keeps_the_idioms_under_a_new_grammar():
    old, rows = learn(JOBS), rows_of([*JOBS, ("jobs near me", "jobs(place(here()))")])
    assert names(old.relearn(rows, old.style, Given())) == names(old)


@pytest.fixture(scope="module")
def maps(trained):
    return spacy.load(trained("maps", MAPS, 120))


def test_a_user_sees_only_their_own_concepts(maps):
    text, program = query("count", "cinemas", "Quito")
    graph, parser = maps(text)._.semgraph, maps.get_pipe("semgraph")
    assert parser.formalism.idioms.all and str(graph) == program
    assert {node.concept for node in graph.nodes if node.value is None} <= set(parser.labels)
    assert all(node.start is not None and node.confidence for node in graph.nodes)
    assert "…" not in parser.grammar.to_text() + "".join([*parser.labels, *parser.slots])
    assert all(slot.isprintable() for slot in parser.slots)
    functions = {name: lambda *args, name=name: (name, *args) for name in [*parser.labels, "mode"]}
    assert graph.execute(functions)[2] == ("mode", "fast")


def test_a_concept_within_an_idiom_can_be_excluded(maps):
    options = {"semgraph": {"exclude": ["area"]}}
    assert not maps("count pubs in Oslo", component_cfg=options)._.semgraph


def test_a_catalog_reaches_a_slot_within_an_idiom():
    nlp = toy.train(JOBS, steps=60)

    def parse(text, names):
        return nlp(text, component_cfg={"semgraph": {"catalogs": {"const": names}}})._.semgraph

    assert str(parse("jobs in Big Apple", {"Big Apple": "nyc"})) == "jobs(place(const(nyc)))"
    unlisted = parse("jobs in Oslo", ["Lima"])
    assert (unlisted.missing, unlisted.unresolved[0].slot) == (("const",), "const")


def test_the_induced_grammar_changes_nothing_when_it_is_given():
    for pairs in (JOBS, MAPS):
        induced = learn(pairs)
        assert learn(pairs, grammar=induced.grammar).to_dict() == induced.to_dict()


def test_an_argument_that_is_always_the_same_can_be_there_or_not():
    pairs = [(f"pubs near {town}", f"near('{town}')") for town in TOWNS]
    pairs += [(f"closest pub to {town}", f"near('{town}', top(1))") for town in TOWNS]
    formalism = learn(pairs)
    for sentence, gold in rows_of(pairs):
        assert formalism.from_perfect_scores(sentence, gold) == gold
