"""Read a sheet of an Excel workbook as a grid."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice
from typing import Any

from ..errors import DataError
from . import limits
from .grid import SAMPLE_ROWS, Grid, Rating, Record, require_rows
from .report import Report, show, show_all
from .sheets import read_records

_ZIP = b"PK\x03\x04"
_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"
_STALE = re.compile(rb'fullCalcOnLoad="(?:1|true)"')

_Read = Callable[[Any], Iterator[Record]]


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OR_ENCRYPTED))


def read_xlsx(data: bytes, sheet: str | None, rate: Rating, report: Report) -> Grid:
    """Read ``sheet``, or else the only sheet in which ``rate`` finds anything."""
    if data.startswith(_OLD_OR_ENCRYPTED):
        raise report.error(
            "The file is an old .xls workbook, or has a password. Save it as plain .xlsx or CSV."
        )
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_archive(archive.infolist(), report)
            read = partial(read_records, is_stale=_is_stale(archive), report=report)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and other parts that are not read
            with closing(_open(data, report)) as book:
                records = list(read(_choose(book.worksheets, sheet, read, rate, report)))
    except DataError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged file causes in it
        raise report.error(f"The workbook is damaged: {show(str(error))}.") from error
    require_rows(records, report)
    return Grid(records)


def _check_archive(members: list[zipfile.ZipInfo], report: Report) -> None:
    # zipfile stops at a member's declared size, so that size can be trusted.
    size = sum(member.file_size for member in members)
    report.check_limit(size, limits.MAX_BYTES, "bytes once decompressed")
    if not any(member.filename.startswith("xl/") for member in members):
        raise report.error(
            "The file is a zip archive, but not an .xlsx workbook. Unpack it, or save it as "
            ".xlsx or CSV."
        )


def _is_stale(archive: zipfile.ZipFile) -> bool:
    """Whether the workbook asks to be calculated again. openpyxl says so of every workbook."""
    parts = [name for name in archive.namelist() if re.fullmatch(r"xl/[^/]*\.xml", name)]
    return any(_STALE.search(archive.read(name)) for name in parts if "workbook" in name)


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


def _choose(
    sheets: list[Any], wanted: str | None, read: _Read, rate: Rating, report: Report
) -> Any:
    if wanted is not None:
        by_key = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
        by_key |= {sheet.title.strip().casefold(): sheet for sheet in sheets}
        if (key := wanted.strip().casefold()) not in by_key:
            titles = show_all(sheet.title for sheet in sheets)
            raise report.error(f"There is no sheet {show(wanted)}. --sheet takes one of {titles}.")
        return by_key[key]
    samples = {sheet: list(islice(read(sheet), SAMPLE_ROWS)) for sheet in sheets}
    filled = [sheet for sheet in sheets if samples[sheet]]
    require_rows(filled, report)
    rated = [sheet for sheet in filled if rate(samples[sheet])]
    # With no header and no brackets, a sheet of data is known only by its shape.
    shapes = {_shape(samples[sheet][-2:]) for sheet in rated} - {None}
    likely = [s for s in filled if s in rated or _shape(samples[s]) in shapes] or filled
    likely = [sheet for sheet in likely if sheet.sheet_state == "visible"] or likely
    if len(likely) > 1:
        titles = show_all(sheet.title for sheet in likely)
        advice = report.advice("Choose one with --sheet.", "Keep only one.")
        raise report.error(f"Several sheets could hold the data: {titles}. {advice}")
    if others := [sheet.title for sheet in filled if sheet is not likely[0]]:
        report.note(f"Read the sheet {show(likely[0].title)}, and not {show_all(others)}")
    return likely[0]


def _shape(records: Sequence[Record]) -> int | None:
    """The number of cells in a row, if there are several rows and all have as many."""
    widths = {len(record.cells) for record in records}
    return widths.pop() if len(widths) == 1 and len(records) > 1 else None
