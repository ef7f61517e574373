"""From a tree of a chart's candidates to the program that it stands for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....grammar import Order, Signature
from ....program import Anchor, Kind, Term
from ..decoding.problem import ROOT, Choice
from ..learned.idioms import call, placed
from ..learned.inventory import Inventory
from ..rewriting.follow_ups import EDIT
from .chart import Chart
from .names import Filling

_BY_PLACE = Order()


class Assembled(NamedTuple):
    """A program, with its tree listed depth first as it is printed."""

    program: Term
    tree: list[Choice]


def assemble(
    chart: Chart, tree: Sequence[Choice], confidences: Sequence[float] = (), *, listed: bool = False
) -> Assembled:
    """The anchored program of a well-formed tree. Idioms are unfolded, and defaults put back.

    listed: Whether the tree is listed in the order that its arguments are to have.
    """
    return _assemble(chart, tree, fillings_of(chart, tree), confidences, listed)


def fillings_of(chart: Chart, tree: Sequence[Choice]) -> list[Filling | None]:
    """The value of each node. Only the whole program shows whose parameter a value is."""
    found = [chart.filling(choice.candidate) for choice in tree]
    if not chart.names.scopes:
        return found
    last = chart.sentence.background.last_call
    edited = {EDIT: last.name} if last else {}
    scopes = {
        place: scope
        for term in _assemble(chart, tree, found).program.walk()
        for arg in term.args
        if (scope := f"{edited.get(term.name, term.name)}.{arg.keyword}") in chart.names.scopes
        for place in _literals(arg)
    }
    places = (own and (chart.sentence.anchor(own.span), own.value.name) for own in found)
    return [
        place and chart.filling(choice.candidate, scopes.get(place, ""))
        for choice, place in zip(tree, places, strict=True)
    ]


def _literals(term: Term) -> Iterator[tuple[Anchor | None, str]]:
    """The term, or the items of a list."""
    return ((own.anchor, own.name) for own in (term.args if term.kind is Kind.LIST else [term]))


def _assemble(
    chart: Chart,
    tree: Sequence[Choice],
    fillings: Sequence[Filling | None],
    confidences: Sequence[float] = (),
    listed: bool = False,
) -> Assembled:
    inventory, candidates, children = chart.inventory, chart.problem.candidates, defaultdict(list)
    for choice in tree if listed else sorted(tree, key=lambda c: candidates.positions[c.candidate]):
        children[choice.head].append(choice)
    sureness = dict(zip(tree, confidences, strict=False))
    values = dict(zip(tree, fillings, strict=True))

    def build(choice: Choice) -> Assembled:
        variant = chart.variant(choice.candidate)
        words, signature = chart.words(choice.candidate), variant.signature
        marks = chart.sentence.anchor((words[0], words[-1])), sureness.get(choice)
        filling = values[choice]
        given = [(0, placed(filling.value, marks))] if filling else []
        if signature is None:
            return Assembled(given[0][1], [choice])
        below = children[candidates.positions[choice.candidate]]
        args = [(variant.params[chart.part.roles[child.role]], build(child)) for child in below]
        if len(args) > 1 and (not listed or _has_set_order(signature, inventory)):
            args = _sorted(args, signature, inventory)
        given += [(index, arg.program) for index, arg in args]
        return Assembled(
            call(signature, given, marks), [choice, *(c for _, a in args for c in a.tree)]
        )

    body, ordered = build(children[ROOT][0])
    return Assembled(inventory.idioms.grammar.wrap(body), ordered)


def _has_set_order(signature: Signature, inventory: Inventory) -> bool:
    """Whether the second scorer has no say in it. It would not learn the alphabet from few rows."""
    order = inventory.orders.get(signature.name, _BY_PLACE)
    return signature.unordered or order.alphabetical or order.spoken


def _sorted(
    args: list[tuple[int, Assembled]], signature: Signature, inventory: Inventory
) -> list[tuple[int, Assembled]]:
    """By parameter, and within one as the training rows have it."""
    order, repeated = inventory.orders.get(signature.name, _BY_PLACE), range(0)
    if signature.name in inventory.interleaved:
        repeated = range(signature.n_fixed, signature.n_positional)
    groups = [repeated.start if index in repeated else index for index, _ in args]
    if len(set(groups)) < len(groups):
        keys = [order.key(arg.program) for _, arg in args]
        return [args[i] for i in sorted(range(len(args)), key=lambda i: (groups[i], keys[i]))]
    return [args[i] for i in sorted(range(len(args)), key=groups.__getitem__)]
