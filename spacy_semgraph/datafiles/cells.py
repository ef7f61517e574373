"""Split delimited text into cells with ``csv.reader``.

The text is marked first, by hand, because people leave programs such as ``f("a", "b")``
unquoted, and ``csv`` knows nothing of brackets.
"""

import csv
import re
from collections.abc import Iterator

from ..notations import looks_like_program
from .grid import Record
from .header import is_pair
from .report import Report

# Halves of characters, which no text holds.
_SPLIT = "\ud800"  # stands for the delimiter, which may be of any length
_PLAIN = "\ud801"  # stands before a quote that starts a cell but does not enclose it

_QUOTED = r'"((?:[^"]++|"")*+)"'
_QUOTES = rf"""(?<![^{_SPLIT}\n]) (?: (?P<cell> \ *+ {_QUOTED} \ *+ ) (?![^{_SPLIT}\n])
    | (?P<plain> (?=\ *+") ) )"""
_BRACKETS = rf"""[()\[\]{{}}\n] | (?<![^\s(\[{{,=:{_SPLIT}])
    (?: "(?:[^"\\\n]|\\.){{0,500}}+" | '(?:[^'\\\n]|\\.){{0,500}}+' )
    (?=\ {{0,9}}[,:)\]}}{_SPLIT}])"""
_TAB_TOKEN = re.compile(_QUOTES, re.VERBOSE)
_TOKEN = re.compile(f"{_QUOTES} | {_BRACKETS}", re.VERBOSE)
_OPENER = {")": "(", "]": "[", "}": "{"}


def split_records(text: str, delimiter: str, report: Report) -> Iterator[Record]:
    """Split ``text``. Only a tab separates cells from inside a pair of brackets."""
    quoted = delimiter != "\t" or _tabs_are_quoted(text)
    text = text.replace(delimiter, _SPLIT)
    lines = (f"{line}\n" for line in (_mark(text, delimiter) if quoted else text).split("\n"))
    reader = csv.reader(lines, delimiter=_SPLIT, quotechar='"' if quoted else None)
    line = 1
    try:
        for row in reader:
            cells = [cell.replace(_SPLIT, delimiter).removeprefix(_PLAIN) for cell in row]
            if any(map(str.strip, cells)):
                yield Record(line, cells, dict(_faults(row)))
            line = reader.line_num + 1
    except csv.Error as error:
        raise report.error(f"Cannot split the row into cells: {error}.", line) from None


def _mark(text: str, delimiter: str) -> str:
    """Put the delimiter back between brackets, and tell quoted cells from other quotes."""
    opened: list[int] = []
    spans: list[tuple[int, int, str | None]] = []
    for token in (_TAB_TOKEN if delimiter == "\t" else _TOKEN).finditer(text):
        if token["cell"] or token["plain"] is not None:
            spans.append((*token.span(), token[0].strip(" ") or _PLAIN))
        elif token[0] == "\n":
            opened.clear()
        elif token[0] in "([{":
            opened.append(token.start())
        elif opened and text[opened[-1]] == _OPENER.get(token[0]):
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, token.end(), None))
    pieces, position = [], 0
    for start, end, marked in spans:
        pieces += [text[position:start], marked or text[start:end].replace(_SPLIT, delimiter)]
        position = end
    return "".join([*pieces, text[position:]])


def _faults(row: list[str]) -> Iterator[tuple[int, str]]:
    for at, cell in enumerate(row):
        if cell.startswith(_PLAIN) and cell.count('"') % 2:
            yield at, "A cell opens a double quote and does not close it."
        elif "\n" in cell and _holds_rows(cell, any(map(looks_like_program, row))):
            yield at, "A quote opens a cell here that takes in the rows below it."


def _holds_rows(cell: str, has_program: bool) -> bool:
    """Whether a cell of several lines looks like rows, outside its brackets."""
    line_end = f"{_SPLIT}\r"  # between brackets it is undone, as any delimiter is
    lines = _mark(cell.replace("\n", line_end), " ").split(line_end)
    rows = [Record(0, line.split(_SPLIT)) for line in lines]
    return any(map(is_pair, rows)) if has_program else all(row.filled[1:] for row in rows[:-1])


def _tabs_are_quoted(text: str) -> bool:
    """Whether tab-separated text quotes its cells as Excel does. Most such files do not.

    This is by hand because ``csv.Sniffer`` does not say whether quotes are text.
    """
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
