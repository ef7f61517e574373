"""Read annotations from a module's syntax tree, with the classes and aliases that they name."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from typing import Any

from ...value_types import value_types
from .hints import NONE, Anything, Argument, Hint, Named, choice, enumeration, one_of
from .vocabulary import BY_NAME, CONTAINERS, PLAIN, annotated, container

_STANDARD_MODULES = {
    *("builtins", "collections", "dataclasses", "datetime", "decimal", "enum"),
    *("spacy_semgraph", "typing", "typing_extensions"),
}
_OLD_NAMES = {"List": list, "Tuple": tuple, "Set": set, "FrozenSet": frozenset, "Dict": dict}
_TYPES = BY_NAME | _OLD_NAMES | {"AbstractSet": BY_NAME["Set"]}
_ENUMS = {"Enum", "IntEnum", "StrEnum"}


class Unreadable(Exception):
    """Something that only running the file would tell. The message starts with the line."""

    def __init__(self, node: ast.expr, cause: str = "") -> None:
        cause = cause or "only running the file would tell what it is"
        super().__init__(
            f"{node.lineno}: Cannot read {ast.unparse(node)!r}: {cause}. Spell it out in this "
            "file, or import the functions and call Grammar.from_functions."
        )


class Module:
    """The names that a module defines and imports."""

    def __init__(self, tree: ast.Module) -> None:
        self._imported: dict[str, str] = {}
        self._defined: dict[str, ast.ClassDef | ast.expr] = {}
        self._classes: dict[str, Hint] = {}
        for node in _top_level(tree.body):
            self._note(node)
        self._registered = {name for node in ast.walk(tree) if (name := _registered_name(node))}

    def _note(self, node: ast.AST) -> None:
        match node:
            case ast.Import(names):
                self._imported.update({alias.asname: alias.name for alias in names if alias.asname})
            case ast.ImportFrom(module, names, level):
                path = "." * level + (module or "")
                self._imported.update({a.asname or a.name: f"{path}.{a.name}" for a in names})
            case ast.ClassDef(name):
                self._defined[name] = node
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                if value is not None:
                    self._defined[name] = value
            case _ if type(node).__name__ == "TypeAlias":
                self._defined[vars(node)["name"].id] = vars(node)["value"]

    def exported(self) -> list[object] | None:
        """The items of ``__all__``, if the module spells it out."""
        node = self._defined.get("__all__")
        if not isinstance(node, ast.List | ast.Tuple):
            return None
        return [item.value for item in node.elts if isinstance(item, ast.Constant)]

    def defines(self, name: str) -> bool:
        return name in self._defined

    def registers_value_type(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
        return any(map(_registered_name, node.decorator_list))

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

    def _path(self, node: ast.expr) -> str:
        if isinstance(node, ast.Attribute):
            return f"{self._path(node.value)}.{node.attr}"
        return self._imported.get(node.id, node.id) if isinstance(node, ast.Name) else "?"

    def _std(self, node: ast.expr) -> str:
        """The name of what the node refers to, if that is from a module with known types."""
        first, *rest = self._path(node).split(".")
        if not rest:
            return "" if first in self._defined else first
        return rest[-1] if first in _STANDARD_MODULES else ""

    def _generic(self, head: ast.expr, args: list[ast.expr]) -> Hint:
        name = self._std(head)
        if not args:
            raise Unreadable(head, "it has no arguments")
        if name == "Literal":
            return one_of(self._literals(args))
        if name == "Annotated":
            notes = [arg.value for arg in args[1:] if isinstance(arg, ast.Constant)]
            known = {note for note in notes if isinstance(note, str) and note in value_types}
            return annotated(self.hint(args[0]), notes, known | self._registered)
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
        total = not _sets_false(node.keywords, "total")
        for statement in node.body:
            if not (
                isinstance(statement, ast.AnnAssign) and isinstance(statement.target, ast.Name)
            ):
                continue
            annotation, default = statement.annotation, statement.value
            mark = self._std(getattr(annotation, "value", annotation))
            required = mark == "Required" or (total and mark != "NotRequired" and default is None)
            if isinstance(default, ast.Call) and self._std(default.func) == "field":
                if _sets_false(default.keywords, "init"):
                    continue
                required = not any(str(k.arg).startswith("default") for k in default.keywords)
            if mark != "ClassVar" and self._std(annotation) != "KW_ONLY":
                hint = self.hint(annotation)
                if isinstance(default, ast.Constant) and default.value is None:
                    hint = one_of([hint, NONE])
                yield Argument(statement.target.id, hint, required)


def _top_level(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements, with those in the first branch of an ``if`` or a ``try``."""
    for node in body:
        if isinstance(node, ast.If | ast.Try):
            yield from (inner for inner in _top_level(node.body) if not _is_variable(inner))
        else:
            yield node


def _is_variable(node: ast.stmt) -> bool:
    """Whether this assigns a name in lower case, such as a ``date`` in a script's main block."""
    return isinstance(node, ast.Assign) and ast.unparse(node.targets[0]).islower()


def _registered_name(node: ast.AST) -> str | None:
    """The name in ``value_types.register("name")``."""
    match node:
        case ast.Call(ast.Attribute(owner, "register"), [ast.Constant(str(name)), *_]):
            return name if ast.unparse(owner).endswith("value_types") else None
    return None


def _sets_false(keywords: list[ast.keyword], name: str) -> bool:
    return any(k.arg == name and getattr(k.value, "value", None) is False for k in keywords)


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
