"""Parse a sentence into a typed program. docs/api.md lists what is public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import factory as _factory  # noqa: F401 (registers the component)
from .errors import (
    DataError,
    FormatVersionError,
    GrammarError,
    ModelError,
    NoParseError,
    ProgramError,
    SemGraphError,
)

if TYPE_CHECKING:
    from .execution import ExecutionError
    from .grammar import Grammar
    from .pipeline import SemGraphParser, make_example, parse_chats
    from .program import Edge, Node
    from .routing import Router
    from .semgraph import SemGraph

_MODULES = {
    "Edge": "program",
    "ExecutionError": "execution",
    "Grammar": "grammar",
    "Node": "program",
    "Router": "routing",
    "SemGraph": "semgraph",
    "SemGraphParser": "pipeline",
    "make_example": "pipeline",
    "parse_chats": "pipeline",
}

__all__ = [
    "DataError",
    "Edge",
    "ExecutionError",
    "FormatVersionError",
    "Grammar",
    "GrammarError",
    "ModelError",
    "NoParseError",
    "Node",
    "ProgramError",
    "Router",
    "SemGraph",
    "SemGraphError",
    "SemGraphParser",
    "make_example",
    "parse_chats",
]


def __getattr__(name: str) -> Any:
    """Import on first use: spaCy imports this package whether or not a pipeline needs it."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
