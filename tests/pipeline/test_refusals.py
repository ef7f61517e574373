"""With no setting changed, nothing is answered that was not asked for."""

import pytest
import spacy
import toy
from spacy.tokens import DocBin

from spacy_semgraph import Grammar, NoParseError, make_example

SONGS = ["Yellow", "Hurt", "Creep", "Jolene", "Blue Moon", "Help Me"]
MUSIC = [(f"{verb} {song}", f"play('{song}')") for song in SONGS for verb in ("play", "put on")]
MUSIC += [("stop", "stop()"), ("be quiet", "stop()")]


def parse(nlp, text, **options):
    return nlp(text, component_cfg={"semgraph": options})._.semgraph


@pytest.mark.parametrize(
    "text",
    [
        "delete every recording of the front door",
        "what is the capital of Peru",
        " or ".join(["turn on the lamp"] * 10),
        "unlock the door in 45 minutes",
        "never turn on the fan",
        "dim the lamp to five and a half",
        "dim the lamp to - 5",
    ],
)
def test_a_doubtful_parse_is_rejected_after_a_loop_of_ones_own(home, text):
    graph = parse(home, text)
    assert graph.status in ("rejected", "incomplete")
    with pytest.raises(NoParseError):
        graph.execute(dict.fromkeys(home.get_pipe("semgraph").labels, pytest.fail))


def test_a_threshold_of_0_gives_the_best_program_and_the_score_counts_that(home):
    text, program = "unlock the door in 45 minutes", "unlock(door())"
    assert parse(home, text).status == "rejected"
    assert str(parse(home, text, threshold=0)) == program
    assert home.evaluate([make_example(home, text, program)])["semgraph_exact"] == 1
    assert home.evaluate([make_example(home, text, None)])["semgraph_exact"] == 1


@pytest.mark.parametrize("n_dev", [0, 1, 3])
def test_a_small_model_is_sure_of_a_new_value(n_dev):
    nlp = toy.train(MUSIC[n_dev:], steps=60)
    examples = [make_example(nlp, *pair) for pair in MUSIC]
    nlp.get_pipe("semgraph").calibrate(examples[:n_dev], examples[n_dev:])
    for song in ("Imagine", "Roxanne"):
        assert str(parse(nlp, f"play {song}")) == f"play('{song}')"
    assert not parse(nlp, "where is the nearest station")


@pytest.mark.parametrize("threshold", [None, 0])
def test_a_request_that_needs_an_excluded_concept_is_rejected(home, threshold):
    for text, concept in [("unlock the door", "unlock"), ("lock the door", "door")]:
        graph = parse(home, text, exclude=[concept], threshold=threshold)
        assert (graph.status, graph.confidence) == ("rejected", 0)
        assert all(node.concept != concept for g in graph.alternatives for node in g.nodes)
    assert str(parse(home, "lock the door", exclude=["unlock"])) == "lock(door())"


def test_a_word_that_the_user_says_is_never_called():
    songs = [
        "yellow",
        "hurt",
        "creep",
        "jolene",
        "imagine",
        "roxanne",
        "help",
        "angie",
        "layla",
        "vogue",
        "hello",
        "halo",
    ]
    rows = [(f"{verb} {song}", f"play({song})") for song in songs for verb in ("play", "put on")]
    nlp = toy.train(rows, steps=60)
    doc = nlp("play wipe")
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (stored,) = DocBin(store_user_data=True).from_bytes(data).get_docs(nlp.vocab)
    for graph in (doc._.semgraph, stored._.semgraph):
        assert graph.execute({"play": lambda song: song, "wipe": pytest.fail}) == "wipe"


def test_a_value_out_of_bounds_gets_no_program():
    level = {"type": "integer", "minimum": 0, "maximum": 100}
    tool = {"name": "volume", "parameters": {"properties": {"level": level}, "required": ["level"]}}
    rows = [(f"{t} {n}", f"volume(level={n})") for n in range(0, 101, 4) for t in ("set", "go to")]
    nlp = spacy.blank("en")
    parser = nlp.add_pipe("semgraph", config=toy.config())
    examples = [make_example(nlp, *row) for row in rows]
    parser.initialize(lambda: examples, grammar=Grammar.from_json_schema([tool]))
    toy.fit(nlp, examples, 60, nlp.create_optimizer())
    nlp = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert str(parse(nlp, "go to 99")) == "volume(level=99)"
    for text in ("go to 101", "go to 99999", "go to -3", "go to 2.5"):
        graph = parse(nlp, text, threshold=0, k=2)
        assert (graph.status, graph.alternatives) == ("rejected", ())


def test_a_copy_of_a_span_never_has_the_graph_of_other_words(home_path):
    nlp = spacy.load(home_path, config={"components.semgraph.sentences": True})
    nlp.add_pipe("sentencizer", first=True)
    first, second = nlp("lock the door. open the door.").sents
    assert str(first.as_doc(copy_user_data=True)[:]._.semgraph) == "lock(door())"
    assert second.as_doc(copy_user_data=True)[:]._.semgraph is None
    assert nlp("lock the door")[1:].as_doc(copy_user_data=True)._.semgraph is None


def test_the_confidence_outlives_training_in_a_memory_zone(home):
    optimizer = home.resume_training()
    with home.memory_zone():
        rows = [(f"stop the gizmo{i}", f"switch(device='gizmo{i}', on=False)") for i in range(4)]
        home.update([make_example(home, *row) for row in rows], sgd=optimizer)
    assert str(parse(home, "lock the door")) == "lock(door())"
