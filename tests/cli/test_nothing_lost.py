"""No command destroys or drops anything unasked."""

import json
import shutil
from pathlib import Path

import pytest
import spacy
import toy
from filelock import FileLock
from spacy.training.initialize import init_nlp

from spacy_semgraph import DataError
from spacy_semgraph.cli import outputs
from spacy_semgraph.presets import preset_path
from spacy_semgraph.training import runs
from spacy_semgraph.training.progress import Progress

TRAIN = ["-o", "m", *toy.FLAGS, "--training.max_steps", 8]


def labels(model):
    return spacy.load(model).get_pipe("semgraph").labels


@pytest.fixture
def model(run, home_path):
    toy.write_pairs(Path("p.tsv"), [("shut the door", "lock(door())"), ("halt", "halt()")])
    return shutil.copytree(home_path, Path("m/model-best"))


def test_a_model_stays_until_the_next_is_finished_and_is_then_set_aside(run, model, monkeypatch):
    (model / "README.md").write_text("mine")
    old, save = labels(model), Progress.save

    def save_and_stop(self, nlp):
        save(self, nlp)
        if self.step == 4:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Progress, "save", save_and_stop)
        assert "model-next holds" in run("train", "p.tsv", *TRAIN, code=130).stderr
    assert labels(model) == old
    assert "Resuming" in run("train", "p.tsv", *TRAIN).stderr
    assert labels(model) == ("door", "halt", "lock")
    assert "m/model-previous-2" in run("train", "p.tsv", *TRAIN).stdout
    assert labels("m/model-previous") == old
    assert Path("m/model-previous/README.md").read_text() == "mine"


def test_the_last_model_of_spacy_train_is_set_aside(run, model):
    old = labels(model.rename("m/model-last"))
    run("train", "p.tsv", *TRAIN)
    assert labels("m/model-previous") == old


def test_a_second_run_in_one_folder_is_refused(run, model):
    with FileLock("m/.lock"):
        assert "Another run" in run("train", "p.tsv", *TRAIN, code=1).stderr


def test_convert_replaces_nothing_without_force(run, model):
    Path("log.jsonl").write_text("corrected")
    assert "--force" in run("convert", "p.tsv", "log.jsonl", code=1).stderr
    assert Path("log.jsonl").read_text() == "corrected"
    run("convert", "p.tsv", "log.jsonl", "--force")
    assert "halt()" in Path("log.jsonl").read_text()
    assert "input too" in run("convert", "log.jsonl", "log.jsonl", "--force", code=1).stderr


def test_a_write_that_fails_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(path, data):
        path.write_text("half")
        raise OSError("full")

    (tmp_path / "out").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fail)
    with pytest.raises(OSError, match="full"):
        outputs.write_file(tmp_path / "out", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("flag", ["--output", "--report"])
@pytest.mark.parametrize("name", ["tools.json", "page.html", "p.tsv", "m/model-best/meta.json"])
def test_evaluate_replaces_no_input_no_model_and_no_other_file(run, model, flag, name):
    Path("tools.json").write_text('{"tools": []}')
    Path("page.html").write_text("<!DOCTYPE html><p>mine")
    before = Path(name).read_bytes()
    assert name in run("evaluate", model, "p.tsv", flag, name, code=1).stderr
    assert Path(name).read_bytes() == before


def test_evaluate_replaces_its_own_files(run, model):
    for rows in (2, 1):
        toy.write_pairs(Path("t.tsv"), toy.PAIRS[:rows])
        run("evaluate", model, "t.tsv", "-o", "s.json", "--report", "r.html")
        assert json.loads(Path("s.json").read_text())["rows"] == rows
        assert f"of {rows} right" in Path("r.html").read_text("utf-8")


def test_nothing_is_written_into_a_model(run, model):
    assert "within the model" in run("train", "p.tsv", *TRAIN, "-o", model, code=1).stderr
    assert "within the model" in run("convert", "p.tsv", model / "p.spacy", code=1).stderr


@pytest.mark.parametrize(
    ("row", "flags"),
    [
        (("word " * 141, "lock(door())"), []),
        (("go", "a(b(c(d())))"), ["--initialize.components.semgraph.positions", 2]),
    ],
    ids=["long", "crowded"],
)
def test_a_row_that_cannot_be_learned_stops_the_run(run, row, flags):
    toy.write_pairs(Path("p.tsv"), [row, *toy.PAIRS])
    error = run("train", "p.tsv", *TRAIN, *flags, code=1).stderr
    assert "p.tsv:1:" in error and "--skip-bad-rows" in error
    assert not Path("m").exists()
    assert "p.tsv:1:" in run("train", "p.tsv", *TRAIN, *flags, "--skip-bad-rows").stderr


def test_a_row_that_cannot_be_learned_stops_spacy_train(tmp_path):
    path = str(toy.write_pairs(tmp_path / "p.tsv", [*toy.PAIRS, ("word " * 141, "lock(door())")]))
    given = {"paths.train": path, "paths.dev": path}
    with pytest.raises(DataError, match="skip_bad_rows"):
        init_nlp(spacy.util.load_config(preset_path("bilstm"), given))
    given["corpora.train.skip_bad_rows"] = True
    with pytest.warns(UserWarning, match=f"p.tsv:{len(toy.PAIRS) + 1}"):
        init_nlp(spacy.util.load_config(preset_path("bilstm"), given))


def test_one_crowded_row_among_many_is_learned(run):
    toy.write_pairs(Path("p.tsv"), [("go", "a(b(c()))"), *toy.PAIRS * 4])
    run("train", "p.tsv", *TRAIN)
    assert spacy.load("m/model-best").get_pipe("semgraph").formalism.n_positions == 3


def test_rows_that_were_trained_on_give_no_threshold(run, home_path):
    fresh = [(f"start the {name}", f"switch(device='{name}', on=True)") for name in ("oven", "car")]
    toy.write_pairs(Path("old.tsv"), [*((t.upper(), p) for t, p in toy.PAIRS), *fresh])
    toy.write_pairs(Path("new.tsv"), [toy.PAIRS[0], *fresh])
    out = run("evaluate", home_path, "old.tsv", "--precision", 0.9, "-o", "s.json").stdout
    assert "give no threshold" in out
    assert json.loads(Path("s.json").read_text())["threshold"] is None
    out = run("evaluate", home_path, "new.tsv", "--precision", 0.9).stdout
    assert "trained on 1 of these rows" in out and "2 rows are too few" in out


def test_evaluate_shows_the_best_program_and_what_is_answered(run, home_path):
    doubted = ("unlock the door in 45 minutes", "unlock(door())")
    toy.write_pairs(Path("t.tsv"), [doubted, toy.PAIRS[0]])
    out = run("evaluate", home_path, "t.tsv").stdout
    assert "100.0%, 2 of 2 rows" in out
    assert "0.5, 50.0% of the rows are answered, 100.0% of them rightly" in out


@pytest.mark.parametrize(
    ("flags", "preset"),
    [([], "small"), (["--lang", "de"], "multilingual"), (["--nlp.lang", "fr"], "multilingual")],
)
def test_the_default_preset_follows_the_language(run, model, monkeypatch, flags, preset):
    def start(job, chosen, gpu_id):
        raise OSError(f"chose {chosen}")

    monkeypatch.setattr(runs, "start", start)
    assert f"chose {preset}" in run("train", "p.tsv", "-o", "m", *flags, code=1).stderr


def test_a_project_is_not_taken_for_a_model(run, model):
    for name in ("config.cfg", "meta.json"):
        shutil.copy(model / name, name)
    run("convert", "p.tsv", "corpus/train.spacy")
    assert Path("corpus/train.spacy").exists()
