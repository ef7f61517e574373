"""Read bounds and ``Field`` defaults from a module's syntax tree."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Iterator
from decimal import Decimal

from .constraints import KEYWORDS

_BY_PLACE = {
    **{name: (name.lower(),) for name in ("Ge", "Gt", "Le", "Lt")},
    "MultipleOf": ("multiple_of",),
    "MinLen": ("min_length",),
    "MaxLen": ("max_length",),
    "Len": ("min_length", "max_length"),
}
_SIGNS = {"Positive": "gt", "Negative": "lt", "NonNegative": "ge", "NonPositive": "le"}
_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
_OPERATORS |= {ast.Div: operator.truediv, ast.Pow: operator.pow}
_EXACT = 2**53

CONSTRAINED: dict[str, type] = {
    **{"conint": int, "confloat": float, "condecimal": Decimal, "constr": str},
    **{"conlist": list, "conset": set, "confrozenset": frozenset},
}
"""The type that each of pydantic's ``con`` functions puts bounds on."""

SIGNED = {
    f"{sign}{cls.__name__.title()}": (cls, {keyword: 0})
    for sign, keyword in _SIGNS.items()
    for cls in (int, float)
}
"""The type and the bound of ``PositiveInt`` and its like."""


def limits_in(call: ast.Call, name: str) -> Iterator[tuple[str | None, ast.expr]]:
    """The arguments that declare a bound, by keyword. That of ``**more`` is None."""
    yield from zip(_BY_PLACE.get(name, ()), call.args, strict=False)
    yield from ((k.arg, k.value) for k in call.keywords if k.arg in (None, *KEYWORDS))


def field_default(call: ast.Call) -> ast.expr | None:
    """What gives the default of a ``Field(...)`` or a ``field(...)``, if it has one."""
    named = [k.value for k in call.keywords if k.arg in ("default", "default_factory")]
    given = (node for node in (*call.args[:1], *named) if getattr(node, "value", None) is not ...)
    return next(given, None)


def read_limit(node: ast.expr, look_up: Callable[[ast.expr], ast.expr]) -> object:
    """A literal, a constant of the module, or arithmetic on those. Raises ``ValueError``."""
    match look_up(node):
        case ast.UnaryOp(ast.USub(), operand):
            return read_limit(ast.BinOp(ast.Constant(0), ast.Sub(), operand), look_up)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            operands = [read_limit(side, look_up) for side in (left, right)]
            if not all(isinstance(operand, int | float) for operand in operands):
                raise ValueError
            # In floats, a huge power overflows at once.
            result = _OPERATORS[type(sign)](*(float(str(operand)) for operand in operands))
            return int(result) if abs(result) <= _EXACT and result == int(result) else result
        case ast.Call(head, [ast.Constant(str() | int() as digits)]) if (
            ast.unparse(head).rpartition(".")[2] == "Decimal"
        ):
            return Decimal(digits)
        case found:
            return ast.literal_eval(found)
