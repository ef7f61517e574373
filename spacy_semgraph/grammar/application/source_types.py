"""Read annotations from a module's syntax tree, with the classes and aliases that they name."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeGuard

from ...value_types import value_types
from ..bounds import Bound
from .algebra import NONE, bare_options, bounded, choice, enumeration, one_of
from .constraints import CONSTRAINED, SIGNED, declared, field_default, limits_in, read_limit
from .hints import Anything, Argument, Hint, Named, Words
from .source_names import Names, Unreadable
from .vocabulary import BY_NAME, CONTAINERS, PLAIN, annotated, container

_OLD_NAMES = {"List": list, "Tuple": tuple, "Set": set, "FrozenSet": frozenset, "Dict": dict}
_TYPES = BY_NAME | _OLD_NAMES | {"AbstractSet": BY_NAME["Set"]}
_ENUMS = {"Enum", "IntEnum", "StrEnum"}


class Module(Names):
    """The types that a module's annotations stand for."""

    def __init__(self, tree: ast.Module) -> None:
        super().__init__(tree)
        self._classes: dict[str, Hint] = {}

    def argument(
        self, name: str, annotation: ast.expr | None, default: ast.expr | None
    ) -> Argument:
        """A parameter or a field, whose bounds and default may be in a ``Field``."""
        hint = Anything() if annotation is None else self.hint(annotation)
        notes = [] if default is None else [self._look_up(default)]
        if not notes or self._is_field(notes[0]):
            hint = bounded(hint, self._bounds(notes, hint))
            match annotation and self._look_up(annotation):
                case ast.Subscript(head, ast.Tuple(args)) if self._std(head) == "Annotated":
                    notes += map(self._look_up, args[1:])
            default = next(filter(None, map(field_default, filter(self._is_field, notes))), None)
        if isinstance(default, ast.Constant) and default.value is None:
            hint = one_of([hint, NONE])
        return Argument(name, hint, default is None)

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
                    raise Unreadable(call)
                try:
                    limits[keyword] = read_limit(node, self._look_up)
                except (ArithmeticError, TypeError, ValueError):
                    raise Unreadable(node) from None
            try:
                yield from declared(limits)
            except TypeError as error:
                raise Unreadable(call, str(error)) from None

    def result(self, node: ast.expr) -> Hint:
        """A return annotation. One that cannot be read only keeps the call from being nested."""
        try:
            return self.hint(node)
        except Unreadable:
            return Anything()

    def hint(self, node: ast.expr) -> Hint:
        match node:
            case ast.Constant(None):
                return NONE
            case ast.Constant(str(text)):
                return self.hint(_unquote(node, text))
            case ast.BinOp(left, ast.BitOr(), right):
                return one_of([self.hint(left), self.hint(right)])
            case ast.Subscript(head, index):
                return self._generic(head, index.elts if isinstance(index, ast.Tuple) else [index])
            case ast.Call(head, [ast.Constant(str(name)), base]) if self._std(head) == "NewType":
                return Named(name, name, (self.result(base),))
            case ast.Call(head) if self._std(head) == "TypeVar":
                return Anything()
            case ast.Call(head, args) if cls := CONSTRAINED.get(self._std(head)):
                plain = PLAIN.get(cls) or container(cls, [self.hint(arg) for arg in args[:1]])
                return bounded(plain, self._bounds([node], plain))
            case ast.Name() | ast.Attribute() if self._std(node) in SIGNED:
                cls, limits = SIGNED[self._std(node)]
                return bounded(PLAIN[cls], declared(limits))
            case ast.Name(name) if name in self._defined:
                found = self._defined[name]
                return self._class(found) if isinstance(found, ast.ClassDef) else self.hint(found)
            case ast.Name() | ast.Attribute():
                cls = _TYPES.get(self._std(node))
                if cls in CONTAINERS:
                    return container(cls, [])
                path = self._path(node)
                return PLAIN.get(cls) or Named(path, path.rpartition(".")[2])
        raise Unreadable(node)

    def _generic(self, head: ast.expr, args: list[ast.expr]) -> Hint:
        name = self._std(head)
        if not args:
            raise Unreadable(head, "it has no arguments")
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
            items = [self.hint(arg) for arg in args if getattr(arg, "value", None) is not ...]
            return container(_TYPES[name], items, open_ended=len(items) < len(args))
        return self.hint(head)

    def _literals(self, args: list[ast.expr]) -> Iterator[Hint]:
        values = []
        for arg in args:
            match arg:
                case ast.Attribute(ast.Name(name), member) if isinstance(
                    cls := self._defined.get(name), ast.ClassDef
                ):
                    yield enumeration(m for m in self._members(cls) if m[0] == member)
                case ast.Name(name) if name not in self._defined:
                    raise Unreadable(arg)
                case ast.Name() | ast.Subscript():
                    yield self.hint(arg)
                case _:
                    values.append(_value(arg))
        try:
            if values:
                yield choice(values)
        except TypeError as error:
            raise Unreadable(args[0], str(error)) from None

    def _lineage(self, node: ast.ClassDef) -> Iterator[ast.ClassDef]:
        """The class after those of its ancestors that the module defines."""
        for base in node.bases:
            parent = self._defined.get(base.id) if isinstance(base, ast.Name) else None
            if isinstance(parent, ast.ClassDef):
                yield from self._lineage(parent)
        yield node

    def _bases(self, node: ast.ClassDef) -> set[str]:
        return {self._std(base) for cls in self._lineage(node) for base in cls.bases}

    def _class(self, node: ast.ClassDef) -> Hint:
        if node.name in self._classes:
            return self._classes[node.name]
        lineage, bases = list(self._lineage(node)), self._bases(node)
        if bases & _ENUMS:
            return enumeration(self._members(node), node.name)
        marks = {self._std(getattr(d, "func", d)) for cls in lineage for d in cls.decorator_list}
        is_record = "dataclass" in marks or bases & {"TypedDict", "NamedTuple"}
        supers: list[Hint] = [Named(cls.name, cls.name) for cls in lineage[:-1]]
        supers += [
            self.result(base)
            for cls in lineage
            for base in cls.bases
            if getattr(base, "id", None) not in self._defined
        ]
        fields: list[Argument] = []
        named = Named(node.name, node.name, tuple(supers), fields if is_record else None)
        self._classes[node.name] = named
        if is_record:
            try:
                fields += {f.name: f for cls in lineage for f in self._fields(cls)}.values()
            except Unreadable:
                del self._classes[node.name]
                raise
        return named

    def _members(self, node: ast.ClassDef) -> Iterator[tuple[str, object, object]]:
        count = 0
        for statement in node.body:
            match statement:
                case ast.Assign([ast.Name(name)], written) if not name.startswith("_"):
                    if isinstance(written, ast.Name):  # another name for an earlier member
                        continue
                    if isinstance(written, ast.Call) and self._std(written.func) == "auto":
                        value: Any = name.lower() if "StrEnum" in self._bases(node) else count + 1
                    else:
                        value = _value(written)
                    count = max(count, value) if isinstance(value, int) else count
                    yield name, value, name

    def _fields(self, node: ast.ClassDef) -> Iterator[Argument]:
        total = not _sets_false(node, "total")
        for statement in node.body:
            match statement:
                case ast.AnnAssign(ast.Name(name), annotation, default):
                    if self._is_field(default) and _sets_false(default, "init"):
                        continue
                    mark = self._std(getattr(annotation, "value", annotation))
                    if mark != "ClassVar" and self._std(annotation) != "KW_ONLY":
                        field = self.argument(name, annotation, default)
                        usually = total and mark != "NotRequired" and field.required
                        yield replace(field, required=usually or mark == "Required")


def _sets_false(node: ast.ClassDef | ast.Call, name: str) -> bool:
    return any(k.arg == name and getattr(k.value, "value", None) is False for k in node.keywords)


def _value(node: ast.expr) -> object:
    try:
        return ast.literal_eval(node)
    except (TypeError, ValueError):
        raise Unreadable(node) from None


def _unquote(node: ast.expr, text: str) -> ast.expr:
    try:
        inner = ast.parse(text.strip(), mode="eval").body
    except (MemoryError, SyntaxError, ValueError):
        raise Unreadable(node, "it is not a type") from None
    return ast.increment_lineno(inner, node.lineno - 1)
