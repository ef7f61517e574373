"""Tell whether a request's tools are those that a parser was trained with."""

import json
from collections import defaultdict
from collections.abc import Hashable, Mapping

from ..errors import GrammarError
from ..grammar import Grammar
from ..grammar.signature import Signature
from ..program import Kind
from .calls import function_name


def mismatch(tools_json: str, grammar: Grammar) -> str | None:
    """Why the grammar cannot stand for these tools, if it cannot. It may have more."""
    tools = json.loads(tools_json)
    if not isinstance(tools, list) or not all(map(function_name, tools)):
        return "Not all of them are functions."
    try:
        offered = Grammar.from_json_schema(tools_json)
    except GrammarError as error:
        return str(error)
    # A parser's grammar has been through its text.
    theirs, ours = _functions([Grammar.from_text(offered.to_text()), grammar])
    if unknown := sorted(theirs.keys() - ours.keys()):
        return f"The model does not know {unknown}."
    if changed := sorted(name for name in theirs if theirs[name] != ours[name]):
        return f"The model was not trained with these schemas of {changed} as its --grammar."
    return None


def _functions(grammars: list[Grammar]) -> list[dict[str, set[Hashable]]]:
    """The shapes of each grammar's functions. They are equal where the calls allowed are.

    The names of types depend on the other tools, and types may hold themselves. So all types start
    in one class, which is split by what they hold until no class splits any further.
    """
    classes = [dict.fromkeys(grammar.types, 0) for grammar in grammars]
    numbers: dict[Hashable, int] = {}
    count = -1
    while len(numbers) > count:
        count, numbers = len(numbers), {}
        for side, grammar in enumerate(grammars):
            held = defaultdict(set)
            for signature in grammar.signatures:
                held[signature.returns].add(_shape(signature, classes[side]))
            classes[side] = {
                name: numbers.setdefault(frozenset(shapes), len(numbers))
                for name, shapes in held.items()
            }
    functions: list[dict[str, set[Hashable]]] = [defaultdict(set) for _ in grammars]
    for grammar, own, found in zip(grammars, classes, functions, strict=True):
        for signature in grammar.signatures:
            if signature.kind is Kind.CALL:
                found[signature.name].add(_shape(signature, own))
    return functions


def _shape(signature: Signature, classes: Mapping[str, int]) -> Hashable:
    """It leaves out the order of keywords, of listed values and of bounds."""
    params = frozenset(
        (
            place if param.keyword is None else param.keyword,
            (param.min, param.max, param.kinds, frozenset(param.values)),
            frozenset((kind, frozenset(bounds)) for kind, bounds in param.bounds),
            frozenset(classes[name] for name in param.types),
        )
        for place, param in enumerate(signature.params)
    )
    return signature.kind, signature.name, frozenset(signature.bounds), params
