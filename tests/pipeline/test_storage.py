import json
import shutil
import zlib
from contextlib import contextmanager

import pytest
import spacy
import srsly
import toy
from spacy.tokens import Doc

from spacy_semgraph import FormatVersionError, ModelError, make_example
from spacy_semgraph.parsers.tree.learned.rules import Rules
from spacy_semgraph.training import checkpoints

PARTS = ["cfg", "inventory", "calibration", "reader", "sentences", "model"]


def parses(nlp):
    return [doc._.semgraph.to_dict() for doc in nlp.pipe(text for text, _ in toy.PAIRS)]


def test_bytes_hold_the_whole_parser(home):
    nlp = spacy.blank("en")
    nlp.add_pipe("semgraph", config=toy.config()).from_bytes(home.get_pipe("semgraph").to_bytes())
    assert parses(nlp) == parses(home)
    assert str(nlp("lock the door")._.semgraph) == "lock(door())"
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


def rewrite(path, data):
    """Change a part as if it had been saved so."""
    path.write_bytes(data)
    record = path.with_name("checksums")
    record.write_text(json.dumps(json.loads(record.read_text()) | {path.name: zlib.crc32(data)}))


@contextmanager
def inventory_of(model):
    """The stored inventory, which is written back with what was changed."""
    path = model / "semgraph" / "inventory"
    inventory = json.loads(path.read_bytes())
    yield inventory
    rewrite(path, json.dumps(inventory).encode())


def test_the_order_of_the_stored_signatures_changes_no_parse(home, copy):
    with inventory_of(copy) as inventory:
        lines = inventory["grammar"].splitlines()
        signatures = [line for line in lines if "->" in line]
        others = [line for line in lines if line not in signatures]
        inventory["grammar"] = "\n".join(others + signatures[::-1])
    nlp = spacy.load(copy)
    renumbered = Rules(nlp.get_pipe("semgraph").grammar).to_dict()
    assert all(renumbered[kind] != inventory["classes"][kind] for kind in ("tags", "slots"))
    assert parses(nlp) == parses(home)


def test_the_stored_classes_say_what_the_weights_score(home, copy):
    with inventory_of(copy) as inventory:
        swap = {"lock": "unlock", "unlock": "lock"}
        for tag in inventory["classes"]["tags"]:
            tag[1] = swap.get(tag[1], tag[1])
    found = [
        str(nlp("lock the door", component_cfg={"semgraph": {"threshold": 0}})._.semgraph)
        for nlp in (home, spacy.load(copy))
    ]
    assert found == ["lock(door())", "unlock(door())"]


@pytest.mark.parametrize(("bias", "weight"), [("seen", -100), ("catalog", 100), ("lexicon", 100)])
def test_the_stored_biases_are_used_and_outlast_further_training(home, copy, bias, weight):
    home.get_pipe("semgraph").add_catalog("playlist", ["stop"])
    home.to_disk(copy)
    with inventory_of(copy) as inventory:
        inventory["grammar"] += "\nlexicon lock: stop\n"
    program = "switch(device='fan', on=False)"
    assert str(spacy.load(copy)("stop the fan")._.semgraph) == program
    with inventory_of(copy) as inventory:
        inventory["biases"][bias] = weight
    nlp = spacy.load(copy)
    assert str(nlp("stop the fan")._.semgraph) != program
    parser = nlp.get_pipe("semgraph")
    parser.extend([make_example(nlp, *pair) for pair in toy.PAIRS])
    assert parser.label_data["biases"] == inventory["biases"]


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


def flipped(data):
    at = len(data) // 2
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def test_damaged_bytes_are_refused(home):
    parser = home.get_pipe("semgraph")
    parts = srsly.msgpack_loads(parser.to_bytes())
    with pytest.raises(ModelError, match=r"model.*checksum"):
        parser.from_bytes(srsly.msgpack_dumps(parts | {"model": flipped(parts["model"])}))


@pytest.mark.parametrize("damage", ["missing", "empty", "cut", "wrong", "one bit"])
@pytest.mark.parametrize("part", PARTS)
def test_a_damaged_file_is_named(copy, part, damage):
    path = copy / "semgraph" / part
    data = path.read_bytes()
    path.unlink()
    if damage == "one bit":
        path.write_bytes(flipped(data))
    elif damage != "missing":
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
    rewrite(path, srsly.msgpack_dumps(message))
    with pytest.raises(ModelError, match="the tokenizer"):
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
