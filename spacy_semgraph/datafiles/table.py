"""What the readers take and return."""

from dataclasses import dataclass, field
from pathlib import Path

from ..errors import Problem


@dataclass(frozen=True)
class Row:
    """A sentence and its unparsed program. ``line`` is where the row starts, from 1."""

    text: str
    program: str
    file: str
    line: int


@dataclass(frozen=True)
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
