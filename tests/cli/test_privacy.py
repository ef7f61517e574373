"""A saved model holds no row, no path, and no word that it only looks up."""

import json
import shutil
from pathlib import Path

import pytest
import spacy
import toy
from spacy.cli.package import package
from spacy.cli.train import train
from transformers import BertConfig, BertModel, BertTokenizerFast

from spacy_semgraph.parsers.confidence import WEIGHTS
from spacy_semgraph.presets import preset_path

V1 = Path(__file__).parents[1] / "stored" / "v1"
SHORT = ["--training.max_steps", 2]
ROWS = [
    *toy.PAIRS,
    *[("turn on the qzname", "switch(device='qzname', on=True)")] * 2,
    ("dim the fan to 5550123", "dim(device='fan', level=5550123)"),
    ("qzaside lock the door", "lock(door())"),
]


def secrets(model):
    """Each planted secret begins with "qz", but for a phone number."""
    files = (path for path in Path(model).rglob("*") if path.is_file())
    words = [b"5550123", *(b"qz" + own for own in b"name aside other phrase home".split())]
    return [(str(path), word) for path in files for word in words if word in path.read_bytes()]


@pytest.fixture
def folder(run, tmp_path):
    folder = tmp_path / "qzhome"
    folder.mkdir()
    toy.write_pairs(folder / "rows.tsv", ROWS)
    toy.write_pairs(folder / "dev.tsv", [("qzother unlock the door", "unlock(door())")])
    (folder / "other.txt").write_text("".join(f"my pin is qzother {n}\n" for n in range(20)))
    (folder / "names.csv").write_text("slot,phrase,value\ndevice,qzphrase,d7\n")
    run("check", folder / "rows.tsv", "--write-grammar", folder / "grammar.txt")
    return folder


def test_a_packaged_model_holds_no_secret(run, folder):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the"]
    BertTokenizerFast(vocab={p: i for i, p in enumerate(pieces)}).save_pretrained(folder / "bert")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=6, num_hidden_layers=1, **sizes)).save_pretrained(
        folder / "bert"
    )
    files = {"grammar": "grammar.txt", "catalog": "names.csv", "out-of-scope": "other.txt"}
    files["components.semgraph.model.tok2vec.name"] = "bert"
    flags = [x for flag, name in files.items() for x in (f"--{flag}", folder / name)]
    run("train", folder / "rows.tsv", "-o", "m", *flags, *SHORT)
    Path("packages").mkdir()
    package(Path("m/model-best"), Path("packages"), create_sdist=False, silent=True)
    assert list(Path("packages").rglob("inventory")) and not list(Path("packages").rglob("*.spacy"))
    assert secrets("packages") == []
    assert not [p for p in Path("m/model-best/semgraph").iterdir() if b"/tmp" in p.read_bytes()]
    assert secrets(folder)


def test_spacy_train_calibrates_and_leaves_no_secret(folder):
    flags = dict(
        zip((flag[2:] for flag in toy.FLAGS[2::2]), map(json.loads, toy.FLAGS[3::2]), strict=True)
    )
    files = {
        "train": "rows.tsv",
        "dev": "dev.tsv",
        "grammar": "grammar.txt",
        "catalog": "names.csv",
    }
    flags |= {f"paths.{key}": str(folder / name) for key, name in files.items()}
    flags |= {"training.max_steps": 60, "training.eval_frequency": 60}
    config = spacy.util.load_config(preset_path("bilstm"))
    saved = []
    spacy.registry.callbacks.register("note_saving", func=lambda: lambda n: saved.append(1) or n)
    config["training"]["before_to_disk"] = {"@callbacks": "note_saving"}
    config.to_disk("config.cfg")
    train("config.cfg", "m", overrides=flags)
    assert saved and secrets("m") == []
    nlp = spacy.load("m/model-best")
    assert nlp.get_pipe("semgraph").calibration.graph != WEIGHTS
    assert str(nlp("stop the qzphrase")._.semgraph) == "switch(device='d7', on=False)"
    assert not nlp("what is the capital of Peru")._.semgraph


@pytest.mark.parametrize(
    "rows",
    [
        [*ROWS, ("my pin is qzother", None)],
        [(f"qzaside see {name}", f'(s / see :ARG1 "{name}")') for name in ("qzname", "Bo", "Cy")],
    ],
    ids=["trees", "graphs"],
)
def test_a_loop_of_ones_own_leaves_no_secret(tmp_path, rows):
    toy.train(rows, steps=2).to_disk(tmp_path)
    assert secrets(tmp_path) == []


def test_the_rows_are_found_beside_their_own_model(run):
    toy.write_pairs(Path("a.tsv"), toy.PAIRS[:8])
    toy.write_pairs(Path("b.tsv"), toy.PAIRS[-6:])
    for name in "ab":
        run("train", f"{name}.tsv", "-o", "m", *toy.FLAGS, *SHORT)
    toy.write_pairs(Path("new.tsv"), [("reboot", "reboot()")])
    for old, labels in [("best", "door lock reboot unlock"), ("previous", "reboot switch")]:
        run("train", "new.tsv", "--from", f"m/model-{old}", "-o", old, *SHORT)
        assert spacy.load(f"{old}/model-best").get_pipe("semgraph").labels == tuple(labels.split())


@pytest.mark.parametrize("own", [True, False])
def test_saving_over_a_model_of_format_1_moves_its_rows_out(run, home, own):
    model = shutil.copytree(V1 / "transformer-model", Path("old/model-best"))
    rows = (model / "rows" / "train.spacy").read_bytes()
    (spacy.load(model) if own else home).to_disk(model)
    assert not list(model.rglob("*.spacy"))
    assert [path.read_bytes() for path in Path("old/rows").glob("*/train.spacy")] == [rows]
    toy.write_pairs(Path("new.tsv"), [("stale bugs", "all_of(stale(), bugs())")])
    run("train", "new.tsv", "--from", model, "-o", "new", *SHORT, code=0 if own else 1)


def test_a_model_of_format_1_is_trained_further_from_the_rows_inside_it(run):
    toy.write_pairs(Path("new.tsv"), [("stale bugs", "all_of(stale(), bugs())")])
    run("train", "new.tsv", "--from", V1 / "transformer-model", "-o", "new", *SHORT)
    nlp = spacy.load("new/model-best")
    assert str(nlp("issues assigned to the intern")._.semgraph) == "assigned_to('u2')"
    assert b"intern" not in Path("new/model-best/semgraph/inventory").read_bytes()
