"""Read the bounds that pydantic and annotated-types declare, as objects or as source text."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cache
from typing import Any

from ..bounds import Bound, make_bound

_NAMES = {"ge": "min", "le": "max", "gt": "above", "lt": "below", "multiple_of": "step"}
_NAMES |= {"min_length": "min_length", "max_length": "max_length", "pattern": "pattern"}
_NAMES |= {"min_items": "min_length", "max_items": "max_length"}
_NO_LIMIT = {"ge": -math.inf, "gt": -math.inf, "le": math.inf, "lt": math.inf}
_FLAGS = {re.ASCII: "a", re.IGNORECASE: "i", re.MULTILINE: "m", re.DOTALL: "s", re.VERBOSE: "x"}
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

_KEYWORDS = (*_NAMES, "max_digits", "decimal_places")
"""The arguments of ``Field`` and its like that declare a bound."""

CONSTRAINED: dict[str, type] = {
    **{"conint": int, "confloat": float, "condecimal": Decimal, "constr": str},
    **{"conlist": list, "conset": set, "confrozenset": frozenset},
}
"""The type that each of pydantic's ``con`` functions puts bounds on."""

NARROWED: dict[str, tuple[type, dict[str, int]]] = {
    f"{sign}{cls.__name__.title()}": (cls, {keyword: 0})
    for sign, keyword in _SIGNS.items()
    for cls in (int, float)
}
"""The type and the bounds of ``PositiveInt``, ``StrictStr`` and their like."""
NARROWED |= {f"Strict{cls.__name__.title()}": (cls, {}) for cls in (int, float, str, bool)}
NARROWED["FiniteFloat"] = float, {}


def declared(settings: Mapping[str, Any]) -> Iterator[Bound]:
    """The bounds that such arguments declare. One with a wrong limit is a ``TypeError``."""
    for keyword, limit in settings.items():
        if keyword not in _KEYWORDS or limit in (None, _NO_LIMIT.get(keyword)):
            continue
        if isinstance(limit, re.Pattern):
            flags = "".join(letter for flag, letter in _FLAGS.items() if limit.flags & flag)
            limit = f"(?{flags}){limit.pattern}" if flags else limit.pattern
        try:
            if keyword == "decimal_places":
                yield make_bound("step", Decimal(1).scaleb(-limit))
            elif keyword == "max_digits":
                size = Decimal(1).scaleb(limit - (settings.get("decimal_places") or 0))
                yield from (make_bound("above", -size), make_bound("below", size))
            else:
                yield make_bound(_NAMES[keyword], limit)
        except (ArithmeticError, ValueError) as error:
            raise TypeError(f"{keyword}: {error}") from None


def noted(notes: Iterable[object]) -> Iterator[Bound]:
    """The bounds among the notes of an ``Annotated``. A ``Field`` keeps its own in ``metadata``."""
    for note in notes:
        yield from declared({keyword: getattr(note, keyword, None) for keyword in _KEYWORDS})
        inner = getattr(note, "metadata", None)
        yield from noted(inner if isinstance(inner, list) else ())


def limits_in(call: ast.Call, name: str) -> Iterator[tuple[str | None, ast.expr]]:
    """The arguments that declare a bound, by keyword. That of ``**more`` is None."""
    yield from zip(_BY_PLACE.get(name, ()), call.args, strict=False)
    yield from ((k.arg, k.value) for k in call.keywords if k.arg in (None, *_KEYWORDS))


def field_default(call: ast.Call) -> ast.expr | None:
    """What gives the default of a ``Field(...)`` or a ``field(...)``, if it has one."""
    named = [k.value for k in call.keywords if k.arg in ("default", "default_factory")]
    given = (node for node in (*call.args[:1], *named) if getattr(node, "value", None) is not ...)
    return next(given, None)


def read_limit(node: ast.expr, look_up: Callable[[ast.expr], ast.expr]) -> object:
    """A literal, a constant of the module, or arithmetic on those. Raises ``ValueError``."""

    @cache
    def read(node: ast.expr) -> object:
        match look_up(node):
            case ast.UnaryOp(ast.USub(), operand):
                return read(ast.BinOp(ast.Constant(0), ast.Sub(), operand))
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                operands = [read(side) for side in (left, right)]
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

    return read(node)
