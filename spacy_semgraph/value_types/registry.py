"""Look a value type up by name, and apply it."""

from functools import cache
from typing import Any

import catalogue

from .context import Context
from .errors import ResolutionError
from .sides import read_on_side


class _Registry(catalogue.Registry):
    """Searches the installed packages once for each name, and not at every call."""

    def __init__(self, *namespace: str) -> None:
        super().__init__(namespace, entry_points=True)
        self.get_entry_point = cache(super().get_entry_point)


value_types = _Registry("spacy_semgraph", "value_types")


def resolve(type_name: str, words: str, context: Context) -> Any:
    """The value of the type that the words stand for.

    A type is a function ``(words, context) -> value`` in ``value_types``. It refuses words by
    raising ``ValueError``, which leaves here as a ``ResolutionError`` that quotes them.
    If the context has no side, a type that asks for one is given each in turn.
    """
    try:
        read = value_types.get(type_name)
    except catalogue.RegistryError:
        known = ", ".join(sorted(value_types.get_all()))
        raise ResolutionError(type_name, words, f"no such value type (known: {known})") from None
    try:
        return read_on_side(read, words, context)
    except ResolutionError as error:
        raise ResolutionError(type_name, words, error.reason) from error
    except ArithmeticError as error:
        raise ResolutionError(type_name, words, "it is out of range") from error
    except ValueError as error:
        raise ResolutionError(type_name, words, str(error).rstrip(".")) from error
