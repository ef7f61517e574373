import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_semgraph import SemGraphError
from spacy_semgraph.cli import semgraph_cli
from spacy_semgraph.scale import shards
from spacy_semgraph.scale.folders import find_files

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")

ROW = '{"text": "stop"}\n'


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def put(name, content=ROW):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, "utf-8")
    return path


def output(path):
    [shard] = shards.cut(path, 5)
    shards.read(shard, "text").write(Path("out"))
    if shard.suffix == ".parquet":
        return pq.read_table("out").to_pylist()
    return list(map(json.loads, Path("out").read_text("utf-8").splitlines()))


def test_partition_columns_are_kept():
    columns = {"lang": "en", "day": "1/2 é", "status": None, "_id": "007"}
    table = pa.table({"text": ["stop"], **{k: pa.array([v], "string") for k, v in columns.items()}})
    pq.write_to_dataset(table, "corpus", partition_cols=list(columns))
    [parquet], _ = find_files(Path("corpus"))
    for path in (parquet, put(parquet.with_suffix(".jsonl"), ROW + "bad\n")):
        for row in output(path):
            assert [row[k] for k in ("lang", "day", "input_status", "_id")] == [*columns.values()]


def test_a_column_of_the_file_comes_before_its_folder():
    path = put("lang=en/a.jsonl", '{"text": "halt", "lang": "de"}\n')
    pq.write_table(pa.table({"text": ["halt"], "lang": ["de"]}), path.with_suffix(".parquet"))
    assert [output(p)[0]["lang"] for p in (path, path.with_suffix(".parquet"))] == ["de", "de"]


def test_hidden_folders_and_files_are_passed_over():
    for name in ("_temporary/0/a.jsonl", ".git/b.jsonl", "x/._c.jsonl", "x/c.jsonl"):
        put(f"_corpus/{name}")
    files, others = find_files(Path("_corpus"))
    assert files == [Path("_corpus/x/c.jsonl")]
    assert [path.name for path in others] == [".git", "_temporary", "._c.jsonl"]
    assert "starts with '_'" in others[Path("_corpus/_temporary")]
    assert find_files(Path("_corpus/x/._c.jsonl"))[0]


@pytest.mark.parametrize("content", [ROW, "\ufeff\n" + ROW * 2, '{"text": "cut\n' + ROW])
def test_json_lines_in_a_json_file(content):
    path = put("corpus/part-0.json", content)
    empty = put("corpus/part-1.json", "")
    assert find_files(path) == ([path], {}) and find_files(path.parent) == ([path, empty], {})
    assert output(path)[-1]["text"] == "stop"


@pytest.mark.parametrize("content", ['{\n "text": "stop"\n}', f"[\n{ROW}]", f"[{ROW.strip()}]"])
def test_one_json_document_is_named(content):
    with pytest.raises(SemGraphError, match="one JSON object a line"):
        find_files(put("a.json", content))


@pytest.mark.parametrize(
    ("source", "target"), [("a.jsonl", "s3://bucket/out"), ("gs://bucket/out", "out")]
)
def test_a_url_is_refused(source, target):
    put("a.jsonl")
    arguments = ["parse-corpus", "model", source, "--output", target]
    result = CliRunner().invoke(semgraph_cli, arguments, catch_exceptions=False)
    assert result.exit_code == 1 and "://bucket/out is not supported" in result.output
    assert list(Path().iterdir()) == [Path("a.jsonl")]
