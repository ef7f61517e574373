"""Decide which column holds the sentences, and which the programs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..notations import looks_like_program
from .names import PROGRAM, TEXT, Match, Role, is_sure_name, name_key
from .report import Report, show, show_all
from .table import ReadOptions


@dataclass(frozen=True, eq=False)
class Column:
    """A column's place from 0, its name ("" if it has none) and a sample of its filled cells."""

    index: int
    name: str
    cells: Sequence[str]

    @property
    def label(self) -> str:
        return self.name or str(self.index + 1)

    @property
    def holds_programs(self) -> bool:
        return 2 * sum(map(looks_like_program, self.cells)) >= max(1, len(self.cells))

    @property
    def holds_words(self) -> bool:
        return 2 * sum(any(map(str.isalpha, cell)) for cell in self.cells) > len(self.cells)

    @property
    def holds_sentences(self) -> bool:
        """Whether most cells differ, and have several words or a script without spaces."""
        wordy = {cell for cell in self.cells if " " in cell or max(cell) >= "\u0e00"}
        return self.holds_words and 2 * len(wordy) > len(self.cells)


def choose_columns(
    columns: Sequence[Column], options: ReadOptions, report: Report, taken: Collection[int] = ()
) -> tuple[int, int]:
    """The indices of the sentences and the programs: by flag, else by name, else by content.

    taken: The columns that are read as something else.
    """
    text = _flagged(columns, options.text_column, TEXT, report)
    program = _flagged(columns, options.program_column, PROGRAM, report)
    if text is not None and text is program:
        raise report.error("--text-column and --program-column name the same column.")
    columns = [column for column in columns if column.index not in taken]
    used = [column for column in columns if column.cells or is_sure_name(column.name)]
    if len(used) < 2 and not (text and program):
        raise report.error(
            "Found only one column. Name the separator with --delimiter or, if the file holds "
            "only the sentences, pass the file of their programs with --programs."
        )
    program = program or _find_programs([c for c in used if c is not text], report)
    text = text or _find_sentences([c for c in used if c is not program], report)
    by_flag = options.text_column or options.program_column
    if not by_flag and text.holds_programs and program.cells and not program.holds_programs:
        raise report.error(
            f"The column {show(text.label)} seems to hold the programs, and "
            f"{show(program.label)} the sentences. Say which is which with --text-column and "
            "--program-column."
        )
    if unused := [c.label for c in columns if c.cells and c not in (text, program)]:
        report.note(
            f"Read sentences from column {show(text.label)} and programs from "
            f"{show(program.label)}; not used: {show_all(unused)}"
        )
    return text.index, program.index


def _flagged(
    columns: Sequence[Column], wanted: str | None, role: Role, report: Report
) -> Column | None:
    if wanted is None:
        return None
    key = name_key(wanted)
    named = [column for column in columns if column.name]
    found = (
        [column for column in named if column.name == wanted]
        or [column for column in named if name_key(column.name) == key]
        or [column for column in named if name_key(column.name.rpartition(".")[2]) == key]
        or [column for column in columns if str(column.index + 1) == wanted.strip()]
    )
    if len(found) == 1:
        return found[0]
    cause = "Several columns are called" if found else "There is no column"
    names = f"one of {show_all(column.name for column in named)}, or " if named else ""
    raise report.error(
        f"{cause} {show(wanted)}. {role.flag} takes {names}a number from 1 to {len(columns)}."
    )


def _best_named(columns: Sequence[Column], role: Role) -> list[Column]:
    best = max((role.match(column.name) for column in columns), default=Match.NONE)
    return [column for column in columns if best and role.match(column.name) == best]


def _find_programs(columns: Sequence[Column], report: Report) -> Column:
    sure = [column for column in columns if PROGRAM.match(column.name) is Match.SURE]
    fitting = [column for column in sure or columns if column.holds_programs]
    found = _best_named(fitting, PROGRAM) or fitting or sure
    if not found:  # programs without brackets cannot be told by their looks
        free = [column for column in columns if column not in _best_named(columns, TEXT)]
        found = _best_named(free, PROGRAM)
        if not found and len(columns) <= 2:
            found = free[-1:]
    return _only(found, columns, PROGRAM, report)


def _find_sentences(columns: Sequence[Column], report: Report) -> Column:
    found = [column for column in columns if TEXT.match(column.name) is Match.SURE]
    if len(found) != 1:
        found = [column for column in found or columns if column.holds_words]
        found = [column for column in found if not column.holds_programs] or found
        named = _best_named(found, TEXT)
        sentences = [column for column in found if column.holds_sentences]
        found = [column for column in named if column in sentences] or sentences or named or found
    return _only(found or (columns if len(columns) == 1 else []), columns, TEXT, report)


def _only(found: Sequence[Column], columns: Sequence[Column], role: Role, report: Report) -> Column:
    if len(found) == 1:
        return found[0]
    labels = show_all(column.label for column in found or columns)
    raise report.error(
        f"Cannot tell which column holds the {role.noun}. Choose among {labels} with {role.flag}."
    )
