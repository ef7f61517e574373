"""Python calls: ``lights.dim(['hall'], level=0.5)``. Parsed, never evaluated."""

import re

from ..errors import ProgramError
from ..program import Kind, Term
from .cursor import container
from .literals import quote, unescape
from .style import Style
from .term_reader import TermReader
from .term_writer import TermWriter

_ASSIGNMENT = re.compile(r"(?<=[^=<>!])=(?![=<>])")
_PREFIX = re.compile(r"""[rRuU](?=['"])""")
_TRIPLE_QUOTE = re.compile(r"'''|\"\"\"")
_LITERAL = re.compile(r"""('''|\"\"\"|'|")((?:\\.|(?!\1)[^\\])*+)\1""", re.DOTALL)
_TRAILING_COMMA = re.compile(r"\s*+,")


class _Reader(TermReader):
    notation = "python"

    def special(self) -> Term | None:
        cursor = self.cursor
        if cursor.peek() == "(":
            return self._round_brackets()
        prefix = cursor.match(_PREFIX)
        if not prefix and not _TRIPLE_QUOTE.match(cursor.text, cursor.pos):
            return None
        literal = cursor.match(_LITERAL)
        if literal is None:
            raise cursor.error("This string is never closed.")
        raw = prefix is not None and prefix[0] in "rR"
        return Term(Kind.STRING, literal[2] if raw else unescape(literal[2]))

    def _round_brackets(self) -> Term:
        cursor = self.cursor
        start = cursor.pos
        items, comma = [], None
        for _ in self.items(")"):
            items.append(self.term())
            comma = _TRAILING_COMMA.match(cursor.text, cursor.pos)
        if len(items) == 1 and not comma:
            if items[0].kind is Kind.SYMBOL and " " in items[0].name:
                raise cursor.error("These brackets hold plain words and follow no name.", start)
            return items[0]
        self.tuples.append(True)
        return container(Kind.LIST, items)

    def square_brackets(self) -> Term:
        term = super().square_brackets()
        self.tuples.append(False)
        return term

    def name(self) -> str:
        start = self.cursor.pos
        name = super().name()
        if _ASSIGNMENT.search(name):
            raise self.cursor.error("Only the arguments of a call can be named with '='.", start)
        return name


class _Writer(TermWriter):
    def is_bare(self, name: str) -> bool:
        return super().is_bare(name) and not (_ASSIGNMENT.search(name) or _PREFIX.match(name))

    def awkward_name(self, term: Term) -> str:
        raise ProgramError(
            f"The python notation cannot hold the name {term.name!r:.60}. "
            "Write the program as funql, calls or sexpr."
        )

    def string(self, value: str) -> str:
        other = '"' if self.mark == "'" else "'"
        return quote(value, other if self.mark in value and other not in value else self.mark)

    def items(self, term: Term) -> str:
        if not self.style.tuples:
            return super().items(term)
        return f"({self.join(term.args)}{',' if len(term.args) == 1 else ''})"


def read(text: str) -> tuple[Term, Style]:
    """Read Python calls."""
    return _Reader(text).read()


def write(program: Term, style: Style) -> str:
    """Write Python calls."""
    return _Writer(style).write(program)
