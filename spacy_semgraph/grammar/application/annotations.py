"""Read the types of callables from their annotations."""

import inspect
import sys
import typing
from asyncio import Future, Task
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import InitVar, is_dataclass, replace
from enum import Enum
from functools import partial
from inspect import Parameter
from types import UnionType
from typing import Annotated, Any, ForwardRef, Literal, NewType, NotRequired, Required

from pydantic.fields import FieldInfo

from ...errors import GrammarError
from ...value_types import value_types
from .algebra import NONE, bounded, choice, enumeration, one_of
from .constraints import noted
from .definitions import Definitions
from .hints import Anything, Argument, Function, Hint, Named, Unreadable
from .limits import Budget
from .models import in_model, is_model, model_fields
from .vocabulary import BY_NAME, CONTAINERS, PLAIN, annotated, container

Functions = Mapping[str, Callable[..., Any]] | Iterable[Callable[..., Any]]

_Scope = dict[str, Any]


def name_functions(functions: Functions) -> Mapping[str, Callable[..., Any]]:
    """The callables by name: a mapping as it is, and others by their own names."""
    if isinstance(functions, Mapping):
        return functions
    if isinstance(functions, str) or not isinstance(functions, Iterable):
        raise GrammarError(f"Expected a list of functions or a mapping of them, got {functions!r}.")
    named: dict[str, Callable[..., Any]] = {}
    for function in functions:
        name = getattr(function, "__name__", "")
        if not name.isidentifier():
            raise GrammarError(f"{function!r} has no name: pass a mapping of names to functions.")
        if named.setdefault(name, function) != function:
            raise GrammarError(f"Two functions are named {name!r}: pass a mapping instead.")
    return named


def describe(name: str, function: Callable[..., Any]) -> Function:
    """What a callable takes and gives."""
    if not callable(function):
        raise GrammarError(f"{name}: Expected a function, got {function!r}.")
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        raise GrammarError(f"{name}: Python gives no signature for it: wrap it.") from None
    reader, scope = _Reader(name), _scope_of(function)
    returns = function if isinstance(function, type) else signature.return_annotation
    with _reading(name):
        promised = _evaluate(returns, scope)
        origin = typing.get_origin(promised) or promised
        if origin in (Awaitable, Coroutine, Future, Task):  # as if it were ``async def``
            returns = (Any, *typing.get_args(promised))[-1]
        return Function(name, reader.arguments(signature, scope), reader.hint(returns, scope))


@contextmanager
def _reading(owner: str) -> Iterator[None]:
    try:
        yield
    except (AttributeError, SyntaxError, TypeError) as error:
        raise Unreadable(f"{owner}: Cannot read an annotation: {error}.") from None


def _scope_of(owner: Any) -> _Scope:
    """The names that the annotations of a function or a class may use."""
    while isinstance(owner, partial):
        owner = owner.func
    owner = inspect.unwrap(owner)
    module = sys.modules.get(getattr(owner, "__module__", None) or "")
    scope = dict(getattr(owner, "__globals__", None) or getattr(module, "__dict__", {}))
    if isinstance(owner, type):
        scope[owner.__name__] = owner
    elif inspect.isfunction(owner) and owner.__closure__:
        with suppress(ValueError):  # a variable of the enclosing function is not set yet
            scope.update(inspect.getclosurevars(owner).nonlocals)
    return scope


class _Unseen:
    """The base of stand-ins for classes that exist only for type checkers, or only locally."""


def _evaluate(annotation: Any, scope: _Scope) -> Any:
    """The object behind an annotation, which Python may have kept as text."""
    if not isinstance(annotation, str | ForwardRef):
        return annotation
    text = annotation if isinstance(annotation, str) else annotation.__forward_arg__
    while True:
        holder = type("Holder", (), {"__annotations__": {"it": text}})
        try:
            # Locals apart from globals keep ``typing`` from reusing another scope's answer.
            return typing.get_type_hints(holder, scope, {}, include_extras=True)["it"]
        except NameError as error:
            name = error.name
            if not name or name in scope:
                raise TypeError(error) from None
            known = BY_NAME.get(name) or getattr(typing, name, None)
            scope[name] = known or type(name, (_Unseen,), {})


class _Reader:
    """Reads the annotations of the function of this name, and each class and alias only once."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._definitions = Definitions(Budget())
        self._scopes: list[_Scope] = []  # kept, so that no other scope gets the id of one
        self._classes: dict[type, Named] = {}

    def arguments(self, signature: inspect.Signature, scope: _Scope) -> list[Argument]:
        return [self._argument(parameter, scope) for parameter in signature.parameters.values()]

    def _argument(self, parameter: Parameter, scope: _Scope) -> Argument:
        annotation, default = _evaluate(parameter.annotation, scope), parameter.default
        hint = self.hint(annotation, scope)
        hint = bounded(hint, noted([default])) if isinstance(default, FieldInfo) else hint
        supply = None
        if default is parameter.empty or isinstance(default, FieldInfo):
            notes = (default, *getattr(annotation, "__metadata__", ()))
            fields = (note for note in notes if isinstance(note, FieldInfo))
            field = next((field for field in fields if not field.is_required()), None)
            default = field.default if field else parameter.empty
            if field:
                supply = partial(field.get_default, call_default_factory=True, validated_data={})
        elif parameter.kind is parameter.POSITIONAL_ONLY:  # a later one may have to be passed
            supply = partial(getattr, parameter, "default")
        starred = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        required = default is parameter.empty and not starred
        hint = one_of([hint, NONE]) if default is None else hint
        return Argument(parameter.name, hint, required, parameter.kind, None if starred else supply)

    def hint(self, annotation: Any, scope: _Scope) -> Hint:
        with self._definitions.level(self._name):
            if isinstance(annotation, str | ForwardRef):
                self._scopes.append(scope)
                key: object = getattr(annotation, "__forward_arg__", annotation), id(scope)
            elif type(annotation).__name__ == "TypeAliasType":
                key = annotation
            else:
                return self._hint(annotation, scope)
            return self._definitions.once(
                key,
                lambda: self._hint(_evaluate(annotation, scope), scope),
                lambda: TypeError("a type alias is defined by itself"),
            )

    def _item(self, annotation: Any, scope: _Scope) -> Hint:
        with _reading(self._name):
            return self.hint(annotation, scope)

    def _hint(self, annotation: Any, scope: _Scope) -> Hint:
        origin, args = typing.get_origin(annotation), typing.get_args(annotation)
        if annotation is None:
            return NONE
        if annotation is Parameter.empty or isinstance(annotation, typing.TypeVar):
            return Anything()
        if type(annotation).__name__ == "TypeAliasType":
            return self.hint(annotation.__value__, scope)
        if isinstance(annotation, InitVar):
            return self.hint(annotation.type, scope)
        if isinstance(annotation, NewType):
            parent = self.hint(annotation.__supertype__, scope)
            return Named(annotation, getattr(annotation, "__name__", ""), (parent,))
        if origin is Annotated:
            base, *notes = args
            return bounded(annotated(self.hint(base, scope), notes, value_types), noted(notes))
        if origin is Literal:
            return _literals(args)
        if origin in (typing.Union, UnionType, Required, NotRequired):
            return one_of(self.hint(arg, scope) for arg in args)
        cls = origin or annotation
        if cls in CONTAINERS:
            items = [self._definitions.item(self._item, a, scope) for a in args if a is not ...]
            return container(cls, items, open_ended=... in args)
        if not isinstance(cls, type):
            return Named(str(annotation), str(annotation))
        if issubclass(cls, Enum):
            return enumeration(((m.name, m.value, m) for m in cls), cls.__name__)
        return PLAIN.get(cls) or self._named(cls)

    def _named(self, cls: type) -> Named:
        if issubclass(cls, _Unseen):
            return Named(cls.__name__, cls.__name__)
        if cls in self._classes:
            return self._classes[cls]
        supers = [
            self.hint(base, {}) if base in (*PLAIN, *CONTAINERS) else Named(base, base.__name__)
            for base in cls.__mro__[1:-1]
        ]
        is_tuple = issubclass(cls, tuple) and hasattr(cls, "_fields")
        read: Callable[[Any], Iterable[Argument]] | None = None
        if issubclass(cls, dict) and hasattr(cls, "__required_keys__"):
            read = self._keys
        elif is_model(cls):
            read = self._model_fields
        elif is_tuple or is_dataclass(cls):
            read = self._parameters

        def read_fields() -> list[Argument]:
            with _reading(cls.__name__):
                return list(read(cls)) if read else []

        self._classes[cls] = Named(cls, cls.__name__, tuple(supers), read_fields if read else None)
        return self._classes[cls]

    def _model_fields(self, cls: Any) -> Iterable[Argument]:
        scope = _scope_of(cls)
        for key, annotation, required in model_fields(cls):
            yield Argument(key, in_model(self.hint(annotation, scope)), required)

    def _parameters(self, cls: Any) -> Iterable[Argument]:
        declared = getattr(cls, "__pydantic_fields__", {})  # the signature lacks their bounds
        for argument in self.arguments(inspect.signature(cls), _scope_of(cls)):
            if argument.by_keyword:
                hint = bounded(argument.hint, noted([declared.get(argument.name)]))
                yield replace(argument, hint=hint, kind=Parameter.KEYWORD_ONLY)

    def _keys(self, cls: Any) -> Iterable[Argument]:
        """The keys of a ``TypedDict``, whose own record of them is wrong for text annotations."""
        scope = _scope_of(cls)
        for name, written in cls.__annotations__.items():
            annotation = _evaluate(written, scope)
            mark = typing.get_origin(annotation)
            marked = mark in (Required, NotRequired)
            required = mark is Required if marked else name in cls.__required_keys__
            yield Argument(name, self.hint(annotation, scope), required)


def _literals(values: tuple[Any, ...]) -> Hint:
    members = [(value.name, value.value, value) for value in values if isinstance(value, Enum)]
    plain = choice(value for value in values if not isinstance(value, Enum))
    return one_of([part for part in (plain, enumeration(members)) if part.terms] or [plain])
