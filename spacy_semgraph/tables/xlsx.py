"""Read a sheet of an Excel workbook as a grid."""

from __future__ import annotations

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

from ..errors import DataError
from . import limits
from .grid import SAMPLE_ROWS, Grid, Rating, Record, require_rows
from .report import Report, show, show_all

_ZIP = b"PK\x03\x04"
_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OR_ENCRYPTED))


def read_xlsx(data: bytes, sheet: str | None, rate: Rating, report: Report) -> Grid:
    """Read ``sheet``, or else the only sheet in which ``rate`` finds anything."""
    if data.startswith(_OLD_OR_ENCRYPTED):
        raise report.error(
            "The file is an old .xls workbook, or has a password. Save it as plain .xlsx or CSV."
        )
    try:
        _check_archive(data, report)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and other parts that are not read
            with closing(_open(data, report)) as book:
                records = list(_records(_choose(book.worksheets, sheet, rate, report), report))
    except DataError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged file causes in it
        raise report.error(f"The workbook is damaged: {show(str(error))}.") from error
    require_rows(records, report)
    return Grid(records)


def _check_archive(data: bytes, report: Report) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    # zipfile stops at a member's declared size, so that size can be trusted.
    size = sum(member.file_size for member in members)
    report.check_limit(size, limits.MAX_BYTES, "bytes once decompressed")
    if not any(member.filename.startswith("xl/") for member in members):
        raise report.error(
            "The file is a zip archive, but not an .xlsx workbook. Unpack it, or save it as "
            ".xlsx or CSV."
        )


def _open(data: bytes, report: Report) -> Any:
    try:
        import openpyxl
    except ImportError:
        raise report.error(
            "Reading a workbook needs spacy-semgraph[xlsx]: pip install openpyxl. Or "
            "save the sheet as CSV."
        ) from None
    return openpyxl.load_workbook(
        io.BytesIO(data), read_only=True, data_only=True, keep_links=False
    )


def _choose(sheets: list[Any], wanted: str | None, rate: Rating, report: Report) -> Any:
    if wanted is not None:
        by_key = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
        by_key |= {sheet.title.strip().casefold(): sheet for sheet in sheets}
        if (key := wanted.strip().casefold()) not in by_key:
            titles = show_all(sheet.title for sheet in sheets)
            raise report.error(f"There is no sheet {show(wanted)}. --sheet takes one of {titles}.")
        return by_key[key]
    samples = {sheet: list(islice(_records(sheet, report), SAMPLE_ROWS)) for sheet in sheets}
    filled = [sheet for sheet in sheets if samples[sheet]]
    require_rows(filled, report)
    likely = [sheet for sheet in filled if rate(samples[sheet]) >= 0.5] or filled
    likely = [sheet for sheet in likely if sheet.sheet_state == "visible"] or likely
    if len(likely) > 1:
        titles = show_all(sheet.title for sheet in likely)
        advice = report.advice("Choose one with --sheet.", "Keep only one.")
        raise report.error(f"Several sheets could hold the data: {titles}. {advice}")
    if others := [sheet.title for sheet in filled if sheet is not likely[0]]:
        report.note(f"Read the sheet {show(likely[0].title)}, and not {show_all(others)}")
    return likely[0]


def _records(sheet: Any, report: Report) -> Iterator[Record]:
    sheet.reset_dimensions()  # some writers declare too few rows, which would hide the rest
    count = size = 0
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        count += len(values)
        report.check_limit(line, limits.MAX_ROWS, "rows")
        report.check_limit(count, limits.MAX_CELLS, "cells")
        cells = [_as_text(value) for value in values]
        while cells and not cells[-1].strip():
            cells.pop()
        size += sum(map(len, cells))  # a string is stored once, however many cells show it
        report.check_limit(size, limits.MAX_BYTES, "bytes once decompressed")
        report.check_limit(len(cells), limits.MAX_COLUMNS, "columns", line)
        if cells:
            yield Record(line, cells)


def _as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return value.replace("_x000D_", "").replace("\r\n", "\n")  # Excel's escaped CR
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value)
