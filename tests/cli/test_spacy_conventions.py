"""spaCy's own commands and methods, on a parser."""

import pickle

import pytest
import spacy
import srsly
import toy
from spacy.cli._util import app
from spacy.tokens import Doc, Span
from typer.testing import CliRunner

from spacy_semgraph import SemGraphError
from spacy_semgraph.presets import PRESETS, preset_path

BILSTM = preset_path("bilstm")


def command(*args):
    return CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False).output


@pytest.fixture
def flags(tmp_path):
    rows = toy.write_pairs(tmp_path / "rows.tsv", toy.PAIRS[::4])
    return ["--paths.train", rows, "--paths.dev", rows, *toy.FLAGS[2:]]


@pytest.mark.parametrize("preset", PRESETS)
def test_debug_config(preset):
    assert "Config is valid" in command("debug", "config", preset_path(preset))


def test_debug_data(flags):
    assert f"{len(toy.PAIRS[::4])} training docs" in command("debug", "data", BILSTM, *flags)


def test_debug_model(flags):
    output = command("debug", "model", BILSTM, "semgraph", *flags)
    assert "with the training corpus" in output and "model looks good" in output


def test_assemble_reads_the_training_rows(flags, tmp_path):
    command("assemble", BILSTM, tmp_path / "out", *flags)
    assert "switch" in spacy.load(tmp_path / "out").get_pipe("semgraph").labels
    with pytest.raises(SemGraphError, match=r"--paths\.train"):
        command("assemble", BILSTM, tmp_path / "none")


@pytest.mark.parametrize("text", ["dim the fan to ten", ""])
def test_a_doc_goes_to_json_and_back(home, text):
    doc = home(text)
    data = srsly.json_loads(srsly.json_dumps(doc.to_json(underscore=["semgraph"])))
    assert data["_"]["semgraph"]["status"] == doc._.semgraph.status
    graph = Doc(home.vocab).from_json(data)._.semgraph
    assert graph == doc._.semgraph
    assert [node.start for node in graph.nodes] == [node.start for node in doc._.semgraph.nodes]


def test_a_pickle_brings_its_attribute(home_path):
    data = pickle.dumps(spacy.load(home_path, config={"components.semgraph.attribute": "asked"}))
    Doc.remove_extension("asked")
    Span.remove_extension("asked")
    doc = pickle.loads(data)("lock the door")
    assert str(doc._.asked) == str(doc[:]._.asked) == "lock(door())"


def test_no_bar_is_drawn_without_a_terminal(run, flags):
    result = run("train", flags[1], "-o", "m", *toy.FLAGS, "--training.max_steps", 2)
    assert "step      2" in result.stdout
    assert b"\r" not in result.stderr_bytes
