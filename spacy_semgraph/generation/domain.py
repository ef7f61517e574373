"""What rows are written for: a grammar, and what its file tells a reader beyond the types."""

import ast
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..datafiles import read_text
from ..grammar import Grammar, Param
from ..grammar.application import list_tools
from ..program import CONSTANTS, Kind, Term

NULL = Term(Kind.SYMBOL, "None")


@dataclass
class Domain:
    """tools: Each tool's definition, by name. Rows are chats if there are any, and else pairs.

    manual: The grammar as the writer of pairs sees it.
    """

    grammar: Grammar
    lang: str = "en"
    tools: dict[str, dict[str, Any]] = field(default_factory=dict)
    manual: str = ""

    @classmethod
    def from_file(cls, path: Path, lang: str = "en") -> "Domain":
        grammar = Grammar.from_file(path)
        text, suffix = read_text(path, on_note=lambda _: None), path.suffix.lower()
        if suffix == ".json":
            return cls(grammar, lang, tools={tool["name"]: tool for tool in list_tools(text)})
        if suffix in (".py", ".pyi"):  # the functions' code stays on this machine
            names = {signature.name for signature in grammar.signatures}
            text = grammar.to_text() + "".join(
                f"# {node.name}: {' '.join(doc.split())}\n"
                for node in ast.parse(text).body
                if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
                if node.name in names and (doc := ast.get_docstring(node))
            )
        return cls(grammar, lang, manual=text.strip())

    @cached_property
    def forms(self) -> dict[str, list[dict[str, Param]]]:
        """Each tool's parameters: several sets of them, if its schema is a union of objects."""
        forms: dict[str, list[dict[str, Param]]] = {name: [] for name in self.tools}
        for signature in self.grammar.signatures:
            if signature.name in forms:
                forms[signature.name].append({p.keyword: p for p in signature.params if p.keyword})
        return forms

    def schema(self, tool: str, name: str) -> dict[str, Any]:
        """A parameter's own keywords, with those of its alternatives."""
        own = self.tools[tool]["parameters"].get("properties", {}).get(name)
        if not isinstance(own, dict):
            return {}
        parts = [own, *(part for part in own.get("anyOf", []) if isinstance(part, dict))]
        return {key: value for part in reversed(parts) for key, value in part.items()}

    def examples(self) -> list[Term]:
        """A small whole program for each signature that can be one. They show only the syntax."""
        smallest: dict[str, Term] = {}
        made = {}
        for _ in self.grammar.types:
            for signature in self.grammar.signatures:
                args = [_filler(p, smallest) for p in signature.params for _ in range(p.min)]
                if signature not in made and None not in args:
                    optional = (p for p in signature.params if p.keyword and not p.min)
                    args += [_filler(param, smallest) for param in optional]
                    made[signature] = Term(
                        signature.kind, signature.name, tuple(filter(None, args))
                    )
                    smallest.setdefault(signature.returns, made[signature])
        whole = (term for s, term in made.items() if s.returns in self.grammar.root.types)
        return [self.grammar.wrap(term) for term in whole]


def is_required(param: Param) -> bool:
    """Whether a user must give it. OpenAI's strict mode requires all, and lets some be null."""
    return param.min > 0 and NULL not in param.values


def show_json(term: Term) -> str:
    """A value as a tool call holds it."""
    if term.is_leaf:
        value = CONSTANTS.get(term.name, term.name) if term.kind is Kind.SYMBOL else term.name
        return term.name if term.kind is Kind.NUMBER else json.dumps(value, ensure_ascii=False)
    if term.kind is Kind.LIST:
        return f"[{', '.join(map(show_json, term.args))}]"
    return "{" + ", ".join(f'"{arg.keyword}": {show_json(arg)}' for arg in term.args) + "}"


def _filler(param: Param, smallest: dict[str, Term]) -> Term | None:
    options = [
        *filter(None, [param.default]),
        *param.values,
        *(Term(kind, "3" if kind is Kind.NUMBER else "words") for kind in sorted(param.kinds)),
        *(smallest[name] for name in sorted(param.types) if name in smallest),
    ]
    return replace(options[0], keyword=param.keyword) if options else None
