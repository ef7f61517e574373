"""What a caller gets wrong is named at once, and never spoils a saved model."""

from pathlib import Path

import numpy as np
import pytest
import spacy
import toy

from spacy_semgraph import (
    DataError,
    Grammar,
    ModelError,
    SemGraph,
    SemGraphError,
    make_example,
    parse_chats,
)

STORED = Path(__file__).parents[1] / "stored"
PAIR = ("stop it", "[IN:STOP [SL:WHAT it ] ]")
CHAT = [{"role": "user", "content": "stop it"}]


@pytest.fixture
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("semgraph", config=toy.config()).initialize(lambda: [make_example(nlp, *PAIR)])
    return nlp


@pytest.fixture
def parser(nlp):
    return nlp.get_pipe("semgraph")


def test_numbers_of_other_types_are_saved(nlp, parser, tmp_path):
    parser.threshold, parser.max_length, parser.freezing = np.float32(0.25), 100 / 2, np.False_
    parser.thresholds["stop"] = np.float32(0.5)
    nlp.to_disk(tmp_path)
    saved = spacy.load(tmp_path).get_pipe("semgraph")
    assert (saved.threshold, saved.max_length, saved.freezing) == (0.25, 50, False)
    assert saved.thresholds == {"stop": 0.5}


def test_a_setting_that_could_not_be_loaded_is_refused(parser):
    bad = {"time_budget": np.inf, "threshold": None, "max_length": 2.5, "thresholds": ["a"]}
    for name, value in [*bad.items(), ("max_length", 0)]:
        with pytest.raises(SemGraphError, match=f"`{name}` cannot be"):
            setattr(parser, name, value)


def test_thresholds_are_saved_whatever_their_names(nlp, parser, tmp_path):
    parser.threshold, parser.thresholds = 0.75, {"IN:STOP": 0.9, "SL:WHAT": 0.8}
    for _ in range(2):
        nlp.to_disk(tmp_path)
        nlp = spacy.load(tmp_path)
        saved = nlp.get_pipe("semgraph")
        assert (saved.threshold, saved.thresholds) == (0.75, parser.thresholds)


def test_thresholds_that_a_config_would_lose_are_refused_there():
    config = toy.config() | {"thresholds": {"IN:STOP": 0.9}}
    with pytest.raises(SemGraphError, match="Assign them"):
        spacy.blank("en").add_pipe("semgraph", config=config)


def test_options_of_the_wrong_type_are_named(nlp):
    for name, value in [("earlier", CHAT), ("earlier", 5), ("exclude", 5), ("now", "2030-01-01")]:
        with pytest.raises(SemGraphError, match=f"{name} must be"):
            parse_chats(nlp, [CHAT], **{name: value})


def test_rows_that_are_no_examples_are_named(parser):
    for call in (parser.extend, parser.update, lambda rows: parser.calibrate(rows, [])):
        with pytest.raises(TypeError, match="Example objects"):
            call([PAIR])


def test_extend_reads_a_grammar_file_and_notes_no_row_if_it_fails(nlp, parser):
    rows = [make_example(nlp, "halt", "[IN:HALT ]")]
    with pytest.raises(DataError, match="IN:HALT"):
        parser.extend(rows, grammar=STORED / "v2" / "grammar.txt")
    with pytest.raises(SemGraphError, match="grammar must be"):
        parser.extend(rows, grammar=[{"name": "halt"}])
    assert not parser.has_learned("halt")


def test_damaged_bytes_and_labels_are_named(nlp, parser):
    with pytest.raises(ModelError, match="damaged"):
        parser.from_bytes(parser.to_bytes()[:999])
    with pytest.raises(ModelError, match="labels"):
        parser.initialize(lambda: [make_example(nlp, *PAIR)], labels={})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: SemGraph("f(x)"), "from_text"),
        (lambda: SemGraph.from_text("f(x)", grammar="grammar.txt"), "from_file"),
        (lambda: Grammar.from_text(Path("grammar.txt")), "text of a grammar"),
        (lambda: Grammar.induce([SemGraph.from_text("f(x)")]), "Pair 1"),
        (lambda: Grammar.induce([(None, SemGraph.from_text("f(x)"))]), "Pair 1"),
    ],
)
def test_graphs_and_grammars_name_an_argument_of_the_wrong_type(call, message):
    with pytest.raises(SemGraphError, match=message):
        call()


def test_an_empty_batch_is_refused(nlp):
    with pytest.raises(SemGraphError, match="batch_size must be at least 1"):
        list(nlp.pipe(["stop it"], batch_size=0))
