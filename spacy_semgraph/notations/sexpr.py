"""S-expressions: ``(f a "b" :key v)``, with ``[a b]`` for lists and ``{:key v}`` for records."""

import re

from ..errors import ProgramError
from ..program import Kind, Term
from .cursor import Cursor, commands_of, container, program_of
from .literals import NUMBER, UNPRINTABLE, quote
from .strings import DOUBLE_QUOTES, QUOTES, SYMBOL_QUOTE, read_exact, read_string, read_symbol
from .style import Style, majority

_ATOM = re.compile(rf"[^\s()\[\]{{}}`{DOUBLE_QUOTES}{UNPRINTABLE}]++")
_AFTER_VALUE = re.compile(r"[\s()\[\]{}]|\Z")
_KEYWORD_MARK = re.compile(r":(?=[^\s()\[\]{}])")


class _Reader:
    def __init__(self, text: str) -> None:
        self.cursor = Cursor(text)
        self.quotes: list[str] = []
        self.padding: list[bool] = []

    def read(self) -> tuple[Term, Style]:
        cursor = self.cursor
        commands: list[Term] = []
        while char := cursor.peek():
            start = cursor.pos
            if char in ")]}":
                raise cursor.error("This bracket closes nothing.")
            commands.append(self._term())
            if len(commands) > 1 and (commands[0].is_leaf or commands[-1].is_leaf):
                offset = start if commands[-1].is_leaf else 0
                raise cursor.error("This word stands outside all brackets.", offset)
            cursor.take(";")
        style = Style("sexpr", quote=majority(self.quotes), padded=majority(self.padding))
        return program_of(commands), style

    def _term(self) -> Term:
        cursor = self.cursor
        char = cursor.peek()
        start = cursor.pos
        with cursor.nested():
            if cursor.take("("):
                cursor.peek()
                call = Term(Kind.CALL, self._name("the name of a function"), self._args(")", start))
                self.padding.append(cursor.text[cursor.pos - 2] == " ")
                return call
            if cursor.take("["):
                return container(Kind.LIST, self._args("]", start))
            if cursor.take("{"):
                return container(Kind.RECORD, self._args("}", start))
        if char == "'" and (value := read_exact(cursor, _AFTER_VALUE)) is not None:
            self.quotes.append(char)
            return Term(Kind.STRING, value)
        # A straight apostrophe with no partner is Lisp's quote, and part of the symbol.
        if char and char in QUOTES and char != "'":
            self.quotes.append('"')
            return Term(Kind.STRING, read_string(cursor, _AFTER_VALUE))
        name = self._name("a name or a value")
        return Term(Kind.SYMBOL, name) if char == SYMBOL_QUOTE else cursor.atom(name, start)

    def _args(self, closer: str, opened_at: int) -> tuple[Term, ...]:
        cursor = self.cursor
        args = []
        seen: set[str] = set()
        while not cursor.closes(closer, opened_at):
            start = cursor.pos
            if closer != "]" and cursor.match(_KEYWORD_MARK):
                keyword = self._name("a keyword")
                args.append(cursor.keyed(self._term(), keyword, start, seen))
            elif closer == "}":
                raise cursor.expected("a keyword such as :key")
            else:
                args.append(self._term())
        return tuple(args)

    def _name(self, what: str) -> str:
        if self.cursor.peek() == SYMBOL_QUOTE:
            return read_symbol(self.cursor, _AFTER_VALUE)
        atom = self.cursor.match(_ATOM)
        if atom is None:
            raise self.cursor.expected(what)
        return atom[0]


def read(text: str) -> tuple[Term, Style]:
    """Read one S-expression, or a sequence of them."""
    return _Reader(text).read()


def write(program: Term, style: Style) -> str:
    """Write a program as S-expressions."""
    commands = commands_of(program)
    if len(commands) > 1 and any(command.is_leaf for command in commands):
        raise ProgramError("In the sexpr notation, each command of a sequence needs brackets.")
    return " ".join([_write(command, style) for command in commands])


def _write(term: Term, style: Style) -> str:
    if term.kind is Kind.NUMBER:
        return term.name
    if term.kind is Kind.STRING:
        return quote(term.name, style.quote or '"')
    if term.kind is Kind.SYMBOL:
        misread = NUMBER.fullmatch(term.name) or term.name.startswith((":", *QUOTES))
        return quote(term.name, SYMBOL_QUOTE) if misread else _write_name(term.name)
    parts = [_write_name(term.name)] if term.kind is Kind.CALL else []
    for arg in term.args:
        if arg.keyword is not None:
            parts.append(f":{_write_name(arg.keyword)}")
        parts.append(_write(arg, style))
    inside = " ".join(parts)
    if term.kind is Kind.CALL:
        return f"({inside} )" if style.padded else f"({inside})"
    return f"[{inside}]" if term.kind is Kind.LIST else f"{{{inside}}}"


def _write_name(name: str) -> str:
    return name if _ATOM.fullmatch(name) else quote(name, SYMBOL_QUOTE)
