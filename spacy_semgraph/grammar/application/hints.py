"""The types of an application's functions, in one form whatever they were read from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from inspect import Parameter
from typing import Any, Literal

from ...errors import GrammarError
from ...program import Term
from ..bounds import Bounds
from ..syntax import show_term


class Unreadable(GrammarError):
    """A type cannot be read. In a record, that is an error only where a program must spell it."""


@dataclass(frozen=True)
class Anything:
    """No annotation, or one that rules nothing out."""

    def __str__(self) -> str:
        return "Any"


@dataclass(frozen=True)
class Scalar:
    """Any ``str``, ``int``, ``float`` or ``Decimal``."""

    cls: type

    def __str__(self) -> str:
        return self.cls.__name__


@dataclass(frozen=True)
class Choice:
    """A closed set: each literal of ``terms`` stands for the value in the same place.

    name: What to call the set, if not by its members.
    """

    terms: tuple[Term, ...]
    values: tuple[Any, ...] = field(compare=False)
    name: str = ""

    def __str__(self) -> str:
        return self.name or " | ".join(map(show_term, self.terms))


@dataclass(frozen=True)
class Words:
    """Text that a value type resolves. ``base`` is the type that an annotation gives the result.

    prefer: The side of now that an annotation chose.
    """

    value_type: str
    base: Hint | None = None
    prefer: Literal["past", "future"] | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return self.value_type


@dataclass(frozen=True)
class ListOf:
    """A list whose items have one type, which becomes a ``container``."""

    item: Hint
    container: type = list

    def __str__(self) -> str:
        return f"{self.container.__name__}[{self.item}]"


@dataclass(frozen=True)
class Row:
    """A list with a type for each place, which becomes a tuple."""

    items: tuple[Hint, ...]

    def __str__(self) -> str:
        return f"tuple[{', '.join(map(str, self.items))}]"


@dataclass(frozen=True)
class DictOf:
    """A record with any keys."""

    value: Hint
    key: Hint = Anything()

    def __str__(self) -> str:
        return f"dict[{self.key}, {self.value}]"


@dataclass(frozen=True)
class Named:
    """A class or a ``NewType``, whose values come from the functions that return it.

    key: The class itself or, where there is none at hand, something that identifies it.
    supers: The types that it may stand in for.
    read_fields: If it is a record, gives the fields. It is called on demand: they may hold itself.
    """

    key: Any
    name: str = field(compare=False)
    supers: tuple[Hint, ...] = field(default=(), compare=False)
    read_fields: Callable[[], Iterable[Argument]] | None = field(
        default=None, compare=False, repr=False
    )

    @cached_property
    def _reading(self) -> tuple[list[Argument] | None, str]:
        try:
            return None if self.read_fields is None else list(self.read_fields()), ""
        except Unreadable as error:
            return None, str(error)

    @property
    def fields(self) -> list[Argument] | None:
        """The fields, if a record may spell it out."""
        return self._reading[0]

    @property
    def fault(self) -> str:
        """Why its fields cannot be read, if they cannot."""
        return self._reading[1]

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, eq=False)
class Deferred:
    """The type of a container's items, where that holds itself or is large. It is nowhere else.

    It is compared by identity and read on demand, so every type is small however it is defined.
    """

    read: Callable[[], Hint]

    @cached_property
    def target(self) -> Hint:
        try:
            return self.read()
        except Unreadable:
            # Reading it again, for the fields, gives the fault.
            return Named(self, "the items", read_fields=lambda: [Argument("item", self.read())])

    def __str__(self) -> str:
        return "..."


@dataclass(frozen=True)
class Bounded:
    """The values of ``base``, which is no union, that keep to some bounds."""

    base: Hint
    bounds: Bounds

    def __str__(self) -> str:
        return str(self.base)


@dataclass(frozen=True)
class OneOf:
    """A union of two or more types that are not unions."""

    options: tuple[Hint, ...]

    def __str__(self) -> str:
        return " | ".join(map(str, self.options))


Hint = (
    Anything | Scalar | Choice | Words | ListOf | Row | DictOf | Named | Deferred | Bounded | OneOf
)


@dataclass(frozen=True)
class Argument:
    """A parameter of a function or a field of a record. ``kind`` is as in ``inspect``.

    default: Gives the value to pass if a program has none, where Python's own would not do.
    """

    name: str
    hint: Hint
    required: bool = True
    kind: Any = Parameter.KEYWORD_ONLY
    default: Callable[[], Any] | None = None

    @property
    def by_place(self) -> bool:
        return self.kind in (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)

    @property
    def by_keyword(self) -> bool:
        return self.kind in (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)


@dataclass(frozen=True)
class Function:
    """What a function takes and gives. ``origin`` says where it was read, for errors."""

    name: str
    arguments: Sequence[Argument]
    returns: Hint = field(default_factory=Anything)
    origin: str = ""

    @property
    def place(self) -> str:
        return self.origin or self.name
