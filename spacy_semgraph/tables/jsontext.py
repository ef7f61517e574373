"""Parse JSON and JSON Lines into values that know their line."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from . import limits
from .report import Report
from .source import split_lines

_DECODER = json.JSONDecoder(strict=False)  # allows tabs and line breaks in strings
_GAP = re.compile(r"[\s,:]*+")
_OPENING = re.compile(r"""\s*+(?:\[\s*+)*+(?:\{\s*+["'}]|(?<=[\[\s])["\]])""")
_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_SAMPLE = 2**16


class Item(NamedTuple):
    """A JSON value, and the line and offset in ``source`` at which it starts."""

    value: Any
    line: int
    source: str
    offset: int

    def children(self) -> Iterator[Item]:
        """The elements of a list, or the keys and values of an object in turn."""
        return _values(self.source, self.offset + 1, self.line)

    def members(self) -> list[tuple[str, Item]]:
        """The members of an object, those with a repeated key included."""
        children = self.children()
        return [(key.value, value) for key, value in zip(children, children, strict=True)]


def is_json(text: str, suffix: str) -> bool:
    """Whether a file is JSON, as opposed to a table whose first column is."""
    sample = text[:_SAMPLE].strip()
    if suffix in _SUFFIXES:
        return any(line.lstrip().startswith(("{", "[")) for line in sample.split("\n"))
    if not sample.startswith(("{", "[")) or not _OPENING.match(sample):
        return False
    first = sample.partition("\n")[0].rstrip(", \t")
    try:
        return _DECODER.raw_decode(first)[1] == len(first)
    except (ValueError, RecursionError):
        return "\t" not in first


def read_values(text: str, report: Report) -> list[Item]:
    """The top-level values of a file. Bad lines of JSON Lines are reported, and left out."""
    report.check_limit(sum(map(text.count, ",[{")), limits.MAX_CELLS, "values")
    items = []
    try:
        for item in _values(text, 0, 1, whole=True):
            items.append(item)
            report.check_limit(len(items), limits.MAX_ROWS, "rows")
    except _ParseError as error:
        if not _is_json_lines(text):
            raise report.error(error.cause, error.line) from None
        return list(_read_lines(text, report))
    return items


def as_text(value: Any) -> str:
    """A value as the text of a cell."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def parse_value(text: str) -> Any:
    """Parse JSON that is held in a string. Raises ValueError."""
    try:
        items = list(_values(text, 0, 1, whole=True))
    except _ParseError as error:
        raise ValueError(error.cause) from None
    if len(items) != 1:
        raise ValueError("Expected one JSON value.")
    return items[0].value


class _ParseError(Exception):
    def __init__(self, cause: str, line: int) -> None:
        self.cause = cause
        self.line = line


def _values(text: str, position: int, line: int, *, whole: bool = False) -> Iterator[Item]:
    """Values to the end of the text if ``whole``, else to the end of a container known valid."""
    counted = position
    while True:
        gap = _GAP.match(text, position)
        start = gap.end() if gap else position
        if start == len(text) or (not whole and text[start] in "]}"):
            return
        line += text.count("\n", counted, start)
        counted = start
        value, position = _decode(text, start, line, check_depth=whole)
        yield Item(value, line, text, start)


def _decode(text: str, start: int, line: int, *, check_depth: bool) -> tuple[Any, int]:
    too_deep = f"The JSON is nested past the limit of {limits.MAX_DEPTH} levels."
    try:
        value, end = _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        cause = f"Invalid JSON at column {error.colno}: {error.msg.removesuffix(' at')}."
        raise _ParseError(cause, line + text.count("\n", start, error.pos)) from None
    except RecursionError:
        raise _ParseError(too_deep, line) from None
    except ValueError:
        raise _ParseError("A number in the JSON has too many digits.", line) from None
    if check_depth and end - start > 2 * limits.MAX_DEPTH and _is_too_deep(value):
        raise _ParseError(too_deep, line)
    return value, end


def _is_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, list | dict) else []
    for _ in range(limits.MAX_DEPTH):
        if not level:
            return False
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, list | dict)
        ]
    return bool(level)


def _is_json_lines(text: str) -> bool:
    lines = [line.strip() for line in text[:_SAMPLE].split("\n") if line.strip()]
    if not lines or lines[0].endswith(("[", "{")) or lines[0].startswith("[{"):
        return False
    return 2 * sum(line.startswith(("{", "[")) for line in lines) >= len(lines)


def _read_lines(text: str, report: Report) -> Iterator[Item]:
    for number, line in enumerate(split_lines(text, report), 1):
        try:
            yield from list(_values(line, 0, number, whole=True))
        except _ParseError as error:
            report.problem(number, error.cause)
