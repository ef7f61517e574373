"""Read ``f(a, key=b)``: the syntax that FunQL and Python share.

This is by hand because ``ast`` refuses the bare words and careless quotes that corpora hold.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from ..program import Kind, Term
from .cursor import Cursor, container, program_of
from .literals import UNPRINTABLE
from .strings import DOUBLE_QUOTES, QUOTES, SINGLE_QUOTES, read_string, straighten
from .style import Style, majority

_RESERVED = rf"\s()\[\]{{}},;`{DOUBLE_QUOTES}{UNPRINTABLE}"
_BLANK = r"[^\S\r\n]"
# An apostrophe may stand anywhere in a word but where it would open a string.
_WORD = rf"[^{_RESERVED}{SINGLE_QUOTES}](?:[^{_RESERVED}{SINGLE_QUOTES}]|(?<!=)[{SINGLE_QUOTES}])*+"

NAME = re.compile(rf"{_WORD}(?:{_BLANK}++{_WORD})*+")
KEYWORD = re.compile(rf"([^{_RESERVED}{SINGLE_QUOTES}=<>!\\*]++)\s*+=(?![=<>])")
LATE_KEYWORD = re.compile(rf"\s{KEYWORD.pattern}")
AFTER_VALUE = re.compile(rf"\(|{_BLANK}*+(?:[,;)\]}}\r\n]|\Z)")

_OPENER = re.compile(rf"{_BLANK}*+\(")
_BARE_KEY = re.compile(rf"[^{_RESERVED}{SINGLE_QUOTES}:]++")
_AFTER_KEY = re.compile(r"\s*+:")
_SEPARATOR = re.compile(rf"{_BLANK}*+(?:\.?\s*+\Z|\.?{_BLANK}*+[\r\n]|([;,]))")


class TermReader(ABC):
    """Reads one program. A subclass adds what only its notation has."""

    notation: ClassVar[str]
    doubling: ClassVar[bool] = False

    def __init__(self, text: str) -> None:
        self.cursor = Cursor(text)
        self.quotes: list[str] = []
        self.tuples: list[bool] = []

    def read(self) -> tuple[Term, Style]:
        """Read the whole text."""
        cursor = self.cursor
        commands, separators = [], []
        while cursor.peek():
            commands.append(self.term())
            separator = cursor.match(_SEPARATOR)
            if separator is None:
                if cursor.peek() in (")", "]", "}"):
                    raise cursor.error("This bracket closes nothing.")
                raise cursor.expected("';' or the end of the program")
            if separator[1] == "," and commands[-1].kind is not Kind.CALL:
                raise cursor.error("This comma stands outside all brackets.", cursor.pos - 1)
            separators.append(separator[1])
        listed = len(commands) == 1 and is_command_list(commands[0])
        if listed:
            commands = list(commands[0].args)
            self.tuples = self.tuples[:-1]
        style = Style(
            self.notation,
            quote=majority(self.quotes),
            separator=majority(separators[:-1]),
            listed=listed,
            tuples=majority(self.tuples),
        )
        return program_of(commands), style

    def term(self) -> Term:
        """Read the next term."""
        cursor = self.cursor
        char = cursor.peek()
        start = cursor.pos
        with cursor.nested():
            if (special := self.special()) is not None:
                return special
            if char == "[":
                return self.square_brackets()
            if char == "{":
                return container(Kind.RECORD, self.entries(set()))
            if char and char in QUOTES:
                return self.quoted()
            name = self.name()
            if cursor.match(_OPENER):
                cursor.pos -= 1
                return self.call(name)
            if cursor.depth == 1 and " " in name:
                raise cursor.error("Expected a program such as f(x), but found plain words.", start)
            return cursor.atom(name, start)

    @abstractmethod
    def special(self) -> Term | None:
        """Read a term of a form that only this notation has, if one comes next."""

    def items(self, closer: str) -> Iterator[None]:
        """Pass brackets and commas, pausing wherever the caller must read an item."""
        cursor = self.cursor
        opened_at = cursor.pos
        cursor.pos += 1
        while not cursor.closes(closer, opened_at):
            yield
            if not cursor.take(",") and cursor.peek() not in (closer, ""):
                raise cursor.expected(f"',' or {closer!r}")

    def name(self) -> str:
        """Read an unquoted name, of one word or several."""
        match = self.cursor.match(NAME)
        if match is None:
            raise self.cursor.expected("a name or a value")
        if late := LATE_KEYWORD.search(match[0]):
            offset = match.start() + late.start()
            raise self.cursor.error("A comma is missing before this keyword.", offset)
        return " ".join(match[0].split())

    def call(self, name: str) -> Term:
        """Read the bracketed arguments of the function ``name``."""
        cursor = self.cursor
        args: list[Term] = []
        seen: set[str] = set()
        for _ in self.items(")"):
            start = cursor.pos
            if cursor.take("**{"):
                cursor.pos -= 1
                args.extend(self.entries(seen))
            elif keyword := cursor.match(KEYWORD):
                args.append(cursor.keyed(self.term(), keyword[1], start, seen))
            else:
                args.append(self.term())
        return Term(Kind.CALL, name, tuple(args))

    def square_brackets(self) -> Term:
        """Read a list."""
        return container(Kind.LIST, [self.term() for _ in self.items("]")])

    def entries(self, seen: set[str]) -> list[Term]:
        """Read ``{key: value, ...}``, whose keys must be new to ``seen``."""
        cursor = self.cursor
        entries = []
        for _ in self.items("}"):
            start = cursor.pos
            if cursor.peek() in QUOTES:
                key = self.string(_AFTER_KEY)
            elif bare := cursor.match(_BARE_KEY):
                key = bare[0]
            else:
                raise cursor.expected("a key")
            if not cursor.take(":"):
                raise cursor.expected("':' after the key")
            entries.append(cursor.keyed(self.term(), key, start, seen))
        return entries

    def quoted(self) -> Term:
        """Read a term that starts with a quote."""
        return Term(Kind.STRING, self.string(AFTER_VALUE))

    def string(self, follow: re.Pattern[str]) -> str:
        """Read a string, and note its quote unless an apostrophe forced the choice."""
        mark = straighten(self.cursor.peek())
        value = read_string(self.cursor, follow, doubling=self.doubling and mark == "'")
        if ('"' if mark == "'" else "'") not in value:
            self.quotes.append(mark)
        return value


def is_command_list(term: Term) -> bool:
    """Whether a whole program is ``[f(), g()]``, which is a way to write a sequence."""
    return term.kind is Kind.LIST and {arg.kind for arg in term.args} == {Kind.CALL}
