"""Read and write a program in any notation."""

from contextlib import suppress

from ..errors import ProgramError
from ..program import Net, Term, to_net, to_term
from . import calls, cogs, funql, penman_reader, penman_writer, python, sexpr, sparql, top
from .detection import detect, is_sql, may_be_sql
from .limits import MAX_LENGTH, TOO_LONG, check_depth, check_net, check_term, check_text
from .style import GRAPH_NOTATIONS, NOTATIONS, Style

_MODULES = {"funql": funql, "python": python, "calls": calls, "sexpr": sexpr, "top": top}
_NET_READERS = {"penman": penman_reader.read, "cogs": cogs.read, "sparql": sparql.read}
_NET_WRITERS = {"penman": penman_writer.write, "cogs": cogs.write, "sparql": sparql.write}


def read(text: str, notation: str | None = None) -> tuple[Term | Net, Style]:
    """Read a program, and the style that prints it back. Raises only ``ProgramError``.

    notation: One of ``NOTATIONS``, or None to recognise it from the text. Those in
        ``GRAPH_NOTATIONS`` give a net, and the others a term.
    """
    check_text(text)
    if notation is None:
        notation = detect([text])
    elif notation not in NOTATIONS:
        raise ProgramError(f"Unknown notation {notation!r}: choose from {', '.join(NOTATIONS)}.")
    if not is_sql(text):
        try:
            return _read(text, notation)
        except ProgramError:
            if not may_be_sql(text):
                raise
    cause = f"SQL is not read. Write the program in one of these notations: {', '.join(NOTATIONS)}."
    raise ProgramError(cause, text, 0)


def _read(text: str, notation: str) -> tuple[Term | Net, Style]:
    if notation in GRAPH_NOTATIONS:
        return _NET_READERS[notation](text)
    program, style = _MODULES[notation].read(text)
    check_depth(program, text)
    return program, style


def write(program: Term | Net, style: Style) -> str:
    """Write a program on one line, such that reading it in the same notation gives it back.

    docs/notations.md says what a graph loses in a notation other than its own.
    Raises ``ProgramError`` if the notation cannot hold the program.
    """
    if style.notation in GRAPH_NOTATIONS:
        text = _NET_WRITERS[style.notation](_as_net(program), style)
    else:
        term = as_term(program)
        check_term(term)
        text = _MODULES[style.notation].write(term, style)
    if len(text) > MAX_LENGTH:
        raise ProgramError(TOO_LONG)
    return text


def as_term(program: Term | Net) -> Term:
    """Give the program as a tree, or raise a ``ProgramError`` that says what can hold it."""
    if isinstance(program, Term):
        return program
    check_net(program)
    try:
        return to_term(program)
    except ProgramError as error:
        able = []
        for notation in GRAPH_NOTATIONS:
            with suppress(ProgramError):
                write(program, Style(notation))
                able.append(notation)
        advice = f"Write it as {' or '.join(able)}." if able else "Only to_dict() can hold it."
        raise ProgramError(f"{error.cause} {advice}") from None


def _as_net(program: Term | Net) -> Net:
    if isinstance(program, Net):
        check_net(program)
        return program
    check_term(program)
    net = to_net(program)
    if to_term(net) != program:
        raise ProgramError(
            "A graph notation cannot hold a keyword that is a position, or a function that is "
            "named like a list, a record or a sequence. Write the program as funql or sexpr."
        )
    return net
