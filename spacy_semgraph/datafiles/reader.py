"""Tell a file's format, and hand it to the reader for that format."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..errors import DataError
from .catalog import check_entries, grid_entries, json_entries, rate_catalog
from .delimited import read_delimited
from .foreign import TOOLS
from .header import rate_pairs
from .jsonrows import read_json
from .jsontext import is_json, read_values
from .pairs import read_grid
from .parallel import find_programs, read_parallel
from .penman_blocks import is_penman, read_penman
from .rasa import is_rasa, read_rasa
from .report import Report
from .source import format_suffix, read_bytes, to_text, unfence
from .table import ReadOptions, Table
from .xlsx import is_workbook, read_xlsx

_DEFAULTS = ReadOptions()


def read_text(path: str | Path, on_note: Callable[[str], object] = warnings.warn) -> str:
    """Read a text file, gzipped or not, in any usual encoding. Lines end in LF.

    Raises DataError.
    """
    report = Report(str(path), has_flags=False)
    text = to_text(read_bytes(path, report), None, report)
    for note in report.table.notes:
        on_note(note)
    return text


def read_table(path: str | Path, options: ReadOptions = _DEFAULTS) -> Table:
    """Read a file of sentences and programs, in any format that docs/files.md lists.

    Bad rows go to ``Table.problems``. Raises DataError if the file as a whole is unreadable
    or ambiguous, or has no rows at all.
    """
    report = Report(str(path), empty_is_out_of_scope=options.empty_is_out_of_scope)
    data = read_bytes(path, report)
    if is_workbook(data) and options.programs is None:
        read_grid(read_xlsx(data, options.sheet, rate_pairs, report), options, report)
    else:
        text = _content(data, options.encoding, report)
        unflagged = replace(options, encoding=None, empty_is_out_of_scope=False) == _DEFAULTS
        if unflagged and (twin := find_programs(path, text)):
            report.note(f"Read the programs from {twin.name}")
            options = replace(options, programs=twin)
        _read_pairs(text, format_suffix(path), options, report)
    if not report.table.rows and not report.table.problems:
        notes = [note.removeprefix(f"{report.file}: ") for note in report.table.notes]
        raise report.error(" ".join(["No pair is left to read.", *notes]))
    report.table.problems.sort(key=lambda problem: problem.line or 0)
    return report.table


def read_catalog(
    path: str | Path, on_note: Callable[[str], object] = warnings.warn
) -> list[tuple[str, str, str]]:
    """Read (slot, phrase, value) entries. The value is "" where the file gives none.

    Raises DataError, with every bad row.
    """
    report = Report(str(path), has_flags=False)
    data = read_bytes(path, report)
    if is_workbook(data):
        entries = grid_entries(read_xlsx(data, None, rate_catalog, report), report)
    elif is_json(text := _content(data, None, report), format_suffix(path)):
        entries = json_entries(read_values(text, report), report)
    else:
        entries = grid_entries(read_delimited(text, None, rate_catalog, report), report)
    catalog = check_entries(entries, report)
    if report.table.problems:
        raise DataError(sorted(report.table.problems, key=lambda problem: problem.line or 0))
    if not catalog:
        raise report.error("The catalog holds no phrases.")
    for note in dict.fromkeys(report.table.notes):
        on_note(note)
    return catalog


def _content(data: bytes, encoding: str | None, report: Report) -> str:
    text = unfence(to_text(data, encoding, report))
    if not text or text.isspace():
        raise report.error("The file is empty.")
    return text


def _read_pairs(text: str, suffix: str, options: ReadOptions, report: Report) -> None:
    if options.programs is not None:
        second = Report(str(options.programs), table=report.table)
        programs = _content(read_bytes(options.programs, second), options.encoding, second)
        read_parallel(text, programs, report, second)
    elif options.delimiter is None and suffix == ".py":
        raise report.error(TOOLS)
    elif options.delimiter is None and is_penman(text):
        read_penman(text, report)
    elif options.delimiter is None and is_rasa(text, suffix):
        read_rasa(text, report)
    elif options.delimiter is None and is_json(text, suffix):
        read_json(read_values(text, report), options, report)
    else:
        read_grid(read_delimited(text, options.delimiter, rate_pairs, report), options, report)
