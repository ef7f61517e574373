"""Find the header row of a grid of pairs."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..formats import looks_like_program
from .grid import HEADER_ROWS, Record
from .names import PROGRAM, TEXT, Match, is_sure_name, name_key
from .table import ReadOptions

_LABEL = re.compile(r"[\w .:/#*-]+")
_MAX_NAME_WORDS = 3


def rate_pairs(records: Sequence[Record]) -> float:
    """How much ``records`` look like pairs. See ``Rating``."""
    if named_header(records) is not None:
        return 2
    return sum(map(_is_pair, records)) / max(1, len(records))


def named_header(records: Sequence[Record]) -> int | None:
    """The index of a row, above all programs, that has a usual name for both columns."""
    best, best_score = None, 0
    for index, record in enumerate(records[:HEADER_ROWS]):
        score = _name_score(record.filled)
        if score < 2 * Match.SURE and _is_pair(record):
            return best
        # A title may hold such names too, so the lower row wins a tie.
        if score >= max(best_score, 1) and (score > 2 * Match.PART or index == 0):
            best, best_score = index, score
    return best


def flagged_header(records: Sequence[Record], options: ReadOptions) -> int | None:
    """The index of the first row that has the column names given in ``options``."""
    names = (options.text_column, options.program_column)
    wanted = {name_key(name) for name in names if name and not name.strip().isdecimal()}
    for index, record in enumerate(records[:HEADER_ROWS] if wanted else []):
        if len(record.filled) > 1 and wanted <= set(map(name_key, record.filled)):
            return index
    return None


def unnamed_header(records: Sequence[Record]) -> int | None:
    """The index of a row of short labels that stands right above rows of programs."""
    rows = [(index, r) for index, r in enumerate(records[:HEADER_ROWS]) if not r.is_rule]
    first = next((place for place, (_, record) in enumerate(rows) if _is_pair(record)), 0)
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
    return index if all(map(_is_pair, full)) and not above else None


def _is_pair(record: Record) -> bool:
    return set(map(looks_like_program, record.filled)) == {True, False}


def _is_label(cell: str) -> bool:
    return len(cell.split()) <= _MAX_NAME_WORDS and _LABEL.fullmatch(cell) is not None


def _name_score(cells: Sequence[str]) -> int:
    """The best total match of two different cells to the two roles, or 0 if one has none."""
    texts = sorted((TEXT.match(cell), index) for index, cell in enumerate(cells))[-2:]
    programs = sorted((PROGRAM.match(cell), index) for index, cell in enumerate(cells))[-2:]
    totals = (a + b for a, i in texts for b, j in programs if a and b and i != j)
    return max(totals, default=0)
