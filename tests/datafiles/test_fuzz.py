"""Whatever a file holds, a reader returns or raises DataError, and damage stays where it is."""

import contextlib
import csv
import gzip
import io
import json
import random
import zipfile

import pytest

from spacy_semgraph.datafiles import ReadOptions, read_catalog, read_table
from spacy_semgraph.errors import DataError

ROUNDS = 100
SEEDS = {
    "a.tsv": 'Title\ntext\tprogram\n"a ""b"""\tf(1)\nc d\t[IN:A c [SL:B d ] ]\n',
    "a.csv": 'sep=,\nid,text,program\n1,"a, b",f(1, "x")\n2,c d,"g(\n)"\n',
    "catalog.csv": "slot;phrase;value\ncity;new york;NYC\n",
    "a.jsonl": '{"text": "a b", "program": "f()"}\n{"text": "c", "program": {"name": "g"}}\n',
    "a.json": '{"data": [["a b", "f()"],\n ["c d", "g()"]], "n": {"a": [1]}}',
    "a.yml": 'nlu:\n- intent: a\n  examples: |\n    - b [c](d) [e]{"entity": "f"}\n- regex: g\n',
}
PIECES = [
    *(bytes([byte]) for byte in b"\t\n\r ,;:|\"'()[]{}#-*&!\\\x00\xe9\xff"),
    *(b"\xef\xbb\xbf", b"\xff\xfe", b"null", b"text", b"program", b"\\ud800", b"---\n"),
]
OPTIONS = [
    *[{}] * 6,
    *({"text_column": "2"}, {"program_column": "program"}, {"sheet": "data"}),
    *({"delimiter": ","}, {"delimiter": " "}, {"encoding": "utf-16"}),
]
KEYS = "text program messages role content tool_calls function name arguments type slot phrase"
LEAVES = [None, True, 1.5, "", "a b", "f()", "user", "assistant", "tool_use", "{}"]


def mutate(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 5)):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 0, 1, 4, 20])
        data[start:end] = rng.choice([b"", data[start:end] * 2, *rng.sample(PIECES, 3)])
    return bytes(data)


def random_json(rng, depth):
    kind = rng.randrange(4) if depth else 0
    size = range(rng.randrange(4))
    if kind == 0:
        return rng.choice(LEAVES)
    if kind == 1:
        return [random_json(rng, depth - 1) for _ in size]
    return {rng.choice(KEYS.split()): random_json(rng, depth - 1) for _ in size}


def try_readers(path, rng):
    """Whether either reader got anything."""
    found = []
    options = {"programs": path} if rng.random() < 0.05 else rng.choice(OPTIONS)
    with contextlib.suppress(DataError):
        table = read_table(path, ReadOptions(**options))
        assert table.rows or table.problems
        assert all(row.text and row.program and row.line > 0 for row in table.rows)
        found += table.rows
    with contextlib.suppress(DataError):
        entries = read_catalog(path, print)
        assert all(slot and phrase for slot, phrase, _ in entries)
        found += entries
    return bool(found)


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_text(write, name):
    rng = random.Random(0)
    read = [try_readers(write(mutate(SEEDS[name].encode(), rng), name), rng) for _ in range(ROUNDS)]
    assert ROUNDS / 20 < sum(read) < ROUNDS


@pytest.mark.parametrize("row", ["{}\t{}", "{},{}", '{{"text": "{}", "program": "{}"}}'])
def test_a_damaged_line_spoils_no_other(read, row):
    rng = random.Random(0)
    rows = [(f"dim lamp {number}", f"dim(lamp, {number})") for number in range(9)]
    for _ in range(ROUNDS):
        lines, at = [row.format(*pair) for pair in rows], rng.randrange(1, len(rows))
        cut = rng.randrange(len(lines[at]))
        lines[at] = lines[at][:cut] + rng.choice("\t,;\"'()[]{}\\") + lines[at][cut + 1 :]
        table = read("\n".join(lines))
        others = [(found.text, found.program) for found in table.rows if found.line != at + 1]
        assert others == rows[:at] + rows[at + 1 :]
        assert at + 1 in [found.line for found in [*table.rows, *table.problems]]


def test_a_gzip_file_that_is_cut_short_is_refused(refusal):
    data = gzip.compress(SEEDS["a.tsv"].encode(), mtime=0)
    for end in range(2, len(data)):
        assert "damaged or cut short" in refusal(data[:end])


def test_any_json_shape(read):
    """A value of any shape, wherever it stands in a row, leaves the other rows as they are."""
    rng = random.Random(0)
    pair = {"text": "a b", "program": "f()"}
    chat = {
        "messages": [{"role": "user", "content": "a b"}, {"role": "assistant", "content": "f()"}]
    }
    for _ in range(ROUNDS):
        reply = {key: random_json(rng, 3) for key in ("content", "tool_calls")}
        odd = [{"role": "user", "content": random_json(rng, 2)}, {"role": "assistant", **reply}]
        for good, other in ((pair, random_json(rng, 4)), (chat, {"messages": odd})):
            flags = {"text_column": "text", "program_column": "program"} if good is pair else {}
            table = read(json.dumps([good, good, good, other]), "a.json", **flags)
            assert [(row.text, row.program) for row in table.rows[:3]] == [("a b", "f()")] * 3
            assert table.rows[3:] or table.problems or table.notes


def test_any_document(write):
    rng, read = random.Random(0), []
    for _ in range(ROUNDS):
        read.append(try_readers(write(json.dumps(random_json(rng, 4)), "a.json"), rng))
        nlu = {"nlu": [{"intent": "a", "examples": random_json(rng, 3)}]}
        read.append(try_readers(write(json.dumps(nlu), "a.yml"), rng))
    assert ROUNDS / 20 < sum(read) < 2 * ROUNDS


def test_damaged_workbook(write, workbook):
    rng = random.Random(0)
    with zipfile.ZipFile(io.BytesIO(workbook(Data=[["a b", "f()"], [1, "g()"]]))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    read = []
    for _ in range(ROUNDS // 5):
        damaged, buffer = rng.choice(sorted(parts)), io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, data in parts.items():
                archive.writestr(name, mutate(data, rng) if name == damaged else data)
        read.append(try_readers(write(buffer.getvalue()), rng))
    assert any(read) and not all(read)


@pytest.mark.parametrize("delimiter", ",;")
def test_whatever_the_csv_module_writes_comes_back(pairs, delimiter):
    rng = random.Random(0)

    def noise():
        return "".join(rng.choices("ab ,;\"'\t\n()[", k=rng.randrange(6)))

    for _ in range(ROUNDS):
        rows = [(f"a{noise().replace(')', '')}b", f"f({json.dumps(noise())})") for _ in range(3)]
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=delimiter).writerows([("text", "program"), *rows])
        assert pairs(buffer.getvalue()) == rows
