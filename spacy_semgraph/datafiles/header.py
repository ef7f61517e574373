"""Find the header row of a grid of pairs."""

import re
from collections.abc import Sequence

from ..notations import looks_like_program
from .grid import HEADER_ROWS, Record
from .names import PROGRAM, TEXT, Match, is_sure_name, is_usual_name, name_key
from .report import Report, show_all
from .table import ReadOptions

_LABEL = re.compile(r"[\w .:/#*-]+")
_MAX_NAME_WORDS = 3
_ALSO_SENTENCES = {"text", "question", "parse"}  # names that a user may also say


def find_header(records: Sequence[Record], options: ReadOptions, report: Report) -> int | None:
    """The index of the header. Raises DataError for a row that could as well be a pair."""
    if (index := _flagged_header(records, options)) is not None:
        return index
    index = _named_header(records)
    if index is not None and _has_usual_names(records[index]):
        return index
    if index is None and (index := _unnamed_header(records)) is None:
        return None
    record, below = records[index], records[index + 1 : index + HEADER_ROWS]
    if _is_set_apart(record, below):
        report.note(f"Took line {record.line} ({show_all(record.filled)}) for a header")
        return index
    if options.text_column or options.program_column:
        report.note(f"Read line {record.line} ({show_all(record.filled)}) as a pair")
        return None
    raise report.error(
        f"This row ({show_all(record.filled)}) could be a header or a pair. Give --text-column "
        "and --program-column: by these names if it is a header, by number if it is a pair.",
        record.line,
    )


def rate_pairs(records: Sequence[Record]) -> float:
    """How much ``records`` look like pairs. See ``Rating``."""
    if _named_header(records) is not None:
        return 2
    return sum(map(is_pair, records)) / max(1, len(records))


def _named_header(records: Sequence[Record]) -> int | None:
    """The index of a row, above all programs, that has a usual name for both columns."""
    best, best_score = None, 0
    for index, record in enumerate(records[:HEADER_ROWS]):
        score = _name_score(record.filled)
        if score < 2 * Match.SURE and is_pair(record):
            return best
        # A title may hold such names too, so the lower row wins a tie.
        if score >= max(best_score, 1) and (index == 0 or _has_usual_names(record)):
            best, best_score = index, score
    return best


def _flagged_header(records: Sequence[Record], options: ReadOptions) -> int | None:
    """The index of the first row that has the column names given in ``options``."""
    names = (options.text_column, options.program_column)
    wanted = {name_key(name) for name in names if name and not name.strip().isdecimal()}
    for index, record in enumerate(records[:HEADER_ROWS] if wanted else []):
        if len(record.filled) > 1 and wanted <= set(map(name_key, record.filled)):
            return index
    return None


def _unnamed_header(records: Sequence[Record]) -> int | None:
    """The index of a row of short labels that stands right above rows of programs."""
    rows = [(index, r) for index, r in enumerate(records[:HEADER_ROWS]) if not r.is_rule]
    first = next((place for place, (_, record) in enumerate(rows) if is_pair(record)), 0)
    if not first:
        return None
    index, record = rows[first - 1]
    labels = record.filled
    if len(labels) < 2 or record.is_comment or not all(map(_is_label, labels)):
        return None
    if any(map(is_sure_name, labels)):
        return index
    if labels[0] == labels[1]:  # a name that is its own program
        return None
    # Where other programs are bare words too, this row is one more of them.
    full = [r for _, r in rows[first:] if len(r.filled) >= len(labels) and r.filled != labels]
    above = [r for _, r in rows[: first - 1] if len(r.filled) >= len(labels)]
    return index if all(map(is_pair, full)) and not above else None


def _has_usual_names(record: Record) -> bool:
    names = dict.fromkeys(filter(is_usual_name, record.filled))
    return _name_score(list(names)) > 0


def _is_set_apart(record: Record, below: Sequence[Record]) -> bool:
    """Whether a row of labels has something that the rows of a file of pairs do not."""
    labels = record.filled
    sure = [name_key(label) for label in labels if is_sure_name(label)]
    if (sure and len(labels) > 2) or set(sure) - _ALSO_SENTENCES:
        return True
    numbered = [
        label
        for at, label in enumerate(record.cells)
        if below and all(row.cell(at).isdecimal() for row in below)
    ]
    return any(label.strip().isalpha() for label in numbered) or "".join(labels).isdecimal()


def is_pair(record: Record) -> bool:
    return set(map(looks_like_program, record.filled)) == {True, False}


def _is_label(cell: str) -> bool:
    return len(cell.split()) <= _MAX_NAME_WORDS and _LABEL.fullmatch(cell) is not None


def _name_score(cells: Sequence[str]) -> int:
    """The best total match of two different cells to the two roles, or 0 if one has none."""
    texts = sorted((TEXT.match(cell), index) for index, cell in enumerate(cells))[-2:]
    programs = sorted((PROGRAM.match(cell), index) for index, cell in enumerate(cells))[-2:]
    totals = (a + b for a, i in texts for b, j in programs if a and b and i != j)
    return max(totals, default=0)
