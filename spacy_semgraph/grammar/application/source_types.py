"""Read annotations from a module's syntax tree, with the classes and aliases that they name."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeGuard

from ...errors import GrammarError
from ...value_types import value_types
from ..bounds import Bound
from .algebra import NONE, bare_options, bounded, choice, enumeration, one_of
from .constraints import CONSTRAINED, NARROWED, declared, field_default, limits_in, read_limit
from .hints import Anything, Argument, Hint, Named, Unreadable, Words
from .limits import MAX_NESTING
from .models import in_model
from .source_classes import MODELS, Classes, head_of
from .vocabulary import BY_NAME, CONTAINERS, PLAIN, annotated, container

_OLD_NAMES = {"List": list, "Tuple": tuple, "Set": set, "FrozenSet": frozenset, "Dict": dict}
_TYPES = BY_NAME | _OLD_NAMES | {"AbstractSet": BY_NAME["Set"]}
_ENUMS = {"Enum", "IntEnum", "StrEnum"}


class Module(Classes):
    """The types that a module's annotations stand for."""

    def argument(
        self, name: str, annotation: ast.expr | None, default: ast.expr | None
    ) -> Argument:
        """A parameter or a field. One whose default is None takes that too."""
        hint, default = self._declared(annotation, default)
        if isinstance(default, ast.Constant) and default.value is None:
            hint = one_of([hint, NONE])
        return Argument(name, hint, default is None)

    def _declared(
        self, annotation: ast.expr | None, default: ast.expr | None
    ) -> tuple[Hint, ast.expr | None]:
        """The type and the default, of which the bounds and the value may be in a ``Field``."""
        hint = Anything() if annotation is None else self.hint(annotation)
        if default is None or self._is_field(self._look_up(default)):
            hint = bounded(hint, self._bounds([default] if default else [], hint))
            defaults = map(field_default, reversed(self._field_calls(annotation, default)))
            default = next(filter(None, defaults), None)
        return hint, default

    def _field_calls(self, annotation: ast.expr | None, default: ast.expr | None) -> list[ast.Call]:
        """The ``Field`` calls of a parameter or a field, each after those that it overrides."""
        notes = [default] if default else []
        for _ in range(MAX_NESTING):
            match annotation and self._look_up(annotation):
                case ast.Subscript(head, ast.Tuple([base, *own])) if self._std(head) == "Annotated":
                    annotation, notes = base, [*own, *notes]
                case ast.Constant(str(text)) as quoted:
                    annotation = self._unquote(quoted, text)
                case _:
                    break
        return [note for note in map(self._look_up, notes) if self._is_field(note)]

    def _is_field(self, node: ast.expr | None) -> TypeGuard[ast.Call]:
        return isinstance(node, ast.Call) and (
            self._std(node.func) == "field" or self._last_name(node.func) == "Field"
        )

    def _bounds(self, notes: Iterable[ast.expr], hint: Hint) -> Iterator[Bound]:
        """The bounds that calls such as ``Field(le=9)`` put on a type that literals spell."""
        if all(isinstance(base, Words) or base == NONE for base, _ in bare_options(hint)):
            return
        for call in (note for note in map(self._look_up, notes) if isinstance(note, ast.Call)):
            limits = {}
            for keyword, node in limits_in(call, self._last_name(call.func)):
                if keyword is None:
                    raise self._unreadable(call)
                try:
                    limits[keyword] = read_limit(node, self._look_up)
                except GrammarError:
                    raise
                except (ArithmeticError, RecursionError, TypeError, ValueError):
                    raise self._unreadable(node) from None
            try:
                yield from declared(limits)
            except TypeError as error:
                raise self._unreadable(call, str(error)) from None

    def result(self, node: ast.expr) -> Hint:
        """A return annotation. One that cannot be read only keeps the call from being nested."""
        try:
            return self.hint(node)
        except Unreadable:
            return Anything()

    def hint(self, node: ast.expr) -> Hint:
        with self._definitions.level(self.place(node)):
            if not isinstance(node, ast.Name) or node.id not in self._defined:
                return self._hint(node)
            found = self._defined[node.id]
            return self._definitions.once(
                node.id,
                lambda: self._class(found) if isinstance(found, ast.ClassDef) else self.hint(found),
                lambda: self._unreadable(node, "it is defined by itself"),
            )

    def _item(self, node: ast.expr) -> Hint:
        return self._definitions.item(self.hint, node)

    def _hint(self, node: ast.expr) -> Hint:
        match node:
            case ast.Constant(None):
                return NONE
            case ast.Constant(str(text)):
                return self.hint(self._unquote(node, text))
            case ast.BinOp(op=ast.BitOr()):
                return one_of([self.hint(member) for member in _united(node)])
            case ast.Subscript(head, index):
                return self._generic(head, index.elts if isinstance(index, ast.Tuple) else [index])
            case ast.Call(head, [ast.Constant(str(name)), base]) if self._std(head) == "NewType":
                return Named(name, name, (self.result(base),))
            case ast.Call(head) if self._std(head) == "TypeVar":
                return Anything()
            case ast.Call(head, args) if cls := CONSTRAINED.get(self._std(head)):
                plain = PLAIN.get(cls) or container(cls, [self._item(arg) for arg in args[:1]])
                return bounded(plain, self._bounds([node], plain))
            case ast.Name() | ast.Attribute() if self._std(node) in NARROWED:
                cls, limits = NARROWED[self._std(node)]
                return bounded(PLAIN[cls], declared(limits))
            case ast.Name() | ast.Attribute():
                cls = _TYPES.get(self._std(node))
                if cls in CONTAINERS:
                    return container(cls, [])
                path = self._path(node)
                return PLAIN.get(cls) or Named(path, path.rpartition(".")[2])
        raise self._unreadable(node)

    def _generic(self, head: ast.expr, args: list[ast.expr]) -> Hint:
        name = self._std(head)
        if not args:
            raise self._unreadable(head, "it has no arguments")
        if name == "Literal":
            return one_of(self._literals(args))
        if name == "Annotated":
            found = map(self._look_up, args[1:])
            notes = [note.value for note in found if isinstance(note, ast.Constant)]
            known = {note for note in notes if isinstance(note, str) and note in value_types}
            hint = annotated(self.hint(args[0]), notes, known | self._registered)
            return bounded(hint, self._bounds(args[1:], hint))
        if name in ("Optional", "Union", "Required", "NotRequired", "InitVar"):
            return one_of([*map(self.hint, args), *[NONE] * (name == "Optional")])
        if _TYPES.get(name) in CONTAINERS:
            items = [self._item(arg) for arg in args if getattr(arg, "value", None) is not ...]
            return container(_TYPES[name], items, open_ended=len(items) < len(args))
        return self.hint(head)

    def _literals(self, args: list[ast.expr]) -> Iterator[Hint]:
        values = []
        for arg in args:
            match arg:
                case ast.Attribute(ast.Name(name), member) if isinstance(
                    cls := self._defined.get(name), ast.ClassDef
                ):
                    yield enumeration(filter(None, [self._members(cls).get(member)]))
                case ast.Name(name) if name not in self._defined:
                    raise self._unreadable(arg)
                case ast.Name() | ast.Subscript():
                    yield self.hint(arg)
                case _:
                    values.append(self._value(arg))
        try:
            if values:
                yield choice(values)
        except TypeError as error:
            raise self._unreadable(args[0], str(error)) from None

    def _class(self, node: ast.ClassDef) -> Hint:
        lineage, bases = self._lineage(node), self._bases(node)
        if bases & _ENUMS:
            return enumeration(self._members(node).values(), node.name)
        outside = self._outside_bases(node)
        marks = {self._std(getattr(d, "func", d)) for cls in lineage for d in cls.decorator_list}
        read = None
        if bases & MODELS and not any(".v1." in self._path(base) for base in outside):
            read = partial(self._model_fields, node)
        elif "dataclass" in marks or bases & {"TypedDict", "NamedTuple"}:
            read = partial(self._fields, node)
        supers: list[Hint] = [Named(cls.name, cls.name) for cls in lineage[:-1]]
        supers += [base for base in map(self.result, outside) if base != Anything()]
        return Named(node.name, node.name, tuple(supers), read)

    def _declarations(self, node: ast.ClassDef) -> list[tuple[str, ast.AnnAssign, ast.ClassDef]]:
        """The annotated attributes of an instance: each with its name and its class."""
        found = {}
        for cls in self._lineage(node):
            self._definitions.budget.spend(self.place(cls), entries=len(cls.body))
            for statement in cls.body:
                match statement:
                    case ast.AnnAssign(ast.Name(name), annotation):
                        if self._std(head_of(annotation)) not in ("ClassVar", "KW_ONLY"):
                            found[name] = name, statement, cls
        return list(found.values())

    def _fields(self, node: ast.ClassDef) -> Iterator[Argument]:
        for name, statement, cls in self._declarations(node):
            if self._is_field(statement.value) and _sets_false(statement.value, "init"):
                continue
            field = self.argument(name, statement.annotation, statement.value)
            mark = self._std(head_of(statement.annotation))
            usually = not _sets_false(cls, "total") and mark != "NotRequired" and field.required
            yield replace(field, required=usually or mark == "Required")

    def _model_fields(self, node: ast.ClassDef) -> Iterator[Argument]:
        fields = {}
        for base in self._outside_bases(node):
            name = self._std(head_of(base))
            if name not in (*MODELS, "ABC", "Generic", "object"):
                raise self._unreadable(base, "the file does not tell which fields this base has")
            if name == "RootModel":
                root = self.hint(base.slice) if isinstance(base, ast.Subscript) else Anything()
                fields["root"] = Argument("root", in_model(root))
        config = self._config(node)
        for name, statement, _ in self._declarations(node):
            if name.startswith("_") or name == "model_config":
                continue
            hint, default = self._declared(statement.annotation, statement.value)
            key = self._key(name, self._field_calls(statement.annotation, statement.value), config)
            required = default is None or getattr(default, "value", None) is ...
            fields[name] = Argument(key, in_model(hint), required)
        yield from fields.values()

    def _unquote(self, node: ast.expr, text: str) -> ast.expr:
        try:
            inner = ast.parse(text.strip(), mode="eval").body
        except (MemoryError, SyntaxError, ValueError):
            raise self._unreadable(node, "it is not a type") from None
        return ast.increment_lineno(inner, node.lineno - 1)


def _sets_false(node: ast.ClassDef | ast.Call, name: str) -> bool:
    return any(k.arg == name and getattr(k.value, "value", None) is False for k in node.keywords)


def _united(node: ast.expr) -> list[ast.expr]:
    """The members of ``A | B | C``, which Python nests as deep as they are many."""
    members = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        members.append(node.right)
        node = node.left
    return [node, *reversed(members)]
