"""Find the pairs in parsed JSON, whatever its shape."""

from collections.abc import Sequence
from typing import Any

from ..notations import looks_like_program
from . import limits
from .chats import is_chat, read_chat, read_chats
from .columns import Column, choose_columns
from .extras import add_row, find_extras
from .foreign import name_foreign
from .grid import SAMPLE_ROWS, Grid, Record, require_rows, spread
from .jsontext import Item, Repeating, as_text
from .names import PROGRAM, TEXT, Match, name_key
from .nested import leads_into, open_nested
from .pairs import read_grid
from .report import Report, show, show_all
from .table import ReadOptions

_CALL_KEYS = {"name", "function", "tool", "tool_calls"}


def read_json(items: list[Item], options: ReadOptions, report: Report) -> None:
    """Add the pairs in a file's top-level values to ``report``."""
    by_flag = options.text_column or options.program_column
    if not by_flag and (cause := name_foreign([item.value for item in items])):
        raise report.error(cause)
    if len(items) == 1 and not report.table.problems:
        items = _rows_of(items[0], options, report)
    if not items and report.table.problems:
        return
    require_rows(items, report)
    report.check_limit(len(items), limits.MAX_ROWS, "rows")
    is_log = not by_flag and any(is_chat(item.value) for item in items)
    chats = [(item.line, read_chat(item.value)) for item in items] if is_log else []
    if 2 * sum(chat is not None for _, chat in chats) >= len(items):
        read_chats(chats, report)
    elif lists := _usual_rows(items, list, report):
        records = [Record(item.line, list(map(_cell_text, item.value)) or [""]) for item in lists]
        report.check_limit(max(len(r.cells) for r in records), limits.MAX_COLUMNS, "columns")
        read_grid(Grid(records), options, report)
    elif objects := _usual_rows(items, dict, report):
        _read_objects(objects, options, report)
    else:
        raise report.error(
            "Expected JSON objects with a sentence and a program each, such as "
            '{"text": ..., "program": ...}.'
        )


def _usual_rows(items: list[Item], kind: type, report: Report) -> list[Item]:
    """The items of type ``kind`` if it is the usual one. The others are then reported."""
    rows = [item for item in items if isinstance(item.value, kind)]
    if 2 * len(rows) < sum(isinstance(item.value, list | dict) for item in items) or not rows:
        return []
    expected = "an object" if kind is dict else "a list"
    for item in items:
        if not isinstance(item.value, kind):
            found = show(as_text(item.value) or "null")
            report.problem(item.line, f"Expected {expected} like the other rows, not {found}.")
    return rows


def _rows_of(document: Item, options: ReadOptions, report: Report) -> list[Item]:
    """The rows of a file that is one JSON value."""
    value = document.value
    if is_chat(value) or not isinstance(value, list | dict):
        return [document]
    report.check_limit(len(value), limits.MAX_ROWS, "rows")
    if isinstance(value, list):
        return [document] if value and isinstance(value[0], str) else list(document.children())
    if leads_into(value, options):
        return [document]
    members = document.members()
    texts = [item.value for key, item in members if _names_sentences(key, options)]
    if texts and isinstance(texts[0], str) and _is_row(value, options):
        return [document]
    if texts and _is_column(texts[0]):
        return _transpose(members, report)
    if members and all(_is_row(item.value, options) for _, item in members):
        return [item for _, item in members]
    wrapped = {key: item for key, item in members if _holds_rows(item.value, options)}
    if wrapped:
        key = _choose_list(list(wrapped), options.sheet, report)
        lost = [other for other, item in members if _is_program(item.value)]
        if lost and key != options.sheet:
            cause = f"The key {show(key)} holds rows, and {show(lost[0])} a program."
            raise report.error(f"{cause} To read only the rows, name their key with --sheet.")
        if [other for other, _ in members].count(key) > 1:
            raise report.error(f"The key {show(key)} is there twice. Join its lists.")
        if others := [other for other in value if other != key]:
            report.note(f"Read the rows under {show(key)}, and not {show_all(others)}")
        return _rows_of(wrapped[key], options, report)
    if any(looks_like_program(key) for key, _ in members[:1]):
        return [
            sentence._replace(value={"text": sentence.value, "program": key})
            for key, item in members
            for sentence in (item.children() if isinstance(item.value, list) else [item])
        ]
    return [item._replace(value={"text": key, "program": item.value}) for key, item in members]


def _names_sentences(key: str, options: ReadOptions) -> bool:
    if options.text_column is not None:
        return name_key(key) == name_key(options.text_column)
    return TEXT.match(key) >= Match.LOOSE


def _is_row(value: Any, options: ReadOptions) -> bool:
    """Whether a value is an object with a sentence and a program, and not itself a program."""
    value = open_nested(value, options) if isinstance(value, dict) else {}
    if not any(_names_sentences(key, options) for key in value):
        return False
    if options.program_column is not None:
        return True
    named = len(value) > 1 and any(PROGRAM.match(key) for key in value)
    return named or sum(map(_is_program, value.values())) == 1


def _is_program(value: Any) -> bool:
    return isinstance(value, str) and looks_like_program(value)


def _is_strings(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, str) for v in value)


def _cell_text(value: Any) -> str:
    """A list of programs is a sequence of commands."""
    is_sequence = _is_strings(value) and any(map(_is_program, value))
    return "\n".join(value) if is_sequence else as_text(value)


def _is_column(value: Any) -> bool:
    cells = list(value.values()) if isinstance(value, dict) else value
    return isinstance(cells, list) and bool(cells) and isinstance(cells[0], str)


def _holds_rows(value: Any, options: ReadOptions) -> bool:
    """Whether the value of a member is a list of rows or wraps one, and is not a program."""
    if isinstance(value, dict):
        return not _CALL_KEYS.intersection(value) and any(
            isinstance(child, list) and any(_is_row(row, options) for row in child[:1])
            for child in value.values()
        )
    if not isinstance(value, list) or not value:
        return False
    return any(
        isinstance(row, list)
        or _is_row(row, options)
        or is_chat(row)
        or (isinstance(row, dict) and not _CALL_KEYS.intersection(row))
        for row in value[:SAMPLE_ROWS]
    )


def _choose_list(keys: list[str], wanted: str | None, report: Report) -> str:
    if wanted is not None and wanted in keys:
        return wanted
    if len(keys) > 1:
        raise report.error(f"Several keys hold rows: {show_all(keys)}. Choose one with --sheet.")
    return keys[0]


def _transpose(members: Sequence[tuple[str, Item]], report: Report) -> list[Item]:
    """The rows of ``{"text": [...], "program": [...]}``, or of the same with keyed cells."""
    rows: dict[int | str, Item] = {}
    lengths = {key: len(item.value) for key, item in members if isinstance(item.value, list)}
    if len(set(lengths.values())) > 1:
        raise report.error(f"The lists under {show_all(lengths)} differ in length.")
    for name, column in members:
        if isinstance(column.value, list | dict):
            is_list = isinstance(column.value, list)
            for key, cell in enumerate(column.children()) if is_list else column.members():
                rows.setdefault(key, cell._replace(value={})).value[name] = cell.value
    return list(rows.values())


def _read_objects(items: Sequence[Item], options: ReadOptions, report: Report) -> None:
    items = [item._replace(value=open_nested(item.value, options)) for item in items]
    keys = dict.fromkeys(key for item in items for key in item.value)
    report.check_limit(len(keys), limits.MAX_COLUMNS, "columns")
    spellings: dict[str, list[str]] = {}  # rows may differ in the case of a key
    for key in keys:
        spellings.setdefault(name_key(key), []).append(key)
    fields = list(spellings.values())
    sample = [items[index].value for index in spread(len(items))]
    columns = [
        Column(i, field[0], [c for row in sample if (c := _cell_text(_get(row, field)).strip())])
        for i, field in enumerate(fields)
    ]
    if len(columns) < 2:
        found = f"only {show_all(keys)}" if keys else "no keys"
        raise report.error(f"Expected a sentence and a program in each object, but found {found}.")
    extras = find_extras(columns, options)
    text, program = choose_columns(columns, options, report, extras.places.values())
    unparsed = []
    for item in items:
        sentence, meaning = _get(item.value, fields[text]), _get(item.value, fields[program])
        if _is_repeated(item.value, fields[text]) or _is_repeated(item.value, fields[program]):
            report.problem(item.line, "The row has its sentence or its program twice.")
        elif isinstance(sentence, list | dict | bool):
            cause = f"The sentence is not a string: {show(as_text(sentence))}."
            if isinstance(sentence, dict) and sentence:
                inner = show(f"{fields[text][0]}.{next(iter(sentence))}")
                cause += f" Name a key inside it, as in --text-column {inner}."
            report.problem(item.line, cause)
        elif _is_strings(meaning) and not any(map(_is_program, meaning)):
            cause = "The program is a list of strings that are not calls. Write it as one string."
            report.problem(item.line, cause)
        elif meaning is None and {"status", "confidence"} <= item.value.keys():
            unparsed.append(item.line)
        else:
            cells = {at: as_text(_get(item.value, fields[at])) for at in extras.places.values()}
            add_row(
                item.line, as_text(sentence), _cell_text(meaning), extras, cells.__getitem__, report
            )
    report.note("Passed over rows to which the parser gave no program", unparsed)
    extras.note(report)


def _is_repeated(row: dict[str, Any], spellings: Sequence[str]) -> bool:
    pairs = row.pairs if isinstance(row, Repeating) else row.items()
    values = [value for key, value in pairs if key in spellings and value is not None]
    return any(value != values[0] for value in values[1:])


def _get(row: dict[str, Any], spellings: Sequence[str]) -> Any:
    return next((row[key] for key in spellings if row.get(key) is not None), None)
