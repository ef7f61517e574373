"""What the classes in a module's syntax tree inherit, and what their bodies set."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic.alias_generators import to_camel, to_pascal, to_snake

from .limits import MAX_NESTING, too_deep
from .source_names import Names

MODELS = {"BaseModel", "RootModel"}
_GENERATORS = {generator.__name__: generator for generator in (to_camel, to_pascal, to_snake)}

Member = tuple[str, object, object]
Config = dict[str, ast.expr]


class Classes(Names):
    """The classes that a module defines."""

    def _parent(self, base: ast.expr, child: ast.ClassDef) -> ast.ClassDef | None:
        """The class that a base names, if the module defines it earlier."""
        head = self._look_up(head_of(self._look_up(base)))
        parent = self._defined.get(head.id) if isinstance(head, ast.Name) else None
        return parent if isinstance(parent, ast.ClassDef) and parent.lineno < child.lineno else None

    def _lineage(self, node: ast.ClassDef) -> list[ast.ClassDef]:
        """The class after its ancestors in the module, each after those that it overrides."""

        def read() -> list[ast.ClassDef]:
            found: dict[ast.ClassDef, None] = {}
            for base in reversed(node.bases):
                if parent := self._parent(base, node):
                    found |= dict.fromkeys(self._lineage(parent))
            if len(found) > MAX_NESTING:
                raise too_deep(self.place(node))
            return [*found, node]

        with self._definitions.level(self.place(node)):
            return self._definitions.once(
                ("lineage", node), read, lambda: too_deep(self.place(node))
            )

    def _outside_bases(self, node: ast.ClassDef) -> list[ast.expr]:
        """The bases of the class and its ancestors that the module does not define."""
        pairs = ((base, cls) for cls in self._lineage(node) for base in cls.bases)
        return [self._look_up(base) for base, cls in pairs if not self._parent(base, cls)]

    def _bases(self, node: ast.ClassDef) -> set[str]:
        return {self._std(head_of(base)) for base in self._outside_bases(node)}

    def _members(self, node: ast.ClassDef) -> dict[str, Member]:
        """An enum's members by name, as ``enumeration`` takes them."""

        def read() -> dict[str, Member]:
            members: dict[str, Member] = {}
            count, is_text = 0, "StrEnum" in self._bases(node)
            for name, written in _assignments(node):
                if name.startswith("_") or isinstance(written, ast.Name):  # or another name of one
                    continue
                if isinstance(written, ast.Call) and self._std(written.func) == "auto":
                    value: Any = name.lower() if is_text else count + 1
                else:
                    value = self._value(written)
                count = max(count, value) if isinstance(value, int) else count
                members[name] = name, value, name
            return members

        return self._definitions.once(("members", node), read, lambda: too_deep(self.place(node)))

    def _config(self, node: ast.ClassDef) -> Config:
        """A model's settings, with those that it inherits."""
        config: Config = {}
        for cls in self._lineage(node):
            for statement in cls.body:
                match statement:
                    case ast.ClassDef("Config"):
                        config.update(_assignments(statement))
                    case ast.Assign([ast.Name("model_config")], value) | ast.AnnAssign(
                        ast.Name("model_config"), _, ast.expr() as value
                    ):
                        config.update(self._settings(value))
            config.update((k.arg, k.value) for k in cls.keywords if k.arg)
        return config

    def _settings(self, written: ast.expr) -> Config:
        pairs: list[tuple[object, ast.expr]]
        match self._look_up(written):
            case ast.Call(head, [], keywords) if self._std(head) in ("ConfigDict", "dict"):
                pairs = [(keyword.arg, keyword.value) for keyword in keywords]
            case ast.Dict(keys, values):
                pairs = [(k and self._value(k), v) for k, v in zip(keys, values, strict=True)]
            case _:
                raise self._unreadable(written)
        if any(key is None for key, _ in pairs):
            raise self._unreadable(written)
        return {str(key): value for key, value in pairs}

    def _key(self, name: str, calls: Sequence[ast.Call], config: Config) -> str:
        """The key under which a model takes a field. Of its ``Field`` calls, later ones win."""
        if "validate_by_alias" in config and not self._value(config["validate_by_alias"]):
            return name
        given = None
        for call in calls:
            own = {k.arg: self._look_up(k.value) for k in call.keywords if k.arg}
            if len(own) < len(call.keywords) or "alias_priority" in own:
                raise self._unreadable(call)
            given = own.get("validation_alias", own.get("alias", given))
        match given:
            case None | ast.Constant(None):
                pass
            case ast.Constant(str(alias)):
                return alias
            case ast.Call(head, [ast.Constant(str(alias)), *_]) if (
                self._std(head) == "AliasChoices"
            ):
                return alias
            case ast.expr() as unknown:
                raise self._unreadable(unknown)
        generator = self._look_up(config.get("alias_generator", ast.Constant(None)))
        if isinstance(generator, ast.Constant) and generator.value is None:
            return name
        if (
            not self._path(generator).startswith("pydantic.")
            or self._std(generator) not in _GENERATORS
        ):
            raise self._unreadable(generator)
        return _GENERATORS[self._std(generator)](name)


def head_of(node: ast.expr) -> ast.expr:
    """A type without its arguments."""
    return node.value if isinstance(node, ast.Subscript) else node


def _assignments(node: ast.ClassDef) -> Iterator[tuple[str, ast.expr]]:
    for statement in node.body:
        match statement:
            case ast.Assign([ast.Name(name)], value):
                yield name, value
