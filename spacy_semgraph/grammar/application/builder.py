"""Turn the types of an application's functions into the signatures of a grammar."""

import warnings
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from inspect import Parameter

from ...errors import GrammarError
from ...program import CONTAINER_NAMES, Kind, Term
from ..bounds import WHOLE, Bound, Bounds, bounds_for
from ..signature import Param, Signature, literal_param
from .algebra import BOOL, NONE, bare_options, unbounded
from .hints import Anything, Argument, Choice, Function, ListOf, Named, Scalar, Words
from .limits import MAX_NESTING, Budget
from .places import Container, Place
from .pruning import fillable, is_empty, narrow
from .results import Results

_SAID_BY_COUNT = (Bound("min_length", 0), Bound("min_length", 1))


def build_signatures(functions: Sequence[Function]) -> tuple[list[Signature], Param]:
    """The signatures, and the root: a call of any function, or a sequence of such calls."""
    if not functions:
        raise GrammarError("There are no functions to make a grammar from.")
    functions = [replace(function, returns=unbounded(function.returns)) for function in functions]
    builder = _Builder(functions)
    calls = [signature for function in functions for signature in builder.calls(function)]
    filled = fillable([*calls, *builder.containers.values()])
    faults = [fault for function in functions for fault in builder.faults(function, filled)]
    if faults:
        raise GrammarError("\n".join(faults))
    for named in builder.unread:
        warnings.warn(f"{named.fault} Until then no program can spell out {named}.", stacklevel=3)
    commands = frozenset(signature.returns for signature in calls)
    sequence = Signature(
        name=CONTAINER_NAMES[Kind.SEQUENCE],
        kind=Kind.SEQUENCE,
        params=(Param(types=commands, min=2, max=None),),
        returns=builder.new_name("commands"),
    )
    narrowed = (narrow(signature, filled) for signature in (*calls, *builder.containers.values()))
    signatures = [signature for signature in narrowed if signature is not None]
    return [*signatures, sequence], Param(types=commands | {sequence.returns})


class _Builder:
    """Makes signatures.

    containers: The signatures of lists and records, by ``Container.key``.
    unread: The records that some place takes, and whose fields could not be read.
    """

    def __init__(self, functions: Sequence[Function]) -> None:
        self.containers: dict[Hashable, Signature] = {}
        self.unread: dict[Named, None] = {}
        self._budget = Budget()
        self._taken: set[str] = set()
        self._clashes: Counter[tuple[str, str]] = Counter()
        self._container_types: dict[Hashable, str] = {}
        self._places: dict[Hashable, list[Place]] = {}  # within each container
        self._params: dict[Place, Param] = {}
        self._command = self.new_name("command")
        results = dict.fromkeys(f.returns for f in functions if f.returns not in (NONE, Anything()))
        self._result_types = {hint: self.new_name(str(hint)) for hint in results}
        self._results = Results(results, self._budget)

    def new_name(self, name: str, owner: str = "") -> str:
        """A type name not yet in use: the given one, or that with the owner before it."""
        free = name
        while free in self._taken:
            self._clashes[name, owner] += 1
            number = self._clashes[name, owner]
            free = f"{owner or 'other'}{number if number > 1 else ''}.{name}"
        self._taken.add(free)
        return free

    def calls(self, function: Function) -> Iterator[Signature]:
        """A signature for each number of arguments that may be given by place."""
        arguments = function.arguments

        @cache
        def param(index: int, by_keyword: bool) -> Param:
            place = Place(arguments[index].hint, arguments[index].name)
            self._add_containers(place, function)
            own = self._param(place, function)
            return _keyword(own, arguments[index]) if by_keyword else own

        placed = [argument for argument in arguments if argument.by_place]
        starred = [i for i, a in enumerate(arguments) if a.kind is Parameter.VAR_POSITIONAL]
        least = max(
            (i + 1 for i, a in enumerate(placed) if a.required and not a.by_keyword), default=0
        )
        returns = self._result_types.get(function.returns, self._command)
        for split in range(least, len(placed) + 1):
            params = [param(index, False) for index in range(split)]
            if split == len(placed):
                params += [replace(param(index, False), min=0, max=None) for index in starred]
            params += [
                param(i, True) for i in range(split, len(arguments)) if arguments[i].by_keyword
            ]
            self._count(params, function)
            yield Signature(name=function.name, params=tuple(params), returns=returns)

    def faults(self, function: Function, filled: set[str]) -> Iterator[str]:
        for argument in function.arguments:
            place = Place(argument.hint, argument.name)
            if argument.required and is_empty(self._params[place], filled):
                origin = f"{function.origin}: " if function.origin else ""
                yield (
                    f"{origin}No program can give {function.name} its {argument.name!r}: no "
                    f"literal spells the type {str(argument.hint) or 'object'}, and no function "
                    f"that can be called returns it.{self._cause(place, filled)}"
                )

    def _cause(self, place: Place, filled: set[str]) -> str:
        """What lies deepest in a place that nothing fills, and keeps it from being filled."""
        start = place
        for _ in range(MAX_NESTING):
            for option, _ in bare_options(place.hint):
                if isinstance(option, Named) and option.fault:
                    return f" {option.fault}"
            if (container := next(place.containers(), None)) is None:
                return "" if place is start else f" Its {place.name!r} needs the type {place.hint}."
            params = self.containers[container.key].params
            place = next(
                inner
                for inner, param in zip(self._places[container.key], params, strict=True)
                if (param.min or container.kind is Kind.LIST) and is_empty(param, filled)
            )
        return ""

    def _count(self, params: Sequence[Param], function: Function) -> None:
        entries = sum(1 + len(param.types) + len(param.values) for param in params)
        self._budget.spend(function.place, entries=entries)

    def _param(self, place: Place, function: Function) -> Param:
        """What fills a place whose lists and records have their types."""
        if place in self._params:
            return self._params[place]
        types = {self._result_types[r] for r in self._results.fitting(place.hint, function.place)}
        types.update(self._container_types[container.key] for container in place.containers())
        kinds: list[tuple[Kind, Bounds]] = []
        values: list[Term] = []
        for option, bounds in bare_options(place.hint):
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
            elif isinstance(option, Named) and option.fault:
                self.unread[option] = None
        listed = sorted(dict.fromkeys(values), key=lambda term: term.kind is Kind.SYMBOL)
        param = replace(literal_param(kinds), types=frozenset(types), values=tuple(listed))
        return self._params.setdefault(place, param)

    def _add_containers(self, place: Place, function: Function) -> None:
        """Name the lists and records in a place, depth first, and make their signatures."""
        stack: list[tuple[Container | None, Iterator[Container]]] = [(None, place.containers())]
        while stack:
            new = next((c for c in stack[-1][1] if c.key not in self._container_types), None)
            if new is not None:
                self._budget.spend(function.place, types=1)
                self._container_types[new.key] = self.new_name(new.type_name, function.name)
                places = self._places[new.key] = new.places()
                stack.append((new, (c for inner in places for c in inner.containers())))
            elif done := stack.pop()[0]:
                self.containers[done.key] = self._signature(done, function)

    def _signature(self, container: Container, function: Function) -> Signature:
        hint, kind, bounds = container.place.hint, container.kind, container.bounds
        params = []
        for place in self._places[container.key]:
            params.append(self._param(place, function))
            self._count(params[-1:], function)
        if isinstance(hint, ListOf):
            # A count would make the decoder drop or split items to fit, so it only bars "none".
            filled = any(bound.name == "min_length" and bound.limit for bound in bounds)
            params = [replace(params[0], min=int(filled), max=None)]
            bounds = tuple(bound for bound in bounds if bound not in _SAID_BY_COUNT)
        elif isinstance(hint, Named):
            params = list(map(_keyword, params, hint.fields or ()))
        return Signature(
            name=CONTAINER_NAMES[kind],
            kind=kind,
            params=tuple(params),
            returns=self._container_types[container.key],
            bounds=bounds,
        )


def _keyword(param: Param, argument: Argument) -> Param:
    return replace(param, keyword=argument.name, min=int(argument.required))
