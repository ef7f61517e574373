"""Multiply out a JSON Schema's ``$ref``, ``allOf`` and ``anyOf``."""

from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import unquote

from ...errors import GrammarError
from .definitions import Definitions
from .facets import PLAIN_KEYWORDS, Facet
from .limits import MAX_ALTERNATIVES

_SAME_STEPS = {"defs": "$defs", "$defs": "defs"}  # Gemini renames the key, and not the references

Case = tuple[Facet, ...]
"""Schemas whose plain keywords must all hold."""


class Cases:
    """Multiplies out the schemas of one tool. References are relative to ``root``."""

    def __init__(self, root: Facet, definitions: Definitions) -> None:
        self._root = root
        self._definitions = definitions

    def of_all(self, facets: Iterable[Facet]) -> list[Case]:
        """The ways to meet all of these schemas."""
        return self._product((facet, self._of(facet)) for facet in facets)

    def _of(self, facet: Facet) -> list[Case]:
        with self._definitions.level(facet.path):
            return self._definitions.once(
                facet,
                lambda: self._product(self._demands(facet)),
                lambda: GrammarError(
                    f"{facet.path}: It leads back to itself through no object or array."
                ),
            )

    def _product(self, demands: Iterable[tuple[Facet, list[Case]]]) -> list[Case]:
        found: list[Case] = [()]
        for facet, options in demands:
            _check_alternatives(len(found) * len(options), facet)
            if found == [()]:
                found = options
            elif options != [()]:
                found = [
                    tuple(dict.fromkeys(case + option)) for case in found for option in options
                ]
                self._definitions.budget.spend(facet.path, entries=sum(map(len, found)))
        return found

    def _demands(self, facet: Facet) -> Iterator[tuple[Facet, list[Case]]]:
        """Each thing that a schema asks for, as the ways to meet it."""
        if "$ref" in facet.keywords:
            yield facet, self._of(self._follow(facet))
        for branch in reversed(_branches(facet, "allOf")):
            yield branch, self._of(branch)
        if facet.keywords.keys() & PLAIN_KEYWORDS:
            yield facet, [(facet,)]
        for key in ("anyOf", "oneOf"):
            if key in facet.keywords:
                options: dict[Case, None] = {}
                for branch in _branches(facet, key):
                    own = self._of(branch)
                    self._definitions.budget.spend(branch.path, entries=sum(map(len, own)))
                    options |= dict.fromkeys(own)
                    _check_alternatives(len(options), facet)
                yield facet, list(options)

    def _follow(self, facet: Facet) -> Facet:
        ref = facet.get("$ref", str)
        if ref != "#" and not ref.startswith("#/"):
            raise GrammarError(
                f"{facet.path}: Only references that start with '#/' are read: {ref!r:.200}."
            )
        node, path = self._root.schema, self._root.path
        for step in unquote(ref).split("/")[1:]:
            step = step.replace("~1", "/").replace("~0", "~")
            if isinstance(node, Mapping) and node.get(step) is None:
                step = _SAME_STEPS.get(step, step)
            is_array = isinstance(node, list | tuple)
            path += f"[{step}]" if is_array else f".{step}"
            try:
                node = node[int(step) if is_array else step]
            except (LookupError, TypeError, ValueError):
                raise GrammarError(
                    f"{facet.path}: The reference {ref!r:.200} leads nowhere."
                ) from None
        return Facet(node, path)


def _branches(facet: Facet, key: str) -> list[Facet]:
    return [facet.inner(part, f"{key}[{i}]") for i, part in enumerate(facet.get(key, list))]


def _check_alternatives(count: int, facet: Facet) -> None:
    if count > MAX_ALTERNATIVES:
        raise GrammarError(f"{facet.path}: It has over {MAX_ALTERNATIVES} alternatives.")
