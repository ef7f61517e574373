"""Name each value of a program by the call and the parameter that it belongs to."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from ....program import Kind, Term

_T = TypeVar("_T")


class Place(NamedTuple):
    """owner: A function's name, or that of every record. key: A keyword, or a number from 1."""

    owner: str
    key: str

    def __str__(self) -> str:
        return f"{self.owner}.{self.key}"

    @property
    def slot(self) -> str:
        """Its name in ``SemGraph.missing``, as ``Signature.slot`` has it."""
        if not self.key.isdigit():
            return self.key
        return self.owner if self.key == "1" else str(self)


NOWHERE = Place("", "")


def places_of(term: Term, place: Place = NOWHERE) -> Iterator[tuple[Place, Term]]:
    """Each argument with its place. The items of a list have that of the list."""
    for index, arg in enumerate(term.args, 1):
        inherits = term.kind in (Kind.LIST, Kind.SEQUENCE)
        yield place if inherits else Place(term.name, arg.keyword or str(index)), arg


def leaves(term: Term, place: Place = NOWHERE) -> Iterator[tuple[Place, Term, Term]]:
    """Each literal that is an argument, with its place and the term that holds it."""
    for own, arg in places_of(term, place):
        yield from [(own, arg, term)] if arg.is_leaf else leaves(arg, own)


def map_args(
    term: Term, change: Callable[[Term, Place], list[Term]], place: Place = NOWHERE
) -> Term:
    """Give each term that has arguments those that ``change`` makes of them, innermost first."""
    if not term.args:
        return term
    term = term.with_args([map_args(arg, change, own) for own, arg in places_of(term, place)])
    return term.with_args(change(term, place))


def look_up(table: Mapping[str, _T | None], place: Place) -> _T | None:
    """A parameter that no row gives is like those of its name."""
    return table.get(str(place), table.get(f"*.{place.key}"))


def keywords(call: Term) -> dict[str, Term]:
    return {arg.keyword: arg for arg in call.args if arg.keyword is not None}
