"""Sort the uses of a concept into shapes: which argument stands in which parameter."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from ..program import Kind, Term
from ..text import LIST_JOINERS, find_spelling, match_key

_JOINING = re.compile(rf"[,;、]?(?:[&+/]|{'|'.join(LIST_JOINERS)})?")
_LISTED = 0.7  # how many neighbouring literals must be joined as in a list, to be one


class Use(NamedTuple):
    """A term, and the sentence of its program."""

    term: Term
    text: str


@dataclass(eq=False)
class Place:
    """A parameter to be, with the arguments that each use of its shape gave it.

    holder: For a repeated one, the kind of term that it belongs to.
    """

    keyword: str | None = None
    repeated: bool = False
    unordered: bool = False
    holder: Kind = Kind.CALL
    fillings: list[list[Use]] = field(default_factory=list)

    @property
    def uses(self) -> list[Use]:
        return [use for filling in self.fillings for use in filling]


def find_shapes(uses: list[Use]) -> list[list[Place]]:
    """The parameters of each signature that the uses of one concept call for."""
    first = uses[0].term
    groups: dict[tuple[int, bool], list[Use]] = defaultdict(list)
    start = 0 if first.kind in (Kind.LIST, Kind.SEQUENCE) else _repetition_start(uses)
    unordered = any(use.term.unordered for use in uses)
    for use in uses:
        args = use.term.positional
        if unordered and first.kind is Kind.CALL:
            lone_literal = len(args) == 1 and args[0].is_leaf
            groups[(1, False) if lone_literal else (0, True)].append(use)
        elif start is not None and len(args) >= start:
            groups[start, True].append(use)
        else:
            groups[len(args), False].append(use)
    return [_places(group, *shape) for shape, group in sorted(groups.items())]


def _places(uses: list[Use], n_fixed: int, repeats: bool) -> list[Place]:
    places = [
        Place(fillings=[[Use(term.positional[i], text)] for term, text in uses])
        for i in range(n_fixed)
    ]
    if repeats:
        rest = [[Use(arg, text) for arg in term.positional[n_fixed:]] for term, text in uses]
        unordered, holder = uses[0].term.unordered, uses[0].term.kind
        places.append(Place(repeated=True, unordered=unordered, holder=holder, fillings=rest))
    for keyword in _keyword_order(uses):
        given = [[Use(a, text) for a in term.args if a.keyword == keyword] for term, text in uses]
        places.append(Place(keyword, fillings=given))
    return [place for place in places if any(place.fillings)]


def _keyword_order(uses: list[Use]) -> list[str]:
    """Every keyword, after the one that preceded it when it was first seen."""
    order: list[str] = []
    for use in sorted(uses, key=lambda use: -len(use.term.args)):
        at = 0
        for keyword in (arg.keyword for arg in use.term.args if arg.keyword is not None):
            if keyword not in order:
                order.insert(at, keyword)
            at = order.index(keyword) + 1
    return order


def _repetition_start(uses: list[Use]) -> int | None:
    """The position from which the arguments repeat, if their number is open.

    It is open if it varies, and the last position holds what an earlier one does, or the
    sentences give the two as items of a list.
    """
    rows = [use.term.positional for use in uses]
    if len({len(row) for row in rows}) < 2:
        return None
    pools: list[set[tuple[Kind, str]]] = [set() for _ in max(rows, key=len)]
    for row in rows:
        for pool, arg in zip(pools, row, strict=False):
            pool.add((arg.kind, arg.name))
    start = len(pools) - 1
    while start > 0 and (
        _alike(pools[start - 1], set().union(*pools[start:]), len(pools) - start)
        or _listed(uses, start)
    ):
        start -= 1
    return start if start < len(pools) - 1 else None


def _alike(pool: set[tuple[Kind, str]], later: set[tuple[Kind, str]], n_later: int) -> bool:
    """Whether a position goes with those after it. Rare far positions need less evidence."""
    if pool & later:
        return True
    calls = all(kind is Kind.CALL for kind, _ in pool | later)
    return calls and n_later == 1 and len(pool) > 1


def _listed(uses: list[Use], position: int) -> bool:
    """Whether the sentences join the literal at this position to the one before, as in a list."""
    joined = [
        _joined(args[position - 1], args[position], text)
        for term, text in uses
        if len(args := term.positional) > position
    ]
    return sum(joined) >= _LISTED * len(joined)


def _joined(left: Term, right: Term, text: str) -> bool:
    if not left.is_leaf or left.kind is not right.kind:
        return False
    here, there = find_spelling(left, text), find_spelling(right, text)
    if here is None or there is None:
        return False
    between = match_key(text[here:there]).removeprefix(match_key(left.name))
    between = between.replace("'", "").replace('"', "")
    return bool(between and _JOINING.fullmatch(between))
