import gzip
import io
import sys
import zipfile

ROWS = [("text", "program"), ("lamp on", "on(lamp)"), (42, "number(42)")]
PAIRS = [("lamp on", "on(lamp)"), ("42", "number(42)")]


def test_sheet_with_a_title_and_a_margin(read, workbook):
    table = read(workbook(Data=[["My data"], [], *[(None, *row) for row in ROWS], [None, "x"]]))
    assert [(row.text, row.program) for row in table.rows] == PAIRS
    assert [row.line for row in table.rows] == [4, 5]
    assert [problem.line for problem in table.problems] == [6]


def test_gzipped(pairs, workbook):
    assert pairs(gzip.compress(workbook(Data=ROWS))) == PAIRS


def test_the_sheet_with_pairs_is_found(read, workbook):
    table = read(workbook(About=[["Made by", "Kim"]], Data=ROWS, Empty=[]))
    assert len(table.rows) == 2
    assert "not 'About'" in table.notes[0]


def test_several_sheets_need_the_flag(pairs, refusal, workbook):
    data = workbook(Train=ROWS, Test=ROWS[:2])
    assert "'Train', 'Test'. Choose one with --sheet" in refusal(data)
    assert pairs(data, sheet="test") == pairs(data, sheet="2") == PAIRS[:1]
    assert "no sheet 'Dev'" in refusal(data, sheet="Dev")


def test_missing_extra(refusal, workbook, monkeypatch):
    data = workbook(Data=ROWS)
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    assert "spacy-semgraph[xlsx]" in refusal(data)


def test_files_that_are_no_workbook(refusal, workbook):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("pairs.tsv", "a\tf()")
    assert "not an .xlsx workbook" in refusal(buffer.getvalue())
    assert "damaged" in refusal(workbook(Data=ROWS)[:500])
    assert ".xls workbook" in refusal(b"\xd0\xcf\x11\xe0" + bytes(100))
