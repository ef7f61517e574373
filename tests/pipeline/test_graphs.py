"""General graphs through the component, on small model-written languages."""

import json

import pytest
import spacy
import toy
from spacy.tokens import DocBin
from toy_graphs import PAIRS, control, transitive

from spacy_semgraph import ProgramError, SemGraph, SemGraphError, make_example
from spacy_semgraph.corpora.supertags import score_supertags
from spacy_semgraph.model.parser import heads_of
from spacy_semgraph.parsers.graph.inventory import GraphInventory
from spacy_semgraph.pipeline.annotations import read_program
from spacy_semgraph.pipeline.pairs import Pair
from spacy_semgraph.training import runs


@pytest.fixture(scope="module")
def nlp(graphs_path):
    return spacy.load(graphs_path)


@pytest.fixture
def copy(nlp):
    """A parser to train on, with random numbers that do not depend on the tests before."""
    spacy.util.fix_random_seed(0)
    return spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())


def test_graphs_are_chosen_unasked_and_learned(nlp):
    assert isinstance(nlp.get_pipe("semgraph").formalism, GraphInventory)
    assert [str(doc._.semgraph) for doc in nlp.pipe(text for text, _ in PAIRS)] == [
        program for _, program in PAIRS
    ]


@pytest.mark.parametrize(
    "pair", [transitive("walrus", "yanked", "yank", "banjo"), control("Dmitri", "juggle")]
)
def test_unseen_words_give_their_own_concepts(nlp, pair):
    assert str(nlp(pair[0])._.semgraph) == pair[1]


def test_a_parse_has_anchors_and_says_which_notations_hold_it(nlp):
    graph = nlp("Ada tried to push .")._.semgraph
    assert [(n.concept, n.start, n.start_char) for n in graph.nodes] == [
        ("Ada", 0, 0),
        ("try", 1, 4),
        ("push", 3, 13),
    ]
    assert graph.status == "optimal"
    assert all(0.5 < part.confidence <= 1 for part in (graph, *graph.nodes))
    with pytest.raises(ProgramError, match=r"(?i)penman"):
        graph.to_funql()


def test_anchors_follow_merged_tokens(nlp):
    doc = nlp("Ada tried to push .")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    assert [node.start for node in doc._.semgraph.nodes] == [0, 1, 2]


def test_the_model_and_its_docs_are_stored(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(PAIRS[0][0])
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (back,) = DocBin().from_bytes(data).get_docs(nlp.vocab)
    assert str(back._.semgraph) == PAIRS[0][1]
    assert back._.semgraph.to_dict() == nlp(PAIRS[0][0])._.semgraph.to_dict()


@pytest.mark.parametrize("text", ["to", "tried tried", "a The ( ) ; AND x _ 1"])
def test_any_words_give_a_program_that_reads_back(nlp, text, monkeypatch):
    monkeypatch.setattr(nlp.get_pipe("semgraph"), "time_budget", 10.0)  # the machine may be busy
    graph = nlp(text, component_cfg={"semgraph": {"threshold": 0}})._.semgraph
    assert graph and SemGraph.from_cogs(graph.to_cogs()) == graph


def test_names_alone_give_a_program_that_reads_back_or_no_parse(nlp):
    graph = nlp("Ada " * 20, component_cfg={"semgraph": {"threshold": 0}})._.semgraph
    assert SemGraph.from_cogs(graph.to_cogs()) == graph if graph else graph.status == "no_parse"


def test_a_parser_of_graphs_learns_to_refuse():
    others = [(PAIRS[0][0].replace(" ", " never ", 1), None)] * 4
    nlp = toy.train([*PAIRS[:20], *others], steps=40)
    graph = nlp(others[0][0], component_cfg={"semgraph": {"threshold": 1e-300}})._.semgraph
    assert graph.status == "rejected" and graph.alternatives and graph.unused_spans
    assert nlp(PAIRS[0][0], component_cfg={"semgraph": {"threshold": 1e-300}})._.semgraph


def test_a_text_without_words_gets_a_status(nlp):
    assert nlp("🙂")._.semgraph.status == "empty"


def test_options_of_a_call(nlp):
    def parse(**options):
        return nlp("Ada tried to push .", component_cfg={"semgraph": options})._.semgraph

    rejected = parse(threshold=1.0)
    assert (rejected.status, rejected.alternatives) == ("rejected", (parse(),))
    excluded = parse(exclude=["push"], threshold=0)
    (other,) = excluded.alternatives
    assert excluded.status == "rejected" and "push" not in [node.concept for node in other.nodes]
    several = parse(k=3, threshold=0).alternatives
    assert several[0] == parse() and len(set(several)) == 3
    assert [graph.status for graph in several] == ["optimal", "feasible", "feasible"]


def test_without_roles_for_slots_a_catalog_names_the_kind_of_constant(nlp):
    def parse(name):
        options = {"catalogs": {"symbol": {"Mary Ann": "Mary", "Ada": "Augusta"}}, "threshold": 0}
        return nlp(f"{name} tried to push .", component_cfg={"semgraph": options})._.semgraph

    assert nlp.get_pipe("semgraph").slots == ("symbol",)
    assert str(parse("Ada")) == control("Augusta", "push")[1]
    assert {node.concept for node in parse("Mary Ann").nodes} == {"Mary", "try", "push"}
    assert parse("Chen").unresolved == (("symbol", "Chen", ()),)


def test_mastered_tasks_are_frozen_with_the_encoder(copy):
    nlp = copy
    parser, optimizer = nlp.get_pipe("semgraph"), nlp.resume_training()
    examples = [make_example(nlp, *pair) for pair in PAIRS]
    text, program = PAIRS[0]
    swapped = program.replace("agent", "?").replace("theme", "agent").replace("?", "theme")
    assert not parser.freeze_mastered([make_example(nlp, text, swapped)])
    assert parser.updater.frozen == {"concepts"}

    def stored():
        heads = heads_of(parser.model)
        weights = [heads.concepts.output.bias.tolist(), heads.arcs.slope.tolist()]
        return [parser.model.get_ref("tok2vec").to_bytes(), *weights]

    nlp.update(examples)
    before = stored()
    nlp.update(examples, sgd=optimizer)
    assert [old == new for old, new in zip(before, stored(), strict=True)] == [True, True, False]
    assert parser.freeze_mastered(examples)


def test_going_on_with_a_new_role_keeps_what_was_learned(copy):
    nlp = copy
    new = ("Ada slept .", "sleep . actor ( x _ 1 , Ada )")
    nlp.get_pipe("semgraph").extend([make_example(nlp, *pair) for pair in [*PAIRS, new]])
    assert str(nlp(PAIRS[0][0])._.semgraph) == PAIRS[0][1]


def test_supertags_are_scored_with_and_without_the_integer_program(nlp):
    text, program = PAIRS[0]
    swapped = program.replace("agent", "?").replace("theme", "agent").replace("?", "theme")
    rows = [Pair(text, read_program(text, own), "", 0) for own in (program, swapped)]
    scores = score_supertags(nlp, rows)
    assert scores["sentence_program"] == scores["sentence_argmax"] == 0.5
    assert scores["word_program"] == scores["word_argmax"] == 0.75


def test_a_row_of_another_kind_is_named():
    with pytest.warns(UserWarning, match="in funql, and the rest are in cogs"):
        toy.train([*PAIRS, ("lock the door", "lock(door())")], steps=0)


@pytest.mark.parametrize("positions", [0, -1])
def test_a_word_needs_a_position(positions):
    with pytest.raises(SemGraphError, match="at least 1 position"):
        toy.train(PAIRS, steps=0, initialize={"positions": positions})


def test_penman_with_senses_names_and_a_shared_node():
    pairs = [
        (
            f"{name} wants to {verb}",
            f'(w / want-01 :ARG0 (p / person :name "{name}") :ARG1 (v / {verb}-02 :ARG0 p))',
        )
        for name in ["Ada", "Bruno", "Chen"]
        for verb in ["sing", "travel", "paint"]
    ]
    nlp = toy.train(pairs, steps=120)
    json.dumps(nlp.get_pipe("semgraph").label_data)
    expected = '(w / want-01 :ARG1 (v / swim-02 :ARG0 (p / person :name "Dora")) :ARG0 p)'
    assert nlp("Dora wants to swim")._.semgraph == SemGraph.from_penman(expected)
    for name in ("sing", "sing-02"):
        options = {"exclude": [name], "threshold": 0}
        graph = nlp("Ada wants to sing", component_cfg={"semgraph": options})._.semgraph
        (other,) = graph.alternatives
        assert graph.status == "rejected" and "sing-02" not in [n.concept for n in other.nodes]
    rows = [Pair(text, read_program(text, program), "", 0) for text, program in pairs]
    job = runs.Job(rows=rows, dev=[], grammar=None, catalog=None, overrides={})
    assert runs.resume(job, nlp)[0].job.rows == rows
