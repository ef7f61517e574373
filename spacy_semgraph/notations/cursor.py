"""A place in a program's text, with the steps that all readers take."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from ..errors import ProgramError
from ..program import CONTAINER_NAMES, MAX_DEPTH, Kind, Term
from .limits import TOO_DEEP
from .literals import NUMBER, is_number

_SPACE = re.compile(r"\s*+")


class Cursor:
    """Moves forward through a text, and makes errors that point at it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.pos = 0
        self.depth = 0

    def peek(self) -> str:
        """Pass any whitespace and give the next character, or "" at the end."""
        self.match(_SPACE)
        return self.text[self.pos : self.pos + 1]

    def take(self, token: str) -> bool:
        """Pass any whitespace, and ``token`` if it comes next."""
        self.peek()
        found = self.text.startswith(token, self.pos)
        if found:
            self.pos += len(token)
        return found

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Pass ``pattern`` if it matches exactly here."""
        found = pattern.match(self.text, self.pos)
        if found:
            self.pos = found.end()
        return found

    def error(self, cause: str, offset: int | None = None) -> ProgramError:
        """Make an error that points at ``offset``, or else here."""
        return ProgramError(cause, self.text, self.pos if offset is None else offset)

    def expected(self, what: str) -> ProgramError:
        """Make an error that says what should have come next."""
        char = self.peek()
        found = repr(char) if char else "the end of the program"
        return self.error(f"Expected {what}, but found {found}.")

    def closes(self, closer: str, opened_at: int) -> bool:
        """Pass ``closer`` if it comes next. The text must not end before it."""
        if not self.peek():
            raise self.error(f"This bracket is never closed: {closer!r} is missing.", opened_at)
        return self.take(closer)

    @contextmanager
    def nested(self) -> Iterator[None]:
        """Go one level down, stopping well short of Python's recursion limit."""
        if self.depth > MAX_DEPTH:
            raise self.error(TOO_DEEP)
        self.depth += 1
        yield
        self.depth -= 1

    def atom(self, name: str, offset: int) -> Term:
        """Make the number or the symbol that an unquoted ``name`` stands for."""
        if not NUMBER.fullmatch(name):
            return Term(Kind.SYMBOL, name)
        if not is_number(name):
            raise self.error("This number is out of range.", offset)
        return Term(Kind.NUMBER, name)

    def keyed(self, value: Term, keyword: str, offset: int, seen: set[str]) -> Term:
        """Put ``value`` under a keyword, which is added to those ``seen`` among its siblings."""
        if keyword in seen:
            raise self.error(f"The keyword {keyword!r:.60} is given twice.", offset)
        seen.add(keyword)
        return replace(value, keyword=keyword)


def container(kind: Kind, items: Sequence[Term]) -> Term:
    """Make a list, a record or a sequence."""
    return Term(kind, CONTAINER_NAMES[kind], tuple(items))


def program_of(commands: Sequence[Term]) -> Term:
    """Give the only command, or the sequence of several."""
    return commands[0] if len(commands) == 1 else container(Kind.SEQUENCE, commands)


def commands_of(program: Term) -> Sequence[Term]:
    """Undo ``program_of``."""
    return program.args if program.kind is Kind.SEQUENCE else (program,)
