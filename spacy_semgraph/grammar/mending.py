"""Widen a written grammar so that it accepts given programs."""

from collections.abc import Iterable
from dataclasses import replace

from ..errors import GrammarError
from ..program import Kind, Term
from .derivation import Checker
from .grammar import Grammar
from .signature import Param, Signature


def mend(grammar: Grammar, programs: Iterable[Term]) -> Grammar:
    """Add a signature for each term that fits none, innermost first.

    It takes exactly the arguments seen, and gives the type that the concept already
    gives. An unknown concept gives the type that lets the most programs through.
    Bounds are never widened: an argument keeps those that the concept has for it.
    """
    bodies = [grammar.unwrap(program) for program in programs]
    for body in bodies:
        while (checker := grammar.checker()).fill(grammar.root, body) is None:
            signatures, root = list(grammar.signatures), grammar.root
            culprit = checker.culprit(body)
            if culprit is not None:
                signatures.append(_best_signature(culprit, grammar, checker, bodies))
            elif checker.types(body):
                root = replace(root, types=root.types | {checker.types(body)[0]})
            else:
                raise GrammarError(f"The literal {body.name!r} cannot be a whole program.")
            grammar = Grammar(signatures, root, grammar.wrappers, grammar.lexicon)
    return grammar


def _best_signature(
    term: Term, grammar: Grammar, checker: Checker, bodies: list[Term]
) -> Signature:
    known = [s for s in grammar.signatures if (s.kind, s.name) == (term.kind, term.name)]
    defaults = {param.default for signature in grammar.signatures for param in signature.params}
    args = sorted(term.args, key=lambda arg: arg.keyword is not None)
    params = tuple(replace(_param_for(a, checker, defaults), keyword=a.keyword) for a in args)
    params = tuple(_with_bounds(param, place, known) for place, param in enumerate(params))
    unordered = term.unordered or any(signature.unordered for signature in known)
    users = [body for body in bodies if any(part.name == term.name for part in body.walk())]

    def passing(signature: Signature) -> int:
        trial = Grammar([*grammar.signatures, signature], grammar.root).checker()
        return sum(trial.culprit(body) is None for body in users)

    types = [known[0].returns] if known else [f"{term.name}_type", *grammar.types]
    candidates = (
        Signature(name=term.name, kind=term.kind, params=params, returns=name, unordered=unordered)
        for name in types
    )
    return replace(max(candidates, key=passing), bounds=known[0].bounds if known else ())


def _with_bounds(param: Param, place: int, known: list[Signature]) -> Param:
    peers = [
        peer
        for signature in known
        for index, peer in enumerate(signature.params)
        if peer.keyword == param.keyword and peer.kinds & param.kinds
        if param.keyword is not None or index == place or (index < place and not peer.once)
    ]
    bounds = (choice for peer in peers for choice in peer.bounds if choice[0] in param.kinds)
    return replace(param, bounds=tuple(dict.fromkeys(bounds)))


def _param_for(arg: Term, checker: Checker, defaults: set[Term | None]) -> Param:
    if checker.types(arg):
        return Param(types=frozenset(checker.types(arg)))
    if arg.kind is not Kind.SYMBOL:
        return Param(kinds=frozenset([arg.kind]))
    # A parser cannot choose between defaults, so only a known filler becomes one.
    symbol = Term(arg.kind, arg.name)
    return Param(default=symbol) if symbol in defaults else Param(values=(symbol,))
