"""Find the idioms of some programs, by merging parents with children one pair after another."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ....grammar import Derivation, Grammar, Param
from ....program import Kind, Term
from ....text import Sentence, is_spelled_in
from ..settings import MINING
from .idioms import Idiom, Idioms, Pattern, in_order
from .rules import can_carry

_Rows = Sequence[tuple[Sentence, Derivation]]
_Pair = tuple[int, int, int]  # a parent's part, one of its holes, and the child's part


@dataclass
class _Node:
    part: int
    children: list[_Node]

    def walk(self) -> Iterator[_Node]:
        yield self
        for child in self.children:
            yield from child.walk()


def find_idioms(grammar: Grammar, rows: _Rows) -> Idioms:
    """A concept is merged with the one that holds its value, as in ``town(const(x))``, where the
    grammar leaves no choice of another. Each such pair then has values of its own.

    Programs with more nodes than their sentences have words are mostly boilerplate. There the
    pairs that nearly always come together are merged too, and then the closest of the others,
    until the nodes are few enough. More would hide from the network what programs share.
    """
    rows = rows[:: max(1, len(rows) // MINING.rows)]
    miner = _Miner(grammar, rows)
    most = MINING.crowded * sum(len(sentence) for sentence, _ in rows)
    crowded = miner.size() > most
    while pair := miner.forced_pair() or (crowded and miner.closest_pair(miner.size() > most)):
        miner.merge(pair)
    return _used(grammar, miner.merged(), rows)


def keep_idioms(old: Idioms, grammar: Grammar, rows: _Rows) -> Idioms:
    """The idioms that a trained network knows, under a grammar that may have changed."""
    parts = [part for _, derived in rows for part in _walk(derived)] if old.all else []
    found = (_rebound(idiom.pattern, part) for idiom in old.all for part in parts)
    return _used(grammar, list(dict.fromkeys(filter(None, found))), rows)


def _rebound(pattern: Pattern, derived: Derivation) -> Pattern | None:
    signature = derived.signature
    if signature is None or signature.name != pattern.signature.name:
        return None
    if len(derived.args) != len(pattern.args):
        return None
    args = []
    for (_, old), (index, arg) in zip(pattern.args, in_order(derived), strict=True):
        new = _rebound(old, arg) if isinstance(old, Pattern) else old
        if old and (new is None or (isinstance(old, Term) and old != arg.term)):
            return None
        args.append((index, new))
    return Pattern(signature, tuple(args))


def _used(grammar: Grammar, patterns: list[Pattern], rows: _Rows) -> Idioms:
    idioms = Idioms(grammar, patterns)
    folded = (part.signature for _, own in rows for part in _walk(idioms.fold(own)))
    uses = Counter(signature.pattern for signature in folded if isinstance(signature, Idiom))
    return Idioms(grammar, [pattern for pattern, _ in uses.most_common()])


def _walk(derived: Derivation) -> Iterator[Derivation]:
    yield derived
    for _, arg in derived.args:
        yield from _walk(arg)


class _Miner:
    """Holds each program as a tree of numbered parts: patterns, and literals."""

    def __init__(self, grammar: Grammar, rows: _Rows) -> None:
        self._parts: list[Pattern | Term] = []
        self._numbers: dict[Pattern | Term, int] = {}
        self._spelled: Counter[int] = Counter()  # for a literal: rows that do, less rows that don't
        self._forced: dict[_Pair, bool] = {}
        self._n_signatures = Counter(signature.returns for signature in grammar.signatures)
        self._trees = [self._tree(derived, sentence) for sentence, derived in rows]
        self._n_plain = len(self._parts)
        self._count()

    def _number(self, part: Pattern | Term) -> int:
        if self._numbers.setdefault(part, len(self._parts)) == len(self._parts):
            self._parts.append(part)
        return self._numbers[part]

    def _tree(self, derived: Derivation, sentence: Sentence) -> _Node:
        if derived.signature is None:
            term = Term(derived.term.kind, derived.term.name)
            said = term.kind is Kind.NUMBER or is_spelled_in(term, sentence.text)
            self._spelled[self._number(term)] += 1 if said else -1
            return _Node(self._number(term), [])
        args = in_order(derived)
        part = self._number(Pattern(derived.signature, tuple((i, None) for i, _ in args)))
        return _Node(part, [self._tree(arg, sentence) for _, arg in args])

    def _count(self) -> None:
        self._nodes = [node for tree in self._trees for node in tree.walk()]
        self._uses = Counter(node.part for node in self._nodes)
        plain = (self._parts[node.part] for node in self._nodes if node.part < self._n_plain)
        self._signature_uses = Counter(
            own.signature.name for own in plain if isinstance(own, Pattern)
        )
        self._pairs = Counter(
            (node.part, at, child.part)
            for node in self._nodes
            for at, child in enumerate(node.children)
            if self._spelled.get(child.part, -1) < 0  # a value that is copied stays a hole
        )

    def size(self) -> int:
        """A literal first argument rides on its call, and is no node."""
        firsts = (node.children[0].part for node in self._nodes if node.children)
        return len(self._nodes) - sum(part in self._spelled for part in firsts)

    def forced_pair(self) -> _Pair | None:
        common = (pair for pair, n in self._pairs.most_common() if n >= MINING.forced_uses)
        return next(filter(self._is_forced, common), None)

    def _is_forced(self, pair: _Pair) -> bool:
        if pair not in self._forced:
            parent, child = self._parts[pair[0]], self._parts[pair[2]]
            self._forced[pair] = (
                isinstance(parent, Pattern)
                and isinstance(child, Pattern)
                and all(len(own.args) == len(own.signature.params) == 1 for own in (parent, child))
                and parent.signature.params[0].once
                and can_carry(child.signature)
                and self._is_only(list(parent.holes())[pair[1]][0])
            )
        return self._forced[pair]

    def _is_only(self, param: Param) -> bool:
        return not param.takes_literals and sum(self._n_signatures[t] for t in param.types) == 1

    def closest_pair(self, loose: bool) -> _Pair | None:
        """loose: Whether a pair that is not tight will do, if there is none that is."""

        def closeness(pair: _Pair) -> tuple[bool, float]:
            n, parent, child = self._pairs[pair], self._parts[pair[0]], self._parts[pair[2]]
            assert isinstance(parent, Pattern)
            plain = pair[0] < self._n_plain
            uses = self._signature_uses[parent.signature.name] if plain else self._uses[pair[0]]
            shares = n / uses, n / self._uses[pair[2]]
            names_call = plain and not pair[1] and isinstance(child, Term)
            implied = shares[1] >= MINING.always and shares[0] >= MINING.often
            return names_call or implied or shares[0] >= MINING.always, n * shares[0] * shares[1]

        saving = (pair for pair, n in self._pairs.items() if n >= MINING.uses)
        best = max(saving, key=closeness, default=None)
        return best if best and (loose or closeness(best)[0]) else None

    def merge(self, pair: _Pair) -> None:
        parent, at, child = pair
        outer = self._parts[parent]
        assert isinstance(outer, Pattern)
        holes: list[Pattern | Term | None] = [None] * len(list(outer.holes()))
        holes[at] = self._parts[child]
        merged = self._number(_plugged(outer, iter(holes)))
        for tree in self._trees:
            for node in tree.walk():
                if node.part == parent and node.children[at].part == child:
                    node.part, node.children[at : at + 1] = merged, node.children[at].children
        self._count()

    def merged(self) -> list[Pattern]:
        kept = (self._parts[part] for part in self._uses if part >= self._n_plain)
        return [part for part in kept if isinstance(part, Pattern)]


def _plugged(pattern: Pattern, holes: Iterator[Pattern | Term | None]) -> Pattern:
    args = tuple(
        (i, _plugged(arg, holes) if isinstance(arg, Pattern) else arg or next(holes))
        for i, arg in pattern.args
    )
    return Pattern(pattern.signature, args)
