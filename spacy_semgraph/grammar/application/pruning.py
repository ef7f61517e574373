"""Leave out of a grammar the types that no finite program has."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ...program import Kind
from ..signature import Param, Signature


def is_empty(param: Param, filled: set[str]) -> bool:
    return not param.takes_literals and filled.isdisjoint(param.types)


def needs(signature: Signature) -> list[Param]:
    """The parameters that must be fillable. A list that could only be empty is of no use."""
    return [param for param in signature.params if param.min or signature.kind is Kind.LIST]


def narrow(signature: Signature, filled: set[str]) -> Signature | None:
    """The signature without the types that nothing fills, if it can do without them."""
    if any(is_empty(param, filled) for param in needs(signature)):
        return None
    kept = (param for param in signature.params if not is_empty(param, filled))
    params = (p if p.types <= filled else replace(p, types=p.types & filled) for p in kept)
    return replace(signature, params=tuple(params))


def fillable(signatures: Sequence[Signature]) -> set[str]:
    """The types that some finite program has."""
    lacking = [{p.types for p in needs(s) if not p.takes_literals} for s in signatures]
    waiting = defaultdict(list)
    for signature, lacks in zip(signatures, lacking, strict=True):
        for types in lacks:
            for name in types:
                waiting[name].append((signature, lacks, types))
    found = [s.returns for s, lacks in zip(signatures, lacking, strict=True) if not lacks]
    filled = set()
    while found:
        filled.add(name := found.pop())
        for signature, lacks, types in waiting.pop(name, ()):
            lacks.discard(types)
            if not lacks:
                found.append(signature.returns)
    return filled
