"""What the readers take and return."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from ..errors import DataError, Problem


@dataclass(frozen=True)
class Row:
    """A sentence and its unparsed program. ``line`` is where the row starts, from 1."""

    text: str
    program: str
    file: str
    line: int


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Settles what a file leaves open. Whatever is None is found from the file itself.

    A column is a header name or a number from 1. ``programs`` is the second of two
    line-parallel files.
    """

    text_column: str | None = None
    program_column: str | None = None
    delimiter: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    programs: Path | None = None


@dataclass
class Table:
    """The good rows of a file, its bad rows, and notes on what was passed over on purpose."""

    rows: list[Row] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass
class Report:
    """Collects what the readers find in one file."""

    file: str
    table: Table = field(default_factory=Table)

    def pair(self, line: int, text: str, program: str) -> None:
        """Add a row, or a problem if either half is blank."""
        text, program = text.strip(), program.strip()
        if text and program:
            self.table.rows.append(Row(text, program, self.file, line))
        else:
            missing = "program" if text else "sentence" if program else "sentence and no program"
            self.problem(line, f"The row has no {missing}.")

    def problem(self, line: int | None, cause: str) -> None:
        self.table.problems.append(Problem(self.file, line, cause))

    def note(self, message: str) -> None:
        self.table.notes.append(f"{self.file}: {message}")

    def error(self, cause: str, line: int | None = None) -> DataError:
        """The error to raise when the file as a whole cannot be read."""
        return DataError([Problem(self.file, line, cause)])
