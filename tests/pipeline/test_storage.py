import json
import shutil

import pytest
import spacy
import srsly
import toy
from spacy.tokens import Doc

from spacy_semgraph import FormatVersionError, ModelError
from spacy_semgraph.training import checkpoints

PARTS = ["cfg", "inventory", "calibration", "reader", "sentences", "model"]


def parses(nlp):
    return [doc._.semgraph.to_dict() for doc in nlp.pipe(text for text, _ in toy.PAIRS)]


def test_bytes_hold_the_whole_parser(home):
    nlp = spacy.blank("en")
    nlp.add_pipe("semgraph", config=toy.config()).from_bytes(home.get_pipe("semgraph").to_bytes())
    assert parses(nlp) == parses(home)
    copy = spacy.util.load_model_from_config(home.config).from_bytes(home.to_bytes())
    assert parses(copy) == parses(home)


def test_an_untrained_parser_can_be_saved_and_loaded(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("semgraph", config=toy.config())
    nlp.to_disk(tmp_path)
    with pytest.raises(ModelError, match="not trained"):
        spacy.load(tmp_path)("hello")


@pytest.fixture
def copy(home_path, tmp_path):
    return shutil.copytree(home_path, tmp_path / "model")


def test_a_newer_model_is_refused(copy):
    path = copy / "semgraph" / "cfg"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 3}))
    with pytest.raises(FormatVersionError, match=r"version 3.*Upgrade"):
        spacy.load(copy)


def test_a_newer_annotation_is_refused(home):
    doc = Doc(home.vocab).from_bytes(home("lock the door").to_bytes())
    doc.user_data["spacy_semgraph.semgraph"]["version"] = 3
    with pytest.raises(FormatVersionError, match="Upgrade"):
        _ = doc._.semgraph


@pytest.mark.parametrize("damage", ["missing", "empty", "cut", "wrong"])
@pytest.mark.parametrize("part", PARTS)
def test_a_damaged_file_is_named(copy, part, damage):
    path = copy / "semgraph" / part
    data = path.read_bytes()
    path.unlink()
    if damage != "missing":
        path.write_bytes({"empty": b"", "cut": data[: len(data) // 2], "wrong": b"[1]"}[damage])
    with pytest.raises(ModelError, match=f"semgraph.{part}"):
        spacy.load(copy)


@pytest.mark.parametrize(
    "files", [{"../escaped": b"x"}, {"kwargs": {"trust_remote_code": True}}], ids=["path", "code"]
)
def test_a_stored_tokenizer_cannot_reach_outside_the_model(copy, files):
    path = copy / "semgraph" / "model"
    message = srsly.msgpack_loads(path.read_bytes())
    message["shims"][0].append(srsly.msgpack_dumps({"tokenizer": files}))
    path.write_bytes(srsly.msgpack_dumps(message))
    with pytest.raises(ModelError, match="tokenizer"):
        spacy.load(copy)


@pytest.mark.parametrize("atomic", [True, False])
def test_a_failed_save_leaves_the_last_model(home, tmp_path, monkeypatch, atomic):
    if not atomic:
        monkeypatch.setattr(checkpoints, "_exchange", lambda *_: False)
    best = tmp_path / "model-best"
    for name in ("first", "second"):
        home.meta["name"] = name
        checkpoints.save(home, best)
    home.meta["name"] = "third"
    with pytest.raises(OSError, match="meta"):
        checkpoints.save(home, best, {"meta.json/more": b""})
    assert spacy.load(best).meta["name"] == "second"
    assert [path.name for path in tmp_path.iterdir()] == ["model-best"]
