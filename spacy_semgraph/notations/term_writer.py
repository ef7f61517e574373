"""Write ``f(a, key=b)``: the syntax that FunQL and Python share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from ..errors import ProgramError
from ..program import Kind, Term
from .cursor import commands_of
from .literals import NUMBER, quote
from .style import Style
from .term_reader import KEYWORD, LATE_KEYWORD, NAME, is_command_list


class TermWriter(ABC):
    """Writes programs in one style. A subclass adds what only its notation has."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self.mark = style.quote or "'"

    def write(self, program: Term) -> str:
        """Write a whole program."""
        if is_command_list(program):
            raise ProgramError("A program that is a list of calls would be read as a sequence.")
        commands = commands_of(program)
        if all(command.kind is Kind.CALL for command in commands):
            if self.style.listed:
                return f"[{self.join(commands)}]"
            if self.style.separator == ",":
                return self.join(commands)
        return "; ".join(map(self.command, commands))

    def command(self, term: Term) -> str:
        """Write a term that stands in no bracket, where several words would be a sentence."""
        if term.kind is Kind.SYMBOL and " " in term.name:
            return self.awkward_name(term)
        return self.term(term)

    def term(self, term: Term) -> str:
        """Write any term, without its own keyword."""
        if term.kind is Kind.NUMBER:
            return term.name
        if term.kind is Kind.STRING:
            return self.string(term.name)
        if term.kind is Kind.LIST:
            return self.items(term)
        if term.kind is Kind.RECORD:
            return self.record(term.args)
        return self.call(term) if term.kind is Kind.CALL else self.name(term)

    def call(self, term: Term) -> str:
        """Write a call, with positional arguments first."""
        parts = list(map(self.term, term.positional))
        awkward = []
        for arg in term.args:
            if arg.keyword is None:
                continue
            bare = KEYWORD.fullmatch(f"{arg.keyword}=")
            if bare and bare[1] == arg.keyword:
                value = self.term(arg)
                gap = " " if value.startswith(("=", "<", ">")) else ""
                parts.append(f"{arg.keyword}={gap}{value}")
            else:
                awkward.append(arg)
        if awkward:
            parts.append(f"**{self.record(awkward)}")
        return f"{self.name(term)}({', '.join(parts)})"

    def name(self, term: Term) -> str:
        """Write the name of a function or a symbol."""
        numeric = term.kind is Kind.SYMBOL and NUMBER.fullmatch(term.name)
        return term.name if self.is_bare(term.name) and not numeric else self.awkward_name(term)

    def is_bare(self, name: str) -> bool:
        """Whether ``name`` reads as itself without quotes."""
        return (
            NAME.fullmatch(name) is not None
            and name == " ".join(name.split())
            and not KEYWORD.match(name)
            and not LATE_KEYWORD.search(name)
        )

    @abstractmethod
    def awkward_name(self, term: Term) -> str:
        """Write the name of a function or a symbol that cannot stand bare."""

    def string(self, value: str) -> str:
        """Write a string."""
        return quote(value, self.mark)

    def record(self, entries: Iterable[Term]) -> str:
        """Write terms under their keywords, in braces."""
        pairs = [f"{self.string(entry.keyword or '')}: {self.term(entry)}" for entry in entries]
        return f"{{{', '.join(pairs)}}}"

    def join(self, terms: Iterable[Term]) -> str:
        """Write terms with commas between them."""
        return ", ".join(map(self.term, terms))

    def items(self, term: Term) -> str:
        """Write a list."""
        return f"[{self.join(term.args)}]"
