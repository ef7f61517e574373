"""Typed signatures: which arguments a concept takes, and what it gives (thesis §5.2)."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from ..program import Kind, Term
from .bounds import Bound, Bounds, unmet

LIST_SUFFIX = "_list"


@dataclass(frozen=True, kw_only=True)
class Param:
    """One argument of a signature.

    types: The types of the sub-programs that it accepts.
    kinds: The kinds of literal of which it accepts any value.
    values: Further literals that it accepts, one by one.
    min, max: How many arguments it holds. A ``max`` of None sets no limit.
    default: What the program holds here when the sentence does not say.
    bounds: For some of ``kinds``, the sets of bounds of which a literal must keep to one.
    """

    types: frozenset[str] = frozenset()
    kinds: frozenset[Kind] = frozenset()
    values: tuple[Term, ...] = ()
    keyword: str | None = None
    min: int = 1
    max: int | None = 1
    default: Term | None = None
    bounds: tuple[tuple[Kind, Bounds], ...] = ()

    @property
    def once(self) -> bool:
        """Whether it holds exactly one argument."""
        return self.min == self.max == 1

    @property
    def takes_literals(self) -> bool:
        return bool(self.kinds or self.values)

    def admits(self, literal: Term) -> bool:
        """Whether it accepts this term as a literal, within its bounds or not."""
        return literal.kind in self.kinds or literal in self.values

    def unmet(self, literal: Term) -> list[Bound]:
        """If the literal is out of bounds, one that it breaks of each set."""
        if not self.bounds or literal in self.values:
            return []
        broken = [unmet(bounds, literal) for kind, bounds in self.bounds if kind is literal.kind]
        return [] if None in broken else [bound for bound in broken if bound]


def literal_param(choices: Iterable[tuple[Kind, Bounds]]) -> Param:
    """The parameter that takes a literal of any of these kinds, each within its bounds."""
    distinct = dict.fromkeys(choices)
    bounded = (choice for choice in distinct if (choice[0], ()) not in distinct)
    ordered = sorted(bounded, key=lambda choice: choice[0] is Kind.NUMBER)
    return Param(kinds=frozenset(kind for kind, _ in distinct), bounds=tuple(ordered))


@dataclass(frozen=True, kw_only=True)
class Signature:
    """One way to use a concept. Positional parameters come before those with keywords.

    bounds: What a list must keep to as a whole.
    """

    name: str
    kind: Kind = Kind.CALL
    params: tuple[Param, ...] = ()
    returns: str
    unordered: bool = False
    bounds: Bounds = ()

    @property
    def is_bounded(self) -> bool:
        return bool(self.bounds) or any(param.bounds for param in self.params)

    @cached_property
    def n_positional(self) -> int:
        return sum(param.keyword is None for param in self.params)

    @cached_property
    def n_fixed(self) -> int:
        """How many parameters are matched by place. The other positional ones go by type."""
        if self.unordered and self.n_positional > 1:
            return 0
        return len(list(takewhile(lambda param: param.once, self.params[: self.n_positional])))

    def slot(self, index: int) -> str:
        """The name under which catalogs know the literals of a parameter."""
        keyword = self.params[index].keyword
        if keyword is not None:
            return keyword
        owner = self.name if self.kind is Kind.CALL else self.returns.removesuffix(LIST_SUFFIX)
        return owner if index == 0 else f"{owner}.{index + 1}"


def is_wrapper(term: Term) -> bool:
    """Whether the term is a call around one positional argument."""
    return term.kind is Kind.CALL and len(term.args) == 1 and term.args[0].keyword is None
