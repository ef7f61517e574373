"""Read the cells of a worksheet as they are shown."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree import ElementTree

from . import limits
from .grid import Record
from .number_formats import shown
from .report import Report, show

_UNSAVED = (
    "is a formula with no saved value. Open the workbook in a spreadsheet program and save it."
)


class _Cell(NamedTuple):
    """What a cell shows. Where that is not known, ``fault`` says why."""

    text: str = ""
    fault: str | None = None


class _Merge(NamedTuple):
    """Merged cells, with columns from 0, and what the first of them shows."""

    columns: range
    last_row: int
    cell: _Cell = _Cell()


def read_records(sheet: Any, is_stale: bool, report: Report) -> Iterator[Record]:
    """The rows that are not blank. ``is_stale``: the workbook asks to be calculated again."""
    starting, unsaved = _read_marks(sheet, is_stale)
    sheet.reset_dimensions()  # some writers declare too few rows, which would hide the rest
    merges: list[_Merge] = []
    count = size = 0
    for line, row in enumerate(sheet.iter_rows(), 1):
        count += len(row) + sum(len(merge.columns) for merge in merges)
        report.check_limit(line, limits.MAX_ROWS, "rows")
        report.check_limit(count, limits.MAX_CELLS, "cells")
        found = {at: cell for at, raw in enumerate(row) if (cell := _read_cell(raw, unsaved))}
        merges = [merge for merge in merges if merge.last_row >= line]
        found = _fill_down(found, merges)
        merges += [m._replace(cell=found.get(m.columns[0], _Cell())) for m in starting[line]]
        if found:
            report.check_limit(max(found) + 1, limits.MAX_COLUMNS, "columns", line)
            cells = [found.get(at, _Cell()).text for at in range(max(found) + 1)]
            size += sum(map(len, cells))  # a string is stored once, however many cells show it
            report.check_limit(size, limits.MAX_BYTES, "bytes once decompressed")
            yield Record(line, cells, {at: c.fault for at, c in found.items() if c.fault})


def _read_marks(sheet: Any, is_stale: bool) -> tuple[dict[int, list[_Merge]], set[str]]:
    """The merged cells by their first row, and the names of formulas with no saved value.

    This goes over the sheet's XML: openpyxl tells of neither while it streams saved values.
    """
    from openpyxl.utils import range_boundaries

    merges, unsaved = defaultdict(list), set()
    with sheet._get_source() as source:
        for _, element in ElementTree.iterparse(source):
            tag = element.tag.rpartition("}")[2]
            if tag == "mergeCell":
                left, top, right, bottom = range_boundaries(element.attrib["ref"])
                merges[top].append(_Merge(range(left - 1, right), bottom))
            elif tag == "f":
                element.tag = "formula"
            elif tag == "c" and element.find("formula") is not None:
                saved = element.findtext("{*}v") or element.findtext("{*}is/{*}t")
                # A writer that calculates nothing saves nothing, or 0.
                if (not saved and element.get("t") != "str") or (saved == "0" and is_stale):
                    unsaved.add(element.attrib["r"])
            elif tag == "row":
                element.clear()
    return merges, unsaved


def _read_cell(cell: Any, unsaved: set[str]) -> _Cell | None:
    """None for a blank cell."""
    if unsaved and getattr(cell, "coordinate", None) in unsaved:
        return _unknown(cell, _UNSAVED)
    if cell.value is None:
        return None
    if cell.data_type == "e":
        return _unknown(cell, f"is the spreadsheet error {cell.value}.")
    text = shown(cell.value, cell.number_format)
    if text is None:
        cause = f"holds {cell.value}, and what its format {show(cell.number_format)} shows"
        return _unknown(cell, f"{cause} is not known. Format it as text, and type it again.")
    text = text.replace("_x000D_", "").replace("\r\n", "\n")  # Excel's escaped CR
    return _Cell(text) if text.strip() else None


def _unknown(cell: Any, cause: str) -> _Cell:
    return _Cell("#N/A", f"The cell {cell.coordinate} {cause}")


def _fill_down(found: dict[int, _Cell], merges: list[_Merge]) -> dict[int, _Cell]:
    """Give a row the merged cells that reach into it, if it has any cell of its own."""
    covered = {at for merge in merges for at in merge.columns}
    own = {at: cell for at, cell in found.items() if at not in covered}
    return own and own | {merge.columns[0]: merge.cell for merge in merges if merge.cell.text}
