"""How a program was written, apart from what it means."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from ..errors import SemGraphError

GRAPH_NOTATIONS = ("penman", "cogs", "sparql")
NOTATIONS = ("funql", "python", "calls", "sexpr", "top", *GRAPH_NOTATIONS)

# The keys and values that make up the envelope of a JSON tool call.
CONTAINER_KEYS = ("tool_calls", "toolCalls", "function_calls", "functionCalls", "calls")
BLOCK_KEYS = ("content", "parts", "output")
WRAPPER_KEYS = ("function", "function_call", "functionCall", "toolUse", "tool_call")
CALL_TYPES = ("function", "function_call", "tool_use", "tool_call")
NAME_KEYS = ("name", "tool", "tool_name", "function", "function_name")
ARGUMENT_KEYS = ("arguments", "input", "args", "parameters", "params", "tool_input")

_FLAG = (False, True)
_CHOICES: dict[str, tuple[Any, ...]] = {
    "quote": ("'", '"'),
    "separator": (";", ","),
    "listed": _FLAG,
    "tuples": _FLAG,
    "padded": _FLAG,
    "container": ("", *CONTAINER_KEYS, *BLOCK_KEYS),
    "wrapper": ("", *WRAPPER_KEYS),
    "call_type": ("", *CALL_TYPES),
    "name_key": NAME_KEYS,
    "arguments_key": ARGUMENT_KEYS,
    "encoded": _FLAG,
}

_T = TypeVar("_T")


@dataclass(frozen=True)
class Style:
    """A notation, and the choices that it leaves open.

    An aspect is None where the program gave no evidence, and then prints in the default way.

    quote: The character around strings.
    separator: The character between the commands of a sequence.
    listed: Whether commands stand in a list, even when there is only one.
    tuples: Whether Python lists have round brackets.
    padded: Whether an S-expression, or SPARQL's ``count``, has a space before a closing bracket.
    container: The JSON key that holds the list of calls, or "" for none.
    wrapper: The JSON key that holds each call, or "" for none.
    call_type: The "type" of each JSON call, or "" for none.
    name_key: The JSON key of the function's name.
    arguments_key: The JSON key of the arguments.
    encoded: Whether the arguments are a string that holds JSON.
    """

    notation: str = "funql"
    quote: str | None = None
    separator: str | None = None
    listed: bool | None = None
    tuples: bool | None = None
    padded: bool | None = None
    container: str | None = None
    wrapper: str | None = None
    call_type: str | None = None
    name_key: str | None = None
    arguments_key: str | None = None
    encoded: bool | None = None

    def __post_init__(self) -> None:
        for aspect, choices in (("notation", NOTATIONS), *_CHOICES.items()):
            value = getattr(self, aspect)
            if value is None and aspect != "notation":
                continue
            if not isinstance(value, type(choices[0])) or value not in choices:
                expected = ", ".join(map(repr, choices))
                raise SemGraphError(f"A style's {aspect} is one of {expected}, not {value!r:.60}.")

    def to_dict(self) -> dict[str, Any]:
        """Give the style as plain JSON data."""
        return {aspect: value for aspect, value in vars(self).items() if value is not None}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Style:
        """Rebuild a style from the output of ``to_dict``."""
        if not isinstance(data, Mapping) or "notation" not in data:
            raise SemGraphError(f"A style is a mapping with a 'notation', not {data!r:.60}.")
        for aspect in data:
            if aspect != "notation" and aspect not in _CHOICES:
                raise SemGraphError(f"A style has no aspect {aspect!r:.60}.")
        return cls(**data)


def common_style(styles: Iterable[Style]) -> Style:
    """Find the commonest notation and, within it, the commonest choice for each aspect."""
    given = list(styles)
    notation = majority(style.notation for style in given) or NOTATIONS[0]
    voters = [style for style in given if style.notation == notation]
    aspects = {name: majority(getattr(style, name) for style in voters) for name in _CHOICES}
    return Style(notation, **aspects)


def majority(votes: Iterable[_T | None]) -> _T | None:
    """Give the commonest vote other than None; of tied votes, the first."""
    counts = Counter(vote for vote in votes if vote is not None)
    return counts.most_common(1)[0][0] if counts else None
