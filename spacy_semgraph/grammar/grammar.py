"""The set of programs that a parser may give."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ..errors import GrammarError, SemGraphError
from ..program import Kind, Term
from ..text.decoding import decode
from .derivation import Checker, Derivation
from .induction import induce_parts
from .reader import FORMAT_VERSION, read_parts
from .signature import Param, Signature, is_wrapper
from .syntax import show_accepted, show_name, show_signature, show_type

if TYPE_CHECKING:
    from .application import Functions

APPLICATION_SUFFIXES = (".json", ".py", ".pyi")
"""Those of the files that hold tool definitions or functions, not a grammar's text."""


class _HasTerm(Protocol):
    @property
    def term(self) -> Term | None: ...


class Grammar:
    """Typed signatures, with the types that a whole program may have.

    wrappers: Calls that surround every program, outermost first.
    lexicon: For a concept, words that suggest it.
    """

    def __init__(
        self,
        signatures: Iterable[Signature],
        root: Param | None = None,
        wrappers: Sequence[str] = (),
        lexicon: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.signatures = tuple(dict.fromkeys(signatures))
        self.root = root or Param(types=frozenset(self.types))
        self.wrappers = tuple(wrappers)
        self.lexicon = {name: tuple(words) for name, words in (lexicon or {}).items() if words}
        self._by_concept: dict[tuple[Kind, str], list[Signature]] = {}
        for signature in self.signatures:
            self._by_concept.setdefault((signature.kind, signature.name), []).append(signature)
        self.is_bounded = bool(self.root.bounds) or any(s.is_bounded for s in self.signatures)

    @classmethod
    def from_text(cls, text: str, source: str = "<grammar>") -> Grammar:
        """Read the text of a grammar file. Errors name ``source`` and the line."""
        if not isinstance(text, str):
            raise GrammarError(f"Expected the text of a grammar, got {text!r:.80}.")
        parts = read_parts(text, source)
        return cls(parts.signatures, parts.root, parts.wrappers, parts.lexicon)

    @classmethod
    def from_file(cls, path: str | Path) -> Grammar:
        """Read a grammar file, tool definitions (``.json``) or functions (``.py``, never run)."""
        try:
            text, note = decode(Path(path).read_bytes())
        except OSError as error:
            raise GrammarError(f"{path}: Cannot read the grammar: {error.strerror}.") from None
        except SemGraphError as error:
            raise GrammarError(f"{path}: {error} Save it as UTF-8.") from None
        if note:
            warnings.warn(f"{path}: {note}.", stacklevel=2)
        suffix = Path(path).suffix.lower()
        if suffix not in APPLICATION_SUFFIXES:
            return cls.from_text(text, str(path))
        from .application import build_signatures, read_source, read_tools

        read = read_tools if suffix == ".json" else read_source
        return cls(*build_signatures(read(text, str(path))))

    @classmethod
    def from_functions(cls, functions: Functions) -> Grammar:
        """The calls that these annotated functions allow: callables, or a mapping of them."""
        from .application import build_signatures, describe, name_functions

        named = name_functions(functions)
        return cls(*build_signatures([describe(name, named[name]) for name in named]))

    @classmethod
    def from_json_schema(cls, tools: object) -> Grammar:
        """The calls that tool definitions allow: a list, ``{"tools": [...]}``, or JSON text."""
        from .application import build_signatures, read_tools

        return cls(*build_signatures(read_tools(tools, "<tools>")))

    @classmethod
    def induce(cls, pairs: Iterable[tuple[str, Term | _HasTerm]]) -> Grammar:
        """A grammar that accepts the program of each (sentence, graph) pair, and others alike."""
        rows = []
        for number, pair in enumerate(pairs, 1):
            try:
                sentence, program = pair
            except (TypeError, ValueError):
                sentence = None
            if not isinstance(sentence, str):
                raise GrammarError(f"Pair {number} is not a sentence and a graph: {pair!r:.80}.")
            term = program if isinstance(program, Term) else getattr(program, "term", None)
            if term is None:
                raise GrammarError(
                    f"Pair {number} has no tree: expected a SemGraph in a notation for trees, as "
                    f"SemGraph.from_text gives, got {program!r}."
                )
            rows.append((sentence, term))
        return cls(*induce_parts(rows))

    def to_text(self) -> str:
        """The grammar as a file that ``from_text`` reads."""
        lines = [f"version {FORMAT_VERSION if self.is_bounded else 1}"]  # 2 only added bounds
        if self.wrappers:
            lines.append("wrap " + ", ".join(map(show_name, self.wrappers)))
        lines += [f"root {show_accepted(self.root)}", ""]
        for signature in self.signatures:
            mark = " unordered" if signature.unordered else ""
            lines.append(f"{show_signature(signature)} -> {show_type(signature.returns)}{mark}")
        for concept, words in self.lexicon.items():
            lines.append(f"lexicon {show_name(concept)}: {', '.join(map(show_name, words))}")
        return "\n".join(lines) + "\n"

    @property
    def types(self) -> list[str]:
        """The names of the types, sorted."""
        return sorted({signature.returns for signature in self.signatures})

    def checker(self, *, bounded: bool = False) -> Checker:
        return Checker(self._by_concept, bounded)

    def unwrap(self, program: Term) -> Term:
        for name in self.wrappers:
            if (program.kind, program.name) != (Kind.CALL, name) or not is_wrapper(program):
                raise GrammarError(f"The grammar wraps every program in {name}(...).")
            program = program.args[0]
        return program

    def wrap(self, body: Term) -> Term:
        """Put the wrappers around a body. They take its anchor and confidence."""
        for name in reversed(self.wrappers):
            body = Term(Kind.CALL, name, (body,), anchor=body.anchor, confidence=body.confidence)
        return body

    def derive(self, program: Term) -> Derivation:
        """Type the program within its wrappers, or raise an error that says what is wrong."""
        body = self.unwrap(program)
        derivation = self.checker(bounded=self.is_bounded).fill(self.root, body)
        if derivation is not None:
            return derivation
        checker = self.checker()
        derivation = checker.fill(self.root, body)
        if derivation is None:
            raise checker.explain(body, self.root)
        raise GrammarError("\n".join(derivation.breaches(self.root, "The program")))

    def breaches(self, program: Term) -> list[str]:
        """Why a well-typed program is out of bounds: a line for each value, or none.

        A decoder does not see bounds, or it would put another value for the one that was said.
        """
        try:
            if self.is_bounded:
                self.derive(program)
        except GrammarError as error:
            return str(error).split("\n")
        return []

    def mark_unordered(self, program: Term) -> Term:
        """Check the program, and free the order of arguments where its signatures do."""
        free = set()
        stack = [self.derive(program)]
        while stack:
            derivation = stack.pop()
            stack += [arg for _, arg in derivation.args]
            if derivation.signature is not None and derivation.signature.unordered:
                free.add(id(derivation.term))

        def mark(term: Term) -> Term:
            unordered = term.unordered or id(term) in free
            return replace(term, args=tuple(map(mark, term.args)), unordered=unordered)

        return mark(program)
