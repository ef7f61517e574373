"""What the names in a module's syntax tree refer to."""

import ast
from collections.abc import Iterable, Iterator

from .definitions import Definitions
from .hints import Unreadable
from .limits import Budget

_STANDARD_MODULES = {
    *("abc", "builtins", "collections", "dataclasses", "datetime", "decimal", "enum"),
    *("pydantic", "spacy_semgraph", "typing", "typing_extensions"),
}


class Names:
    """The names that a module defines and imports."""

    def __init__(self, tree: ast.Module, source: str) -> None:
        self._source = source
        self._definitions = Definitions(Budget())
        self._imported: dict[str, str] = {}
        self._defined: dict[str, ast.ClassDef | ast.expr] = {}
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

    def exported(self) -> set[object] | None:
        """The items of ``__all__``, if the module spells it out."""
        node = self._defined.get("__all__")
        if not isinstance(node, ast.List | ast.Tuple):
            return None
        return {item.value for item in node.elts if isinstance(item, ast.Constant)}

    def defines(self, name: str) -> bool:
        return name in self._defined

    def registers_value_type(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
        return any(map(_registered_name, node.decorator_list))

    def place(self, node: ast.stmt | ast.expr) -> str:
        return f"{self._source}:{node.lineno}"

    def _unreadable(self, node: ast.expr, cause: str = "") -> Unreadable:
        cause = cause or "only running the file would tell what it is"
        try:
            shown = f"{ast.unparse(node)!r:.200}"
        except RecursionError:
            shown = "an expression"
        return Unreadable(
            f"{self.place(node)}: Cannot read {shown}: {cause}. Spell it out in this file, or "
            "import the functions and call Grammar.from_functions."
        )

    def _value(self, node: ast.expr) -> object:
        try:
            return ast.literal_eval(node)
        except (RecursionError, TypeError, ValueError):
            raise self._unreadable(node) from None

    def _path(self, node: ast.expr) -> str:
        steps = []
        while isinstance(node, ast.Attribute):
            steps.append(node.attr)
            node = node.value
        first = self._imported.get(node.id, node.id) if isinstance(node, ast.Name) else "?"
        return ".".join([first, *reversed(steps)])

    def _std(self, node: ast.expr) -> str:
        """The name of what the node refers to, if that is from a module with known types."""
        first, *rest = self._path(node).split(".")
        if not rest:
            return "" if first in self._defined else first
        return rest[-1] if first in _STANDARD_MODULES else ""

    def _last_name(self, node: ast.expr) -> str:
        return self._path(node).rpartition(".")[2]

    def _look_up(self, node: ast.expr) -> ast.expr:
        """What the module assigns to a name; any other node as it is."""
        seen = set()
        while isinstance(node, ast.Name) and node.id not in seen:
            self._definitions.budget.spend(self.place(node), entries=1)
            seen.add(node.id)
            found = self._defined.get(node.id)
            node = found if isinstance(found, ast.expr) else node
        return node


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
