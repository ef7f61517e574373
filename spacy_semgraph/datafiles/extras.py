"""The columns that a file of pairs may have beside its sentences and programs."""

from collections.abc import Callable, Mapping, Sequence

from ..errors import ProgramError
from ..notations import read
from ..program import Term
from ..text import Background
from .columns import Column
from .names import TEXT, Match, name_key
from .report import Report
from .table import MODEL_WRITTEN, Provenance, ReadOptions
from .times import find_zone, read_time

_TIMES = ("now", "timestamp", "saidat", "createdat", "created", "datetime", "time", "date")
_CHAT = ("previous", "asked", "earlier", "outofscope", "timezone")


def find_extras(columns: Sequence[Column], options: ReadOptions) -> dict[str, int]:
    """The index of each such column, by what it holds."""
    flagged = {name_key(name or "") for name in (options.text_column, options.program_column)}
    named = {key: own for own in columns if (key := name_key(own.name)) not in flagged}
    found = {}
    if any(TEXT.match(column.name) is Match.SURE for column in columns):
        found = {key: named[key].index for key in _CHAT if key in named}
    for column in (named[key] for key in reversed(_TIMES) if key in named):
        if 2 * sum(read_time(cell) is not None for cell in column.cells) > len(column.cells):
            found["now"] = column.index
    if "source" in named and MODEL_WRITTEN in named["source"].cells:
        found["source"] = named["source"].index
    return found if len(columns) - len(found) >= 2 else {}


def add_row(
    line: int,
    text: str,
    program: str,
    extras: Mapping[str, int],
    cell: Callable[[int], str],
    report: Report,
) -> None:
    cells = {name: cell(index).strip() for name, index in extras.items()}
    generated = cells.get("source") == MODEL_WRITTEN
    try:
        previous = read(cells["previous"], None)[0] if cells.get("previous") else None
    except ProgramError as error:
        report.problem(line, f"The call before cannot be read: {error}")
        return
    background = Background(
        now=read_time(cells.get("now")),
        timezone=find_zone(cells.get("timezone", "")),
        previous=previous if isinstance(previous, Term) else None,
        asked=cells.get("asked", ""),
        earlier=cells.get("earlier", ""),
        logged=bool(cells.keys() & {"previous", "asked", "earlier"}),
    )
    refused = generated or report.empty_is_out_of_scope or _is_true(cells.get("outofscope", ""))
    meaning = None if refused and not program.strip() else program
    report.pair(line, text, meaning, background, Provenance(generated=generated))


def _is_true(cell: str) -> bool:
    return cell.lower() in ("true", "yes", "1")
