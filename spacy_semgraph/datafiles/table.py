"""What the readers take and return."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..errors import Problem
from ..text import Background

MODEL_WRITTEN = "model-written"


class Provenance(NamedTuple):
    """Where a row comes from.

    chance: In a router's log, how likely the request was to reach the language model.
    generated: Whether a model wrote the sentence too.
    """

    chance: float | None = None
    generated: bool = False

    @property
    def weight(self) -> float:
        """How many requests the row stands for."""
        return 1 / (self.chance or 1)


@dataclass(frozen=True)
class Row:
    """A sentence and its unparsed program. ``line`` is where the row starts, from 1.

    A program of None marks a sentence to refuse.
    """

    text: str
    program: str | None
    file: str
    line: int
    background: Background = Background()  # noqa: RUF009 (it is frozen)
    provenance: Provenance = Provenance()  # noqa: RUF009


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
    empty_is_out_of_scope: bool = False


@dataclass
class Table:
    """The good rows of a file, its bad rows, and notes on what was passed over on purpose.

    unchecked: Whether a router answered some requests that had no chance to be checked.
    """

    rows: list[Row] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unchecked: bool = False
