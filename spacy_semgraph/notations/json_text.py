"""JSON text to and from plain data, keeping numbers as they were written."""

import json
import re
from dataclasses import dataclass
from typing import Any

from ..errors import ProgramError
from ..program import CONSTANTS, MAX_DEPTH, Kind, Term
from . import python
from .cursor import Cursor, commands_of
from .limits import TOO_DEEP
from .literals import UNPRINTABLE, escape_code, is_number

# A call takes two levels of JSON, and an API's response a few more around it.
_MAX_NESTING = 2 * MAX_DEPTH + 10
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)
_UNPRINTABLE = re.compile(f"[{UNPRINTABLE}]")
_NUMBER_PARTS = re.compile(r"\+?(-?)0*([0-9]*)\.?([0-9]*)(.*)")
_LOOSE_CONSTANTS = {**CONSTANTS, "true": True, "false": False, "null": None}


@dataclass(frozen=True)
class Number:
    """A number as written."""

    text: str


def loads(text: str) -> list[Any]:
    """Read one JSON value or several. Python's ``repr`` of them and curly quotes pass too."""
    _check_nesting(text)
    try:
        return _load_strictly(text)
    except json.JSONDecodeError as error:
        cause = f"The JSON is invalid: {error.msg.removesuffix(' at').lower()}."
        failure = ProgramError(cause, text, error.pos)
    try:
        return [_to_data(value) for value in commands_of(python.read(text)[0])]
    except ProgramError:
        raise failure from None


def dumps(data: Any) -> str:
    """Write plain data as JSON on one line, with every script left readable."""
    if isinstance(data, dict):
        pairs = [f"{dumps(key)}: {dumps(value)}" for key, value in data.items()]
        return f"{{{', '.join(pairs)}}}"
    if isinstance(data, list):
        return f"[{', '.join(map(dumps, data))}]"
    if isinstance(data, Number):
        return _NUMBER_PARTS.sub(_respell_number, data.text, count=1)
    return _UNPRINTABLE.sub(escape_code, json.dumps(data, ensure_ascii=False))


def _respell_number(match: re.Match[str]) -> str:
    """JSON has no +1, 01, .5 or 5."""
    sign, whole, fraction, power = match.groups()
    return f"{sign}{whole or '0'}{'.' if fraction else ''}{fraction}{power}"


def _check_nesting(text: str) -> None:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        if token[0] in ("[", "{"):
            depth += 1
            if depth > _MAX_NESTING:
                raise ProgramError(TOO_DEEP, text, token.start())
        elif token[0] in ("]", "}"):
            depth -= 1


def _load_strictly(text: str) -> list[Any]:
    def number(written: str) -> Number:
        if not is_number(written):
            raise ProgramError("This number is out of range.", text, text.find(written))
        return Number(written)

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for key, value in pairs:
            if key in data:
                offset = max(0, text.rfind(dumps(key)))
                raise ProgramError(f"The key {key!r:.60} is given twice.", text, offset)
            data[key] = value
        return data

    decoder = json.JSONDecoder(
        parse_int=number,
        parse_float=number,
        parse_constant=number,
        object_pairs_hook=unique,
        strict=False,
    )
    cursor = Cursor(text)
    values = []
    while cursor.peek():
        value, cursor.pos = decoder.raw_decode(text, cursor.pos)
        values.append(value)
        if not cursor.take(";"):
            cursor.take(",")
    return values


def _to_data(term: Term) -> Any:
    if term.kind is Kind.RECORD:
        return {arg.keyword: _to_data(arg) for arg in term.args}
    if term.kind is Kind.LIST:
        return list(map(_to_data, term.args))
    if term.kind is Kind.NUMBER:
        return Number(term.name)
    if term.kind is Kind.STRING:
        return term.name
    if term.kind is Kind.SYMBOL and term.name in _LOOSE_CONSTANTS:
        return _LOOSE_CONSTANTS[term.name]
    raise ProgramError(f"{term.name!r} is not JSON.")
