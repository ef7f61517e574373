import json
from pathlib import Path

import pytest
import spacy
from typer.testing import CliRunner

from benchmarks import anchors
from spacy_semgraph import SemGraph
from spacy_semgraph.corpora import steps
from spacy_semgraph.corpora.__main__ import app
from spacy_semgraph.corpora.corpus import Answer, Corpus
from spacy_semgraph.corpora.geoquery.spans import Anchored
from spacy_semgraph.corpora.scoring import AnswerKey
from spacy_semgraph.datafiles import Row, Table
from spacy_semgraph.pipeline.pairs import parse_table, read_pairs
from spacy_semgraph.program import Anchor

STORED = Path(__file__).parents[1] / "stored" / "v1" / "model"

# Each row's case, program and answer, and the parser's program.
ROWS = {
    "same": ("a", "i_run()", "I_RUN", "i_run()"),
    "unreadable": ("b", "i_run(", "I_RUN", None),
    "same answer": ("a", "i_twice(i_run())", "I_RUN I_RUN", "i_and(i_run(), i_run())"),
    "fails": ("b", "i_run()", "", "i_fly()"),
    "no parse": ("c", "i_run()", "I_RUN", None),
}


def invoke(*args):
    return CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False)


def convert(monkeypatch, name, folder):
    numbered = dict(enumerate(ROWS.items(), 1))
    rows = [Row(text, row[1], "test.tsv", line) for line, (text, row) in numbered.items()]
    pairs = parse_table(Table(rows), "funql")
    corpus = Corpus(train=pairs, dev=None, test=pairs, groups={"ab": ["a", "b"]})
    corpus.cases = {line: row[0] for line, (_, row) in numbered.items()}
    if name == "scan":
        corpus.answers = {line: Answer(row[2]) for line, (_, row) in numbered.items()}
        corpus.questions = [("same", Answer("I_RUN")), ("same", Answer("I_WALK"))]
    monkeypatch.setattr(steps, "load_corpus", lambda *_: corpus)
    assert invoke("convert", name, "iid", folder, folder).exit_code == 0


def test_a_run_is_recorded_and_scored_by_case_and_by_answer(tmp_path, monkeypatch):
    convert(monkeypatch, "scan", tmp_path)
    commands, parsed = [], []

    def parse_pairs(nlp, rows):
        texts = [row.text for row in rows]
        parsed.extend(texts)
        programs, nothing = (ROWS[text][3] for text in texts), SemGraph(None, status="no_parse")
        return [SemGraph.from_funql(program) if program else nothing for program in programs]

    monkeypatch.setattr(steps, "_run", lambda command: commands.append(command) or (0, 1))
    monkeypatch.setattr(steps, "parse_pairs", parse_pairs)
    monkeypatch.setattr("spacy_semgraph.training.scoring.parse_pairs", parse_pairs)
    monkeypatch.setattr(steps, "load", lambda *_, **__: spacy.load(STORED))
    invoke("train", tmp_path, "--seed", 3, "--training.max_steps", 5, "-o", tmp_path / "out")
    assert commands[0][-5:] == ["--seed", "3", "--skip-bad-rows", "--training.max_steps", "5"]
    invoke("score", tmp_path, tmp_path / "out/model-best", "--output", tmp_path / "m.json")
    scores = json.loads((tmp_path / "m.json").read_bytes())
    assert len(parsed) == 4 + 2
    assert (scores["rows"], scores["semgraph_exact"], scores["denotation"]) == (5, 0.2, 0.4)
    assert scores["cases"] == {
        "a": {"rows": 2, "exact": 0.5, "denotation": 1},
        "b": {"rows": 2, "exact": 0, "denotation": 0},
        "c": {"rows": 1, "exact": 0, "denotation": 0},
    }
    assert scores["groups"] == {"ab": {"rows": 4, "exact": 0.25, "denotation": 0.5}}
    assert scores["answers_only"] == {"rows": 2, "denotation": 0.5}
    assert (scores["seed"], scores["preset"]) == (3, "small")
    assert {"training_seconds", "peak_memory_mb", "confidence_auroc"} <= set(scores)
    assert scores["trained_with"] == scores["scored_with"] and scores["scored_with"]["cpu"]


@pytest.mark.parametrize(("name", "reported"), [("cfq", True), ("slog", False)])
def test_slog_alone_gets_no_report(tmp_path, monkeypatch, name, reported):
    convert(monkeypatch, name, tmp_path)
    assert invoke("score", tmp_path, STORED, "-o", tmp_path / "m.json").exit_code == 0
    assert "denotation" not in json.loads((tmp_path / "m.json").read_bytes())
    assert (tmp_path / "m.html").exists() == reported


def test_a_failed_training_passes_its_status_on_and_records_nothing(tmp_path, monkeypatch):
    convert(monkeypatch, "cogs", tmp_path)
    monkeypatch.setattr(steps, "_run", lambda _: (130, 1))
    assert invoke("train", tmp_path, "--output", tmp_path).exit_code == 130
    assert not (tmp_path / "run.json").exists()


def test_scoring_needs_a_converted_folder(tmp_path):
    result = invoke("score", tmp_path, STORED, "-o", tmp_path / "m.json")
    assert result.exit_code == 1
    assert "convert the split first" in result.output


def test_gold_programs_give_the_converted_answers(corpora, tmp_path):
    steps.convert("geoquery", "length", corpora, tmp_path)
    key, rows = AnswerKey.from_disk(tmp_path), read_pairs(tmp_path / "test.spacy").rows
    assert sum(key.gives(r.graph, a) for r, a in zip(rows, key.answers, strict=True)) == 280
    assert not key.gives(rows[0].graph, key.answers[-1])


def test_anchors_are_compared_with_the_words_of_their_concept():
    row = read_pairs(STORED / "rows" / "train.spacy").rows[0]
    found = anchors.anchor(spacy.load(STORED), row.text, str(row.graph))
    concept, at = found[0]
    spans = [(concept, Anchor(at, at + 1)), ("other", Anchor(0, len(row.text)))]
    given = Anchored(row.text, str(row.graph), spans)
    assert anchors.are_on_their_words(spacy.load(STORED), given) == [True, False]
