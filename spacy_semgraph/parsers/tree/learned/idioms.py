"""Idioms: sub-programs with holes that the network takes as single concepts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from ....grammar import Derivation, Grammar, Param, Signature
from ....grammar.syntax import show_signature, show_term
from ....program import Anchor, Kind, Term

_HOLE = Term(Kind.SYMBOL, "…")
_IN = "\x1f"  # between a slot's public name and the place in an idiom that it has

Marks = tuple[Anchor | None, float | None]
"""The anchor and the confidence of a term."""


class Pattern(NamedTuple):
    """A signature with its arguments, each under the index of its parameter. None is a hole."""

    signature: Signature
    args: tuple[tuple[int, Pattern | Term | None], ...]

    def walk(self) -> Iterator[Pattern]:
        yield self
        for _, arg in self.args:
            yield from arg.walk() if isinstance(arg, Pattern) else ()

    def holes(self, above: str = "") -> Iterator[tuple[Param, str]]:
        """Each hole's parameter and slot. Values differ by what surrounds them, so slots do."""
        own = self.signature
        context = " ".join(arg.name for _, arg in self.args if isinstance(arg, Term)) or above
        for index, arg in self.args:
            if isinstance(arg, Pattern):
                yield from arg.holes(own.name)
            elif arg is None:
                param = replace(own.params[index], keyword=None, min=1, max=1, default=None)
                yield param, own.slot(index) + (context and _IN + context)

    def fill(self, fillers: Iterator[Term], marks: Marks = (None, None)) -> Term:
        """The program with these terms in its holes. Its own parts get the marks."""
        own, given = self.signature, []
        for index, arg in self.args:
            if isinstance(arg, Pattern):
                given.append((index, arg.fill(fillers, marks)))
            else:
                given.append((index, next(fillers) if arg is None else placed(arg, marks)))
        return call(own, given, marks)

    def match(self, derived: Derivation, found: list[Derivation]) -> bool:
        """Whether a derivation has this form. ``found`` gets what stands in the holes."""
        args = in_order(derived)
        if derived.signature is not self.signature or len(args) != len(self.args):
            return False
        for (index, arg), (place, own) in zip(self.args, args, strict=True):
            if index != place or (isinstance(arg, Term) and (own.signature or own.term != arg)):
                return False
            if arg is None:
                found.append(own)
            elif isinstance(arg, Pattern) and not arg.match(own, found):
                return False
        return True


@dataclass(frozen=True, kw_only=True)
class Idiom(Signature):
    """A signature whose parameters are the holes of a pattern."""

    pattern: Pattern = field(compare=False)
    slots: tuple[str, ...]

    @classmethod
    def of(cls, pattern: Pattern) -> Idiom:
        holes = list(pattern.holes())
        return cls(
            name=show_term(pattern.fill(iter([_HOLE] * len(holes)))),
            params=tuple(param for param, _ in holes),
            returns=pattern.signature.returns,
            pattern=pattern,
            slots=tuple(slot for _, slot in holes),
        )

    def slot(self, index: int) -> str:
        return self.slots[index]


class Idioms:
    """Folds the derivations of a grammar. An idiom is well-formed wherever its top concept is."""

    def __init__(self, grammar: Grammar, patterns: Iterable[Pattern] = ()) -> None:
        self.grammar = grammar
        self.all = [Idiom.of(pattern) for pattern in patterns]
        self._by_top: dict[str, list[Idiom]] = defaultdict(list)
        for idiom in sorted(self.all, key=lambda idiom: -_size(idiom.pattern)):
            self._by_top[idiom.pattern.signature.name].append(idiom)

    @cached_property
    def extended_grammar(self) -> Grammar:
        """The grammar with the idioms, each of which has the lexicon of its concepts."""
        own = self.grammar
        lexicon = own.lexicon | {
            idiom.name: [word for name in concepts_of(idiom) for word in own.lexicon.get(name, ())]
            for idiom in self.all
        }
        return Grammar([*own.signatures, *self.all], own.root, own.wrappers, lexicon)

    def fold(self, derived: Derivation) -> Derivation:
        """From the top down, the largest idiom that fits takes the place of its parts."""
        if derived.signature is None or not self.all:
            return derived
        for idiom in self._by_top.get(derived.signature.name, ()):
            found: list[Derivation] = []
            if idiom.pattern.match(derived, found):
                return Derivation(derived.term, idiom, tuple(enumerate(map(self.fold, found))))
        return replace(derived, args=tuple((i, self.fold(arg)) for i, arg in derived.args))

    def to_list(self) -> list[Any]:
        def plain(part: Pattern | Term | None) -> Any:
            if isinstance(part, Pattern):
                return [_line(part.signature), [[i, plain(arg)] for i, arg in part.args]]
            return part and [part.kind.value, part.name]

        return [plain(idiom.pattern) for idiom in self.all]

    @classmethod
    def from_list(cls, data: Sequence[Any], grammar: Grammar) -> Idioms:
        by_line = {_line(signature): signature for signature in grammar.signatures} if data else {}

        def read(part: Any) -> Any:
            if part is None or isinstance(part[1], str):
                return part and Term(Kind(part[0]), part[1])
            return Pattern(by_line[part[0]], tuple((i, read(own)) for i, own in part[1]))

        return cls(grammar, map(read, data))


def in_order(derived: Derivation) -> list[tuple[int, Derivation]]:
    """Its positional arguments as they come, then the others as its signature has them."""
    n_positional = derived.signature.n_positional if derived.signature else 0
    return sorted(derived.args, key=lambda arg: max(arg[0], n_positional - 1))


def call(signature: Signature, given: Sequence[tuple[int, Term]], marks: Marks) -> Term:
    """The term for a signature with these arguments by parameter, and its defaults for the rest."""
    if isinstance(signature, Idiom):
        return signature.pattern.fill((arg for _, arg in sorted(given, key=lambda g: g[0])), marks)
    params, filled = signature.params, {index for index, _ in given}
    repeated = range(signature.n_fixed, signature.n_positional)
    args = sorted(given, key=lambda arg: repeated.start if arg[0] in repeated else arg[0])
    for index, param in enumerate(params):
        if param.default is not None and index not in filled:
            args.insert(sum(i < index for i, _ in args), (index, placed(param.default, marks)))
    terms = (replace(t, keyword=params[i].keyword) if params[i].keyword else t for i, t in args)
    return Term(signature.kind, signature.name, tuple(terms), None, signature.unordered, *marks)


def placed(term: Term, marks: Marks) -> Term:
    """A term whose every part has these marks."""
    args = tuple(placed(arg, marks) for arg in term.args)
    return Term(
        term.kind, term.name, args, term.keyword, term.unordered, *marks, copied=term.copied
    )


def parts_of(signature: Signature) -> list[Signature]:
    """The user's own signatures that one stands for."""
    if isinstance(signature, Idiom):
        return [part.signature for part in signature.pattern.walk()]
    return [signature]


def concepts_of(signature: Signature) -> list[str]:
    return list(dict.fromkeys(part.name for part in parts_of(signature)))


def public_slot(slot: str) -> str:
    """The name by which users know a slot, whatever idiom it is in."""
    return slot.partition(_IN)[0]


def _line(signature: Signature) -> str:
    return f"{show_signature(signature)} -> {signature.returns}"


def _size(pattern: Pattern) -> int:
    return sum(arg is not None for part in pattern.walk() for _, arg in part.args)
