"""Read the plain keywords of one JSON Schema, however its makers spell them."""

from __future__ import annotations

import reprlib
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cached_property
from typing import Any

from pydantic.alias_generators import to_snake

from ...errors import GrammarError
from ..bounds import FORMATS, UNIQUE, Bound, make_bound
from .algebra import choice
from .hints import Choice
from .limits import MAX_NESTING, too_deep

_BOUNDS = {"minimum": "min", "maximum": "max", "multipleOf": "step", "pattern": "pattern"}
_BOUNDS |= {"exclusiveMinimum": "above", "exclusiveMaximum": "below"}
_STRICT = {"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"}
_LENGTHS = {
    "string": {"minLength": "min_length", "maxLength": "max_length"},
    "array": {"minItems": "min_length", "maxItems": "max_length"},
}
OF_ARRAYS = {"items", "prefixItems", "uniqueItems", *_LENGTHS["array"]}
PLAIN_KEYWORDS = {"type", "nullable", "enum", "const", "properties", "required", "format"}
PLAIN_KEYWORDS |= {*_BOUNDS, *_LENGTHS["string"], *OF_ARRAYS}
_KEYWORDS = {
    spelling: key
    for key in (*PLAIN_KEYWORDS, "$ref", "allOf", "anyOf", "oneOf")
    for spelling in (key, to_snake(key))
} | {"type_": "type"}

# Beside JSON Schema's names, those of Python, Java and JavaScript, which BFCL's tools have.
_SYNONYMS = {
    "string": ("str", "char"),
    "integer": ("int", "long", "short", "byte", "bigint"),
    "number": ("float", "double"),
    "boolean": ("bool",),
    "null": ("none",),
    "array": ("list", "tuple", "arraylist", "queue", "stack"),
    "object": ("dict", "hashmap", "hashtable"),
    "any": ("type_unspecified",),
}
_TYPES = {word: name for name, others in _SYNONYMS.items() for word in (name, *others)}


class Facet:
    """A schema, its place, and the number of schemas around it. Equal only for one object."""

    def __init__(self, schema: Any, path: str, depth: int = 0) -> None:
        if depth > MAX_NESTING:
            raise too_deep(path)
        self.schema, self.path, self._depth = schema, path, depth

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Facet) and self.schema is other.schema

    def __hash__(self) -> int:
        return id(self.schema)

    def inner(self, schema: object, step: str) -> Facet:
        return Facet(schema, f"{self.path}.{step:.200}", self._depth + 1)

    @cached_property
    def keywords(self) -> dict[str, Any]:
        """Those that are read, as JSON Schema spells them. One that is null is not there."""
        schema = {} if self.schema is True else self.schema
        if not isinstance(schema, Mapping):
            raise GrammarError(f"{self.path}: Expected a schema, got {reprlib.repr(schema)}.")
        given = {k: value for k, value in schema.items() if value is not None or k == "const"}
        found = {_KEYWORDS[key]: value for key, value in given.items() if key in _KEYWORDS}
        # Gemini refers with "ref". Others put a mere name there, beside the schema that it names.
        if isinstance(ref := given.get("ref"), str) and (ref.startswith("#") or not found):
            found.setdefault("$ref", ref)
        return found

    def get(self, key: str, kind: type) -> Any:
        """The value of a keyword, or an empty one."""
        value = self.keywords.get(key)
        if value is None:
            return {} if kind is Mapping else kind()
        if not isinstance(value, list | tuple if kind is list else kind):
            expected = "a string" if kind is str else "an array" if kind is list else "an object"
            raise GrammarError(
                f"{self.path}.{key}: Expected {expected}, got {reprlib.repr(value)}."
            )
        return value

    @cached_property
    def types(self) -> list[str] | None:
        """The types that it allows, unless that is any."""
        given = self.keywords.get("type", "any")
        names = []
        for word in given if isinstance(given, list | tuple) else [given]:
            word = getattr(word, "value", word)  # Gemini's classes dump an enum's member
            if word is not None and not (isinstance(word, str) and word.lower() in _TYPES):
                known = ", ".join(_SYNONYMS)
                raise GrammarError(
                    f"{self.path}.type: Expected one of {known}; got {reprlib.repr(given)}."
                )
            names.append(_TYPES[str(word).lower()])
        return None if "any" in names else list(dict.fromkeys(names))

    @cached_property
    def listed(self) -> Choice | None:
        """The values of its ``const`` or its ``enum``, if it has one."""
        if not self.keywords.keys() & {"const", "enum"}:
            return None
        values = [self.keywords["const"]] if "const" in self.keywords else self.get("enum", list)
        try:
            return choice(values)
        except TypeError as error:
            raise GrammarError(f"{self.path}: {error}.") from None

    def bounds(self, type_name: str) -> Iterator[Bound]:
        """The bounds on a value of this type. A length is that of an array, or else of a text."""
        if self.keywords.get("uniqueItems") is True:
            yield UNIQUE
        if type_name == "string" and self.keywords.get("format") in FORMATS:
            yield Bound("format", self.keywords["format"])
        lengths = _LENGTHS.get(type_name, _LENGTHS["string"])
        for key, name in (_BOUNDS | lengths).items():
            limit = self.keywords.get(key)
            if limit is None or (key in _STRICT.values() and isinstance(limit, bool)):
                continue
            if key in _STRICT and self.keywords.get(_STRICT[key]) is True:  # as in draft 4
                name = _BOUNDS[_STRICT[key]]
            if key in lengths and isinstance(limit, str) and limit.isdecimal():  # as Gemini has it
                limit = Decimal(limit)
            try:
                yield make_bound(name, limit)
            except ValueError as error:
                cause = str(error)
                raise GrammarError(f"{self.path}.{key}: {cause[0].upper()}{cause[1:]}.") from None
