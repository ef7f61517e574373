"""Read tool definitions, whose parameters are given in JSON Schema."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from ...errors import GrammarError
from ..reader import MAX_COUNT
from .hints import (
    BOOL,
    NONE,
    Anything,
    Argument,
    DictOf,
    Function,
    Hint,
    ListOf,
    Named,
    Row,
    Scalar,
    choice,
    one_of,
    options_of,
)

_ENVELOPES = (
    *("tools", "functions", "function", "functionDeclarations", "function_declarations"),
    *("result", "toolSpec"),
)
_SCHEMA_KEYS = (
    *("parameters", "input_schema", "inputSchema"),
    *("parametersJsonSchema", "parameters_json_schema"),
)
_SIMPLE: dict[str, Hint] = {
    "string": Scalar(str),
    "integer": Scalar(int),
    "number": Scalar(float),
    "boolean": BOOL,
    "null": NONE,
}
_Schema = Mapping[str, Any]


def read_tools_text(text: str, source: str) -> list[Function]:
    """Read tool definitions from JSON text."""
    try:
        tools = json.loads(text)
    except json.JSONDecodeError as error:
        raise GrammarError(f"{source}:{error.lineno}: This is not JSON: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise GrammarError(f"{source}: The JSON is too deep, or a number too long.") from None
    return read_tools(tools, f"{source}: $")


def read_tools(tools: object, path: str = "$") -> list[Function]:
    """A function for each tool, or several if its parameters are a union of objects."""
    functions: list[Function] = []
    try:
        for tool, place in _find_tools(tools, path):
            if any(function.name == tool["name"] for function in functions):
                raise GrammarError(f"{place}: Two tools are named {tool['name']!r}.")
            functions += _read_tool(tool, place)
    except RecursionError:
        raise GrammarError(f"{path}: The definitions are nested too deep.") from None
    if not functions:
        raise GrammarError(f"{path}: There are no tools.")
    return functions


def _find_tools(node: object, path: str) -> Iterator[tuple[_Schema, str]]:
    if isinstance(node, list | tuple):
        for index, item in enumerate(node):
            yield from _find_tools(item, f"{path}[{index}]")
    elif not isinstance(node, Mapping):
        raise GrammarError(f"{path}: Expected a tool definition, got {type(node).__name__}.")
    elif key := next((k for k in _ENVELOPES if isinstance(node.get(k), Mapping | list)), None):
        yield from _find_tools(node[key], f"{path}.{key}")
    elif isinstance(node.get("name"), str) and node["name"]:
        yield node, path
    else:
        raise GrammarError(f"{path}: Expected a tool with a 'name', or a list under 'tools'.")


def _read_tool(tool: _Schema, path: str) -> Iterator[Function]:
    key = next((key for key in _SCHEMA_KEYS if tool.get(key) is not None), None)
    schema = {} if key is None else tool[key]
    if not isinstance(schema, Mapping):
        raise GrammarError(f"{path}.{key}: Expected a schema, got {schema!r}.")
    if set(schema) == {"json"}:
        schema, key = schema["json"], f"{key}.json"
    place = f"{path}.{key}"
    for option in options_of(_Reader(schema, place).hint(schema, place)):
        if isinstance(option, Named):
            yield Function(tool["name"], option.fields or [], origin=path)
        elif isinstance(option, Anything) and any(isinstance(v, Mapping) for v in schema.values()):
            raise GrammarError(f"{place}: Expected the parameters under 'properties'.")
        elif isinstance(option, Anything | DictOf):
            yield Function(tool["name"], [], origin=path)
        elif option != NONE:
            raise GrammarError(f"{place}: Expected a schema of type 'object'.")


class _Reader:
    """Reads the schema of one tool, to which its references are relative."""

    def __init__(self, root: object, path: str) -> None:
        self._root = root
        self._paths = dict(_locate(root, path))
        self._records: dict[object, Named] = {}

    def hint(self, schema: object, path: str, followed: tuple[str, ...] = ()) -> Hint:
        """``followed`` holds the references taken since the last object, to notice a loop."""
        path = self._paths.get(id(schema), path)
        if schema is True:
            return Anything()
        if not isinstance(schema, Mapping):
            raise GrammarError(f"{path}: Expected a schema, got {schema!r}.")
        if "$ref" in schema:
            ref = _get(schema, "$ref", str, path)
            if ref in followed:
                raise GrammarError(f"{path}: {ref!r} leads back to itself through no object.")
            target = self._follow(ref, path)
            merged = _merge(target, _without(schema, "$ref"), path)
            return self.hint(merged, self._paths.get(id(target), path), (*followed, ref))
        if "allOf" in schema:
            first, *rest = _get(schema, "allOf", list, path) or [{}]
            others = _without(schema, "allOf") | ({"allOf": rest} if rest else {})
            return self.hint(_merge(first, others, f"{path}.allOf"), path, followed)
        key = next((key for key in ("anyOf", "oneOf", "any_of") if key in schema), None)
        if key is not None:
            options = []
            for index, branch in enumerate(_get(schema, key, list, path)):
                place = f"{path}.{key}[{index}]"
                merged = _merge(_without(schema, key), branch, place)
                options.append(self.hint(merged, place, followed))
        elif "const" in schema or "enum" in schema:
            values = [schema["const"]] if "const" in schema else _get(schema, "enum", list, path)
            try:
                options = [choice(values)] if values else []
            except TypeError as error:
                raise GrammarError(f"{path}: {error}.") from None
        else:
            options = [self._typed(name, schema, path, followed) for name in _types(schema)]
        if not options:
            raise GrammarError(f"{path}: The schema allows no value.")
        return one_of([*options, NONE] if schema.get("nullable") is True else options)

    def _typed(self, name: object, schema: _Schema, path: str, followed: tuple[str, ...]) -> Hint:
        kind = str(name).lower()
        if kind == "object":
            return self._object(schema, path)
        if kind == "array":
            return self._array(schema, path, followed)
        if kind == "any":
            return Anything()
        if kind not in _SIMPLE:
            known = ", ".join([*_SIMPLE, "array", "object"])
            raise GrammarError(f"{path}.type: Expected one of {known}; got {name!r}.")
        return _SIMPLE[kind]

    def _array(self, schema: _Schema, path: str, followed: tuple[str, ...]) -> Hint:
        items = schema.get("prefixItems", schema.get("items", True))
        if isinstance(items, list):
            return Row(tuple(self.hint(item, f"{path}.items", followed) for item in items))
        low, high = _count(schema, "minItems", path) or 0, _count(schema, "maxItems", path)
        if low > MAX_COUNT or (high is not None and low > high):
            raise GrammarError(f"{path}.minItems: It is above maxItems, or above {MAX_COUNT}.")
        if high == 0:
            return Row(())
        item = self.hint(items, f"{path}.items", followed)
        return ListOf(item, list, low, high if high and high <= MAX_COUNT else None)

    def _object(self, schema: _Schema, path: str) -> Hint:
        properties = _get(schema, "properties", Mapping, path)
        required = [str(name) for name in _get(schema, "required", list, path)]
        if not properties and not required:
            return DictOf(Anything())
        properties = {**properties, **{name: True for name in required if name not in properties}}
        key = tuple((name, id(part), name in required) for name, part in properties.items())
        if key not in self._records:
            fields: list[Argument] = []
            self._records[key] = Named(object(), "", fields=fields)
            fields += [
                Argument(str(name), self.hint(part, f"{path}.properties.{name}"), name in required)
                for name, part in properties.items()
                if part is not False
            ]
        return self._records[key]

    def _follow(self, ref: str, path: str) -> object:
        if ref != "#" and not ref.startswith("#/"):
            raise GrammarError(f"{path}: Only references that start with '#/' are read: {ref!r}.")
        node: Any = self._root
        for step in unquote(ref).split("/")[1:]:
            step = step.replace("~1", "/").replace("~0", "~")
            try:
                node = node[int(step) if isinstance(node, list) else step]
            except (LookupError, TypeError, ValueError):
                raise GrammarError(f"{path}: The reference {ref!r} leads nowhere.") from None
        return node


def _locate(node: object, path: str) -> Iterator[tuple[int, str]]:
    """The path of every object, by identity, so that errors name the place behind a reference."""
    if isinstance(node, Mapping):
        yield id(node), path
        for key, value in node.items():
            yield from _locate(value, f"{path}.{key}")
    elif isinstance(node, list):
        for index, item in enumerate(node):
            yield from _locate(item, f"{path}[{index}]")


def _get(schema: _Schema, key: str, kind: type, path: str) -> Any:
    value = schema.get(key)
    if value is None:
        return {} if kind is Mapping else kind()
    if not isinstance(value, list | tuple if kind is list else kind):
        expected = "a string" if kind is str else "an array" if kind is list else "an object"
        raise GrammarError(f"{path}.{key}: Expected {expected}, got {value!r}.")
    return value


def _count(schema: _Schema, key: str, path: str) -> int | None:
    """A bound on an array's length. Gemini writes these as strings."""
    value = schema.get(key)
    if value is not None and not str(value).isdecimal():
        raise GrammarError(f"{path}.{key}: Expected a whole number, got {value!r}.")
    return None if value is None else int(str(value)[:20])


def _types(schema: _Schema) -> list[object]:
    implied = "object" if "properties" in schema else "array" if "items" in schema else "any"
    names = schema.get("type", implied)
    return list(names) if isinstance(names, list | tuple) else [names]


def _without(schema: _Schema, key: str) -> dict[str, Any]:
    return {name: value for name, value in schema.items() if name != key}


def _merge(first: object, second: object, path: str) -> _Schema:
    """Both schemas at once. Properties and requirements add up; otherwise the second wins."""
    merged: dict[str, Any] = {}
    for schema in (first, second):
        if schema is True:
            continue
        if not isinstance(schema, Mapping):
            raise GrammarError(f"{path}: Expected a schema, got {schema!r}.")
        for key, value in schema.items():
            if key == "properties":
                value = {**merged.get(key, {}), **_get(schema, key, Mapping, path)}
            elif key in ("required", "allOf"):
                value = [*merged.get(key, []), *_get(schema, key, list, path)]
            merged[key] = value
    return merged
