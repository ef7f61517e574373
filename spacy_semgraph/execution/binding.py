"""Match the arguments of a call, or the entries of a record, to parameters."""

from collections.abc import Sequence
from inspect import Parameter

from ..grammar.application.hints import Argument
from ..program import Term


def bind(
    args: Sequence[Term], parameters: Sequence[Argument], where: str
) -> tuple[list[Argument | None], list[str]]:
    """Bind as Python does. This is by hand because ``Signature.bind`` stops at the first fault.

    RETURNS: The parameter of each argument, where it has one, and the faults.
    """
    placed = [parameter for parameter in parameters if parameter.by_place]
    keyed = {parameter.name: parameter for parameter in parameters if parameter.by_keyword}
    starred = {parameter.kind: parameter for parameter in parameters}
    more_places = starred.get(Parameter.VAR_POSITIONAL)
    n_placed = sum(arg.keyword is None for arg in args)
    faults = []
    if n_placed > len(placed) and more_places is None:
        faults.append(f"{where}: At most {len(placed)} may be given by place, not {n_placed}.")
    given = {parameter.name for parameter in placed[:n_placed]}
    places = iter(placed)
    bound = []
    for arg in args:
        if arg.keyword is None:
            bound.append(next(places, more_places))
            continue
        bound.append(keyed.get(arg.keyword) or starred.get(Parameter.VAR_KEYWORD))
        if bound[-1] is None:
            known = f" It has {', '.join(keyed)}." if keyed else ""
            faults.append(f"{where}: There is no keyword {arg.keyword!r}.{known}")
        elif arg.keyword in keyed:
            if arg.keyword in given:
                faults.append(f"{where}: {arg.keyword!r} is given twice.")
            given.add(arg.keyword)
    missing = [p.name for p in parameters if p.required and p.name not in given]
    return bound, faults + [f"{where}: {name!r} is missing." for name in missing]
