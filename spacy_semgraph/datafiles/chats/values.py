"""Read the JSON values that logs of every format have."""

import ast
import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from ...notations import ARGUMENT_KEYS
from ..jsontext import as_text, parse_value
from .plain import Call, Result, Unread

Object = dict[str, Any]

_BROKEN_CALL = Unread("a call with no name, or arguments that are not a JSON object")
_BOOKKEEPING = {"name", "type", "index", "id", "call_id", "toolUseId", "status", *ARGUMENT_KEYS}


def first(value: Object, keys: Iterable[str]) -> Any:
    """The value of the first of the keys that has one. The SDKs dump unset fields as null."""
    return next((value[key] for key in keys if value.get(key) is not None), None)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def decoded(value: Any) -> Any:
    """The list or object that a string spells, in JSON or as Python prints it. Else the value."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError):
            return parse_value(value)
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return parse_value(json.dumps(ast.literal_eval(value.strip())))
    return value


def read_call(logged: Any) -> Call | Unread:
    """Read a name with its arguments, alone or under ``function``."""
    if not isinstance(outer := decoded(logged), dict):
        return _BROKEN_CALL
    call = outer["function"] if isinstance(outer.get("function"), dict) else outer
    arguments = decoded(next((call[key] for key in ARGUMENT_KEYS if call.get(key)), {}))
    is_flat = call.keys().isdisjoint(ARGUMENT_KEYS) and first(call, call.keys() - _BOOKKEEPING)
    if is_flat or not isinstance(call.get("name"), str) or not isinstance(arguments, dict):
        return _BROKEN_CALL
    return Call(call["name"], arguments, as_text(first(outer, ("call_id", "toolUseId", "id"))))


def read_calls(logged: Any) -> list[Call | Unread]:
    """Read one call or a list of them."""
    return [read_call(call) for call in as_list(decoded(logged))]


def read_result(logged: Object, content: Any, id_key: str) -> Result:
    """Read a tool's answer, whose ``content`` is a value or a list of blocks."""
    blocks = (
        first(block, ("text", "json")) or block if isinstance(block, dict) else block
        for block in as_list(content)
    )
    return Result(
        " ".join(map(as_text, blocks)).strip(),
        as_text(logged.get(id_key)),
        as_text(logged.get("name")),
        bool(first(logged, ("is_error", "error"))) or logged.get("status") in ("error", "failed"),
    )
