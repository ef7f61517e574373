"""A program as a tree of terms: what notations read and write, and grammars check."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import Enum
from functools import cached_property
from operator import is_
from typing import Any, NamedTuple

MAX_DEPTH = 100
"""The deepest nesting that a program may have."""


class Kind(str, Enum):
    """What a term is. The first four have arguments."""

    CALL = "call"  # f(...), also with empty brackets
    LIST = "list"  # [a, b]
    RECORD = "record"  # {"key": a}: every argument has a keyword
    SEQUENCE = "sequence"  # a; b: two or more commands, only ever the root
    SYMBOL = "symbol"  # a bare name. JSON's true, false and null are True, False and None.
    STRING = "string"
    NUMBER = "number"


CONTAINER_NAMES = {Kind.LIST: "[]", Kind.RECORD: "{}", Kind.SEQUENCE: ";"}
"""The name that every term of these kinds has."""

LEAF_KINDS = (Kind.SYMBOL, Kind.STRING, Kind.NUMBER)

CONSTANTS = {"True": True, "False": False, "None": None}
"""The symbols that stand for Python's own values."""


class Anchor(NamedTuple):
    """The part of a sentence that a term stands on. Ends are exclusive."""

    start_char: int
    end_char: int
    start: int | None = None
    end: int | None = None


@dataclass(frozen=True, eq=False)
class Term:
    """A node of a program with everything below it. Equality compares meaning.

    name: The function, the symbol, the string without quotes, or the number as written
        (ASCII, in a form that ``float`` reads, and finite).
    keyword: The keyword under which the parent holds this term, if any. The order of
        keyword arguments never matters.
    unordered: Whether the order of the positional arguments is free.
    anchor: Where in the sentence the term stands, if that is known.
    confidence: How sure a parser is of this term's own node, from 0 to 1.
    copied: Whether a parser took the name from the user's text. Such a name is never called.
    """

    kind: Kind
    name: str
    args: tuple[Term, ...] = ()
    keyword: str | None = None
    unordered: bool = False
    anchor: Anchor | None = field(default=None, repr=False)
    confidence: float | None = field(default=None, repr=False)
    copied: bool = field(default=False, repr=False, kw_only=True)

    @property
    def is_leaf(self) -> bool:
        """Whether this is a symbol, a string or a number."""
        return self.kind in LEAF_KINDS

    @property
    def positional(self) -> list[Term]:
        """The arguments that have no keyword."""
        return [arg for arg in self.args if arg.keyword is None]

    def with_args(self, args: Sequence[Term]) -> Term:
        """Itself, if these are its very arguments."""
        if len(args) == len(self.args) and all(map(is_, args, self.args)):
            return self
        return replace(self, args=tuple(args))

    def walk(self) -> Iterator[Term]:
        """Yield this term and all below it, parents first."""
        stack = [self]
        while stack:
            term = stack.pop()
            yield term
            stack.extend(reversed(term.args))

    @cached_property
    def orderless_key(self) -> tuple[Any, ...]:
        """Equal for terms that differ only in the order of arguments, or in how 1.0 is spelled."""
        name = Decimal(self.name) if self.kind is Kind.NUMBER else self.name
        args = sorted((arg.keyword or "", arg.orderless_key) for arg in self.args)
        return self.kind.value, name, tuple(args)

    def __hash__(self) -> int:
        return hash(self.orderless_key)

    def __eq__(self, other: object) -> bool:
        """Order is ignored wherever either side has it free; the own keyword is ignored."""
        if not isinstance(other, Term):
            return NotImplemented
        if self is other:
            return True
        if self.kind is not other.kind or self.orderless_key != other.orderless_key:
            return False
        theirs = {arg.keyword: arg for arg in other.args}
        if any(arg != theirs.get(arg.keyword) for arg in self.args if arg.keyword is not None):
            return False
        if not (self.unordered or other.unordered):
            return self.positional == other.positional
        unmatched = other.positional
        for arg in self.positional:
            try:
                unmatched.remove(arg)
            except ValueError:
                return False
        return True
