"""Let a dotted name, such as ``question.en``, reach into a JSON row."""

from collections.abc import Iterator, Sequence
from typing import Any

from .jsontext import Repeating
from .table import ReadOptions


def open_nested(row: dict[str, Any], options: ReadOptions) -> dict[str, Any]:
    """Put the members of each value that a flag leads into in its place, under dotted names."""
    flags = [name.casefold() for name in (options.text_column, options.program_column) if name]
    if not any("." in name for name in flags):
        return row
    return Repeating(list(_members(row, "", flags)))


def leads_into(row: dict[str, Any], options: ReadOptions) -> bool:
    """Whether a flag names something inside one of an object's values."""
    return open_nested(row, options).keys() != row.keys()


def _members(value: Any, prefix: str, flags: Sequence[str]) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list):  # only the items that are named, counting from either end
        steps = {name.removeprefix(prefix.casefold()).partition(".")[0] for name in flags}
        places = range(-len(value), len(value))
        pairs = [(str(place), value[place]) for place in places if str(place) in steps]
    else:
        pairs = value.pairs if isinstance(value, Repeating) else list(value.items())
    for key, child in pairs:
        name = prefix + key
        is_entered = isinstance(child, list | dict) and any(
            flag.startswith(f"{name.casefold()}.") for flag in flags
        )
        if is_entered:
            yield from _members(child, f"{name}.", flags)
        if not is_entered or name.casefold() in flags:
            yield name, child
