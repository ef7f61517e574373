"""The root of the package's errors, and those that several layers raise."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

_CARET_CONTEXT = 50


class SemGraphError(ValueError):
    """The root of the package's errors."""


class ProgramError(SemGraphError):
    """A program cannot be read from a notation, or written in one.

    ``offset`` is the index in ``text`` of the character at fault, where there is one.
    """

    def __init__(self, cause: str, text: str = "", offset: int | None = None) -> None:
        super().__init__(cause, text, offset)
        self.cause = cause
        self.text = text
        self.offset = offset

    def __str__(self) -> str:
        if self.offset is None:
            return self.cause
        return f"{self.cause}\n{_point_at(self.text, self.offset)}"


class GrammarError(SemGraphError):
    """A grammar is invalid, or a program breaks it."""


class UnsaidError(SemGraphError):
    """A row's program has a value that no words of its sentence give."""


class NoParseError(SemGraphError):
    """A program was asked of a graph that holds none."""


class ModelError(SemGraphError):
    """A model is untrained, damaged or out of reach."""


class FormatVersionError(SemGraphError):
    """Stored data was written by a newer release."""


@dataclass(frozen=True)
class Problem:
    """One fault in a data file. ``line`` counts from 1, and is None for the whole file."""

    file: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.cause}"


class DataError(SemGraphError):
    """A data file has faults. ``problems`` holds all of them."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(problems)
        self.problems = tuple(problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def _point_at(text: str, offset: int) -> str:
    """Show the surroundings of ``text[offset]``, with a caret on the line below."""
    start = max(0, offset - _CARET_CONTEXT)
    end = offset + _CARET_CONTEXT
    before = ("..." if start else "") + text[start:offset]
    after = text[offset:end] + ("..." if end < len(text) else "")
    shown = "".join(char if char.isprintable() else " " for char in before + after)
    return f"    {shown}\n    {' ' * len(before)}^"


def check_format_version(found: object, supported: int, what: str) -> None:
    """Refuse stored data whose format version is missing or newer than ``supported``."""
    if not isinstance(found, int) or isinstance(found, bool) or found < 1:
        raise SemGraphError(f"{what} has no valid format version (found {found!r}).")
    if found > supported:
        raise FormatVersionError(
            f"{what} has format version {found}, and this release of spacy-semgraph reads "
            f"versions up to {supported}. Upgrade spacy-semgraph to open it."
        )
