"""From a tree of a chart's candidates to the program that it stands for."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ....grammar import Order, Signature
from ....program import Kind, Term
from ..decoding.problem import ROOT, Choice
from ..learned.idioms import call, placed
from ..learned.inventory import Inventory
from .chart import Chart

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
    inventory, candidates, children = chart.inventory, chart.problem.candidates, defaultdict(list)
    for choice in tree if listed else sorted(tree, key=lambda c: candidates.positions[c.candidate]):
        children[choice.head].append(choice)
    sureness = dict(zip(tree, confidences, strict=False))

    def build(choice: Choice) -> Assembled:
        variant = inventory.rules.variants[candidates.variants[choice.candidate]]
        words, signature = chart.words(choice.candidate), variant.signature
        anchor = chart.sentence.anchor((words[0], words[-1]))
        like = Term(Kind.SYMBOL, "", anchor=anchor, confidence=sureness.get(choice))
        filling = chart.filling(choice.candidate)
        given = [(0, placed(filling.value, like))] if filling else []
        if signature is None:
            return Assembled(given[0][1], [choice])
        below = children[candidates.positions[choice.candidate]]
        args = [(variant.params[child.role], build(child)) for child in below]
        if len(args) > 1 and (not listed or _has_set_order(signature, inventory)):
            args = _sorted(args, signature, inventory)
        given += [(index, arg.program) for index, arg in args]
        return Assembled(
            call(signature, given, like), [choice, *(c for _, a in args for c in a.tree)]
        )

    body, ordered = build(children[ROOT][0])
    return Assembled(inventory.idioms.grammar.wrap(body), ordered)


def _has_set_order(signature: Signature, inventory: Inventory) -> bool:
    """Whether the second scorer has no say in it. It would not learn the alphabet from few rows."""
    return signature.unordered or inventory.orders.get(signature.name, _BY_PLACE).alphabetical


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
