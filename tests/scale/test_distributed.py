import inspect
import json
import os
import re
import signal
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
import spacy
import torch
import toy
from spacy.cli._util import app
from typer.testing import CliRunner

from spacy_semgraph import SemGraphError
from spacy_semgraph.cli import parse_corpus
from spacy_semgraph.scale import distributed, shards

ray = pytest.importorskip("ray")
pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")

TEXTS = [text for text, _ in toy.PAIRS]
BAD_LINES = {
    b'{"text": "stop the': "not JSON",
    b'{"text": "caf\xe9"}': "not UTF-8",
    b"": "blank",
    b"[1, 2]": "not a JSON object",
    b"[" * 100_000: "not JSON",
    b"{}": "no column 'text'",
    b'{"text": null}': "is null",
    b'{"text": 5}': "of type int",
    b'{"text": "%s"}' % (b"a" * 501): "nlp.max_length is 500",
    b'{"text": "raise"}': "RuntimeError: as asked",
    b'{"text": "\\ud800"}': "Parsing raised",
}


@pytest.fixture(scope="module")
def cluster():
    with distributed.connected("local", 2):
        yield


def command(*args, code):
    arguments = ["semgraph", "parse-corpus", *map(str, args)]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def read_json(folder):
    parts = sorted(folder.glob("*.jsonl"))
    return [json.loads(line) for part in parts for line in part.read_bytes().splitlines()]


def wait_for(condition, run):
    deadline = time.monotonic() + 180
    while not condition():
        assert not run.done(), run.result()
        assert time.monotonic() < deadline
        time.sleep(0.05)


def watched(model, log):
    """A loader that logs its calls, and whose pipeline waits or fails on certain texts."""

    def load():
        with (log / "loads").open("a") as file:
            print(os.getpid(), torch.get_num_threads(), file=file)
        nlp = spacy.load(model)
        nlp.max_length = 500
        tokenizer = nlp.tokenizer

        def tokenize(text):
            if text == "raise":
                raise RuntimeError("as asked")
            if text == "wait":
                with (log / "waits").open("a") as file:
                    print(os.getpid(), file=file)
                while not (log / "go").exists():
                    time.sleep(0.05)
            return tokenizer(text)

        nlp.tokenizer = tokenize
        return nlp

    return load


def test_a_killed_worker_and_bad_rows_lose_and_double_nothing(cluster, home, home_path, tmp_path):
    texts = [*TEXTS, *TEXTS]
    texts[105] = "wait"
    good = [
        json.dumps({"id": [i, str(i), {"n": i}][i % 3], "text": t}) for i, t in enumerate(texts)
    ]
    files = [tmp_path / "a.jsonl", tmp_path / "b.jsonl", tmp_path / "c.parquet"]
    files[0].write_text("\n".join(good))
    files[1].write_bytes(b"\n".join([*BAD_LINES, b'{"text": "stop the fan"}\n']))
    table = pa.table({"text": [None, "raise", *TEXTS], "row": range(len(TEXTS) + 2)})
    pq.write_table(table, files[2], row_group_size=7)
    output, waits, loads = tmp_path / "out", tmp_path / "waits", tmp_path / "loads"

    with ThreadPoolExecutor() as pool:
        load = watched(home_path, tmp_path)
        run = pool.submit(distributed.parse_corpus, load, files, output, workers=2, batch_size=10)
        try:
            wait_for(lambda: waits.exists() and waits.read_text().endswith("\n"), run)
            wait_for(lambda: len(loads.read_text().splitlines()) == 2, run)
            written = {row["row"] for row in read_json(output) if row["file"] == str(files[0])}
            victim = waits.read_text().strip()
            os.kill(int(victim), signal.SIGKILL)
        finally:
            (tmp_path / "go").touch()
        counts = run.result()

    assert written and written.isdisjoint(range(101, 111))
    first, second = waits.read_text().split()
    assert first == victim != second
    pids, threads = zip(*map(str.split, loads.read_text().splitlines()), strict=True)
    assert len(pids) == len(set(pids)) == 3
    assert victim in pids[:2] and second in pids and set(threads) == {"1"}

    rows = read_json(output)
    places = [(str(files[0]), i + 1) for i in range(len(good))]
    places += [(str(files[1]), i + 1) for i in range(len(BAD_LINES) + 1)]
    assert [(row["file"], row["row"]) for row in rows] == places
    graphs = {doc.text: doc._.semgraph for doc in home.pipe(set(texts))}
    for row, line in zip(rows, good, strict=False):
        graph = graphs[row["text"]]
        assert {"id": row["id"], "text": row["text"]} == json.loads(line)
        assert (row["program"], row["error"]) == (str(graph) or None, None)
        assert row["confidence"] == pytest.approx(graph.confidence, abs=1e-3)
    *bad, last = rows[len(good) :]
    for row, cause in zip(bad, BAD_LINES.values(), strict=True):
        assert (row["status"], row["program"]) == ("error", None) and cause in row["error"]
    assert bad[1]["raw"] == '{"text": "caf\\xe9"}'
    assert last["program"] == "switch(device='fan', on=False)"

    found = pq.read_table(sorted(output.glob("*.parquet"))).to_pydict()
    assert found["text"] == table["text"].to_pylist()
    assert found["row"] == [i + 1 for i in found["input_row"]] == list(range(1, len(table) + 1))
    assert found["program"] == [None, None, *(str(graphs[text]) or None for text in TEXTS)]
    assert counts == Counter([*(row["status"] for row in rows), *found["status"]])
    assert [path.name for path in output.glob("_*")] == ["_SUCCESS"]


def test_the_local_ray_is_on_loopback_without_an_api_server(cluster):
    assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
    assert "dashboard" not in ray._private.worker._global_node.all_processes


def test_a_model_that_cannot_be_loaded(cluster, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "stop the fan"}\n')
    (tmp_path / "notes.txt").touch()
    said = command(tmp_path / "none", tmp_path, "--output", tmp_path / "out", code=1)
    assert "Error: Cannot load the model" in said and "notes.txt is passed over" in said
    assert list((tmp_path / "out").iterdir()) == []


def test_more_threads_than_there_are_cpus(cluster, home_path, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "stop"}\n')
    flags = ["--output", tmp_path / "out", "--threads", 3]
    assert "needs 3 CPUs, and Ray has 2" in command(
        home_path, tmp_path / "in.jsonl", *flags, code=1
    )


def test_a_shard_is_tried_three_times(tmp_path):
    assert len({distributed._claim(tmp_path, "part") for _ in range(3)}) == 3
    with pytest.raises(SemGraphError, match="3 workers died"):
        distributed._claim(tmp_path, "part")


def test_json_values_are_copied_and_names_never_meet(tmp_path):
    kept = '"n": 1e999, "n": 0.10000000000000000001, "o": {"row": "},"}, "text": "é"'
    path = tmp_path / "a.jsonl"
    path.write_bytes(f'\ufeff {{{kept} , "program": 1, "input_program": 2}} \r\n'.encode())
    shards.read(*shards.cut(path, 5), "text").write(tmp_path / "out")
    expected = f'{{{kept}, "input_program": 1, "input_input_program": 2, "file": '
    assert (tmp_path / "out").read_text("utf-8").startswith(expected)


def test_parquet_types_are_kept_and_bad_cells_are_named(tmp_path):
    text = pa.array([b"ok", b"caf\xe9"]).view(pa.string())
    table = pa.table({"text": text, "price": [Decimal("1.10"), None], "tags": [[1], []]})
    pq.write_table(table, tmp_path / "a.parquet")
    (shard,) = shards.cut(tmp_path / "a.parquet", 5)
    for column, cause in [("text", "not UTF-8"), ("tags", "of type list"), ("x", "no column")]:
        shards.read(shard, column).write(tmp_path / "out")
        found = pq.read_table(tmp_path / "out")
        assert found.select(table.column_names).equals(table)
        assert cause in found["error"][1].as_py()


def test_two_parquet_columns_with_the_name_of_the_text_are_refused(tmp_path):
    pq.write_table(pa.table([["a"], ["b"]], names=["text", "text"]), tmp_path / "a.parquet")
    with pytest.raises(SemGraphError, match="several columns named 'text'"):
        shards.read(*shards.cut(tmp_path / "a.parquet", 5), "text")


def test_shards_of_a_large_row_group(tmp_path):
    pq.write_table(pa.table({"n": range(140_000)}), tmp_path / "a.parquet")
    tables = [shards.read(s, "text").table for s in shards.cut(tmp_path / "a.parquet", 50_000)]
    assert pa.concat_tables(tables)["n"].to_pylist() == list(range(140_000))


@pytest.mark.parametrize(
    ("name", "output", "message"),
    [
        ("a.jsonl", ".", "is not an empty folder"),
        ("a.jsonl", "a.jsonl", "is not an empty folder"),
        ("a.parquet", "out", "Cannot read"),
        ("a.csv", "out", "its name does not end in"),
    ],
)
def test_refusals(tmp_path, name, output, message):
    (tmp_path / name).write_text("{}\n")
    assert message in command("model", tmp_path / name, "--output", tmp_path / output, code=1)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_the_error_without_ray_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(SemGraphError, match=r"spacy-semgraph\[ray\]"):
        distributed.parse_corpus(spacy.blank, [], tmp_path)


def test_ray_is_imported_only_on_use():
    for module in (parse_corpus, distributed, shards):
        assert not re.search(r"^(import|from) (ray|pyarrow)", inspect.getsource(module), re.M)
