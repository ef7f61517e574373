"""Read catalogs: the phrases that a slot takes, and the value of each."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from ..text import end_marks, match_key
from . import limits
from .grid import HEADER_ROWS, Grid, Record
from .jsontext import Item, as_text
from .names import name_key
from .report import Report, cell_fault, show, show_all, tidy

# For each field, its names from the surest to the loosest.
_FIELDS = (
    ("slot", "catalog", "entity", "type", "category"),
    ("phrase", "synonym", "alias", "text", "name"),
    ("value", "canonical", "code", "id", "key"),
)
_REMARKS = ("note", "comment", "remark", "description")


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
    first: dict[tuple[str, str, str], Entry] = {}
    for count, (line, *cells) in enumerate(entries, 1):
        report.check_limit(count, limits.MAX_ROWS, "rows")
        slot, phrase, value = map(tidy, cells)
        cause = cell_fault(slot, "slot") or cell_fault(phrase, "phrase")
        cause = cause or (cell_fault(value, "value") if value else None)
        if not cause:
            entry = Entry(line, slot, phrase, value)
            key = slot, match_key(phrase), end_marks(phrase)
            cause = _clash(first.setdefault(key, entry), entry)
        if cause:
            report.problem(line, cause)
        else:
            good.append((slot, phrase, value))
    return good


def grid_entries(grid: Grid, report: Report) -> Iterator[Entry]:
    """The entries of a table, whose columns are slot, phrase and value if it has no header."""
    records = [record for record in grid.records if not record.is_rule]
    places: Sequence[int | None] = (0, 1, 2)
    width, names = len(places), None
    if (index := _find_header(records)) is not None:
        above, header, records = records[:index], records[index], records[index + 1 :]
        places, names = _places(header.cells), header.filled
        width = len(header.cells) if grid.delimiter else limits.MAX_COLUMNS
        _skip_title(above, records, places[0] or 0, report)
        filled = {at for r in records for at, cell in enumerate(r.cells[:width]) if cell.strip()}
        unused = [header.cell(at) or str(at + 1) for at in sorted(filled) if at not in places]
        _check_unused(unused, places[2] is not None, header.line, report)
    # A phrase or a value may start with '#', so only a slot or a whole row can be a comment.
    comments = {r.line for r in records if r.is_comment and (not places[0] or not r.filled[1:])}
    records = [record for record in records if record.line not in comments]
    if names is None and records and _field_key(records[0].cell(0)) == "slot":
        raise report.error("The header has no column called 'phrase'.", records[0].line)
    if names is None and grid.delimiter not in (None, "\t"):
        # A rare third cell is more likely the rest of a phrase than a value.
        widths = Counter(len(record.cells) for record in records)
        width = 2 if widths[2] > 10 * widths[3] else 3
    for record in records:
        if cause := record.fault(record.faults if grid.delimiter else places):
            report.problem(record.line, cause)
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


def _clash(first: Entry, entry: Entry) -> str | None:
    """Why two entries with one phrase cannot both be kept, if they cannot."""
    values = [first.value or first.phrase, entry.value or entry.phrase]
    if len(set(values if first.value and entry.value else map(match_key, values))) == 1:
        return None
    return (
        f"{show(entry.phrase)} has the value {show(values[1])} on line {entry.line}, and "
        f"{show(first.phrase)} has {show(values[0])} on line {first.line}. Keep one of them."
    )


def _skip_title(
    above: Sequence[Record], below: Sequence[Record], slot: int, report: Report
) -> None:
    slots = {record.cell(slot) for record in below}
    for record in above:
        if record.filled[1:] and record.cell(slot) in slots:
            report.problem(record.line, "The entry stands above the header. Move it down.")
    report.note("Skipped text above the header", [record.line for record in above])


def _check_unused(names: Collection[str], has_values: bool, line: int, report: Report) -> None:
    """Refuse columns or keys that may hold values or phrases, and note the others."""
    keys = {name: _field_key(name) for name in names if _field_key(name) not in _REMARKS}
    if lost := [name for name, key in keys.items() if key in _FIELDS[1] or not has_values]:
        raise report.error(
            f"{show_all(lost)} would not be read. Call the values 'value' and remarks 'notes', "
            "and give each phrase a row of its own.",
            line,
        )
    if names:
        report.note(f"Did not use {show_all(names)}")


def _find_header(records: Sequence[Record]) -> int | None:
    """The first row that names the columns, unless entries come before it."""
    for index, record in enumerate(records[:HEADER_ROWS]):
        if None not in _places(record.cells)[:2]:
            # Lower down, "type, name" could just as well be an entry.
            sure = {_FIELDS[0][0], _FIELDS[1][0]} & set(map(_field_key, record.cells))
            slots = [row.cell(0) for row in records[index:] if row.filled != record.filled]
            alone = all(len(above.filled) == 1 or above.is_comment for above in records[:index])
            if sure or (alone and record.cell(0) not in slots):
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
        places = _places(list(item.value))
        if None not in places[:2]:
            unused = [key for at, key in enumerate(item.value) if at not in places]
            _check_unused(unused, places[2] is not None, item.line, report)
        row = [None if place is None else cells[place] for place in places]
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
