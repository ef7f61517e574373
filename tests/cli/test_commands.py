import json
from pathlib import Path

import pytest
import spacy
import toy

from spacy_semgraph import make_example
from spacy_semgraph.pipeline.pairs import read_pairs
from spacy_semgraph.training import loop, planning

BAD = "lock it\tlock(door())\nopen it\tunlock(door()\nno program\nfine\tlock(door())\nhm\tf(1))\n"


@pytest.fixture
def pairs(tmp_path):
    return toy.write_pairs(tmp_path / "pairs.tsv")


def test_train_then_further_with_a_new_function(run, pairs):
    Path("other.txt").write_text("what time is it\ntell me a joke\n")
    options = ["--out-of-scope", "other.txt", "--training.max_steps", 120]
    result = run("train", pairs, "--output", "old", *toy.FLAGS, *options)
    assert "dev exact match" in result.stdout
    assert spacy.load("old/model-best").meta["performance"]["semgraph_exact"] > 0.5
    toy.write_pairs(
        Path("new.tsv"), [(f"reboot the {d}", f"reboot(device='{d}')") for d in toy.DEVICES[:5]]
    )
    further = ["--training.max_steps", 80, "--training.optimizer.learn_rate", 0.005]
    run("train", "new.tsv", "--from", "old/model-best", "--output", "new", *further)
    lines = run("parse", "new/model-best", "reboot the tv", "turn off the tv").stdout.splitlines()
    assert lines == ["reboot(device='tv')", "switch(device='tv', on=False)"]
    compared = run("evaluate", "old", "new.tsv", "--against", "new", "--max-broken", 4, code=1)
    assert "Broken: 5 rows" in compared.stdout
    assert (
        "Mended: 5 rows"
        in run("evaluate", "new", "new.tsv", "--against", "old", "--max-broken", 0).stdout
    )


@pytest.mark.parametrize("written", [False, True])
def test_further_training_never_forgets_a_concept_in_silence(run, pairs, written):
    run("check", pairs, "--write-grammar", "g.txt")
    flags = [
        *toy.FLAGS,
        "--training.max_steps",
        1,
        "--no-keep-rows",
        *["--grammar", "g.txt"] * written,
    ]
    run("train", pairs, "--output", "old", *flags)
    toy.write_pairs(Path("new.tsv"), [("reboot", "reboot()")])
    assert "set_timer" in run("train", "new.tsv", "--from", "old", "--output", "new", code=1).stderr


def test_a_written_grammar_gains_what_new_rows_need(run):
    Path("g.txt").write_text("door() -> thing\nlock, unlock(thing) -> act\nroot act\n")
    toy.write_pairs(Path("old.tsv"), toy.PAIRS[-6:])
    one = ["--training.max_steps", 1]
    run("train", "old.tsv", "--grammar", "g.txt", "--output", "m", *toy.FLAGS, *one)
    toy.write_pairs(Path("new.tsv"), [("lock the gate", "lock(gate())")])
    assert "gate() -> thing" in run("train", "new.tsv", "--from", "m", "--output", "m", *one).stderr


def test_train_names_every_bad_row_and_stops(run):
    Path("bad.tsv").write_text(BAD)
    result = run("train", "bad.tsv", "--output", "m", *toy.FLAGS, code=1)
    assert all(f"bad.tsv:{line}:" in result.stderr for line in (2, 3, 5))
    assert "--skip-bad-rows" in result.stderr
    assert not Path("m").exists()
    run(
        "train",
        "bad.tsv",
        "--output",
        "m",
        *toy.FLAGS,
        "--skip-bad-rows",
        "--training.max_steps",
        2,
    )
    assert spacy.load("m/model-best").get_pipe("semgraph").labels


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--preset", "huge"], "bilstm"),
        (["--lang", "klingon"], "klingon"),
        (["--epochs", "3"], "--epochs"),
        (["--training.max_steps", "0"], "max_steps"),
        (["--nothing.here", "1"], "nothing -> here"),
        (["--training.eval_frequency", "0"], "eval_frequency"),
        (["--initialize.components.semgraph.positions", "0"], "position"),
        (["--grammar", "gone.txt"], "gone.txt"),
        (["--from", "gone"], "gone"),
        (["--gpu-id", "99"], "GPU"),
    ],
)
def test_bad_options_get_a_message(run, pairs, options, message):
    assert message in run("train", pairs, "--output", "m", *options, code=1).stderr


def test_an_interruption_leaves_a_model(run, pairs, monkeypatch):
    real = loop.train

    def interrupted(*args):
        yield next(real(*args))
        raise KeyboardInterrupt

    monkeypatch.setattr(loop, "train", interrupted)
    run("train", pairs, "--output", "m", *toy.FLAGS, code=130)
    assert spacy.load("m/model-best")("lock the door")._.semgraph is not None


def test_the_steps_follow_the_size_of_the_file():
    passes = [planning.plan_steps(n, 16) * 16 / n for n in (50, 500, 50_000)]
    assert passes[0] > 50 > passes[1] > 20 > 4 > passes[2] >= 2


def test_no_row_is_held_out_that_training_needs(pairs):
    toy.write_pairs(pairs, [*toy.PAIRS, ("panic", "alarm()")])
    rows = read_pairs(pairs).rows
    for seed in range(20):
        train, dev = planning.hold_out(rows, seed)
        assert len(dev) == len(rows) // 10 == len(rows) - len(train)
        assert train[-1].text == "panic"


def test_a_repeated_sentence_is_never_on_both_sides(pairs):
    train, dev = planning.hold_out(read_pairs(toy.write_pairs(pairs, toy.PAIRS * 3)).rows, 0)
    assert dev
    assert {row.text for row in dev}.isdisjoint(row.text for row in train)


def test_a_trained_model_learns_on_in_code(run, pairs):
    run("train", pairs, "--output", "m", *toy.FLAGS, "--training.max_steps", 2)
    nlp = spacy.load("m/model-best")
    optimizer, examples = nlp.resume_training(), [make_example(nlp, *toy.PAIRS[-1])]
    losses = [nlp.update(examples, sgd=optimizer)["semgraph"] for _ in range(15)]
    assert losses[-1] < losses[0] / 2


def test_parse_gives_a_line_for_each_line(run, home_path):
    stdin = b"lock the door\r\n\nset a timer\n\xff\nstop the fan"
    result = run("parse", home_path, stdin=stdin)
    assert result.stdout == "lock(door())\n\n\n\nswitch(device='fan', on=False)\n"
    assert [line[:7] for line in result.stderr.splitlines()] == ["Line 2:", "Line 3:", "Line 4:"]


def test_parse_formats(run, home_path):
    calls = json.loads(run("parse", home_path, "stop the fan", "--format", "calls").stdout)
    assert calls == {"name": "switch", "arguments": {"device": "fan", "on": False}}
    Path("log.jsonl").write_text(
        run("parse", home_path, "stop the fan", "set a timer", "--format", "jsonl").stdout
    )
    assert 0 < json.loads(Path("log.jsonl").read_text().splitlines()[0])["confidence"] < 1
    assert "100.0%" in run("evaluate", home_path, "log.jsonl").stdout
    assert "funql" in run("parse", home_path, "x", "--format", "xml", code=1).stderr


def test_evaluate_counts_every_row(run, home_path):
    rows = "lock the door\tlock(door())\nlock the door\tbolt(door())\nlock the door\tlock(door(\n"
    Path("test.tsv").write_text(rows + "stop the fan\tswitch(on=False, device='fan')\n")
    result = run(
        "evaluate", home_path, "test.tsv", "-o", "out/m.json", "--report", "r.html", "--errors"
    )
    metrics = json.loads(Path("out/m.json").read_text())
    assert (metrics["semgraph_exact"], metrics["rows"]) == (0.5, 4)
    assert "test.tsv:3" in result.stderr
    assert "bolt(door())" in result.stdout
    assert "bolt" in Path("r.html").read_text("utf-8")


def test_an_out_of_scope_row_is_right_if_it_gets_no_program(run, home_path):
    Path("test.tsv").write_text("lock the door\tlock(door())\n")
    Path("other.txt").write_text("???\nstop the fan\n")
    files = ["test.tsv", "--out-of-scope", "other.txt"]
    out = run("evaluate", home_path, *files, "--errors", "-o", "m.json", "--report", "r").stdout
    assert "2 of 3 right" in Path("r").read_text("utf-8")
    both = run("evaluate", home_path, *files, "-o", "r", "--report", "r", code=1)
    assert "give each its own file" in both.stderr
    assert json.loads(Path("m.json").read_text())["semgraph_exact"] == 2 / 3
    assert "66.7%, 2 of 3 rows" in out
    assert "other.txt:2" in out and "other.txt:1" not in out
    spacy.load(home_path, config={"components.semgraph.threshold": 1.0}).to_disk("wary")
    gate = ["--against", "wary", "--max-broken", 0]
    assert "Broken: 1 row.\nother.txt:2" in run("evaluate", home_path, *files, *gate, code=1).stdout


@pytest.mark.parametrize("program", [r"f('\ud800')", r"f({'\udfff': 1})"])
def test_half_a_character_in_a_program_is_named(run, program):
    Path("pairs.tsv").write_text(f"fine\tf('a')\nodd\t{program}\n")
    result = run("convert", "pairs.tsv", "out.spacy", code=1)
    assert "pairs.tsv:2: The program holds U+D" in result.stderr


def test_a_huge_out_of_scope_line_is_named(run, pairs):
    Path("other.txt").write_text("hello\n" + "a " * 600_000)
    result = run("train", pairs, "-o", "m", *toy.FLAGS, "--out-of-scope", "other.txt", code=1)
    assert "other.txt:2: The sentence is longer" in result.stderr


def test_convert_keeps_every_row(run, pairs):
    run("convert", pairs, "a.spacy")
    run("convert", "a.spacy", "b.jsonl")
    rows = [json.loads(line) for line in Path("b.jsonl").read_text().splitlines()]
    assert [(row["text"], row["program"]) for row in rows] == toy.PAIRS
    assert "input too" in run("convert", "b.jsonl", "b.jsonl", code=1).stderr
    Path("junk.spacy").write_text("junk")
    assert "junk.spacy" in run("convert", "junk.spacy", "c.jsonl", code=1).stderr


def test_check_reports_each_kind_of_fault(run, pairs):
    extra = [
        ("turn on the fan", "switch(device='fan', on=False)"),
        ("start the oven", "swich(device='oven', on=True)"),
        ("word " * 200, "lock(door())"),
        ("open it", "unlock(door()"),
        ("lock and unlock", "both(lock(door()), unlock(door()))"),
        ("lock then unlock", "both(unlock(door()), lock(door()))"),
    ]
    toy.write_pairs(pairs, toy.PAIRS + extra)
    out, n = run("check", pairs, code=1).stdout, len(toy.PAIRS)
    assert f"pairs.tsv:{n + 1}: The same sentence" in out
    assert f"pairs.tsv:{n + 2}: 'swich' occurs only once. Is it a typo for 'switch'" in out
    assert f"pairs.tsv:{n + 3}: The text is longer" in out
    assert f"pairs.tsv:{n + 4}:" in out and "^" in out
    assert "seems free in: both" in out


def test_the_induced_grammar_can_be_passed_back(run, pairs):
    run("check", pairs, "--write-grammar", "g.txt")
    run("check", pairs, "--grammar", "g.txt")
    edited = Path("g.txt").read_text().replace("level: number", "level: 5 | 10")
    Path("g.txt").write_text(edited)
    assert "breaks the grammar" in run("check", pairs, "--grammar", "g.txt", code=1).stdout
    run("check", pairs, "--write-grammar", "g.txt", code=1)
    assert Path("g.txt").read_text() == edited


def test_a_grammar_from_functions_trains(run):
    Path("app.py").write_text("def switch(device: str, on: bool) -> None: ...\n")
    toy.write_pairs(Path("p.tsv"), toy.PAIRS[:32])
    run("train", "p.tsv", "--grammar", "app.py", "-o", "m", *toy.FLAGS, "--training.max_steps", 48)
    assert run("parse", "m", "stop the fan").stdout == "switch(device='fan', on=False)\n"
