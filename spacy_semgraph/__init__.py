"""Parse a sentence into a typed program. docs/api.md lists what is public."""

from .errors import (
    DataError,
    FormatVersionError,
    GrammarError,
    ModelError,
    NoParseError,
    ProgramError,
    SemGraphError,
)
from .execution import ExecutionError
from .grammar import Grammar
from .graph import Edge, Node
from .pipeline import SemGraphParser, make_example
from .semgraph import SemGraph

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
    "SemGraph",
    "SemGraphError",
    "SemGraphParser",
    "make_example",
]
