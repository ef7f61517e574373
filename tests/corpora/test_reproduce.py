import json
import re
import shutil
from pathlib import Path

import pytest

from spacy_semgraph import SemGraphError
from spacy_semgraph.corpora import load_corpus, pages, runs, steps

PAGE = Path(__file__).parents[2] / "docs" / "results.md"


def test_only_what_is_missing_is_done(tmp_path, monkeypatch):
    done = []

    def train(folder, output, preset, seed, flags):
        done.append(f"train {output.name}")
        output.mkdir(parents=True)
        record = {"preset": preset, "seed": seed, "arguments": flags, "when": len(done)}
        (output / steps.RECORD).write_text(json.dumps(record))

    def score(folder, model, output, gpu_id, overrides):
        done.append(f"score {model.name} {list(overrides)}")
        output.parent.mkdir(exist_ok=True)
        record = json.loads((model / steps.RECORD).read_bytes())
        output.write_text(json.dumps(record | {"overrides": overrides}))

    monkeypatch.chdir(tmp_path)
    for name, step in {"convert": lambda *_: None, "train": train, "score": score}.items():
        monkeypatch.setattr(steps, name, step)
    for run in runs.select(["geoquery-iid", "geoquery-iid-no_scip"]) * 2:
        runs.complete(run, tmp_path, -1)
    assert done == [
        "train geoquery-iid",
        "score geoquery-iid []",
        "score geoquery-iid ['components.semgraph.decoder', 'components.semgraph.thesis_only']",
    ]
    shutil.rmtree("training")
    Path("metrics/geoquery-iid.json").unlink()
    for run in runs.select(["geoquery-iid", "geoquery-iid-no_scip"]):
        runs.complete(run, tmp_path, -1)
    assert done[3:] == done[:3]
    with pytest.raises(SemGraphError, match=r"geoquery-iid\.json is of a run with"):
        runs.complete(runs.Run("geoquery", "iid", seed=5), tmp_path, -1)


def test_runs_have_distinct_names_and_an_unknown_one_is_refused():
    assert len({run.name for run in runs.RUNS}) == len(runs.RUNS)
    with pytest.raises(SemGraphError, match="cogs-gen"):
        runs.select(["cogz*"])


def test_the_tables_come_from_the_metrics_files_and_the_prose_stays(tmp_path):
    shutil.copytree(PAGE.with_name("metrics"), tmp_path / "metrics")
    for seed, suffix in enumerate(["", "-seed1", "-seed2"]):
        found = {"semgraph_exact": 0.5 + seed**2 / 100, "denotation": 0.25, "preset": "small"}
        found |= {"seed": seed, "training_seconds": 6000}
        (tmp_path / f"geoquery-template{suffix}.json").write_text(
            json.dumps(found | {"notes": ["/home/rows.csv"]})
        )
    page, before = tmp_path / "results.md", PAGE.read_text("utf-8")
    page.write_text(before, "utf-8")
    pages.write_tables(page, tmp_path)
    after = page.read_text("utf-8")
    changed = [line for line in after.splitlines() if line not in before.splitlines()]
    assert len(after.splitlines()) == len(before.splitlines())
    assert len(changed) == 3 and after.count("not run") == before.count("not run")
    assert re.search(r"\| 51.7 \(50.0–54.0\) \| \d.* \| small \| 1 / 3 / 1 \| 100 \|", changed[0])
    assert json.loads((tmp_path / "metrics" / "geoquery-template-seed2.json").read_text()) == found
    prose = [[x for x in text.splitlines() if not x.startswith("|")] for text in (before, after)]
    assert prose[0] == prose[1]


def test_a_figure_with_no_metrics_file_does_not_stay(tmp_path):
    page = tmp_path / "results.md"
    page.write_text("<!-- table: suite -->\n\n| a |\n| - |\n| `jobs-iid` | 500 | 12.5 |\n", "utf-8")
    pages.write_tables(page, tmp_path)
    assert "| `jobs-iid` | 500 | not run |" in page.read_text("utf-8")


def test_a_benchmarks_table_is_kept_with_its_commit_and_cpu(tmp_path):
    page = tmp_path / "performance.md"
    page.write_text(marker := "<!-- table: benchmark-a -->\n", "utf-8")
    with pytest.raises(SemGraphError, match="benchmark-a"):
        pages.write_tables(page, tmp_path)
    pages.save_table("a", [["Measure", "Time"], ["one"]], tmp_path)
    pages.write_tables(page, tmp_path)
    assert page.read_text("utf-8") == f"{marker}\n| Measure | Time |\n| --- | --- |\n| one |  |\n"
    kept = json.loads((tmp_path / "metrics" / "benchmark-a.json").read_text())
    assert kept.keys() == {"commit", "cpu", "table"}


@pytest.mark.parametrize("name", ["results.md", "performance.md", "value-types.md"])
def test_the_manuals_tables_are_those_of_its_metrics_files(tmp_path, name):
    shutil.copytree(PAGE.with_name("metrics"), tmp_path / "metrics")
    pages.write_tables(Path(shutil.copy(PAGE.with_name(name), tmp_path)), tmp_path)
    assert (tmp_path / name).read_bytes() == PAGE.with_name(name).read_bytes()


@pytest.mark.parametrize("split", ["length", "template"])
def test_a_hard_split_is_cut_from_the_training_rows(corpora, split):
    whole, hard = (load_corpus("geoquery", name, corpora) for name in (split, f"{split}_hard"))
    assert sorted(row.line for row in hard.train.rows + hard.test.rows) == [
        row.line for row in whole.train.rows
    ]
    train, test = (
        {tuple(t.name for t in row.graph.term.walk() if not t.is_leaf) for row in part.rows}
        for part in (hard.train, hard.test)
    )
    assert train and test and train.isdisjoint(test)
