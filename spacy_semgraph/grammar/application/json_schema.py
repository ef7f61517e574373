"""Read tool definitions, whose parameters are given in JSON Schema."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...errors import GrammarError
from ..bounds import UNIQUE, Bound
from .algebra import BOOL, NONE, bare_options, bounded, choice, one_of
from .facets import Case, Facet, cases
from .hints import Anything, Argument, Choice, DictOf, Function, Hint, ListOf, Named, Row, Scalar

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
_TYPES = (*_SIMPLE, "array", "object")
_NUMBERS = {"integer", "number"}  # the first is what both allow
_OF_ARRAYS = {"items", "minItems", "maxItems", "uniqueItems"}
_Schema = Mapping[str, Any]


def read_tools(tools: object, source: str) -> list[Function]:
    """A function for each tool, or several if its parameters are a union of objects.

    tools: The definitions, or their JSON text, whose errors then name ``source``.
    """
    path = "$"
    if isinstance(tools, str):
        try:
            tools, path = json.loads(tools), f"{source}: $"
        except json.JSONDecodeError as error:
            raise GrammarError(f"{source}:{error.lineno}: This is not JSON: {error.msg}.") from None
        except (RecursionError, ValueError):
            raise GrammarError(f"{source}: The JSON is too deep, or a number too long.") from None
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
    root = Facet(schema, place)
    for option, _ in bare_options(_Reader(root).hint([root])):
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

    def __init__(self, root: Facet) -> None:
        self._root = root
        self._records: dict[object, Named] = {}

    def hint(self, facets: Sequence[Facet]) -> Hint:
        """The values that meet all of these schemas."""
        options = [hint for case in cases(facets, self._root) for hint in self._options(case)]
        if not options:
            raise GrammarError(f"{facets[0].path}: The schema allows no value.")
        return one_of(options)

    def _options(self, case: Case) -> Iterator[Hint]:
        types, listed = _types(case), _listed(case)
        if listed is None:
            yield from (self._typed(name, case) for name in types)
        elif (kept := bounded(listed, _bounds(case, "any"))) != choice([]):
            yield kept
        if any(facet.schema.get("nullable") is True for facet in case):
            yield NONE

    def _typed(self, name: str, case: Case) -> Hint:
        if name == "object":
            return self._object(case)
        if name == "array":
            return self._array(case)
        return bounded(_SIMPLE.get(name, Anything()), _bounds(case, name))

    def _array(self, case: Case) -> Hint:
        bounds, shared, rows = _bounds(case, "array"), [], []
        for facet in case:
            items = facet.schema.get("prefixItems", facet.schema.get("items"))
            if isinstance(items, list):
                rows.append([facet.inner(item, f"items[{i}]") for i, item in enumerate(items)])
            elif items is not None:
                shared.append(facet.inner(items, "items"))
        low = max((b.limit for b in bounds if b.name == "min_length"), default=0)
        high = min((b.limit for b in bounds if b.name == "max_length"), default=math.inf)
        if low > high:
            raise GrammarError(f"{case[-1].path}.minItems: It is above maxItems.")
        if rows:
            places = range(max(map(len, rows)))
            parts = ([*shared, *(row[i] for row in rows if i < len(row))] for i in places)
            return bounded(Row(tuple(map(self.hint, parts))), [UNIQUE] * (UNIQUE in bounds))
        return bounded(ListOf(self.hint(shared)), bounds) if high else Row(())

    def _object(self, case: Case) -> Hint:
        required = [str(name) for facet in case for name in facet.get("required", list)]
        properties: dict[str, dict[int, Facet]] = {}
        for facet in case:
            for name, part in facet.get("properties", Mapping).items():
                mention = Facet(part, f"{facet.path}.properties.{name}")
                properties.setdefault(str(name), {})[id(part)] = mention
        properties |= {name: {} for name in required if name not in properties}
        if not properties:
            return DictOf(Anything())
        key = tuple((name, *parts, name in required) for name, parts in properties.items())
        if key not in self._records:
            fields: list[Argument] = []
            self._records[key] = Named(object(), "", fields=fields)
            fields += [
                Argument(name, self.hint(list(parts.values())), name in required)
                for name, parts in properties.items()
                if id(False) not in parts
            ]
        return self._records[key]


def _bounds(case: Case, type_name: str) -> list[Bound]:
    return [bound for facet in case for bound in facet.bounds(type_name)]


def _types(case: Case) -> list[str]:
    """The types that all the schemas allow."""
    common = None
    for facet in (facet for facet in case if facet.schema.get("type") is not None):
        given = facet.schema["type"]
        names = [str(n).lower() for n in (given if isinstance(given, list | tuple) else [given])]
        if not set(names) <= {*_TYPES, "any"}:
            known = ", ".join(_TYPES)
            raise GrammarError(f"{facet.path}.type: Expected one of {known}; got {given!r}.")
        if "any" not in names:
            pairs = ({a, b} for a in (names if common is None else common) for b in names)
            common = [min(pair) for pair in pairs if len(pair) == 1 or pair == _NUMBERS]
    if common is not None:
        return list(dict.fromkeys(common))
    keys = {key for facet in case for key in facet.schema}
    return ["object" if "properties" in keys else "array" if keys & _OF_ARRAYS else "any"]


def _listed(case: Case) -> Choice | None:
    """The values that every ``enum`` and ``const`` has, if there is one."""
    common = None
    for facet in case:
        if "const" in facet.schema or facet.schema.get("enum") is not None:
            const = "const" in facet.schema
            try:
                own = choice([facet.schema["const"]] if const else facet.get("enum", list))
            except TypeError as error:
                raise GrammarError(f"{facet.path}: {error}.") from None
            pairs = zip(own.terms, own.values, strict=True)
            common = choice(v for term, v in pairs if common is None or term in common.terms)
    return common
