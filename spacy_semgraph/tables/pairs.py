"""Turn a grid into pairs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ..formats import looks_like_program
from .columns import Column, choose_columns
from .grid import Grid, Record, spread
from .header import flagged_header, named_header, unnamed_header
from .names import is_sure_name
from .report import Report, show_all
from .table import ReadOptions

_MAX_EXCESS = 20  # unquoted delimiters in one row that are worth trying to place
_SHIFTED = "The program is too far to the right. Quote a sentence that holds the separator."


def read_grid(grid: Grid, options: ReadOptions, report: Report) -> None:
    """Add the rows of ``grid`` to ``report``."""
    header, body = _split_header(grid.records, options, report)
    body = _drop_furniture(body, header, report)
    if not body:
        raise report.error("The file holds no rows" + (" under its header." if header else "."))
    width = _width(body, header, grid.delimiter)
    sample = [body[index] for index in spread(len(body))]
    sample = [record for record in sample if len(record.cells) <= width] or sample
    columns = [
        Column(i, header.cell(i) if header else "", [c for r in sample if (c := r.cell(i))])
        for i in range(width)
    ]
    text, program = choose_columns(columns, options, report)
    # An unquoted delimiter in a sentence can push its program into a column that is often empty.
    spare = [
        column.index
        for column in columns[program + 1 :]
        if grid.delimiter and 2 * sum(map(_is_program, column.cells)) <= len(sample)
    ]
    rejoined, overlong = [], []
    for record in body:
        if record.fault:
            report.problem(record.line, record.fault)
            continue
        if grid.delimiter and len(record.cells) > width:
            mended = _rejoin(record, width, text, program, grid.delimiter)
            if mended:
                record = mended
                rejoined.append(record.line)
            elif grid.delimiter == "\t" and _ends_in_remark(record, width, program):
                overlong.append(record.line)
            elif any(map(str.strip, record.cells[width:])):
                report.problem(record.line, _excess_cause(record, width, grid.delimiter))
                continue
        if text < program and _is_shifted(record, program, spare):
            report.problem(record.line, _SHIFTED)
        else:
            report.pair(record.line, record.cell(text), record.cell(program))
    report.note(f"Took an unquoted {grid.delimiter!r} as part of a sentence or program", rejoined)
    report.note("Did not use cells past the last column", overlong)


def _split_header(
    records: list[Record], options: ReadOptions, report: Report
) -> tuple[Record | None, list[Record]]:
    index = flagged_header(records, options)
    if index is None:
        index = named_header(records)
    if index is None:
        index = unnamed_header(records)
        if index is not None and not any(map(is_sure_name, records[index].filled)):
            report.note(
                f"Took line {records[index].line} ({show_all(records[index].filled)}) for a "
                "header; if it is a pair, put a header above it"
            )
    if index is None:
        return None, records
    report.note("Skipped text above the header", [record.line for record in records[:index]])
    return records[index], records[index + 1 :]


def _drop_furniture(body: list[Record], header: Record | None, report: Report) -> list[Record]:
    """Drop comments, rules, and the headers of files that were joined into this one."""
    names = header.filled if header else None
    kept, dropped = [], []
    for record in body:
        cells = record.filled
        comment = record.is_comment and not any(map(looks_like_program, cells[1:]))
        if comment or cells == names or record.is_rule:
            dropped.append(record.line)
        else:
            kept.append(record)
    report.note("Skipped comments, rules or repeated headers", dropped)
    return kept


def _width(body: Sequence[Record], header: Record | None, delimiter: str | None) -> int:
    """The number of columns. Delimiters that nobody quoted make some rows seem wider."""
    if delimiter is None:
        return max(len(record.cells) for record in [*body, header or body[0]])
    rows = [record for record in body if len(record.filled) > 1] or body
    if header:
        usual = Counter(len(record.cells) for record in rows).most_common(1)[0][0]
        padded = all(not record.cell(usual - 1) for record in rows if len(record.cells) == usual)
        return max(len(header.cells), usual if padded else 0)
    widths = Counter(len(record.cells) for record in rows)
    common = max(widths.values())
    return min(width for width, count in widths.items() if 4 * count >= common)


def _rejoin(record: Record, width: int, text: int, program: int, delimiter: str) -> Record | None:
    """Put surplus cells back into the sentence and the program, if only one way makes sense."""
    excess = len(record.cells) - width
    if excess > _MAX_EXCESS:
        return None
    found = []
    for in_text in range(excess + 1):
        sizes = {text: 1 + in_text, program: 1 + excess - in_text}
        cells = iter(record.cells)
        groups = [[next(cells) for _ in range(sizes.get(i, 1))] for i in range(width)]
        # A tab may just as well set off a remark, or pad a row.
        if delimiter == "\t" and (in_text < excess or not all(groups[text])):
            continue
        if all(map(_is_program, groups[program])) and all(map(_is_prose, groups[text])):
            found.append([delimiter.join(group) for group in groups])
    return Record(record.line, found[0]) if len(found) == 1 else None


def _is_program(cell: str) -> bool:
    return looks_like_program(cell.strip())


def _is_prose(cell: str) -> bool:
    """Whether a cell is neither a program nor a piece of one whose brackets do not match."""
    unmatched = sum(map(cell.count, "([{")) - sum(map(cell.count, ")]}"))
    return not unmatched and not _is_program(cell)


def _is_shifted(record: Record, program: int, spare: Sequence[int]) -> bool:
    misplaced = any(_is_program(record.cell(index)) for index in spare)
    return misplaced and _is_prose(record.cell(program))


def _ends_in_remark(record: Record, width: int, program: int) -> bool:
    rest = [cell for cell in record.cells[width:] if cell.strip()]
    return bool(rest) and _is_program(record.cell(program)) and not any(map(_is_program, rest))


def _excess_cause(record: Record, width: int, delimiter: str) -> str:
    advice = "Check the tabs in it."
    if delimiter != "\t":
        advice = f"Put a cell that holds {delimiter!r} in double quotes, and check its brackets."
    return f"The row has {len(record.cells)} cells, where {width} were expected. {advice}"
