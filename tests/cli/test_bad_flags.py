"""A flag that cannot work is named before any work is done."""

from pathlib import Path

import pytest

from spacy_semgraph.errors import SemGraphError
from spacy_semgraph.routing import server
from spacy_semgraph.routing.access import check_url

WRITERS = [
    ["train", "p.tsv", "--output"],
    ["check", "p.tsv", "--write-grammar"],
    ["convert", "p.tsv"],
    ["evaluate", "absent", "p.tsv", "--output"],
    ["evaluate", "absent", "p.tsv", "--report"],
    ["parse-corpus", "absent", "absent.jsonl", "--output"],
    ["serve", "--upstream", "none", "--log"],
]


@pytest.fixture(autouse=True)
def rows(run, monkeypatch):
    monkeypatch.delattr(server, "listen")
    Path("p.tsv").write_text("shut the door\tlock(door())\nhalt\thalt()\n")


@pytest.mark.parametrize("command", WRITERS)
def test_an_output_is_neither_below_a_file_nor_in_a_model(run, command):
    assert "p.tsv is a file and no folder" in run(*command, "p.tsv/a/b.jsonl", code=1).stderr
    Path("model").mkdir()
    for name in ("tokenizer", "meta.json", "config.cfg"):
        Path("model", name).touch()
    assert "within the model" in run(*command, "model/b.jsonl", code=1).stderr


def test_a_model_needs_a_folder(run):
    assert "name of a folder" in run("train", "p.tsv", "-o", "p.tsv", code=1).stderr


def test_a_grammar_goes_only_to_a_new_file_that_can_be_passed_back(run):
    write = ("check", "p.tsv", "--write-grammar")
    run(*write, "new/g.txt")
    run("check", "p.tsv", "--grammar", "new/g.txt")
    assert "exists: choose another name" in run(*write, "new/g.txt", code=1).stderr
    for name in ("g.json", "g.py"):
        assert ".txt" in run(*write, name, code=1).stderr and not Path(name).exists()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("training.max_steps", 0),
        ("training.eval_frequency", 1.5),
        ("training.seed", -1),
        ("system.seed", "abc"),
        ("system.seed", 2**32),
        ("components.semgraph.max_length", "abc"),
    ],
)
def test_an_override_that_is_no_whole_number_is_named(run, name, value):
    said = run("train", "p.tsv", "-o", "m", f"--{name}={value}", code=1).stderr
    assert f"--{name} must be a whole number" in said


def test_a_language_that_is_a_number_is_named(run):
    assert "no language" in run("train", "p.tsv", "-o", "m", "--nlp.lang", 5, code=1).stderr


@pytest.mark.parametrize(
    "url", ["http://", "http://[::1", "http://h:port", "http://h:99999", "http://h/\n", "h:80"]
)
def test_a_broken_url_is_named(url):
    with pytest.raises(SemGraphError, match="--flag must be a URL"):
        check_url(url, "--flag")


def test_both_commands_check_their_url(run):
    assert "must be a URL" in run("serve", "--upstream", "http://[", code=1).stderr
    flags = ("--grammar", "absent", "--model", "m", "--output", "out.jsonl")
    assert "must be a URL" in run("generate", *flags, "--endpoint", "http://[", code=1).stderr
