"""Read catalogs: the phrases that a slot takes, and the value of each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from . import limits
from .grid import HEADER_ROWS, Grid, Record
from .jsontext import Item, as_text
from .names import name_key
from .report import Report, cell_fault, show, tidy

# For each field, its names from the surest to the loosest.
_FIELDS = (
    ("slot", "catalog", "entity", "type", "category"),
    ("phrase", "synonym", "alias", "text", "name"),
    ("value", "canonical", "code"),
)


class Entry(NamedTuple):
    line: int
    slot: str
    phrase: str
    value: str


def rate_catalog(records: Sequence[Record]) -> float:
    """How much ``records`` look like a catalog. See ``Rating``."""
    return 0 if _find_header(records) is None else 2


def check_entries(entries: Iterator[Entry], report: Report) -> list[tuple[str, str, str]]:
    """The good entries. The others are reported."""
    good = []
    for count, (line, *cells) in enumerate(entries, 1):
        report.check_limit(count, limits.MAX_ROWS, "rows")
        slot, phrase, value = map(tidy, cells)
        cause = cell_fault(slot, "slot") or cell_fault(phrase, "phrase")
        if cause := cause or (cell_fault(value, "value") if value else None):
            report.problem(line, cause)
        else:
            good.append((slot, phrase, value))
    return good


def grid_entries(grid: Grid, report: Report) -> Iterator[Entry]:
    """The entries of a table, whose columns are slot, phrase and value if it has no header."""
    records = [r for r in grid.records if not r.is_rule and not r.is_comment]
    places: Sequence[int | None] = (0, 1, 2)
    width, names = len(places), None
    if (index := _find_header(records)) is not None:
        header, records = records[index], records[index + 1 :]
        places, names = _places(header.cells), header.filled
        width = len(header.cells) if grid.delimiter else limits.MAX_COLUMNS
    elif records and _field_key(records[0].cell(0)) == "slot":
        raise report.error("The header has no column called 'phrase'.", records[0].line)
    elif grid.delimiter not in (None, "\t"):
        # A rare third cell is more likely the rest of a phrase than a value.
        widths = Counter(len(record.cells) for record in records)
        width = 2 if widths[2] > 10 * widths[3] else 3
    for record in records:
        if record.fault:
            report.problem(record.line, record.fault)
        elif any(map(str.strip, record.cells[width:])):
            report.problem(
                record.line,
                f"The row has {len(record.cells)} cells, where {width} were expected. Quote "
                "cells that hold the separator, and name the columns in a header.",
            )
        elif record.filled != names:
            yield Entry(record.line, *("" if i is None else record.cell(i) for i in places))


def json_entries(items: list[Item], report: Report) -> Iterator[Entry]:
    """The entries of a file's top-level JSON values."""
    if len(items) == 1 and isinstance(value := items[0].value, list | dict):
        if isinstance(value, dict) and not _is_entry(value):
            for slot, phrases in items[0].members():
                yield from _slot_entries(slot, phrases, report)
            return
        if isinstance(value, list) and not any(isinstance(cell, str) for cell in value[:1]):
            items = list(items[0].children())
    for item in items:
        yield from _row_entry(item, report)


def _find_header(records: Sequence[Record]) -> int | None:
    """The first row that names the columns, unless entries come before it."""
    for index, record in enumerate(records[:HEADER_ROWS]):
        if None not in _places(record.cells)[:2]:
            # Lower down, "type, name" could just as well be an entry.
            sure = {_FIELDS[0][0], _FIELDS[1][0]} & set(map(_field_key, record.cells))
            if sure or all(len(above.filled) == 1 for above in records[:index]):
                return index
    return None


def _field_key(name: str) -> str:
    key = name_key(name)
    return key if key == "alias" else key.removesuffix("s")


def _places(names: Sequence[str]) -> list[int | None]:
    """Where the slot, the phrase and the value stand among ``names``."""
    keys = list(map(_field_key, names))
    return [next((keys.index(name) for name in field if name in keys), None) for field in _FIELDS]


def _is_entry(value: dict[str, Any]) -> bool:
    slot, cells = _places(list(value))[0], list(value.values())
    return slot is not None and not isinstance(cells[slot], list | dict)


def _slot_entries(slot: str, phrases: Item, report: Report) -> Iterator[Entry]:
    if isinstance(phrases.value, dict):
        for phrase, item in phrases.members():
            yield from _entry(item.line, [slot, phrase, item.value], report)
    elif isinstance(phrases.value, list):
        for item in phrases.children():
            if isinstance(item.value, dict) and _is_entry(item.value):
                yield from _row_entry(item, report)
            else:
                yield from _entry(item.line, [slot, item.value, None], report)
    else:
        cause = f"Expected a list of phrases under {show(slot)}, or an object of their values."
        report.problem(phrases.line, cause)


def _row_entry(item: Item, report: Report) -> Iterator[Entry]:
    if isinstance(item.value, dict):
        cells = list(item.value.values())
        row = [None if place is None else cells[place] for place in _places(list(item.value))]
        yield from _entry(item.line, row, report)
    elif isinstance(item.value, list) and len(item.value) in (2, 3):
        yield from _entry(item.line, [*item.value, None][:3], report)
    else:
        report.problem(item.line, "Expected a 'slot', a 'phrase' and perhaps a 'value'.")


def _entry(line: int, cells: Sequence[Any], report: Report) -> Iterator[Entry]:
    if any(isinstance(cell, list | dict) for cell in cells):
        report.problem(line, "A slot, a phrase or a value must be a string or a number.")
    else:
        yield Entry(line, *map(as_text, cells))
