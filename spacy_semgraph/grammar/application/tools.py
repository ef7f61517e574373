"""Read tool definitions, in the forms that their vendors give them."""

import json
import re
import reprlib
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic.alias_generators import to_snake

from ...errors import GrammarError
from .algebra import NONE, bare_options
from .facets import Facet
from .hints import Anything, DictOf, Function, Named
from .json_schema import read_schema
from .limits import MAX_NESTING, Budget, check_length, too_deep

_ENVELOPES = (
    *("tools", "functions", "function", "functionDeclarations", "function_declarations"),
    *("result", "toolConfig", "toolSpec"),
)
_SCHEMA_KEYS = (
    *("parameters", "input_schema", "inputSchema"),
    *("parametersJsonSchema", "parameters_json_schema"),
)
# Gemini and Bedrock give what is built in under a key of its own; the others give it a type.
_BUILT_IN_KEYS = {
    spelling
    for key in (
        *("googleSearch", "googleSearchRetrieval", "googleMaps", "enterpriseWebSearch"),
        *("codeExecution", "computerUse", "fileSearch", "retrieval", "urlContext"),
        *("cachePoint", "systemTool"),
    )
    for spelling in (key, to_snake(key))
}
_NAMED_BUILT_IN = re.compile(r"custom|\w+_[0-9]{8}")  # OpenAI's free text; Anthropic's own tools
_Tool = Mapping[str, Any]


def read_tools(tools: object, source: str) -> list[Function]:
    """A function for each tool, or several if its parameters are a union of objects.

    tools: The definitions, or their JSON text, whose errors then name ``source``.
    """
    path = "$"
    if isinstance(tools, str):
        check_length(tools, source)
        try:
            tools, path = json.loads(tools), f"{source}: $"
        except json.JSONDecodeError as error:
            raise GrammarError(f"{source}:{error.lineno}: This is not JSON: {error.msg}.") from None
        except RecursionError:
            raise too_deep(source) from None
        except ValueError:
            raise GrammarError(f"{source}: A number in the JSON is too long.") from None
    budget, names = Budget(), set()
    functions: list[Function] = []
    for tool, place in _find_tools(tools, path, budget):
        if tool["name"] in names:
            raise GrammarError(f"{place}: Two tools are named {tool['name']!r}.")
        names.add(tool["name"])
        functions += _read_tool(tool, place, budget)
    if not functions:
        raise GrammarError(f"{path}: There are no tools that define a function.")
    return functions


def list_tools(text: str) -> list[dict[str, Any]]:
    """The name, description and parameters of each tool, in JSON that ``read_tools`` accepts."""
    with warnings.catch_warnings(action="ignore"):  # it has given them
        tools = [tool for tool, _ in _find_tools(json.loads(text), "$", Budget())]
    return [
        {
            "name": tool["name"],
            "description": tool.get("description") or "",
            "parameters": _schema(tool)[0],
        }
        for tool in tools
    ]


def _find_tools(
    node: object, path: str, budget: Budget, depth: int = 0
) -> Iterator[tuple[_Tool, str]]:
    if depth > MAX_NESTING:
        raise too_deep(path)
    budget.spend(path, entries=1)
    if isinstance(node, list | tuple):
        for index, item in enumerate(node):
            yield from _find_tools(item, f"{path}[{index}]", budget, depth + 1)
        return
    if not isinstance(node, Mapping):
        raise GrammarError(f"{path}: Expected a tool definition, got {type(node).__name__}.")
    key = next((k for k in _ENVELOPES if isinstance(node.get(k), Mapping | list | tuple)), None)
    built_in = _built_in(node, is_envelope=key is not None)
    for name in built_in:
        warnings.warn(
            f"{path}: Passed over {name!r:.80}, which is built in and defines no function.",
            stacklevel=1,
        )
    if key is not None:
        yield from _find_tools(node[key], f"{path}.{key}", budget, depth + 1)
    elif not built_in:
        if not _is_named(node):
            raise GrammarError(f"{path}: Expected a tool with a 'name', or a list under 'tools'.")
        yield node, path


def _is_named(tool: _Tool) -> bool:
    return isinstance(tool.get("name"), str) and bool(tool["name"])


def _schema_key(tool: _Tool) -> str | None:
    return next((key for key in _SCHEMA_KEYS if tool.get(key) is not None), None)


def _built_in(node: _Tool, *, is_envelope: bool) -> list[str]:
    """The tools here whose parameters only their vendor knows."""
    kind = node.get("type")
    if _schema_key(node) is not None:
        return []
    if is_envelope or not isinstance(kind, str):
        keys = [key for key in node if key in _BUILT_IN_KEYS and node[key] is not None]
        return [] if _is_named(node) else keys
    if _is_named(node):
        return [node["name"]] if _NAMED_BUILT_IN.fullmatch(kind) else []
    return [] if kind in ("function", "object") else [kind]


def _schema(tool: _Tool) -> tuple[Any, str | None]:
    """The schema of the parameters, and the path to it."""
    key = _schema_key(tool)
    schema = {} if key is None else tool[key]
    if isinstance(schema, Mapping) and set(schema) == {"json"}:
        return schema["json"], f"{key}.json"
    return schema, key


def _read_tool(tool: _Tool, path: str, budget: Budget) -> Iterator[Function]:
    schema, key = _schema(tool)
    place = f"{path}.{key}"
    if not isinstance(schema, Mapping):
        raise GrammarError(f"{place}: Expected a schema, got {reprlib.repr(schema)}.")
    for option, _ in bare_options(read_schema(Facet(schema, place), budget)):
        if isinstance(option, Named):
            yield Function(tool["name"], option.fields or [], origin=path)
        elif isinstance(option, Anything) and any(isinstance(v, Mapping) for v in schema.values()):
            raise GrammarError(f"{place}: Expected the parameters under 'properties'.")
        elif isinstance(option, Anything | DictOf):
            yield Function(tool["name"], [], origin=path)
        elif option != NONE:
            raise GrammarError(f"{place}: Expected a schema of type 'object'.")
