"""The columns that a file of pairs may have beside its sentences and programs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..errors import ProgramError
from ..notations import read
from ..program import Term
from ..text import Background
from .columns import Column
from .names import TEXT, Match, name_key
from .report import Report
from .table import MODEL_WRITTEN, Provenance, ReadOptions
from .times import find_zone, is_day_first, read_time

_TIMES = ("now", "timestamp", "saidat", "createdat", "created", "datetime", "time", "date")
_CHAT = ("previous", "asked", "earlier", "outofscope", "timezone", "routerchance")


class Extras(NamedTuple):
    """places: The index of each such column, by what it holds.
    untimed, unzoned: Get the lines whose time, or whose time zone, cannot be read.
    """

    places: dict[str, int]
    day_first: bool | None
    untimed: list[int]
    unzoned: list[int]

    def note(self, report: Report) -> None:
        cause = "Did not use a time that is unreadable or could be two days: write it as 2026-03-25"
        report.note(cause, self.untimed)
        report.note("Did not use a time zone that is no name such as Europe/Rome", self.unzoned)


def find_extras(columns: Sequence[Column], options: ReadOptions) -> Extras:
    flagged = {name_key(name or "") for name in (options.text_column, options.program_column)}
    named = {key: own for own in columns if (key := name_key(own.name)) not in flagged}
    found, day_first = {}, None
    if any(TEXT.match(column.name) is Match.SURE for column in columns):
        found = {key: named[key].index for key in _CHAT if key in named}
    for column in (named[key] for key in reversed(_TIMES) if key in named):
        if 2 * sum(read_time(cell, True) is not None for cell in column.cells) > len(column.cells):
            found["now"], day_first = column.index, is_day_first(column.cells)
    if "source" in named and MODEL_WRITTEN in named["source"].cells:
        found["source"] = named["source"].index
    return Extras(found if len(columns) - len(found) >= 2 else {}, day_first, [], [])


def add_row(
    line: int,
    text: str,
    program: str,
    extras: Extras,
    cell: Callable[[int], str],
    report: Report,
) -> None:
    cells = {name: cell(index).strip() for name, index in extras.places.items()}
    generated = cells.get("source") == MODEL_WRITTEN
    try:
        previous = read(cells["previous"], None)[0] if cells.get("previous") else None
    except ProgramError as error:
        report.problem(line, f"The call before cannot be read: {error}")
        return
    if (chance := cells.get("routerchance")) and not _is_chance(chance):
        report.problem(line, f"The router_chance must be a number from 0 to 1, not {chance!r}.")
        return
    background = Background(
        now=read_time(cells.get("now"), extras.day_first),
        timezone=find_zone(cells.get("timezone", "")),
        previous=previous if isinstance(previous, Term) else None,
        asked=cells.get("asked", ""),
        earlier=cells.get("earlier", ""),
        logged=bool(cells.keys() & {"previous", "asked", "earlier"}),
    )
    if cells.get("now") and background.now is None:
        extras.untimed.append(line)
    if cells.get("timezone") and background.timezone is None:
        extras.unzoned.append(line)
    refused = generated or report.empty_is_out_of_scope or _is_true(cells.get("outofscope", ""))
    meaning = None if refused and not program.strip() else program
    provenance = Provenance(float(chance) if chance else None, generated)
    report.table.unchecked |= provenance.chance == 0
    report.pair(line, text, meaning, background, provenance)


def _is_chance(cell: str) -> bool:
    try:
        return 0 <= float(cell) <= 1
    except ValueError:
        return False


def _is_true(cell: str) -> bool:
    return cell.lower() in ("true", "yes", "1")
