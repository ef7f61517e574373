"""Collect what the readers find in one file."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ..errors import DataError, Problem
from ..text import Background
from . import limits
from .table import Provenance, Row, Table

_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC)!)")
_MAX_LISTED = 8
_MAX_SHOWN = 40
_NO_BACKGROUND, _UNKNOWN = Background(), Provenance()


@dataclass
class Report:
    """The table read so far from ``file``.

    ``has_flags`` says whether the user can pass reading options for this file.
    """

    file: str
    has_flags: bool = True
    table: Table = field(default_factory=Table)
    empty_is_out_of_scope: bool = False

    def pair(
        self,
        line: int,
        text: str,
        program: str | None,
        background: Background = _NO_BACKGROUND,
        provenance: Provenance = _UNKNOWN,
    ) -> None:
        """Add a row, or a problem if either half is unusable. None stands for no program."""
        text, program = tidy(text), program and tidy(program)
        program = None if self.empty_is_out_of_scope and not program else program
        if not text and not program:
            self.problem(line, "The row has no sentence and no program.")
        elif cause := cell_fault(text, "sentence") or (
            program is not None and cell_fault(program, "program")
        ):
            self.problem(line, cause)
        else:
            self.table.rows.append(Row(text, program, self.file, line, background, provenance))

    def problem(self, line: int | None, cause: str) -> None:
        self.table.problems.append(Problem(self.file, line, cause))

    def note(self, message: str, lines: Sequence[int] | None = None) -> None:
        """Add a note. One about ``lines`` lists them, and is left out if there are none."""
        if lines is None:
            self.table.notes.append(f"{self.file}: {message}.")
        elif lines:
            self.note(f"{message} (line{'s' * (len(lines) > 1)} {_join(list(map(str, lines)))})")

    def error(self, cause: str, line: int | None = None) -> DataError:
        """The error to raise when the file as a whole cannot be read."""
        return DataError([Problem(self.file, line, cause)])

    def advice(self, with_flags: str, without: str) -> str:
        """Whichever remedy is open to the user."""
        return with_flags if self.has_flags else without

    def check_limit(self, count: int, limit: int, what: str, line: int | None = None) -> None:
        if count > limit:
            raise self.error(f"The file is past the limit of {limit:,} {what}.", line)


def tidy(cell: str) -> str:
    """Remove differences that nobody sees: padding, no-break spaces, decomposed accents."""
    cell = cell.strip()
    if cell.isascii() or len(cell) > limits.MAX_LINE:
        return cell
    return unicodedata.normalize("NFC", cell).replace("\xa0", " ").replace("\u202f", " ")


def cell_fault(cell: str, what: str) -> str | None:
    """Why a stripped cell cannot be used, if it cannot."""
    if not cell:
        return f"The row has no {what}."
    if len(cell) > limits.MAX_LINE:
        return f"The {what} is past the limit of {limits.MAX_LINE:,} characters."
    if _SPREADSHEET_ERROR.fullmatch(cell):
        return f"The {what} is the spreadsheet error {cell}."
    if found := _NOT_TEXT.search(cell):
        return f"The {what} holds U+{ord(found.group()):04X}, which is not text."
    return None


def show(name: str) -> str:
    """Quote something from the file for use in a message."""
    return repr(name if len(name) <= _MAX_SHOWN else name[:_MAX_SHOWN] + "...")


def show_all(names: Iterable[str]) -> str:
    return _join([show(name) for name in names])


def _join(items: Sequence[str]) -> str:
    listed = ", ".join(items[:_MAX_LISTED])
    return listed if len(items) <= _MAX_LISTED else f"{listed} and {len(items) - _MAX_LISTED} more"
