"""Split delimited text into cells.

The ``csv`` module is no use here: people leave programs such as ``f("a", "b")`` unquoted, and
it would cut them apart, drop their quotes, and read on across lines after one stray quote.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..formats import looks_like_program
from .grid import Record
from .header import is_pair

_QUOTED = r'"((?:[^"]++|"")*+)"'
_BRACKET_OR_STRING = re.compile(
    r"""[()\[\]{}]
    | (?<![^\s(\[{,=:]) (?: "(?:[^"\\]|\\.){0,500}+" | '(?:[^'\\]|\\.){0,500}+' )
      (?=\s{0,9}[,:)\]}])""",
    re.VERBOSE,
)
_OPENER = {")": "(", "]": "[", "}": "{"}


def split_records(text: str, delimiter: str, *, quoted: bool) -> Iterator[Record]:
    """Split ``text``. Only a tab separates cells from inside a pair of brackets."""
    quoted_cell = _quoted_cell(delimiter) if quoted else None
    position, line = 0, 1
    while position < len(text):
        end = _line_end(text, position)
        if quoted_cell and text.find('"', position, end) >= 0:
            record, end = _split_quoted(text, position, line, delimiter, quoted_cell)
        else:
            record = Record(line, _split_plain(text[position:end], delimiter))
        if any(map(str.strip, record.cells)):
            yield record
        line += text.count("\n", position, end) + 1
        position = end + 1


def tabs_are_quoted(text: str) -> bool:
    """Whether tab-separated text quotes its cells as Excel does. Most such files do not."""
    if '"' not in text:
        return False
    cells: list[str] = []
    stray = bare = 0
    pattern = rf'(?<![^\t\n]) *+(?:{_QUOTED} *+(?![^\t\n])|([^\t\n"]*+)"[^\t\n]*+)'
    for match in re.finditer(pattern, text):
        cell, before_quote = match.groups()
        if cell is None and before_quote:
            bare += 1
        elif cell is None or ("\t" in cell and "\n" in cell):  # two stray quotes, rows apart
            stray += 1
        else:
            cells.append(cell)
    if stray >= len(cells):
        return False
    if sum('"' in cell for cell in cells) > bare:
        return True
    # A writer that quotes cells would have quoted those with a quote inside.
    needed = any(char in cell for cell in cells for char in ",;\t\n")
    rows = sum(1 for _ in re.finditer(r"\t[^\n]*+", text))
    return not bare and (needed or len(cells) >= max(2, rows - 1))


def _quoted_cell(delimiter: str) -> re.Pattern[str]:
    padding = "" if delimiter.startswith(" ") else " *+"
    return re.compile(rf"{padding}{_QUOTED}{padding}(?={re.escape(delimiter)}|\n|\Z)")


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _split_plain(line: str, delimiter: str) -> list[str]:
    if delimiter == "\t" or delimiter not in line:
        return line.split(delimiter)
    masked = _mask_brackets(line)
    cells, start = [], 0
    while (end := masked.find(delimiter, start)) >= 0:
        cells.append(line[start:end])
        start = end + len(delimiter)
    return [*cells, line[start:]]


def _split_quoted(
    text: str, position: int, line: int, delimiter: str, quoted_cell: re.Pattern[str]
) -> tuple[Record, int]:
    """Read the record that starts at ``position``, and say where it ends."""
    cells: list[str] = []
    faults = {}
    masked, masked_from, masked_to = "", 0, -1
    while True:
        if match := quoted_cell.match(text, position):
            cells.append(match.group(1).replace('""', '"'))
            end = match.end()
        else:
            if position > masked_to:
                masked_from, masked_to = position, _line_end(text, position)
                masked = text[masked_from:masked_to]
                masked = masked if delimiter == "\t" else _mask_brackets(masked)
            found = masked.find(delimiter, position - masked_from)
            end = masked_to if found < 0 else masked_from + found
            # A bracket does not reach into a quoted cell that ends the row.
            if (inner := text.find(delimiter, position, end)) >= 0:
                last = quoted_cell.match(text, inner + len(delimiter))
                end = inner if last and last.end() >= masked_to else end
            cells.append(text[position:end])
            if cells[-1].lstrip().startswith('"') and cells[-1].count('"') % 2:
                faults[len(cells) - 1] = "A cell opens a double quote and does not close it."
        if not text.startswith(delimiter, end):
            return Record(line, cells, faults or _swallowed(cells, delimiter)), end
        position = end + len(delimiter)


def _swallowed(cells: list[str], delimiter: str) -> dict[int, str]:
    """The fault of each cell of several lines that seems to have taken in whole rows."""
    faults = {}
    for at, cell in enumerate(cells):
        if "\n" not in cell:
            continue
        lines = _mask_brackets(cell.replace("\n", "\r")).replace("\n", "()").split("\r")
        rows = [Record(0, line.split(delimiter)) for line in lines]
        if any(map(looks_like_program, cells)):
            is_rows = any(map(is_pair, rows))
        else:
            is_rows = all(row.filled[1:] for row in rows[:-1])
        if is_rows and rows[1:]:
            faults[at] = (
                f"A quote opens a cell that takes in {len(rows)} lines that look like rows."
            )
    return faults


def _mask_brackets(line: str) -> str:
    """Blank out what stands between matching brackets, keeping the offsets."""
    opened: list[int] = []
    spans: list[tuple[int, int]] = []
    for match in _BRACKET_OR_STRING.finditer(line):
        token = match.group()
        if token in "([{":
            opened.append(match.start())
        elif opened and line[opened[-1]] == _OPENER.get(token):
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, match.end()))
    pieces, position = [], 0
    for start, end in spans:
        pieces += [line[position:start], "\n" * (end - start)]
        position = end
    return "".join([*pieces, line[position:]])
