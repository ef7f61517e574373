"""Turn a grid into pairs."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..notations import looks_like_program
from .columns import Column, choose_columns
from .extras import Extras, add_row, find_extras
from .grid import Grid, Record, spread
from .header import find_header, is_pair
from .names import PROGRAM, TEXT, Match, is_sure_name
from .report import Report
from .table import ReadOptions

_MAX_EXCESS = 20  # unquoted delimiters in one row that are worth trying to place
_SHIFTED = "The sentence seems cut in two. Quote a sentence that holds the separator."
_ABOVE = "The row may be a pair, but stands above the header. Move it down, or delete it."
_COMMENT = "The row may be a comment or a pair. Delete it, or take away its '#'."


def read_grid(grid: Grid, options: ReadOptions, report: Report) -> None:
    """Add the rows of ``grid`` to ``report``."""
    index = find_header(grid.records, options, report)
    header = None if index is None else grid.records[index]
    rest = grid.records if index is None else grid.records[index + 1 :]
    body = [record for record in rest if not _is_furniture(record, header)]
    if not body:
        raise report.error("The file holds no rows" + (" under its header." if header else "."))
    width = _width(body, header, grid.delimiter)
    sample = [body[index] for index in spread(len(body))]
    sample = [record for record in sample if len(record.cells) <= width] or sample
    columns = [
        Column(i, header.cell(i) if header else "", [c for r in sample if (c := r.cell(i))])
        for i in range(width)
    ]
    extras = find_extras(columns, options)
    text, program = choose_columns(columns, options, report, extras.places.values())
    # An unquoted delimiter in a sentence can push its program into a column that is often empty.
    spare = [
        column.index
        for column in columns[program + 1 :]
        if column.index not in extras.places.values()
        if grid.delimiter and 2 * sum(map(looks_like_program, column.cells)) <= len(sample)
    ]
    named = bool(options.text_column and options.program_column)
    layout = _Layout(grid.delimiter, width, text, program, spare, named)
    bracketed = columns[program].holds_programs
    _skip_title(grid.records[: index or 0], layout, bracketed, report)
    _skip_furniture([r for r in rest if _is_furniture(r, header)], layout, bracketed, report)
    _read_rows(body, layout, extras, report)


class _Layout(NamedTuple):
    """Where a row has its cells. ``named`` if the user chose both columns."""

    delimiter: str | None
    width: int
    text: int
    program: int
    spare: Sequence[int]
    named: bool

    def is_filled(self, record: Record) -> bool:
        return bool(record.cell(self.text) and record.cell(self.program))


def _read_rows(body: Sequence[Record], layout: _Layout, extras: Extras, report: Report) -> None:
    delimiter, width, text, program = layout[:4]
    rejoined, overlong = [], []
    for record in body:
        cause = record.fault(record.faults if delimiter else (text, program))
        if not cause and delimiter and len(record.cells) > width:
            if delimiter != "\t" and (mended := _rejoin(record, width, text, program, delimiter)):
                record = mended
                rejoined.append(record.line)
            elif delimiter == "\t" and layout.named and _ends_in_remark(record, width, program):
                overlong.append(record.line)
            elif any(map(str.strip, record.cells[width:])):
                cause = _excess_cause(record, width, delimiter)
        if cause := cause or (_SHIFTED if _is_shifted(record, layout) else None):
            report.problem(record.line, cause)
        else:
            add_row(
                record.line, record.cell(text), record.cell(program), extras, record.cell, report
            )
    report.note(f"Took an unquoted {delimiter!r} as part of a sentence or program", rejoined)
    report.note("Did not use cells past the last column", overlong)
    extras.note(report)


def _is_furniture(record: Record, header: Record | None) -> bool:
    """Whether a row is a comment, a rule, or the header of a file that was joined to this one."""
    cells = record.filled
    if record.is_comment and not any(map(looks_like_program, cells[1:])):
        return True
    if record.is_rule or (header is not None and cells == header.filled):
        return True
    return len(cells) == 2 and PROGRAM.match(cells[1]) is Match.SURE is TEXT.match(cells[0])


def _skip_title(above: Sequence[Record], layout: _Layout, bracketed: bool, report: Report) -> None:
    """``bracketed`` says whether a pair can be told by its program's brackets."""
    skipped = []
    for record in above:
        if layout.is_filled(record) and (is_pair(record) or not bracketed):
            report.problem(record.line, _ABOVE)
        else:
            skipped.append(record.line)
    report.note("Skipped text above the header", skipped)


def _skip_furniture(
    furniture: Sequence[Record], layout: _Layout, bracketed: bool, report: Report
) -> None:
    skipped = []
    for record in furniture:
        # After a comma, a comment goes on with a space.
        if (
            record.is_comment
            and layout.is_filled(record)
            and not is_sure_name(record.cell(layout.text))
            and not record.cells[layout.program].startswith(" ")
            and not (bracketed and " " in record.cell(layout.program))
        ):
            report.problem(record.line, _COMMENT)
        else:
            skipped.append(record.line)
    report.note("Skipped comments, rules or repeated headers", skipped)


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
        if all(map(looks_like_program, groups[program])) and all(map(_is_prose, groups[text])):
            found.append([delimiter.join(group) for group in groups])
    return Record(record.line, found[0]) if len(found) == 1 else None


def _is_prose(cell: str) -> bool:
    """Whether a cell is neither a program nor a piece of one whose brackets do not match."""
    unmatched = sum(map(cell.count, "([{")) - sum(map(cell.count, ")]}"))
    return not unmatched and not looks_like_program(cell)


def _is_shifted(record: Record, layout: _Layout) -> bool:
    """Whether a delimiter in the sentence has put a part of the row into another column."""
    text, program, cells = layout.text, layout.program, record.cells
    misplaced = any(looks_like_program(record.cell(index)) for index in layout.spare)
    if text < program and misplaced and _is_prose(record.cell(program)):
        return True
    if layout.delimiter not in (",", ";") or layout.named or not layout.is_filled(record):
        return False
    # Prose has a space after its commas. A row has none, unless it has one after all of them.
    cuts = [at for at in (text, text + 1) if 0 < at < len(cells) and program not in (at, at - 1)]
    return not all(cell.startswith(" ") for cell in cells[1:]) and any(
        cells[at].startswith(" ") and record.cell(at) and not record.cell(at - 1).isdecimal()
        for at in cuts
    )


def _ends_in_remark(record: Record, width: int, program: int) -> bool:
    rest = [looks_like_program(cell) for cell in record.cells[width:] if cell.strip()]
    return bool(rest) and not any(rest) and looks_like_program(record.cell(program))


def _excess_cause(record: Record, width: int, delimiter: str) -> str:
    advice = "Check its tabs. --text-column with --program-column lets a row end in a remark."
    if delimiter != "\t":
        advice = f"Put a cell that holds {delimiter!r} in double quotes, and check its brackets."
    return f"The row has {len(record.cells)} cells, where {width} were expected. {advice}"
