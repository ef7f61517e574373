"""Turn the types of an application's functions into the signatures of a grammar."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from inspect import Parameter

from ...errors import GrammarError
from ...program import CONTAINER_NAMES, Kind, Term
from ..bounds import WHOLE, Bound, Bounds, bounds_for
from ..signature import LIST_SUFFIX, Param, Signature, literal_param
from .algebra import BOOL, NONE, bare_options, fits, unbounded
from .hints import Anything, Argument, Choice, Function, Hint, ListOf, Named, Row, Scalar, Words

_SAID_BY_COUNT = (Bound("min_length", 0), Bound("min_length", 1))


def build_signatures(functions: Sequence[Function]) -> tuple[list[Signature], Param]:
    """The signatures, and the root: a call of any function, or a sequence of such calls."""
    if not functions:
        raise GrammarError("There are no functions to make a grammar from.")
    functions = [replace(function, returns=unbounded(function.returns)) for function in functions]
    builder = _Builder(functions)
    calls = [signature for function in functions for signature in builder.calls(function)]
    filled = _fillable([*calls, *builder.containers])
    faults = [fault for function in functions for fault in builder.faults(function, filled)]
    if faults:
        raise GrammarError("\n".join(faults))
    commands = frozenset(signature.returns for signature in calls)
    sequence = Signature(
        name=CONTAINER_NAMES[Kind.SEQUENCE],
        kind=Kind.SEQUENCE,
        params=(Param(types=commands, min=2, max=None),),
        returns=builder.new_name("commands"),
    )
    narrowed = (_narrow(signature, filled) for signature in (*calls, *builder.containers))
    signatures = [signature for signature in narrowed if signature is not None]
    return [*signatures, sequence], Param(types=commands | {sequence.returns})


class _Builder:
    def __init__(self, functions: Sequence[Function]) -> None:
        self.containers: list[Signature] = []
        self._taken: set[str] = set()
        self._container_types: dict[tuple[str, Hint, Bounds], str] = {}
        self._command = self.new_name("command")
        results = dict.fromkeys(f.returns for f in functions if f.returns not in (NONE, Anything()))
        self._results = {hint: self.new_name(str(hint)) for hint in results}

    def new_name(self, name: str, owner: str = "") -> str:
        """A type name not yet in use: the given one, or that with the owner before it."""
        free, number = name, 0
        while free in self._taken:
            number += 1
            free = f"{owner or 'other'}{number if number > 1 else ''}.{name}"
        self._taken.add(free)
        return free

    def calls(self, function: Function) -> Iterator[Signature]:
        """A signature for each number of arguments that may be given by place."""
        name, arguments = function.name, function.arguments
        placed = [argument for argument in arguments if argument.by_place]
        starred = [argument for argument in arguments if argument.kind is Parameter.VAR_POSITIONAL]
        for split in range(len(placed) + 1):
            if any(argument.required and not argument.by_keyword for argument in placed[split:]):
                continue
            params = [self._param(a.hint, a.name, name) for a in placed[:split]]
            for rest in starred if split == len(placed) else ():
                params.append(replace(self._param(rest.hint, rest.name, name), min=0, max=None))
            params += [self._keyword(a, name) for a in arguments[split:] if a.by_keyword]
            returns = self._results.get(function.returns, self._command)
            yield Signature(name=name, params=tuple(params), returns=returns)

    def faults(self, function: Function, filled: set[str]) -> Iterator[str]:
        for argument in function.arguments:
            if not argument.required:
                continue
            if _is_empty(self._param(argument.hint, argument.name, function.name), filled):
                place = f"{function.origin}: " if function.origin else ""
                yield (
                    f"{place}No program can give {function.name} its {argument.name!r}: no literal "
                    f"spells the type {str(argument.hint) or 'object'}, and no function that can "
                    "be called returns it."
                )

    def _keyword(self, argument: Argument, owner: str) -> Param:
        param = self._param(argument.hint, argument.name, owner)
        return replace(param, keyword=argument.name, min=int(argument.required))

    def _param(self, hint: Hint, slot: str, owner: str) -> Param:
        """What fills a place of this type. ``slot`` and ``owner`` name its lists and records."""
        types = {name for result, name in self._results.items() if fits(result, hint)}
        kinds: list[tuple[Kind, Bounds]] = []
        values: list[Term] = []
        for option, bounds in bare_options(hint):
            if isinstance(option, Anything):
                kinds += [(kind, bounds_for(kind, bounds)) for kind in (Kind.STRING, Kind.NUMBER)]
                values += BOOL.terms + NONE.terms
            elif isinstance(option, Scalar):
                kind = Kind.STRING if option.cls is str else Kind.NUMBER
                kinds.append((kind, bounds_for(kind, (*bounds, *[WHOLE] * (option.cls is int)))))
            elif isinstance(option, Words):  # its bounds are on what the words resolve to
                kinds.append((Kind.STRING, ()))
            elif isinstance(option, Choice):
                values += option.terms
            elif not isinstance(option, Named) or option.fields is not None:
                types.add(self._container(option, bounds, slot, owner))
        listed = sorted(dict.fromkeys(values), key=lambda term: term.kind is Kind.SYMBOL)
        return replace(literal_param(kinds), types=frozenset(types), values=tuple(listed))

    def _container(self, hint: Hint, bounds: Bounds, slot: str, owner: str) -> str:
        kind = Kind.LIST if isinstance(hint, ListOf | Row) else Kind.RECORD
        key = (slot, hint, bounds_for(kind, bounds)) if kind is Kind.LIST else ("", hint, ())
        if key in self._container_types:
            return self._container_types[key]
        stem = hint.name or slot if isinstance(hint, Named) else slot
        name = self.new_name(stem + (LIST_SUFFIX if kind is Kind.LIST else "_record"), owner)
        self._container_types[key] = name
        params: list[Param] = []
        bounds = key[2]
        if isinstance(hint, ListOf):
            item = self._param(hint.item, f"{slot}_item", owner)
            # A count would make the decoder drop or split items to fit, so it only bars "none".
            filled = any(bound.name == "min_length" and bound.limit for bound in bounds)
            params = [replace(item, min=int(filled), max=None)]
            bounds = tuple(bound for bound in bounds if bound not in _SAID_BY_COUNT)
        elif isinstance(hint, Row):
            params = [self._param(item, f"{slot}_item", owner) for item in hint.items]
        elif isinstance(hint, Named):
            params = [self._keyword(field, owner) for field in hint.fields or ()]
        signature = Signature(name=CONTAINER_NAMES[kind], kind=kind, returns=name, bounds=bounds)
        self.containers.append(replace(signature, params=tuple(params)))
        return name


def _is_empty(param: Param, filled: set[str]) -> bool:
    return not (param.takes_literals or param.types & filled)


def _narrow(signature: Signature, filled: set[str]) -> Signature | None:
    """The signature without the types that nothing fills, if it can do without them."""
    is_list = signature.kind is Kind.LIST  # one that could only be empty is of no use
    if any((p.min or is_list) and _is_empty(p, filled) for p in signature.params):
        return None
    kept = (param for param in signature.params if not _is_empty(param, filled))
    return replace(signature, params=tuple(replace(p, types=p.types & filled) for p in kept))


def _fillable(signatures: Sequence[Signature]) -> set[str]:
    """The types that some finite program has."""
    filled: set[str] = set()
    while more := {s.returns for s in signatures if s.returns not in filled and _narrow(s, filled)}:
        filled |= more
    return filled
