"""project.yml, with its commands run in this process."""

import json
import shutil
from pathlib import Path

import pytest
import spacy
import toy
from typer.testing import CliRunner
from weasel.cli import run as weasel

from spacy_semgraph.corpora import project, steps
from spacy_semgraph.corpora.__main__ import app


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(Path(__file__).parents[2] / "project.yml", tmp_path)

    def run_command(command, capture):
        assert command[1:3] == ["-m", "spacy_semgraph.corpora"]
        result = CliRunner().invoke(app, command[3:], catch_exceptions=False)
        if result.exit_code:
            raise RuntimeError(result.output)

    monkeypatch.setattr(weasel, "run_command", run_command)
    return lambda command, **given: weasel.project_run(
        tmp_path, command, overrides={f"vars.{key}": value for key, value in given.items()}
    )


def test_all_goes_from_the_users_files_to_a_package(run, monkeypatch):
    packed = []
    monkeypatch.setattr(project, "build_package", lambda *args, **kwargs: packed.append(args[0]))
    Path("my rows.tsv").write_text("spiel Jazz\tplay('Jazz')\nspiel Rock\tplay('Rock')\n")
    toy.write_pairs(Path("test.tsv"), [("spiel Pop", "play('Pop')")])
    Path("grammar.txt").write_text("play(text) -> command\nstop() -> command\n")
    Path("names.csv").write_text("slot,phrase,value\nplay,Blues,genre-7\n")
    files = {"train": "my rows.tsv", "test": "test.tsv", "grammar": "grammar.txt"}
    run("all", **files, catalog="names.csv", lang="de", preset="bilstm", steps=2)
    assert packed == [Path("training/parser/model-best")]
    nlp = spacy.load(packed[0])
    parser = nlp.get_pipe("semgraph")
    assert (nlp.lang, nlp.config["training"]["max_steps"]) == ("de", 2)
    assert "stop" in parser.labels and "genre-7" in str(parser.label_data)
    assert "semgraph_exact" in json.loads(Path("metrics/parser.json").read_text())


def test_without_files_it_trains_on_the_demo(run, monkeypatch):
    calls = []

    def train(folder, output, *_):
        (output / "model-best").mkdir(parents=True)

    monkeypatch.setattr(steps, "train", train)
    monkeypatch.setattr(steps, "score", lambda *args: calls.append(list(map(str, args[:3]))))
    run("train")
    assert calls == [["corpus/demo-iid", "training/demo-iid/model-best", "metrics/demo-iid.json"]]
    assert steps.is_converted(Path("corpus/demo-iid"))


@pytest.mark.parametrize(
    ("command", "given", "message"),
    [
        ("train", {"grammar": "g.txt"}, "give --vars.train too"),
        ("all", {"train": "lost.tsv", "preset": "bilstm"}, "lost.tsv"),
        ("all", {"train": "a.tsv", "test": "lost.tsv"}, "no file lost.tsv"),
        ("all", {"train": "a.tsv", "name": "my model"}, "cannot name a package"),
        ("package", {"name": "other"}, "run `train` first"),
    ],
)
def test_wrong_variables_stop_it_before_any_training(run, command, given, message):
    with pytest.raises(RuntimeError, match=message):
        run(command, **given)
