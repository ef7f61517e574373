"""Rows of cells, as delimited files and spreadsheets hold them."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

from .report import Report

SAMPLE_ROWS = 200  # how many rows decide what a file's layout is
HEADER_ROWS = 30  # how far down a header may be

_RULE = re.compile(r"[-=_*:+\s]*+")


class Record(NamedTuple):
    """The unstripped cells of a row that is not blank. ``faults`` is by column."""

    line: int
    cells: list[str]
    faults: Mapping[int, str] = MappingProxyType({})

    def fault(self, columns: Container[int | None]) -> str | None:
        """Why one of these cells is unreliable, if one is."""
        return next((cause for at, cause in self.faults.items() if at in columns), None)

    def cell(self, index: int) -> str:
        return self.cells[index].strip() if index < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [stripped for cell in self.cells if (stripped := cell.strip())]

    @property
    def is_rule(self) -> bool:
        """Whether the row is only a line drawn across the table."""
        joined = "".join(self.filled)
        return len(joined) > 2 and _RULE.fullmatch(joined) is not None

    @property
    def is_comment(self) -> bool:
        return self.cells[0].lstrip().startswith(("# ", "##"))


@dataclass(frozen=True)
class Grid:
    """``delimiter`` is what the cells were split at, and None for a spreadsheet."""

    records: list[Record]
    delimiter: str | None = None


#: Rates the first rows of one reading of a file: 0 if they hold nothing of what is sought, up
#: to 1 if all of them do, and 2 if they have its header.
Rating = Callable[[Sequence[Record]], float]


def spread(count: int) -> range:
    """Indices of a sample taken evenly from ``count`` rows."""
    return range(0, count, max(1, count // SAMPLE_ROWS))


def require_rows(records: Sequence[object], report: Report) -> None:
    if not records:
        raise report.error("The file holds no rows.")
