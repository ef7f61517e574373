"""Turn a literal into the value that an annotation asks for."""

from decimal import Decimal
from enum import Enum

from ..grammar.application.algebra import bare_options
from ..grammar.application.hints import Anything, Choice, Hint, Scalar, Words
from ..program import CONSTANTS, Kind, Term
from .steps import Step, constant


def is_constant(term: Term) -> bool:
    return term.kind is Kind.SYMBOL and term.name in CONSTANTS


def takes_text(hint: Hint, name: str) -> bool:
    """Whether the type asks for text, of which this is one."""
    text = Term(Kind.STRING, name)
    return any(
        isinstance(option, Words) or (option != Anything() and convert(text, option) is not None)
        for option, _ in bare_options(hint)
    )


def convert(term: Term, hint: Hint) -> Step | None:
    """The literal as a value of the type, or None if it is not one."""
    is_text = term.kind is not Kind.NUMBER and not is_constant(term)
    if isinstance(hint, Choice):
        return _choose(Term(Kind.STRING, term.name) if is_text else term, hint)
    if isinstance(hint, Anything):
        if term.kind is Kind.NUMBER:
            return convert(term, Scalar(int if term.name.lstrip("+-").isdigit() else float))
        return constant(term.name if is_text else CONSTANTS[term.name])
    if not isinstance(hint, Scalar):
        return None
    if hint.cls is str:
        return constant(term.name) if is_text else None
    if term.kind is not Kind.NUMBER:
        return None
    number = Decimal(term.name)
    if hint.cls is int and number != number.to_integral_value():
        return None
    return constant(hint.cls(number))


def _choose(term: Term, hint: Choice) -> Step | None:
    if term in hint.terms:
        return constant(hint.values[hint.terms.index(term)])
    for member in (value for value in hint.values if isinstance(value, Enum)):
        names = (member.name, f"{type(member).__name__}.{member.name}")
        if term.kind is Kind.STRING and term.name in names:
            return constant(member)
    return None
