"""Loose graphs, values, catalogs and the k best, on a small model-written language."""

import pytest
import spacy
import toy_amr
from toy_amr import command

from spacy_semgraph import SemGraph, SemGraphError, make_example


@pytest.fixture(scope="module")
def path(trained):
    return trained("amr", toy_amr.PAIRS, 160)


@pytest.fixture(scope="module")
def nlp(path):
    return spacy.load(path)


def parse(nlp, text, **options):
    return nlp(text, component_cfg={"semgraph": {"threshold": 0, **options}})._.semgraph


def gold(*args, **kwargs):
    return SemGraph.from_penman(command(*args, **kwargs)[1])


@pytest.mark.parametrize(
    "row",
    [
        ("city", "Santa Cruz", "today"),
        ("person", "Lena Marie Voss", "slowly", "here"),
        ("person", "Ada", "please"),
        ("city", "Lima", "again", "twenty five times"),
    ],
)
def test_new_names_numbers_and_concepts_that_no_word_says(nlp, row):
    assert nlp.get_pipe("semgraph").formalism.transform.loose
    assert parse(nlp, command(*row)[0]) == gold(*row)


def test_a_number_is_read_whole_and_a_name_has_all_its_words(nlp):
    graph = parse(nlp, "visit Port Louis twenty three times")
    spans = {node.concept: (node.start, node.end) for node in graph.nodes}
    assert (spans["23"], spans["name"]) == ((3, 5), (1, 3))


def test_the_k_best_differ_and_start_with_the_parse(nlp):
    text = "visit Lima today slowly"
    graph = parse(nlp, text, k=5)
    assert graph == graph.alternatives[0] == parse(nlp, text)
    assert len(set(graph.alternatives)) == 5
    assert sum(other.confidence for other in graph.alternatives) <= 1
    assert all(SemGraph.from_penman(str(other)) == other for other in graph.alternatives)
    without = parse(nlp, text, k=3, exclude=["today"])
    assert without.status == "rejected" and len(without.alternatives) == 3
    assert not any("today" in str(other) for other in without.alternatives)


def test_a_stored_catalog_gives_values_and_is_saved_without_its_phrases(path, tmp_path):
    nlp = spacy.load(path)
    nlp.get_pipe("semgraph").add_catalog("city.name", {"big apple": "New York"})
    nlp.to_disk(tmp_path)
    assert b"big apple" not in (tmp_path / "semgraph" / "inventory").read_bytes()
    graph = parse(spacy.load(tmp_path), "visit Big Apple today")
    assert graph == gold("city", "New York", "today")


def test_a_calls_catalog_settles_the_name_and_its_kind(nlp):
    catalogs = {"city.name": {"Port Louis": "MRU", "Porto": "OPO"}}
    for said in ("Port Louis", "Port Luois"):
        assert parse(nlp, f"visit {said}", catalogs=catalogs) == gold("city", "MRU")
    assert parse(nlp, "call Chen", catalogs=catalogs) == gold("person", "Chen")
    concepts = [n.concept for n in parse(nlp, "call Porto", catalogs=catalogs).nodes]
    assert {"city", "OPO"} <= set(concepts) and "person" not in concepts
    assert parse(nlp, "visit Port Louis") == gold("city", "Port Louis")


def test_a_name_that_the_calls_catalog_lacks_makes_the_graph_incomplete(nlp):
    graph = parse(nlp, "visit New Haven", catalogs={"city.name": ["New Haven East", "Oslo"]})
    assert (graph.status, graph.missing) == ("incomplete", ("city.name",))
    assert graph.unresolved == (("city.name", "New Haven", ("New Haven East",)),)


def test_a_phrase_that_is_said_as_no_value_stays_what_it_is(nlp):
    graph = parse(nlp, "visit Oslo today", catalogs={"person.name": ["Today"]})
    assert graph == gold("city", "Oslo", "today")


@pytest.mark.parametrize(
    ("catalogs", "message"),
    [({"town": ["Oslo"]}, "slots are: .*city.name"), ({"frequency": ["often"]}, "no number")],
)
def test_a_catalog_that_does_not_fit_is_refused(nlp, catalogs, message):
    with pytest.raises(SemGraphError, match=message):
        parse(nlp, "visit Oslo", catalogs=catalogs)


def test_trivial_supertags_do_not_freeze_the_encoder(path):
    nlp = spacy.load(path)
    parser = nlp.get_pipe("semgraph")
    wrong = make_example(nlp, "visit Oslo today", command("person", "Oslo")[1])
    parser.freeze_mastered(
        [wrong, make_example(nlp, "visit Oslo", command("city", "Oslo", "here")[1])]
    )
    assert not parser.updater.frozen


def test_further_training_keeps_the_kind_of_sketch_and_the_catalog(path):
    nlp = spacy.load(path)
    parser = nlp.get_pipe("semgraph")
    parser.add_catalog("city.name", {"Oslo": "OSL"})
    new = ("visit Lima", command("city", "Lima")[1].replace("city", "capital"))
    parser.extend([make_example(nlp, *pair) for pair in [*toy_amr.PAIRS[:30:3], new]])
    assert parser.formalism.transform.loose and "capital.name" in parser.slots
    assert parse(nlp, "visit Oslo") == gold("city", "OSL")
