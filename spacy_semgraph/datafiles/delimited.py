"""Find the delimiter of a TSV or CSV file, and read it as a grid."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from . import limits
from .cells import split_records
from .grid import SAMPLE_ROWS, Grid, Rating, Record, require_rows
from .report import Report, show_all
from .source import split_lines

_DELIMITERS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}
_SPELLINGS = {**_DELIMITERS, "\\t": "\t"}
_SEP_LINE = re.compile(r'("?)sep=([^\n"])\1[,;\t ]*+(?=\n)', re.IGNORECASE)
_SAMPLE_CHARACTERS = 2**18


def read_delimited(text: str, delimiter: str | None, rate: Rating, report: Report) -> Grid:
    """Split ``text`` at ``delimiter``, or else at the one whose rows ``rate`` best."""
    for number, line in enumerate(split_lines(text, report), 1):
        report.check_limit(len(line), limits.MAX_LINE, "characters in a line", number)
    if declared := _SEP_LINE.match(text):
        text = text[declared.end() :]
        delimiter = declared.group(2) if delimiter is None else delimiter
    if delimiter is None:
        delimiter = _find_delimiter(text[:_SAMPLE_CHARACTERS], rate, report)
    delimiter = _SPELLINGS.get(delimiter.lower(), delimiter)
    if not delimiter or any(char in delimiter for char in '"\r\n'):
        raise report.error("--delimiter cannot be empty, or hold a quote or a line break.")
    report.check_limit(text.count(delimiter), limits.MAX_CELLS, "cells")
    records = []
    for record in split_records(text, delimiter, report):
        report.check_limit(len(record.cells), limits.MAX_COLUMNS, "columns", record.line)
        records.append(record)
    require_rows(records, report)
    return Grid(_close_gaps(records) if delimiter == "\t" else records, delimiter)


def _find_delimiter(text: str, rate: Rating, report: Report) -> str:
    """This is by hand because ``csv.Sniffer`` counts the commas in sentences and programs too."""
    samples = {
        delimiter: [
            record._replace(cells=record.cells[: limits.MAX_COLUMNS])
            for record in islice(split_records(text, delimiter, report), SAMPLE_ROWS)
        ]
        for delimiter in _DELIMITERS.values()
    }
    scores = {delimiter: rate(sample) for delimiter, sample in samples.items()}
    headed = any(scores[d] > 1 and _share_split(samples[d]) > 0.5 for d in samples)
    # Sentences and programs hold commas and semicolons of their own, but hardly ever tabs.
    if scores["\t"] == max(scores.values()) > 0:
        return "\t"
    if _share_split(samples["\t"]) > 0.5 and not headed:
        return "\t"
    if not any(scores.values()):
        scores = {delimiter: _share_even(sample) for delimiter, sample in samples.items()}
        scores = {delimiter: score for delimiter, score in scores.items() if score > 0.5}
    best = [delimiter for delimiter, score in scores.items() if score == max(scores.values())]
    if len(best) == 1:
        return best[0]
    if best:
        advice = report.advice("Choose with --delimiter.", "Add a header row.")
        raise report.error(f"The columns could be separated by any of {show_all(best)}. {advice}")
    advice = report.advice(
        " Name another separator with --delimiter. If the file holds only the sentences, pass "
        "the file of their programs with --programs.",
        "",
    )
    raise report.error(f"Found no columns separated by tabs, commas, semicolons or '|'.{advice}")


def _share_split(records: Sequence[Record]) -> float:
    """The share of records that have several cells."""
    return sum(len(record.filled) > 1 for record in records) / max(1, len(records))


def _share_even(records: Sequence[Record]) -> float:
    """The share of records that have several cells, and the usual number of them."""
    widths = Counter(len(record.cells) for record in records if len(record.filled) > 1)
    return max(widths.values(), default=0) / max(1, len(records))


def _close_gaps(records: list[Record]) -> list[Record]:
    """Undo the runs of tabs with which people line up two columns in an editor."""
    rows = [record for record in records if len(record.filled) > 1]
    ragged = len({len(row.cells) for row in rows}) > 1
    if not ragged or not all(len(row.filled) == 2 and row.cell(0) for row in rows):
        return records
    return [r._replace(cells=r.filled) if len(r.filled) == 2 else r for r in records]
