"""Parse JSON and JSON Lines with ``json.loads``, into values that know their line.

The lines are counted by hand, because ``json.loads`` does not say where a value stands.
"""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from . import limits
from .report import Report
from .source import split_lines

_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_TOKEN = re.compile(rf'{_STRING}|[\[{{]|[^\s,:\[\]{{}}"]++')
# Up to where a value closes and another opens with no comma, as in joined files.
_DOCUMENT = re.compile(rf'(?=[^\s,])(?:{_STRING}|[^"\]}}]++|[\]}}](?!\s*+[\[{{]))*+[\]}}]?')
_OPENING = re.compile(r"""\s*+(?:\[\s*+)*+(?:\{\s*+["'}]|(?<=[\[\s])["\]])""")
_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_SAMPLE = 2**16


class Repeating(dict[str, Any]):
    """An object in which a key comes twice. ``pairs`` holds all its members."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


class Item(NamedTuple):
    """A JSON value. ``lines`` has the line of each key and value, and its own is at ``place``."""

    value: Any
    lines: Sequence[int]
    place: int = 0

    @property
    def line(self) -> int:
        return self.lines[min(self.place, len(self.lines) - 1)]

    def children(self) -> Iterator[Item]:
        """The elements of a list, or the keys and values of an object in turn."""
        place = self.place + 1
        for child in _children(self.value):
            yield Item(child, self.lines, place)
            place += _size(child)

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
    first = _outline(sample.partition("\n")[0]).rstrip(", \t")
    return not re.search(r"[\]}] *\t", first) and (_is_open(first) or first.endswith(("]", "}")))


def read_values(text: str, report: Report) -> list[Item]:
    """The top-level values of a file. Bad lines of JSON Lines are reported, and left out."""
    report.check_limit(sum(map(text.count, ",[{")), limits.MAX_CELLS, "values")
    by_line = _is_json_lines(text)
    items: list[Item] = []
    for number, piece in enumerate(split_lines(text, report) if by_line else [text], 1):
        for line, document in _with_lines(_DOCUMENT, piece, number):
            try:
                value = parse_value(document.rstrip(", \t\n"))
            except json.JSONDecodeError as error:
                cause = f"Invalid JSON at column {error.colno}: {error.msg.removesuffix(' at')}."
                if not by_line:
                    raise report.error(cause, line + error.lineno - 1) from None
                if _is_half_written(text, piece, items):
                    report.note(f"Passed over line {line}, which the router had not finished")
                else:
                    report.problem(line, cause)
                break
            tokens = _with_lines(_TOKEN, document, line) if "\n" in document else [(line, "")]
            items.append(Item(value, [at for at, _ in tokens]))
            report.check_limit(len(items), limits.MAX_ROWS, "rows")
    return items


def _is_half_written(text: str, line: str, before: Sequence[Item]) -> bool:
    """Whether a line ends a router's log, with no line break, as a kill may leave it."""
    last = before[-1].value if before else None
    return isinstance(last, dict) and "chance" in last and text.endswith(f"\n{line}")


def as_text(value: Any) -> str:
    """A value as the text of a cell."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def parse_value(text: str) -> Any:
    """Parse one value, whose strings may hold tabs and line breaks. Raises JSONDecodeError."""
    try:
        value = json.loads(text, strict=False, object_pairs_hook=_object)
        if text.count("[") + text.count("{") > limits.MAX_DEPTH:
            _size(value)
    except json.JSONDecodeError:
        raise
    except RecursionError:
        raise json.JSONDecodeError(f"Nested past {limits.MAX_DEPTH} levels", text, 0) from None
    except ValueError:
        raise json.JSONDecodeError("A number has too many digits", text, 0) from None
    return value


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    return members if len(members) == len(pairs) else Repeating(pairs)


def _children(value: list[Any] | dict[str, Any]) -> Iterable[Any]:
    if isinstance(value, list):
        return value
    return chain.from_iterable(value.pairs if isinstance(value, Repeating) else value.items())


def _size(value: Any, depth: int = 1) -> int:
    """How many keys and values a value is. Raises RecursionError past the limit of nesting."""
    if not isinstance(value, list | dict):
        return 1
    if depth > limits.MAX_DEPTH:
        raise RecursionError
    return 1 + sum(_size(child, depth + 1) for child in _children(value))


def _with_lines(pattern: re.Pattern[str], text: str, line: int) -> Iterator[tuple[int, str]]:
    position = 0
    for match in pattern.finditer(text):
        line += text.count("\n", position, match.start())
        position = match.start()
        yield line, match[0]


def _outline(line: str) -> str:
    return re.sub(_STRING, '""', line)


def _is_open(outline: str) -> bool:
    return sum(map(outline.count, "[{")) > sum(map(outline.count, "]}"))


def _is_json_lines(text: str) -> bool:
    """Whether the first line is whole, or is cut short where the next one starts a new value."""
    first, _, rest = text.lstrip().partition("\n")
    first = _outline(first).rstrip()
    is_cut = rest.lstrip().startswith(("{", "[")) and not first.endswith((",", ":", "[", "{"))
    return is_cut or not _is_open(first)
