"""Tell a file's format, and hand it to the reader for that format."""

from __future__ import annotations

import json
from pathlib import Path

from .table import ReadOptions, Report, Table

_DEFAULTS = ReadOptions()


def read_text(path: str | Path, encoding: str | None = None) -> str:
    """Read a text file."""
    try:
        return Path(path).read_text(encoding or "utf-8-sig")
    except (OSError, ValueError, LookupError) as error:
        raise Report(str(path)).error(f"Cannot read the file: {error}") from None


def read_table(path: str | Path, options: ReadOptions = _DEFAULTS) -> Table:
    """Read a file of sentences and programs."""
    report = Report(str(path))
    content = read_text(path, options.encoding)
    if not content.strip():
        raise report.error("The file is empty.")
    for number, line in enumerate(content.split("\n"), 1):
        if not line.strip() or (number == 1 and line == "text\tprogram"):
            continue
        if not content.startswith("{"):
            text, _, program = line.partition("\t")
            report.pair(number, text, program)
            continue
        try:
            item = json.loads(line)
            text, program = item["text"], item["program"]
        except (ValueError, KeyError, TypeError):
            report.problem(number, "Expected a JSON object with 'text' and 'program'.")
        else:
            report.pair(number, text, program if isinstance(program, str) else json.dumps(program))
    return report.table


def read_catalog(path: str | Path) -> list[tuple[str, str, str]]:
    """Read (slot, phrase, value) entries."""
    rows = [line.split("\t") for line in read_text(path).split("\n") if line.strip()]
    return [(cells[0], cells[1], cells[-1]) for cells in rows]
