import datetime
import gzip
import io
import re
import sys
import zipfile

import openpyxl
import pytest

from spacy_semgraph.datafiles import read_catalog
from spacy_semgraph.errors import DataError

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


def test_a_sheet_of_bare_programs_is_not_passed_over(refusal, workbook):
    data = workbook(Data=ROWS, More=[("hello", "greet"), ("bye", "leave")])
    assert "'Data', 'More'. Choose one with --sheet" in refusal(data)


def edited(data, change):
    book, buffer = openpyxl.load_workbook(io.BytesIO(data)), io.BytesIO()
    change(book.active)
    book.save(buffer)
    return buffer.getvalue()


def rewritten(data, old, new):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(buffer, "w") as archive:
        for name in source.namelist():
            archive.writestr(name, re.sub(old, new, source.read(name)))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (('="a"', '="f()"'), "A4 is a formula with no saved value"),
        (("stop", "=A4"), "B4 is a formula with no saved value"),
        (("stop", "#REF!"), "B4 is the spreadsheet error #REF!"),
    ],
)
def test_a_cell_that_shows_nothing_known_is_named(read, write, workbook, row, words):
    [problem] = read(workbook(Data=[*ROWS, row])).problems
    assert problem.line == 4 and words in problem.cause
    with pytest.raises(DataError, match=words):
        read_catalog(write(workbook(Data=[("phrase", "value", "slot")] * 3 + [(*row, "s")])))


def test_formulas_give_their_saved_values(read, pairs, workbook):
    data, empty = workbook(Data=[*ROWS, ("=1+1", "f()")]), rb"<v\s*/>|<v></v>"
    assert pairs(rewritten(data, empty, b"<v>2</v>"))[-1] == ("2", "f()")
    zero = rewritten(data, empty, b"<v>0</v>")
    assert "no saved value" in read(zero).problems[0].cause
    assert pairs(rewritten(zero, b'fullCalcOnLoad="1"', b""))[-1] == ("0", "f()")


def test_a_formula_in_another_column_does_no_harm(pairs, workbook):
    assert pairs(workbook(Data=[ROWS[0], *[(*row, "=LEN(A2)") for row in ROWS[1:]]])) == PAIRS


def test_merged_cells_are_filled_down(pairs, write, workbook):
    def merge(sheet):
        sheet.merge_cells("B2:B9")

    data = workbook(Data=[*ROWS[:2], ("light up",)])
    assert pairs(edited(data, merge)) == [("lamp on", "on(lamp)"), ("light up", "on(lamp)")]
    data = workbook(Data=[("slot", "value", "phrase"), ("a", "d7", "lamp"), ("a", None, "light")])
    assert read_catalog(write(edited(data, merge))) == [("a", "lamp", "d7"), ("a", "light", "d7")]


@pytest.fixture
def formatted(write, workbook):
    """The value of a catalog entry whose cell has this value and format."""

    def formatted(value, number_format):
        def change(sheet):
            sheet["C2"] = value
            sheet["C2"].number_format = number_format

        data = workbook(Data=[("slot", "phrase", "value"), ("a", "b")])
        return read_catalog(write(edited(data, change)))[0][2]

    return formatted


WHEN = datetime.datetime(2025, 3, 9, 14, 5, 7)
ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (2134, "00000", "02134"),
        (0.5, "0%", "50%"),
        (0.07125, "0.00%", "7.13%"),
        (2.5, "0", "3"),
        (0.5, "#.0#", ".5"),
        (-1234.5, '"$"#,##0.00', "-$1,234.50"),
        (1234567, "#,##0 [$€-407]", "1,234,567 €"),
        (-5, "0;[Red](0)", "(5)"),
        (20, ACCOUNTING, "$20.00"),
        (5551234567, "(000) 000-0000", "(555) 123-4567"),
        (12, 'General" kg"', "12 kg"),
        (0.1 + 0.2, "General", "0.3"),
        (True, "General", "TRUE"),
        ("7", '"room "@', "room 7"),
        ("007", "0.00", "007"),
        (WHEN, "yyyy-mm-dd", "2025-03-09"),
        (WHEN, "d/m/yy hh:mm", "9/3/25 14:05"),
        (WHEN.time(), "h:mm AM/PM", "2:05 PM"),
        (WHEN.time(), "mm:ss", "05:07"),
    ],
)
def test_a_cell_is_read_as_it_is_shown(formatted, value, number_format, text):
    assert formatted(value, number_format) == text


@pytest.mark.parametrize(
    ("value", "number_format"),
    [
        (WHEN, "mm-dd-yy"),
        (WHEN, "d-mmm"),
        (datetime.timedelta(hours=30), "[h]:mm"),
        (0.5, "# ?/?"),
        (12345, "0.00E+00"),
        (12345, "0,"),
        (5, "[>9]0.0;0"),
    ],
)
def test_a_format_whose_text_is_not_known_names_the_cell(formatted, value, number_format):
    with pytest.raises(DataError, match="The cell C2 holds"):
        formatted(value, number_format)
