"""Learn the order in which programs give their repeated arguments."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import median
from typing import Any

from ..program import Kind, Term
from ..text import find_spelling

_RULE = 0.95  # how much of the evidence a rule must explain
_FREE = 0.8  # with no rule this good, the order seems free
_EVIDENCE = 5


@dataclass(frozen=True)
class Order:
    """Arguments follow the alphabet, or else the ranks of their concepts and then the sentence.

    spoken: Whether they are values that always come as the sentence has them.
    """

    alphabetical: bool = False
    ranks: tuple[str, ...] = ()
    spoken: bool = False

    def key(self, term: Term) -> tuple[Any, ...]:
        if self.alphabetical:
            return _alphabetical_key(term)
        rank = self.ranks.index(_head(term)) if _head(term) in self.ranks else len(self.ranks)
        ends = [t.anchor.start_char for t in term.walk() if t.anchor and not t.args]
        return rank, median(ends or [0])


def learn_orders(pairs: Iterable[tuple[str, Term]]) -> tuple[dict[str, Order], list[str]]:
    """RETURNS: The order of each concept's arguments, and the concepts where it seems free."""
    rows: dict[str, list[tuple[str, list[Term]]]] = defaultdict(list)
    marked = set()
    for text, program in pairs:
        for term in program.walk():
            if len(term.positional) > 1:
                rows[term.name].append((text, term.positional))
                if term.unordered:
                    marked.add(term.name)
    orders, free = {}, []
    for name, found in rows.items():
        orders[name], seems_free = _learn(found)
        if seems_free and name not in marked:
            free.append(name)
    return orders, free


def _head(term: Term) -> str:
    return term.name if term.kind in (Kind.CALL, Kind.SYMBOL) else term.kind.value


def _alphabetical_key(term: Term) -> tuple[Any, ...]:
    value = float(term.name) if term.kind is Kind.NUMBER else 0.0
    return value, term.name, tuple(map(_alphabetical_key, term.args))


def _place_in(text: str, term: Term) -> int | None:
    """Where the sentence spells a value of the term, or else one of its names."""
    parts = sorted(term.walk(), key=lambda part: not part.is_leaf)
    return next((at for part in parts if (at := find_spelling(part, text)) is not None), None)


def _learn(rows: Sequence[tuple[str, list[Term]]]) -> tuple[Order, bool]:
    before: Counter[tuple[str, str]] = Counter()
    alphabet, sentence = [], []
    for text, args in rows:
        located = [(arg, _place_in(text, arg)) for arg in args]
        for (left, here), (right, there) in combinations(located, 2):
            if left != right:
                alphabet.append(_alphabetical_key(left) <= _alphabetical_key(right))
            if _head(left) != _head(right):
                before[_head(left), _head(right)] += 1
            if here is not None and there is not None and here != there:
                sentence.append(here < there)
    ranks = _rank(before)
    rank_of = {name: rank for rank, name in enumerate(ranks)}
    agreeing = sum(n for (a, b), n in before.items() if rank_of[a] < rank_of[b])
    by_rank = agreeing / before.total() if before else 0.0
    by_alphabet = sum(alphabet) / len(alphabet) if len(alphabet) >= _EVIDENCE else 0.0
    by_sentence = sum(sentence) / len(sentence) if sentence else 0.0
    if by_alphabet >= _RULE and by_alphabet > by_sentence:
        return Order(alphabetical=True), False
    if by_rank >= _RULE and by_rank > by_sentence:
        return Order(ranks=tuple(ranks)), False
    if len(sentence) >= _EVIDENCE and by_sentence >= _FREE:
        values = all(arg.is_leaf for _, args in rows for arg in args)
        return Order(spoken=values and by_sentence == 1), False
    both_ways = any((b, a) in before for a, b in before)
    return Order(), both_ways or (len(sentence) >= _EVIDENCE and by_sentence > 1 - _FREE)


def _rank(before: Counter[tuple[str, str]]) -> list[str]:
    """Order the names greedily: next comes the one that the others precede least."""
    left = sorted({name for pair in before for name in pair})
    preceded: Counter[str] = Counter()
    met: Counter[str] = Counter()
    for (first, second), count in before.items():
        preceded[second] += count
        met.update({first: count, second: count})
    ranks = []
    while left:
        chosen = min(left, key=lambda name: (preceded[name] + 1e-3) / (met[name] + 1))
        ranks.append(chosen)
        left.remove(chosen)
        for name in left:
            preceded[name] -= before[chosen, name]
            met[name] -= before[chosen, name] + before[name, chosen]
    return ranks
