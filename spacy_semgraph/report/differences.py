"""Name the ways in which predictions differ from their gold programs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..program import Kind, Net, Term, to_net
from ..semgraph import SemGraph
from .net_differences import compare_nets, pair_off
from .outcome import Outcome

WORDING = {
    "concept": "{subject} given as {given}",
    "missing": "{subject} is missing",
    "extra": "{subject} is extra",
    "value": "wrong value of {subject}",
    "attachment": "{subject} joins the wrong nodes",
    "top": "the top is wrong",
    "structure": "the same nodes in another structure",
    "order": "the same nodes in another order",
    "unanswered": "not answered: {subject}",
    "unreadable": "the row could not be read",
}


class Difference(NamedTuple):
    """One way of being wrong.

    kind: A key of ``WORDING``.
    subject: The concept, slot or status that it is about, if any.
    given: The concept or slot that the parser gave instead, if any.
    """

    kind: str
    subject: str = ""
    given: str = ""

    def __str__(self) -> str:
        return WORDING[self.kind].format(subject=self.subject, given=self.given)


def tally(rows: Iterable[Sequence[Difference]]) -> list[tuple[Difference, int]]:
    """Count the rows with each difference, the commonest first."""
    counts = Counter(difference for row in rows for difference in row)
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def differences(outcome: Outcome) -> list[Difference]:
    """List a row's differences, each once. A wrong row has at least one."""
    if outcome.right:
        return []
    if outcome.gold is None:
        return [Difference("unreadable")]
    if not outcome.predicted:
        return [Difference("unanswered", outcome.predicted.status)]
    gold, predicted = outcome.gold.term, outcome.predicted.term
    if gold is None or predicted is None:
        if not outcome.gold:
            net = _as_net(outcome.predicted)
            return [Difference("extra", net.nodes[net.top or 0].concept)]
        found = dict.fromkeys(compare_nets(_as_net(outcome.gold), _as_net(outcome.predicted)))
        return [Difference(*fields) for fields in found] or [Difference("structure")]
    if gold.orderless_key == predicted.orderless_key:
        return [Difference("order")]
    return list(dict.fromkeys(_compare(gold, predicted))) or [Difference("structure")]


def _as_net(graph: SemGraph) -> Net:
    return to_net(graph.term) if graph.term else graph.net or Net((), ())


@dataclass(eq=False)
class _Part:
    """A term in its place. It is ``found`` once the other program proves to have it too."""

    term: Term
    parent: _Part | None
    slot: str
    found: bool = False

    @property
    def name(self) -> str:
        """The concept, or the slot of a literal."""
        if not self.term.is_leaf or self.parent is None:
            return self.term.name
        return self.slot if self.term.keyword is not None else f"a value of {self.slot}"

    @property
    def is_topmost(self) -> bool:
        """Whether this differs by itself, rather than as part of something that does."""
        return not self.found and (self.parent is None or self.parent.found)


def _compare(gold: Term, predicted: Term) -> Iterator[Difference]:
    ours, theirs = list(_parts(gold, None, "")), list(_parts(predicted, None, ""))

    def pair(key: Callable[[_Part], Hashable | None]) -> list[tuple[_Part, _Part]]:
        """Pair off the parts not yet found that have the same key, other than None."""
        left, right = ([part for part in parts if not part.found] for parts in (ours, theirs))
        pairs = pair_off(left, right, key)
        for one, other in pairs:
            one.found = other.found = True
        return pairs

    # From the surest evidence to the weakest, so that a repeated concept finds its own twin.
    pair(lambda p: (p.slot, p.term))
    pair(lambda p: None if p.term.is_leaf else p.term)
    pair(lambda p: None if p.term.is_leaf else (p.slot, p.name))
    pair(lambda p: None if p.term.is_leaf else p.name)
    swapped = pair(lambda p: p.term.args or None)
    swapped += pair(lambda p: p.slot if p.is_topmost and not p.term.is_leaf else None)
    for one, other in swapped:
        yield Difference("concept", one.name, other.name)
    for one, _ in pair(lambda p: p.slot if p.term.is_leaf else None):
        yield Difference("value", one.slot or "the program")
    replaced = {part for both in swapped for part in both}
    for one, other in pair(lambda p: p.term if p.term.is_leaf and p.is_topmost else None):
        if one.parent not in replaced:
            yield Difference("concept", one.name, other.name)
    for kind, parts in (("missing", ours), ("extra", theirs)):
        for part in parts:
            if part.is_topmost and part.parent not in replaced:
                yield Difference(kind, part.name)


def _parts(term: Term, parent: _Part | None, slot: str) -> Iterator[_Part]:
    """Yield every term, parents first. A slot is named ``concept`` or ``concept.keyword``."""
    part = _Part(term, parent, slot)
    yield part
    owner = term.name if term.kind is Kind.CALL or not slot else slot
    for arg in term.args:
        yield from _parts(arg, part, owner if arg.keyword is None else f"{owner}.{arg.keyword}")
