"""Read and write a program in any notation."""

from __future__ import annotations

from ..errors import ProgramError
from ..graph import Term
from . import calls, funql, python, sexpr, top
from .detection import detect
from .limits import MAX_LENGTH, TOO_LONG, check_depth, check_term, check_text
from .style import NOTATIONS, Style

_MODULES = {"funql": funql, "python": python, "calls": calls, "sexpr": sexpr, "top": top}


def read(text: str, notation: str | None = None) -> tuple[Term, Style]:
    """Read a program, and the style that prints it back. Raises only ``ProgramError``.

    notation: One of ``NOTATIONS``, or None to recognise it from the text.
    """
    check_text(text)
    if notation is None:
        notation = detect([text])
    elif notation not in NOTATIONS:
        raise ProgramError(f"Unknown notation {notation!r}: choose from {', '.join(NOTATIONS)}.")
    program, style = _MODULES[notation].read(text)
    check_depth(program, text)
    return program, style


def write(term: Term, style: Style) -> str:
    """Write a program on one line, such that reading it in the same notation gives it back.

    Raises ``ProgramError`` if the notation cannot hold the program.
    """
    check_term(term)
    text = _MODULES[style.notation].write(term, style)
    if len(text) > MAX_LENGTH:
        raise ProgramError(TOO_LONG)
    return text
