"""Type-check a program: find the signature of each term, or say which term has none."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..errors import GrammarError
from ..program import Kind, Term
from .bounds import Bound, unmet
from .matching import share_out
from .signature import Param, Signature
from .syntax import show_accepted, show_signature, show_term


@dataclass(frozen=True)
class Derivation:
    """A term with its signature, which a literal lacks.

    ``args`` pairs the index of a parameter with an argument; defaults are left out.
    """

    term: Term
    signature: Signature | None = None
    args: tuple[tuple[int, Derivation], ...] = ()

    def breaches(self, param: Param, place: str) -> Iterator[str]:
        """Say which bounds are broken by this term, as an argument of ``param``, and below it."""
        own, term = self.signature, self.term
        broken: Sequence[Bound | None] = [unmet(own.bounds, term)] if own else param.unmet(term)
        if any(broken):
            yield f"{place}: Expected {' or '.join(map(str, broken))}, got {show_term(term):.80}."
        if own is not None:
            for index, arg in self.args:
                name = own.params[index].keyword or f"argument {index + 1}"
                owner = own.name if own.kind is Kind.CALL else place
                inner = place if own.kind is Kind.LIST else f"{owner}, {name}"
                yield from arg.breaches(own.params[index], inner)


class Checker:
    """Checks the terms of one program, each of them once. ``bounded``: Whether bounds count."""

    def __init__(
        self, signatures: Mapping[tuple[Kind, str], Sequence[Signature]], bounded: bool
    ) -> None:
        self._signatures = signatures
        self._bounded = bounded
        self._known: dict[tuple[int, int], Derivation | None] = {}

    def readings(self, term: Term, types: Container[str] | None = None) -> Iterator[Derivation]:
        """One derivation for each signature that the term fits, of these types or of any."""
        for signature in self._signatures.get((term.kind, term.name), ()):
            if types is None or signature.returns in types:
                if (key := (id(term), id(signature))) not in self._known:
                    self._known[key] = self._fit(term, signature)
                if fit := self._known[key]:
                    yield fit

    def fill(self, param: Param, term: Term) -> Derivation | None:
        """Derive the term as an argument of the parameter."""
        for reading in self.readings(term, param.types):
            return reading
        if not term.is_leaf or not param.admits(term) or (self._bounded and param.unmet(term)):
            return None
        return Derivation(term)

    def culprit(self, term: Term) -> Term | None:
        """The innermost term that fits no signature, if the program has one."""
        if term.is_leaf or any(self.readings(term)):
            return None
        return next(filter(None, map(self.culprit, term.args)), term)

    def explain(self, term: Term, root: Param) -> GrammarError:
        """Say why the term cannot be a whole program."""
        culprit = self.culprit(term)
        if culprit is None:
            return GrammarError(
                f"A program must be of type {show_accepted(root)}, "
                f"and this one is {self._describe(term)}."
            )
        known = self._signatures.get((culprit.kind, culprit.name))
        if not known:
            what = repr(culprit.name) if culprit.kind is Kind.CALL else f"a {culprit.kind.value}"
            return GrammarError(f"The grammar has no signature for {what}.")
        given = ", ".join(
            ("" if arg.keyword is None else f"{arg.keyword}: ") + self._describe(arg)
            for arg in culprit.args
        )
        expected = " or ".join(map(show_signature, known))
        return GrammarError(f"{culprit.name}({given}) breaks the grammar, which has {expected}.")

    def types(self, term: Term) -> list[str]:
        return sorted({r.signature.returns for r in self.readings(term) if r.signature})

    def _describe(self, term: Term) -> str:
        return " | ".join(self.types(term)) or show_term(term)

    def _fit(self, term: Term, signature: Signature) -> Derivation | None:
        if self._bounded and signature.bounds and unmet(signature.bounds, term):
            return None
        params = signature.params
        choices = []
        place = 0
        for arg in term.args:
            places: Sequence[int]
            if arg.keyword is not None:
                places = [i for i, param in enumerate(params) if param.keyword == arg.keyword]
            else:
                fixed = place < signature.n_fixed
                places = [place] if fixed else range(signature.n_fixed, signature.n_positional)
                place += 1
            choices.append(
                [i for i in places if arg == params[i].default or self.fill(params[i], arg)]
            )
        given = share_out(choices, [(param.min, param.max) for param in params])
        if given is None:
            return None
        args = [
            (i, derived)
            for i, arg in zip(given, term.args, strict=True)
            if arg != params[i].default and (derived := self.fill(params[i], arg))
        ]
        return Derivation(term, signature, tuple(args))
