import gzip

import pytest

from spacy_semgraph.datafiles import limits
from spacy_semgraph.errors import DataError

ROW = '{"text": "a", "program": "f()"}\n'
DEEP = "[" * 50_000 + "]" * 50_000


def test_size_on_disk_and_decompressed(refusal, workbook, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 50_000)
    assert "50,000 bytes." in refusal("a\tf()\n" * 10_000)
    assert "once decompressed" in refusal(gzip.compress(bytes(10**6)))
    assert "once decompressed" in refusal(workbook(Data=[["a" * 30_000, "b" * 30_000]]))


@pytest.mark.parametrize(("limit", "words"), [("MAX_ROWS", "rows"), ("MAX_CELLS", "limit of 5")])
def test_counts(refusal, workbook, monkeypatch, limit, words):
    monkeypatch.setattr(limits, limit, 5)
    as_list = "[" + ",".join([ROW] * 9) + "]"
    for content in ["a\tf()\n" * 9, ROW * 9, as_list, workbook(Data=[["a", "f()"]] * 9)]:
        assert words in refusal(content)


@pytest.mark.parametrize(
    ("content", "name", "words"),
    [
        ("a" * limits.MAX_LINE + "\tf()", "a.tsv", "characters in a line"),
        ("a\tf()" + "\tb" * limits.MAX_COLUMNS, "a.tsv", "columns"),
        (DEEP, "a.json", "100 levels"),
        ("[" * 101 + "]" * 101, "a.json", "100 levels"),
        ("nlu: " + DEEP, "a.yml", "nesting"),
        ("nlu: " + "[" * 101 + "]" * 101, "a.yml", "100 levels"),
    ],
    ids=["line", "columns", "very deep json", "deep json", "very deep yaml", "deep yaml"],
)
def test_shape(read, content, name, words):
    try:
        problems = read(content, name).problems
    except DataError as error:
        problems = error.problems
    assert words in problems[0].cause


def test_one_bad_json_line_spoils_no_other(read):
    long = ROW.replace('"a"', '"' + "a" * (limits.MAX_LINE + 1) + '"')
    table = read(ROW * 2 + DEEP + "\n" + long + '{"text": ' + "9" * 5000 + "}\n" + ROW)
    assert [row.line for row in table.rows] == [1, 2, 6]
    assert [problem.line for problem in table.problems] == [3, 4, 5]


@pytest.mark.parametrize("unit", ["(,", '"', '",', " ", "[a](", "('", "[ ", '\t" ', '"\\'])
@pytest.mark.parametrize(
    ("before", "start"),
    [
        ("text,program\n" + "a b,f()\n" * 9, ""),
        ("text,program\n" + "a b,f()\n" * 9, "a,f("),
        ("text\tprogram\n" + "a b\tf()\n" * 9, ""),
        (ROW.replace('"a"', '"a b"') * 9, ""),
        ("nlu:\n- intent: a\n  examples: |\n    - a b\n", "    - "),
    ],
    ids=["csv", "csv program", "tsv", "jsonl", "rasa"],
)
def test_a_long_repetitive_line_spoils_no_other_row(read, before, start, unit):
    try:
        assert read(before + start + unit * (90_000 // len(unit)) + "x").rows[0].text == "a b"
    except DataError as error:
        assert "past the limit of 1,000 columns" in str(error)
        assert before[len("text")] in unit  # only the delimiter makes columns
