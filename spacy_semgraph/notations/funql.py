"""FunQL and Prolog-style terms: ``river(traverse(stateid('new york')))``."""

import re

from ..program import Kind, Term
from .literals import quote
from .strings import SYMBOL_QUOTE, read_symbol
from .style import Style
from .term_reader import AFTER_VALUE, TermReader
from .term_writer import TermWriter

CONJUNCTION = ","
"""The name of the call that Prolog's ``(a, b)`` stands for."""

NEGATION = "\\+"
"""Prolog's prefix operator, and the name of the call that it stands for."""

_OPENER = re.compile(r"(?=\()")


class _Reader(TermReader):
    notation = "funql"
    doubling = True

    def special(self) -> Term | None:
        cursor = self.cursor
        start = cursor.pos
        if cursor.take(NEGATION):
            return Term(Kind.CALL, NEGATION, (self.term(),))
        if cursor.peek() == SYMBOL_QUOTE:
            return Term(Kind.SYMBOL, read_symbol(cursor, AFTER_VALUE))
        if cursor.peek() != "(":
            return None
        goals = tuple(self.term() for _ in self.items(")"))
        if not goals:
            raise cursor.error("These brackets are empty and follow no name.", start)
        return goals[0] if len(goals) == 1 else Term(Kind.CALL, CONJUNCTION, goals)

    def quoted(self) -> Term:
        string = super().quoted()
        return self.call(string.name) if self.cursor.match(_OPENER) else string


class _Writer(TermWriter):
    def call(self, term: Term) -> str:
        if len(term.positional) == len(term.args):
            if term.name == CONJUNCTION and len(term.args) > 1:
                return f"({self.join(term.args)})"
            if term.name == NEGATION and len(term.args) == 1:
                return f"{NEGATION} {self.term(term.args[0])}"
        return super().call(term)

    def is_bare(self, name: str) -> bool:
        return super().is_bare(name) and not name.startswith(NEGATION)

    def awkward_name(self, term: Term) -> str:
        return quote(term.name, self.mark if term.kind is Kind.CALL else SYMBOL_QUOTE)


def read(text: str) -> tuple[Term, Style]:
    """Read a FunQL program."""
    return _Reader(text).read()


def write(program: Term, style: Style) -> str:
    """Write a FunQL program."""
    return _Writer(style).write(program)
