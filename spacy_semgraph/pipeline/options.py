"""Check the options of one call to a parser."""

from collections.abc import Iterable, Sequence
from datetime import date, tzinfo

from ..errors import SemGraphError
from ..parsers.formalism import Formalism
from ..semgraph import SemGraph
from ..text import Background, join_turns
from ..value_types import Context


def read_background(
    now: date | None,
    timezone: str | tzinfo | None,
    previous: SemGraph | None,
    asked: str | None,
    earlier: str | Sequence[str] | None,
) -> Background:
    if not isinstance(previous, SemGraph | None):
        raise SemGraphError(f"previous must be a SemGraph, not {previous!r:.80}.")
    if timezone is not None:
        Context(timezone=timezone)  # which names an unknown one
    return Background(
        now=now,
        timezone=timezone,
        previous=previous.term if previous else None,
        asked=asked or "",
        earlier=join_turns(read_strings("earlier", earlier)),
    )


def read_excluded(exclude: Iterable[str] | None, formalism: Formalism) -> frozenset[str]:
    excluded = frozenset(read_strings("exclude", exclude))
    if unknown := [repr(name) for name in excluded if not formalism.knows(name)]:
        names = ", ".join(sorted(unknown))
        raise SemGraphError(f"Cannot exclude {names}: the parser has no such concept.")
    return excluded


def read_strings(option: str, given: Iterable[str] | None) -> list[str]:
    if given is None:
        return []
    found = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(own, str) for own in found):
        raise SemGraphError(f"{option} must be a string or a list of strings, not {given!r:.80}.")
    return found
