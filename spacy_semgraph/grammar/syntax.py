"""The words of a grammar file, and how its parts are printed."""

import re
from decimal import Decimal

from ..program import Kind, Term
from .bounds import Bounds
from .signature import Param, Signature

LITERAL_TYPES = {"text": Kind.STRING, "number": Kind.NUMBER, "symbol": Kind.SYMBOL}
COUNT_MARKS: dict[str, tuple[int, int | None]] = {"?": (0, 1), "*": (0, None), "+": (1, None)}
BRACKETS = {
    Kind.CALL: ("(", ")"),
    Kind.SEQUENCE: ("(", ")"),
    Kind.LIST: ("[", "]"),
    Kind.RECORD: ("{", "}"),
}
ESCAPES = {"\n": "n", "\r": "r", "\t": "t"}

# A colon belongs to a name, as in IN:GET_WEATHER, only if more of the name follows it.
_NAME_CHAR = r"""(?:(?!->)[^\s()\[\]{},|:=?*+'"`\#;])"""
NAME = rf"{_NAME_CHAR}+(?::{_NAME_CHAR}+)*"
NUMBER = r"-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,9})?"


def _quote(text: str, mark: str) -> str:
    escaped = (f"\\{ESCAPES.get(c, c)}" if c in ESCAPES or c in (mark, "\\") else c for c in text)
    return mark + "".join(escaped) + mark


def show_name(name: str) -> str:
    plain = re.fullmatch(NAME, name) and not re.fullmatch(NUMBER, name)
    return name if plain else _quote(name, "`")


def show_type(name: str) -> str:
    return _quote(name, "`") if name in LITERAL_TYPES else show_name(name)


def _show_bracketed(kind: Kind, name: str, items: list[str]) -> str:
    opening, closing = BRACKETS[kind]
    head = {Kind.CALL: show_name(name), Kind.SEQUENCE: ";"}.get(kind, "")
    return f"{head}{opening}{', '.join(items)}{closing}"


def _show_keyword(keyword: str | None) -> str:
    return "" if keyword is None else f"{show_name(keyword)}: "


def show_term(term: Term) -> str:
    if term.kind is Kind.STRING:
        return _quote(term.name, "'")
    if term.kind is Kind.NUMBER:
        return term.name if re.fullmatch(NUMBER, term.name) else str(Decimal(term.name))
    if term.kind is Kind.SYMBOL:
        return show_name(term.name)
    args = [_show_keyword(arg.keyword) + show_term(arg) for arg in term.args]
    return _show_bracketed(term.kind, term.name, args)


def _show_bounds(bounds: Bounds) -> str:
    parts = []
    for name, limit in bounds:
        term = Term(Kind.STRING if isinstance(limit, str) else Kind.NUMBER, str(limit))
        parts.append(name if limit is None else f"{name}={show_term(term)}")
    return f"({', '.join(parts)})" if parts else ""


def show_accepted(param: Param) -> str:
    choices = [show_type(name) for name in sorted(param.types)]
    for word, kind in LITERAL_TYPES.items():
        if kind in param.kinds:
            own = [bounds for bounded, bounds in param.bounds if bounded is kind]
            choices += [word + _show_bounds(bounds) for bounds in own or [()]]
    choices += [show_term(value) for value in param.values if value.kind is not Kind.SYMBOL]
    symbols = [show_term(value) for value in param.values if value.kind is Kind.SYMBOL]
    if symbols:
        choices.append(f"symbol({', '.join(symbols)})")
    return " | ".join(choices)


def _show_param(param: Param) -> str:
    text = show_accepted(param)
    if param.default is not None:
        text = f"{text} = {show_term(param.default)}".lstrip()
    elif not param.once:
        marks = {limits: mark for mark, limits in COUNT_MARKS.items()}
        text += marks.get((param.min, param.max), f"{{{param.min},{param.max or ''}}}")
    return _show_keyword(param.keyword) + text


def show_signature(signature: Signature) -> str:
    """The signature without the type that it gives."""
    if signature.kind is Kind.SYMBOL:
        return show_name(signature.name)
    params = [_show_param(param) for param in signature.params]
    return _show_bracketed(signature.kind, signature.name, params) + _show_bounds(signature.bounds)
