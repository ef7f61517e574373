"""Multiply out a JSON Schema's ``$ref``, ``allOf`` and ``anyOf``, and read its plain keywords."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any, NamedTuple
from urllib.parse import unquote

from pydantic.alias_generators import to_snake

from ...errors import GrammarError
from ..bounds import UNIQUE, Bound, make_bound

_MAX_CASES = 1000
_UNIONS = ("anyOf", "oneOf", "any_of")
_BOUNDS = {"minimum": "min", "maximum": "max", "multipleOf": "step", "pattern": "pattern"}
_BOUNDS |= {"exclusiveMinimum": "above", "exclusiveMaximum": "below"}
_STRICT = {"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"}
_LENGTHS = {
    "string": {"minLength": "min_length", "maxLength": "max_length"},
    "array": {"minItems": "min_length", "maxItems": "max_length"},
}


class Facet(NamedTuple):
    """A schema and its place. ``followed`` holds the references taken since the last object."""

    schema: Any
    path: str
    followed: tuple[str, ...] = ()

    def get(self, key: str, kind: type) -> Any:
        """The value of a keyword, or an empty one."""
        value = self.schema.get(key)
        if value is None:
            return {} if kind is Mapping else kind()
        if not isinstance(value, list | tuple if kind is list else kind):
            expected = "a string" if kind is str else "an array" if kind is list else "an object"
            raise GrammarError(f"{self.path}.{key}: Expected {expected}, got {value!r}.")
        return value

    def inner(self, schema: object, step: str) -> Facet:
        return Facet(schema, f"{self.path}.{step}", self.followed)

    def bounds(self, type_name: str) -> Iterator[Bound]:
        """The bounds on a value of this type. A length is that of an array, or else of a text."""
        if self.schema.get("uniqueItems") is True:
            yield UNIQUE
        lengths = _LENGTHS.get(type_name, _LENGTHS["string"])
        for key, name in (_BOUNDS | lengths).items():
            limit = self.schema.get(key, self.schema.get(to_snake(key)))  # as Gemini spells it
            if limit is None or (key in _STRICT.values() and isinstance(limit, bool)):
                continue
            if key in _STRICT and self.schema.get(_STRICT[key]) is True:  # as in draft 4
                name = _BOUNDS[_STRICT[key]]
            if key in lengths and isinstance(limit, str) and limit.isdecimal():  # as Gemini has it
                limit = Decimal(limit)
            try:
                yield make_bound(name, limit)
            except ValueError as error:
                cause = str(error)
                raise GrammarError(f"{self.path}.{key}: {cause[0].upper()}{cause[1:]}.") from None


Case = tuple[Facet, ...]
"""Schemas whose plain keywords must all hold."""


def cases(facets: Iterable[Facet], root: Facet) -> list[Case]:
    """The ways to meet all of these schemas. References are relative to ``root``."""
    found: list[Case] = [()]
    for facet in facets:
        for options in _demands(facet, root):
            if len(found) * len(options) > _MAX_CASES:
                raise GrammarError(f"{facet.path}: It has over {_MAX_CASES} alternatives.")
            found = [case + option for case in found for option in options]
    return found


def _demands(facet: Facet, root: Facet) -> Iterator[list[Case]]:
    """Each thing that a schema asks for, as the ways to meet it."""
    if facet.schema is True:
        return
    if not isinstance(facet.schema, Mapping):
        raise GrammarError(f"{facet.path}: Expected a schema, got {facet.schema!r}.")
    if "$ref" in facet.schema:
        yield cases([_follow(facet, root)], root)
    yield cases(reversed(_branches(facet, "allOf")), root)
    yield [(facet,)]
    for key in _UNIONS:
        if facet.schema.get(key) is not None:
            yield [case for branch in _branches(facet, key) for case in cases([branch], root)]


def _branches(facet: Facet, key: str) -> list[Facet]:
    return [facet.inner(part, f"{key}[{i}]") for i, part in enumerate(facet.get(key, list))]


def _follow(facet: Facet, root: Facet) -> Facet:
    ref = facet.get("$ref", str)
    if ref in facet.followed:
        raise GrammarError(f"{facet.path}: {ref!r} leads back to itself through no object.")
    if ref != "#" and not ref.startswith("#/"):
        raise GrammarError(f"{facet.path}: Only references that start with '#/' are read: {ref!r}.")
    node, path = root.schema, root.path
    for step in unquote(ref).split("/")[1:]:
        step = step.replace("~1", "/").replace("~0", "~")
        path += f"[{step}]" if isinstance(node, list) else f".{step}"
        try:
            node = node[int(step) if isinstance(node, list) else step]
        except (LookupError, TypeError, ValueError):
            raise GrammarError(f"{facet.path}: The reference {ref!r} leads nowhere.") from None
    return Facet(node, path, (*facet.followed, ref))
