"""Check a program against functions, and plan its calls without making any."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..errors import GrammarError
from ..grammar.application import describe
from ..grammar.application.algebra import bare, bare_options, bounded, fits, options_of
from ..grammar.application.hints import (
    Anything,
    Argument,
    Bounded,
    Choice,
    Deferred,
    DictOf,
    Function,
    Hint,
    ListOf,
    Named,
    Row,
    Words,
)
from ..grammar.bounds import unmet
from ..grammar.syntax import show_term
from ..program import Kind, Term
from ..value_types import Context, ResolutionError, resolve
from .awaiting import finished, is_asynchronous
from .binding import bind
from .limits import guard, precheck
from .literals import convert, is_constant, takes_text
from .steps import Step, constant, failure, gather
from .validating import ahead, is_validated, validating

_ANYTHING = Anything()
_SHOWN = 80  # the most characters of a term in a message


class _Place(NamedTuple):
    """Where a term stands: its name in messages, and the value type that the caller gave it."""

    label: str
    value_type: str | None = None


class Planner:
    """Plans one program. If it ``awaits``, the steps are for ``arun``."""

    def __init__(
        self,
        functions: Mapping[str, Callable[..., Any]],
        context: Context,
        value_types: Mapping[str, str],
        awaits: bool,
    ) -> None:
        self._awaits = awaits
        self._functions = functions
        self._context = context
        self._value_types = value_types
        self._described: dict[str, Function] = {}
        # A union tries a term several times, which would add up in nested unions.
        self._planned: dict[tuple[int, Hint, _Place], Step] = {}

    def program(self, term: Term) -> Step:
        if term.kind is Kind.SEQUENCE:
            return gather(list, map(self._command, term.args))
        if self._is_call(term):
            return self._call(term)
        return self._argument(term, _ANYTHING, _Place("The program"))

    def _command(self, term: Term) -> Step:
        step = self.program(term)
        if not self._is_call(term):
            return step
        return self._in_turn(step, term.name, "The program", "it cannot be one of several commands")

    def _in_turn(self, step: Step, name: str, label: str, consequence: str) -> Step:
        """A call that has to be over when it returns."""
        if self._awaits:
            return step
        fault = f"{label}: {name} is asynchronous, so {consequence}. Use aexecute."
        if name in self._functions and is_asynchronous(self._functions[name]):
            return failure(fault, *step.faults)
        return finished(step, fault)

    def _is_call(self, term: Term) -> bool:
        if term.kind is Kind.SYMBOL:
            return not term.copied and not is_constant(term) and term.name in self._functions
        return term.kind is Kind.CALL

    def _describe(self, name: str) -> Function:
        if name not in self._functions:
            raise GrammarError(f"There is no function {name!r}.")
        if name not in self._described:
            self._described[name] = describe(name, self._functions[name])
        return self._described[name]

    def _call(self, term: Term) -> Step:
        if term.copied:
            return failure(f"{term.name!r} was copied from the text, so it cannot be called.")
        try:
            parameters = self._describe(term.name).arguments
        except GrammarError as error:
            inner = (self._argument(arg, _ANYTHING, _Place(term.name)) for arg in term.args)
            return gather(list, inner, str(error))
        step = self._apply(self._functions[term.name], term, parameters, term.name)
        return replace(step, is_call=True)

    def _apply(
        self, function: Callable[..., Any], term: Term, parameters: Sequence[Argument], label: str
    ) -> Step:
        bound, faults = bind(term.args, parameters, label)
        steps, n_placed = [], 0
        for arg, parameter in zip(term.args, bound, strict=True):
            name = arg.keyword or (parameter.name if parameter else "argument")
            slots = [name]
            if arg.keyword is None:
                # Arguments beyond the named ones share the slot of ``*args``.
                n_placed = min(n_placed + 1, sum(p.by_place for p in parameters) + 1)
                slots.insert(0, term.name if n_placed == 1 else f"{term.name}.{n_placed}")
            slots.insert(0, f"{term.name}.{name}")
            value_type = next((self._value_types[s] for s in slots if s in self._value_types), None)
            hint = parameter.hint if parameter else _ANYTHING
            steps.append(self._argument(arg, hint, _Place(f"{label}, {name}", value_type)))

        left_out = [p for p in parameters if p not in bound]

        def call(values: list[Any]) -> Any:
            pairs = [(arg.keyword, value) for arg, value in zip(term.args, values, strict=True)]
            pairs += [
                (p.name if p.by_keyword else None, p.default()) for p in left_out if p.default
            ]
            keyed = {keyword: value for keyword, value in pairs if keyword is not None}
            return function(*(value for keyword, value in pairs if keyword is None), **keyed)

        return gather(call, steps, *faults)

    def _argument(self, term: Term, hint: Hint, place: _Place) -> Step:
        key = id(term), hint, place
        if key not in self._planned:
            self._planned[key] = self._plan(term, hint, place)
        return self._planned[key]

    def _plan(self, term: Term, hint: Hint, place: _Place) -> Step:
        hint = hint.target if isinstance(hint, Deferred) else hint
        is_word = term.kind is Kind.SYMBOL and (term.copied or not is_constant(term))
        if is_word and (place.value_type is not None or takes_text(hint, term.name)):
            return self._value(replace(term, kind=Kind.STRING), hint, place)
        return (self._nested_call if self._is_call(term) else self._value)(term, hint, place)

    def _nested_call(self, term: Term, hint: Hint, place: _Place) -> Step:
        step = self._call(term)
        described = self._described.get(term.name)
        if described is None:
            return step
        step = self._in_turn(step, term.name, place.label, "its result cannot be an argument")
        if not fits(described.returns, hint):
            cause = f"Expected {hint}, but {term.name} returns {described.returns}."
            return failure(f"{place.label}: {cause}", *step.faults)
        return guard(step, hint, place.label)

    def _value(self, term: Term, hint: Hint, place: _Place) -> Step:
        """The first reading without faults that a member of the union gives."""
        options: Sequence[Hint] = options_of(hint)
        if place.value_type is not None and term.is_leaf and not is_constant(term):
            options = _in_words(options, place.value_type)
        tried = []
        for option in options:
            step = self._reading(term, option, place)
            if step is not None:
                if not step.faults:
                    return step
                tried.append(step)
        if tried:
            return min(tried, key=lambda step: len(step.faults))
        shown = show_term(term)
        shown = shown if len(shown) <= _SHOWN else shown[:_SHOWN] + "..."
        expected = " | ".join(map(_spell_out, options))
        inner = (self._argument(arg, _ANYTHING, _Place(place.label)) for arg in term.args)
        return gather(list, inner, f"{place.label}: Expected {expected}, got {shown}.")

    def _reading(self, term: Term, hint: Hint, place: _Place) -> Step | None:
        """The term as a value of a type that is no union; None if it has another shape."""
        if isinstance(hint, Bounded):
            step = self._reading(term, hint.base, place)
            if step is None or step.faults:
                return step
            return precheck(step, term, hint, place.label, self._is_call)
        if term.kind is Kind.LIST:
            return self._list(term, ListOf(hint) if hint == _ANYTHING else hint, place)
        if term.kind is Kind.RECORD:
            if isinstance(hint, Named):
                return self._record(term, hint, place.label)
            hint = DictOf(hint) if hint == _ANYTHING else hint
            if not isinstance(hint, DictOf) or not all(_is_key(t, hint) for t in term.args):
                return None
            entries = Argument("entries", hint.value, False, inspect.Parameter.VAR_KEYWORD)
            return self._apply(dict, term, [entries], place.label)
        if not term.is_leaf:
            return None
        if not isinstance(hint, Words) or is_constant(term):
            return convert(term, hint)
        context = replace(self._context, prefer=hint.prefer or self._context.prefer)
        try:
            return constant(resolve(hint.value_type, term.name, context))
        except ResolutionError as error:
            return failure(f"{place.label}: {error}")

    def _record(self, term: Term, hint: Named, label: str) -> Step | None:
        if hint.fields is None:
            return failure(f"{label}: {hint.fault}") if hint.fault else None
        if not is_validated(hint.key):
            return self._apply(hint.key, term, hint.fields, label)
        return ahead(self._apply(validating(hint.key, label), term, hint.fields, label))

    def _list(self, term: Term, hint: Hint, place: _Place) -> Step | None:
        build: type
        if isinstance(hint, ListOf):
            items, build = [hint.item] * len(term.args), hint.container
            if inspect.isabstract(build):
                build = list if issubclass(list, build) else set
        elif isinstance(hint, Row) and len(hint.items) == len(term.args):
            items, build = list(hint.items), tuple
        else:
            return None
        pairs = list(zip(term.args, items, strict=True))
        steps = [self._argument(arg, item, place) for arg, item in pairs]
        if build in (set, frozenset) and not all(_is_hashable(*pair) for pair in pairs):
            return gather(list, steps, f"{place.label}: The items of {hint} cannot be hashed.")
        return gather(build, steps)


def _in_words(options: Sequence[Hint], value_type: str) -> list[Hint]:
    """A type whose literals a value type reads. It keeps its closed sets, bounds and side."""
    closed: list[Hint] = [option for option in options if isinstance(option, Choice)]
    others = [bare(option) for option in options if option not in closed]
    return closed + [
        bounded(Words(value_type, prefer=base.prefer if isinstance(base, Words) else None), bounds)
        for base, bounds in others or [(_ANYTHING, ())]
    ]


def _is_key(entry: Term, hint: DictOf) -> bool:
    """A record's keys are text, and reach the function as that."""
    key = Term(Kind.STRING, entry.keyword or "")
    steps = ((convert(key, base), bounds) for base, bounds in bare_options(hint.key))
    return any(s is not None and s.run() == key.name and not unmet(b, key) for s, b in steps)


def _is_hashable(term: Term, hint: Hint) -> bool:
    """Whether a list or a record may become a value that a set can hold."""
    if term.kind not in (Kind.LIST, Kind.RECORD):
        return True
    classes = (
        tuple if isinstance(o, Row) else o.container if isinstance(o, ListOf) else o.key
        for o, _ in bare_options(hint)
        if isinstance(o, Row | ListOf | Named)
    )
    return any(cls.__hash__ is not None and not inspect.isabstract(cls) for cls in classes)


def _spell_out(hint: Hint) -> str:
    return " | ".join(map(show_term, hint.terms)) if isinstance(hint, Choice) else str(hint)
