"""JSON tool calls, in the envelopes that language-model APIs log them in."""

from dataclasses import replace
from typing import Any

from ..errors import ProgramError
from ..program import CONSTANTS, MAX_DEPTH, Kind, Term
from .cursor import commands_of, container, program_of
from .json_text import Number, dumps, loads
from .limits import TOO_DEEP
from .style import (
    ARGUMENT_KEYS,
    BLOCK_KEYS,
    CALL_TYPES,
    CONTAINER_KEYS,
    NAME_KEYS,
    WRAPPER_KEYS,
    Style,
    common_style,
)

# What tool calls have no spelling for: bare names, and positional beside keyword arguments.
_SYMBOL_KEY = "$symbol"
_POSITIONAL_KEY = "$positional"

_BOOKKEEPING_KEYS = frozenset({"id", "call_id", "tool_call_id", "toolUseId", "index", "type"})
_RESPONSE_KEYS = ("choices", "candidates", "message")
_PROSE_TYPES = ("text", "thinking", "redacted_thinking", "reasoning")
_EXAMPLE = '{"name": "f", "arguments": {}}'


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.calls: list[Term] = []
        self.styles: list[Style] = []

    def read(self) -> tuple[Term, Style]:
        for value in loads(self.text):
            self._collect(value, Style("calls", container="", listed=False))
        if not self.calls:
            if not self.styles:  # Not even an empty list of them.
                raise self._error(f"Expected a tool call such as {_EXAMPLE}, but found none.")
            return container(Kind.LIST, []), self.styles[0]
        style = common_style(self.styles)
        # Several calls need a list whatever the habit of their author.
        return program_of(self.calls), replace(style, listed=None) if self.calls[1:] else style

    def _collect(self, data: Any, style: Style) -> None:
        """Gather the calls of a response, a message, a list or a single envelope."""
        if isinstance(data, list):
            if not data:
                self.styles.append(replace(style, listed=None))
            for item in data:
                self._collect(item, replace(style, listed=True))
        elif not isinstance(data, dict):
            raise self._error(f"Expected a tool call such as {_EXAMPLE}, not {dumps(data):.60}.")
        elif key := _find(data, CONTAINER_KEYS, list):
            self._collect(data[key], replace(style, container=key))
        elif _find(data, WRAPPER_KEYS, dict) or _find(data, NAME_KEYS, str):
            call, style = self._call(data, style, 1)
            self.calls.append(call)
            self.styles.append(style)
        elif _is_prose(data):
            return
        elif key := _find(data, (*BLOCK_KEYS, *_RESPONSE_KEYS), (list, dict)):
            inner = replace(style, container=key if key in BLOCK_KEYS else "", listed=False)
            self._collect(data[key], inner)
        else:
            raise self._error(f"Expected a tool call such as {_EXAMPLE}, but found no name.")

    def _call(self, data: dict[str, Any], style: Style, depth: int) -> tuple[Term, Style]:
        call_type = data["type"] if data.get("type") in CALL_TYPES else ""
        wrapper = _find(data, WRAPPER_KEYS, dict)
        body = data[wrapper] if wrapper else data
        name_key = _find(body, NAME_KEYS, str)
        if not name_key or not body[name_key]:
            raise self._error("This tool call has no name.", wrapper or name_key)
        key = next((key for key in ARGUMENT_KEYS if key in body), None)
        unknown = [other for other in body if other not in (name_key, *_BOOKKEEPING_KEYS)]
        if key is None and unknown:
            cause = f'The key {unknown[0]!r:.60} is unknown: arguments belong under "arguments".'
            raise self._error(cause, unknown[0])
        given = body[key] if key else None
        encoded = None if given is None else isinstance(given, str)
        arguments = self._decode(given, key) if isinstance(given, str) else given
        if isinstance(arguments, list) and _POSITIONAL_KEY in body:
            raise self._error("This call has two arrays of positional arguments.", _POSITIONAL_KEY)
        if isinstance(arguments, list):
            args = self._items(arguments, key, depth)
        elif isinstance(arguments, dict) or arguments is None:
            args = self._items(body.get(_POSITIONAL_KEY, []), key, depth)
            args += self._entries(arguments or {}, key, depth)
        else:
            raise self._error("The arguments of a tool call must be a JSON object.", key)
        style = replace(style, wrapper=wrapper or "", call_type=call_type, name_key=name_key)
        call = Term(Kind.CALL, body[name_key], tuple(args))
        return call, replace(style, arguments_key=key, encoded=encoded)

    def _decode(self, arguments: str, key: str | None) -> Any:
        try:
            values = loads(arguments)
        except ProgramError as error:
            raise self._error(f"The string of arguments is broken. {error.cause}", key) from None
        if len(values) > 1:
            raise self._error("The string of arguments holds more than one JSON value.", key)
        return values[0] if values else None

    def _items(self, data: Any, key: str | None, depth: int) -> list[Term]:
        if not isinstance(data, list):
            raise self._error("Positional arguments must be a JSON array.", _POSITIONAL_KEY)
        return [self._value(item, key, depth + 1) for item in data]

    def _entries(self, data: dict[str, Any], key: str | None, depth: int) -> list[Term]:
        return [replace(self._value(data[name], key, depth + 1), keyword=name) for name in data]

    def _value(self, data: Any, key: str | None, depth: int) -> Term:
        """Read an argument of a call that has its arguments under ``key``."""
        if depth > MAX_DEPTH:
            raise self._error(TOO_DEEP)
        if isinstance(data, str):
            return Term(Kind.STRING, data)
        if isinstance(data, Number):
            return Term(Kind.NUMBER, data.text)
        if isinstance(data, list):
            return container(Kind.LIST, self._items(data, key, depth))
        if not isinstance(data, dict):
            return Term(Kind.SYMBOL, str(data))
        if _is_symbol(data):
            return Term(Kind.SYMBOL, data[_SYMBOL_KEY])
        if _is_nested_call(data, key):
            return self._call(data, Style("calls"), depth)[0]
        return container(Kind.RECORD, self._entries(data, key, depth))

    def _error(self, cause: str, key: str | None = None) -> ProgramError:
        offset = self.text.find(dumps(key)) if key else 0
        return ProgramError(cause, self.text, max(0, offset))


def read(text: str) -> tuple[Term, Style]:
    """Read one tool call, or a sequence of them. No call at all is the empty list."""
    return _Reader(text).read()


def write(program: Term, style: Style) -> str:
    """Write a program as tool calls."""
    no_call = program.kind is Kind.LIST and not program.args
    calls = [] if no_call else [_envelope(command, style) for command in commands_of(program)]
    if style.container:
        return dumps({style.container: calls})
    return dumps(calls[0] if len(calls) == 1 and not style.listed else calls)


def _find(data: dict[str, Any], keys: tuple[str, ...], kind: type | tuple[type, ...]) -> str | None:
    return next((key for key in keys if isinstance(data.get(key), kind)), None)


def _is_prose(data: dict[str, Any]) -> bool:
    return data.get("type") in _PROSE_TYPES or isinstance(data.get("text"), str)


def _is_symbol(data: dict[str, Any]) -> bool:
    return len(data) == 1 and isinstance(data.get(_SYMBOL_KEY), str)


def _is_nested_call(data: dict[str, Any], outer_key: str | None) -> bool:
    """Tell a call from a record that merely has a name: a call has nothing else."""
    wrapper = _find(data, WRAPPER_KEYS, dict)
    if wrapper and data.keys() - _BOOKKEEPING_KEYS != {wrapper}:
        return False
    body = data[wrapper] if wrapper else data
    key = _find(body, (outer_key or "arguments", "arguments"), (dict, list))
    name_key = _find(body, NAME_KEYS, str)
    if not key or not name_key:
        return False
    return body.keys() - _BOOKKEEPING_KEYS <= {name_key, key, _POSITIONAL_KEY}


def _envelope(command: Term, style: Style) -> dict[str, Any]:
    if command.kind is not Kind.CALL:
        raise ProgramError(
            f"The calls notation holds only calls, not the {command.kind.value} "
            f"{command.name!r:.60} on its own. Write the program as funql, python or sexpr."
        )
    body = _body(command, style)
    if style.encoded:
        key = style.arguments_key or "arguments"
        body[key] = dumps(body[key])
    envelope = {style.wrapper: body} if style.wrapper else body
    return {"type": style.call_type, **envelope} if style.call_type else envelope


def _body(call: Term, style: Style) -> dict[str, Any]:
    if not call.name:
        raise ProgramError("The calls notation cannot hold a call whose name is empty.")
    positional = [_to_data(arg, style) for arg in call.positional]
    keywords = {arg.keyword: _to_data(arg, style) for arg in call.args if arg.keyword is not None}
    body: dict[str, Any] = {style.name_key or "name": call.name}
    if positional and keywords:
        body[_POSITIONAL_KEY] = positional
    body[style.arguments_key or "arguments"] = keywords or positional or {}
    return body


def _to_data(term: Term, style: Style) -> Any:
    if term.kind is Kind.STRING:
        return term.name
    if term.kind is Kind.NUMBER:
        return Number(term.name)
    if term.kind is Kind.SYMBOL:
        return CONSTANTS.get(term.name, {_SYMBOL_KEY: term.name})
    if term.kind is Kind.CALL:
        return _body(term, style)
    if term.kind is Kind.LIST:
        return [_to_data(arg, style) for arg in term.args]
    record = {arg.keyword or "": _to_data(arg, style) for arg in term.args}
    if _is_symbol(record) or _is_nested_call(record, style.arguments_key):
        raise ProgramError(
            f"The calls notation cannot hold a record with the keys {list(record)}: it would be "
            "read as a call or a symbol. Write the program as funql, python or sexpr."
        )
    return record
