import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import spacy
import toy
from spacy.tokens import Doc, DocBin

from spacy_semgraph import (
    DataError,
    Grammar,
    ModelError,
    NoParseError,
    SemGraph,
    SemGraphError,
    make_example,
)
from spacy_semgraph.parsers.tree.decoding.decoders import decode_frank_wolfe, decode_scip

TEXTS = [text for text, _ in toy.PAIRS]


@pytest.fixture(scope="module")
def home(home_path):
    """Loaded once, for the tests that leave it as it is. The others take ``own``."""
    return spacy.load(home_path)


@pytest.fixture
def own(home_path):
    return spacy.load(home_path)


def programs(docs):
    return [str(doc._.semgraph) for doc in docs]


def test_it_learns_its_rows_and_prints_them_as_they_were_written(home):
    right = sum(str(home(text)._.semgraph) == program for text, program in toy.PAIRS)
    assert right >= len(toy.PAIRS) - 3
    scores = home.evaluate([make_example(home, *pair) for pair in toy.PAIRS])
    best = programs(home.pipe(dict(toy.PAIRS), component_cfg={"semgraph": {"threshold": 0}}))
    at_any_doubt = sum(map(str.__eq__, best, dict(toy.PAIRS).values()))
    assert scores["semgraph_exact"] == at_any_doubt / len(toy.PAIRS)


def test_nodes_stand_on_their_words(home):
    doc = home("dim  the desk lamp to forty five")
    graph = doc._.semgraph
    assert graph.status == "optimal"
    assert [(n.concept, n.value) for n in graph.nodes] == [
        ("dim", None),
        ("device", "desk lamp"),
        ("level", 45),
    ]
    assert [(e.head, e.child, e.label) for e in graph.edges] == [(0, 1, "device"), (0, 2, "level")]
    for node, words in zip(graph.nodes[1:], ["desk lamp", "forty five"], strict=True):
        assert doc[node.start : node.end].text == doc.text[node.start_char : node.end_char] == words


def test_anchors_follow_merges_and_splits(home):
    doc = home("dim the desk lamp to forty five")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[1], ["de", "sk"], heads=[(doc[1], 1), (doc[1], 1)])
    spans = [doc[node.start : node.end].text for node in doc._.semgraph.nodes[1:]]
    assert spans == ["desk lamp", "forty five"]


def test_a_doc_that_was_not_parsed_has_none():
    assert spacy.blank("en")("hello")._.semgraph is None


def test_an_untrained_component_says_what_to_do():
    nlp = spacy.blank("en")
    nlp.add_pipe("semgraph")
    with pytest.raises(ModelError, match=r"not trained.*spacy semgraph train.*source="):
        nlp("hello")


def test_an_encoder_out_of_reach_names_the_preset_that_needs_none(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("semgraph", config={"model": {"tok2vec": {"name": str(tmp_path / "gone")}}})
    with pytest.raises(ModelError, match="bilstm"):
        nlp.initialize(lambda: [make_example(nlp, *toy.PAIRS[0])])


def test_batches_processes_threads_and_pickles_agree(home):
    expected = programs(map(home, TEXTS))
    assert sum(map(bool, expected)) > 0.9 * len(TEXTS)
    assert programs(home.pipe(TEXTS, batch_size=7)) == expected
    assert programs(home.pipe(TEXTS, n_process=2, batch_size=16)) == expected
    assert programs(pickle.loads(pickle.dumps(home)).pipe(TEXTS)) == expected
    confidences = [home(text)._.semgraph.confidence for text in TEXTS]
    with ThreadPoolExecutor(4) as pool:
        assert [doc._.semgraph.confidence for doc in pool.map(home, TEXTS)] == confidences


def test_graphs_survive_docbin_and_bytes(home):
    doc = home("turn on the fan", component_cfg={"semgraph": {"k": 2}})
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (stored,) = DocBin(store_user_data=True).from_bytes(data).get_docs(home.vocab)
    assert len(stored._.semgraph.alternatives) == 2 and stored._.semgraph
    assert stored._.semgraph.to_dict() == doc._.semgraph.to_dict()
    assert Doc(home.vocab).from_bytes(doc.to_bytes())._.semgraph.nodes == doc._.semgraph.nodes


def test_predict_changes_nothing(home):
    doc, parser = home.make_doc("lock the door"), home.get_pipe("semgraph")
    predictions = parser.predict([doc])
    assert doc._.semgraph is None
    parser.set_annotations([doc], predictions)
    assert doc._.semgraph.to_python() == "lock(door())"


def test_a_sourced_parser_parses_and_trains_on(own):
    app = spacy.blank("en")
    app.add_pipe("semgraph", source=own)
    assert app("lock the door")._.semgraph == SemGraph.from_python("lock(door())")
    examples = [make_example(app, "lock the door", "unlock(door())")]
    toy.fit(app, examples, 30, app.resume_training())
    assert app("lock the door")._.semgraph.to_python() == "unlock(door())"


def test_two_parsers_under_two_attributes(own, home_path, tmp_path):
    other = spacy.load(home_path, config={"components.semgraph.attribute": "command"})
    own.add_pipe("semgraph", name="second", source=other)
    own.to_disk(tmp_path)
    options = {"second": {"exclude": ["lock"]}}
    doc = spacy.load(tmp_path)("lock the door", component_cfg=options)
    assert (str(doc._.semgraph), doc._.command.status) == ("lock(door())", "rejected")
    assert own.evaluate([make_example(own, *toy.PAIRS[0])])["command_exact"] == 1


def test_sentence_mode(home_path):
    nlp = spacy.load(home_path, config={"components.semgraph.sentences": True})
    with pytest.raises(SemGraphError, match="sentencizer"):
        nlp("Lock the door. Stop the fan.")
    nlp.add_pipe("sentencizer", first=True)
    doc = nlp("lock the door. turn off the fan. " * 40)
    doc = Doc(nlp.vocab).from_bytes(doc.to_bytes())
    graphs = [sentence._.semgraph for sentence in doc.sents]
    assert list(map(str, graphs)) == ["lock(door())", "switch(device='fan', on=False)"] * 40
    node = graphs[-1].nodes[1]
    assert node.start == len(doc) - 2
    assert doc.text[node.start_char : node.end_char] == "fan"
    assert ">fan<" in graphs[-1].to_svg()
    assert doc[:2]._.semgraph is None
    assert not doc._.semgraph
    assert nlp("lock the door.\n")._.semgraph == nlp("lock the door! 🙂")._.semgraph == graphs[0]
    assert (
        nlp("lock the door")._.semgraph == next(nlp("lock the door").sents)._.semgraph == graphs[0]
    )


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("", "empty"),
        (" \n\t", "empty"),
        ("?!", "empty"),
        ("x" * 5000, "too_long"),
        ("fan " * 200_000, "too_long"),
    ],
    ids=["nothing", "spaces", "marks", "long word", "long text"],
)
def test_text_that_cannot_be_parsed_gets_a_status(home, text, status):
    first, doc, last = home.pipe(["lock the door", text, "lock the door"])
    graph = doc._.semgraph
    assert (bool(graph), graph.status, graph.nodes) == (False, status, ())
    assert first._.semgraph and last._.semgraph
    for action in (graph.to_funql, lambda: graph.execute({})):
        with pytest.raises(NoParseError, match=status):
            action()


def test_odd_text_gives_well_formed_programs(own):
    rng = np.random.default_rng(0)
    parts = [*" ".join(TEXTS[::9]).split(), *"\0\x1b\u200b\u202e'\"\\()[],-_?🙂中", "1e999", "\n"]
    texts = [rng.choice(["", " "]).join(rng.choice(parts, rng.integers(1, 9))) for _ in range(200)]
    own.get_pipe("semgraph").threshold = 0.0
    graphs = [doc._.semgraph for doc in own.pipe(map(str, texts))]
    assert sum(map(bool, graphs)) > 50
    for graph in filter(None, graphs):
        assert SemGraph.from_python(str(graph), grammar=own.get_pipe("semgraph").grammar) == graph


def test_scores_that_are_nan_spoil_only_their_doc(own):
    heads = own.get_pipe("semgraph").model.layers[1].shims[0]._model

    def spoil(module, inputs, outputs):
        outputs[0][inputs[1].sum(1) == 2] = float("nan")

    heads.register_forward_hook(spoil)
    statuses = [doc._.semgraph.status for doc in own.pipe(["lock it", "lock the door"])]
    assert statuses == ["no_parse", "optimal"]


@pytest.mark.parametrize(
    "text",
    [
        "DON'T LET THEM IN",
        "don’t let them in",
        "don't  let them in?\n",
        "Hi, don't let them in, please! 🙂",
        "please don't let them in, thanks",
    ],
)
def test_ordinary_typing_changes_nothing(home, text):
    home.get_pipe("semgraph").threshold = 0
    plain = home("don't let them in")._.semgraph
    graph = home(text)._.semgraph
    assert str(graph) == str(plain) == "lock(door())"
    assert graph.confidence == pytest.approx(plain.confidence, abs=0.01)


def test_rows_that_break_the_grammar_are_all_named():
    nlp = spacy.blank("en")
    parser = nlp.add_pipe("semgraph", config=toy.config())
    examples = [make_example(nlp, "go", program) for program in ("f()", "g()", "f(1)")]
    with pytest.raises(DataError, match=r"(?s)Example 2.*'g'.*Example 3"):
        parser.initialize(lambda: examples, grammar=Grammar.from_text("f() -> t"))


def test_rows_that_cannot_be_anchored_are_counted_and_named():
    pairs = [("one two three", "a(b(c()), d())"), ("short", "a(b(c()), c())")]
    with pytest.warns(UserWarning, match=r"(?s)1 of 2 rows.*'short'.*4 nodes"):
        toy.train(pairs, steps=2, initialize={"positions": 2})


def test_a_word_gets_more_positions_when_the_rows_need_them():
    nlp = toy.train([("go", "a(b(c()), d())"), ("stay", "e()")], steps=60)
    assert str(nlp("go")._.semgraph) == "a(b(c()), d())"


def test_label_data_initialises_another_parser(home):
    nlp = spacy.blank("en")
    parser = nlp.add_pipe("semgraph", config=toy.config())
    examples = [make_example(nlp, *toy.PAIRS[0])]
    parser.initialize(lambda: examples, labels=home.get_pipe("semgraph").label_data)
    assert parser.labels == home.get_pipe("semgraph").labels
    assert "set_timer" in parser.labels


@pytest.mark.parametrize(
    ("name", "function"), [("FrankWolfeDecoder", decode_frank_wolfe), ("ScipDecoder", decode_scip)]
)
def test_the_other_decoders_can_be_chosen_in_the_config(home, home_path, name, function):
    decoder = {"@misc": f"spacy-semgraph.{name}.v1"}
    nlp = spacy.load(home_path, config={"components.semgraph.decoder": decoder})
    chosen = nlp.get_pipe("semgraph").methods.decoder
    assert getattr(chosen, "func", chosen) is function
    texts, expected = zip(*toy.PAIRS[::5], strict=True)
    nlp.get_pipe("semgraph").threshold = home.get_pipe("semgraph").threshold = 0
    assert programs(nlp.pipe(texts)) == programs(home.pipe(texts)) == list(expected)
