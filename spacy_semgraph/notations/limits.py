"""What every program must satisfy, whatever its notation."""

from ..errors import ProgramError
from ..program import MAX_DEPTH, Kind, Net, Term
from .literals import is_number

MAX_LENGTH = 100_000
"""The most characters that a program may have."""

TOO_DEEP = f"The program is nested more than {MAX_DEPTH} levels deep."
TOO_LONG = f"The program is longer than {MAX_LENGTH:,} characters."


def check_text(text: str) -> None:
    """Refuse text that is empty or too long to be a program."""
    if not isinstance(text, str):
        raise ProgramError(f"A program is a string, not {type(text).__name__}.")
    if len(text) > MAX_LENGTH:
        raise ProgramError(TOO_LONG, text, MAX_LENGTH)
    if not text.strip():
        raise ProgramError("The program is empty.", text, 0)


def check_depth(root: Term, text: str | None = None) -> None:
    """Refuse a term with too many levels, leaves included. ``text`` is its source, if any."""
    level = [root]
    for _ in range(MAX_DEPTH):
        level = [arg for term in level for arg in term.args]
        if not level:
            return
        if len(level) > MAX_LENGTH:
            raise ProgramError(TOO_LONG)
    raise ProgramError(TOO_DEEP) if text is None else ProgramError(TOO_DEEP, text, 0)


def check_net(net: Net) -> None:
    """Refuse a net that no notation could have given."""
    if len(net.nodes) + len(net.edges) > MAX_LENGTH:
        raise ProgramError(TOO_LONG)
    if fault := net.fault():
        raise ProgramError(f"The graph {fault}.")
    for node in net.nodes:
        if node.kind is Kind.NUMBER and not is_number(node.concept):
            raise ProgramError(f"{node.concept!r:.60} is not a finite decimal number.")


def check_term(root: Term) -> None:
    """Refuse a term that no notation could have given."""
    check_depth(root)
    for term in root.walk():
        keywords = [arg.keyword for arg in term.args if arg.keyword is not None]
        if len(set(keywords)) < len(keywords):
            raise ProgramError(f"{term.name!r} has the same keyword twice.")
        if term.is_leaf and term.args:
            raise ProgramError(f"The {term.kind.value} {term.name!r} cannot have arguments.")
        if term.kind is Kind.NUMBER and not is_number(term.name):
            raise ProgramError(f"{term.name!r} is not a finite decimal number.")
        if term.kind is Kind.RECORD and len(keywords) < len(term.args):
            raise ProgramError("Every entry of a record needs a key.")
        if term.kind in (Kind.LIST, Kind.SEQUENCE) and keywords:
            raise ProgramError(f"The items of a {term.kind.value} cannot have keywords.")
        if term.kind is Kind.SEQUENCE and (term is not root or len(term.args) < 2):
            raise ProgramError("A sequence is a whole program, of two or more commands.")
