"""Read a grammar file. docs/grammars.md describes the format."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple, TypeVar

from ..errors import GrammarError, ProgramError, check_format_version
from ..program import CONTAINER_NAMES, MAX_DEPTH, Kind, Term
from .bounds import FLAGS, NAMES, Bound, Bounds, bounds_for, make_bound
from .signature import Param, Signature, literal_param
from .syntax import BRACKETS, COUNT_MARKS, ESCAPES, LITERAL_TYPES, NAME, NUMBER

FORMAT_VERSION = 2
MAX_COUNT = 1000

_TOKEN = re.compile(
    rf"""\s*(?:(?P<end>\#.*|$)|(?P<string>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
    rf"""|(?P<quoted>`(?:[^`\\]|\\.)*`)|(?P<number>{NUMBER})(?!:?{NAME})"""
    rf"""|(?P<name>{NAME})|(?P<mark>->|\S))""",
    re.DOTALL,
)
_UNESCAPES = {letter: char for char, letter in ESCAPES.items()}
_CONTAINERS = {"[": Kind.LIST, "{": Kind.RECORD, ";": Kind.SEQUENCE}
_Item = TypeVar("_Item")


@dataclass
class Parts:
    """What a grammar file says."""

    signatures: list[Signature] = field(default_factory=list)
    root: Param | None = None
    wrappers: list[str] = field(default_factory=list)
    lexicon: dict[str, list[str]] = field(default_factory=dict)


class _Token(NamedTuple):
    kind: str
    text: str
    offset: int


def read_parts(text: str, source: str) -> Parts:
    """Read every line, and raise one error that lists all the faults."""
    parts = Parts()
    faults: list[tuple[int, object]] = []
    lines = []
    for number, content in enumerate(re.split(r"\r\n?|\n", text.removeprefix("\ufeff")), 1):
        line = _Line(content)
        try:
            line.read(parts, source)
        except ProgramError as error:
            faults.append((number, error))
        lines.append((number, line))
    types = {signature.returns for signature in parts.signatures}
    concepts = {signature.name for signature in parts.signatures}
    for number, line in lines if not faults else ():
        unknown = [(t, "gives the type") for t in line.types if t.text not in types]
        unknown += [(t, "is named") for t in line.concepts if t.text not in concepts]
        faults += [
            (number, line.error(f"No signature {verb} {token.text!r}.", token))
            for token, verb in unknown
        ]
    if faults:
        raise GrammarError("\n".join(f"{source}:{number}: {fault}" for number, fault in faults))
    if not parts.signatures and parts.root is None:
        raise GrammarError(f"{source}: The grammar has no signatures.")
    return parts


class _Line:
    """A recursive-descent reader for one line. It notes the types and concepts referred to."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.types: list[_Token] = []
        self.concepts: list[_Token] = []
        self._tokens: list[_Token] = []
        self._at = 0
        for match in _TOKEN.finditer(text):
            kind = str(match.lastgroup)
            word = match[kind]
            if kind in ("string", "quoted"):
                word = re.sub(r"\\(.)", lambda m: _UNESCAPES.get(m[1], m[1]), word[1:-1])
            self._tokens.append(_Token(kind, word, match.start(kind)))
            if kind == "mark" and word in "'\"`":
                break  # looking for the end of every later quote would take quadratic time

    def error(self, cause: str, token: _Token | None = None) -> ProgramError:
        return ProgramError(cause, self.text, (token or self._next).offset)

    def read(self, parts: Parts, source: str) -> None:
        if self._next.kind == "end":
            return
        if self._tokens[-1].kind != "end":
            raise self.error("The quote is never closed.", self._tokens[-1])
        if any(token[:2] == ("mark", "->") for token in self._tokens):
            parts.signatures += self._signatures()
        elif self._take("version", "name"):
            token, version = self._next, self._count()
            if version < 1:
                raise self.error("Versions count from 1.", token)
            check_format_version(version, FORMAT_VERSION, f"The grammar {source}")
        elif self._take("wrap", "name"):
            parts.wrappers += self._several(self._name)
        elif self._take("root", "name"):
            if parts.root is not None:
                raise self.error("There are two 'root' lines: join their types with '|'.")
            parts.root = self._accepted()
        elif self._take("lexicon", "name"):
            self.concepts.append(self._next)
            words = parts.lexicon.setdefault(self._name(), [])
            self._expect(":")
            words += self._several(lambda: self._name("string", "number"))
        else:
            raise self.error("Expected a signature with '->', or 'root', 'wrap' or 'lexicon'.")
        if self._next.kind != "end":
            raise self.error("Expected the end of the line.")

    @property
    def _next(self) -> _Token:
        return self._tokens[self._at]

    def _take(self, text: str, kind: str = "mark") -> bool:
        found = self._next[:2] == (kind, text)
        self._at += found
        return found

    def _expect(self, mark: str) -> None:
        if not self._take(mark):
            raise self.error(f"Expected '{mark}'.")

    def _name(self, *other_kinds: str) -> str:
        token = self._next
        if token.kind not in ("name", "quoted", *other_kinds):
            raise self.error("Expected a name.")
        self._at += 1
        return token.text

    def _count(self) -> int:
        token = self._next
        if token.kind != "number" or not token.text.isdigit() or float(token.text) > MAX_COUNT:
            raise self.error(f"Expected a whole number up to {MAX_COUNT}.")
        self._at += 1
        return int(float(token.text))

    def _several(self, read: Callable[[], _Item]) -> list[_Item]:
        items = [read()]
        while self._take(","):
            items.append(read())
        return items

    def _bracketed(self, kind: Kind, read: Callable[[], _Item]) -> list[_Item]:
        opening, closing = BRACKETS[kind]
        self._expect(opening)
        if self._take(closing):
            return []
        items = self._several(read)
        self._expect(closing)
        return items

    def _container(self) -> Kind | None:
        kind = _CONTAINERS.get(self._next.text) if self._next.kind == "mark" else None
        self._take(";")
        return kind

    def _keyword(self) -> str | None:
        if self._next.kind == "end" or self._tokens[self._at + 1][:2] != ("mark", ":"):
            return None
        keyword = self._name("string")
        self._expect(":")
        return keyword

    def _signatures(self) -> list[Signature]:
        start = self._next
        kind = self._container()
        names = [CONTAINER_NAMES[kind]] if kind else self._several(self._name)
        kind = kind or (Kind.CALL if self._next[:2] == ("mark", "(") else Kind.SYMBOL)
        params = [] if kind is Kind.SYMBOL else self._bracketed(kind, self._param)
        bounds = self._bounds(kind)
        self._expect("->")
        if self._next.kind == "name" and self._next.text in LITERAL_TYPES:
            raise self.error(f"'{self._next.text}' stands for literals: name the type otherwise.")
        returns, unordered = self._name(), self._take("unordered", "name")
        keywords = [param.keyword for param in params if param.keyword is not None]
        if len(set(keywords)) < len(keywords):
            raise self.error("A keyword is given twice.", start)
        if kind is Kind.RECORD and len(keywords) < len(params):
            raise self.error("Every field of a record needs a keyword.", start)
        ordered = tuple(sorted(params, key=lambda param: param.keyword is not None))
        shared = Signature(name="", kind=kind, params=ordered, returns=returns, bounds=bounds)
        return [replace(shared, name=name, unordered=unordered) for name in names]

    def _bounds(self, kind: Kind) -> Bounds:
        """The bounds in brackets after ``number``, ``text`` or a list, if there are any."""
        if kind not in NAMES or self._next[:2] != ("mark", "("):
            return ()
        return bounds_for(kind, self._bracketed(Kind.CALL, lambda: self._bound(NAMES[kind])))

    def _bound(self, names: tuple[str, ...]) -> Bound:
        if self._next.text not in names:
            raise self.error(f"Expected one of {', '.join(names)}.")
        name = self._name()
        if name in FLAGS:
            return Bound(name)
        self._expect("=")
        token, text = self._next, self._name("string", "number")
        try:
            return make_bound(name, Decimal(text) if token.kind == "number" else text)
        except ValueError as error:
            raise self.error(f"{name}: {error}.", token) from None

    def _param(self) -> Param:
        start = self._next
        keyword = self._keyword()
        param = Param() if self._next[:2] == ("mark", "=") else self._accepted()
        if self._take("="):
            return replace(param, keyword=keyword, default=self._term(1))
        low, high = self._limits()
        if keyword is not None and high != 1:
            raise self.error("A keyword holds one argument: give it a list type.", start)
        return replace(param, keyword=keyword, min=low, max=high)

    def _limits(self) -> tuple[int, int | None]:
        for mark, limits in COUNT_MARKS.items():
            if self._take(mark):
                return limits
        if not self._take("{"):
            return 1, 1
        high: int | None
        low = high = self._count()
        if self._take(","):
            high = None if self._next.text == "}" else self._count()
        if high is not None and high < max(low, 1):
            raise self.error("The maximum must be at least 1, and not below the minimum.")
        self._expect("}")
        return low, high

    def _accepted(self) -> Param:
        types, kinds, values = set(), [], []
        while True:
            token = self._next
            if token.kind in ("string", "number"):
                values.append(self._term(1))
            elif token.kind == "name" and token.text in LITERAL_TYPES:
                if self._name() == "symbol" and self._next[:2] == ("mark", "("):
                    self._expect("(")
                    values += [Term(Kind.SYMBOL, name) for name in self._several(self._name)]
                    self._expect(")")
                else:
                    kind = LITERAL_TYPES[token.text]
                    kinds.append((kind, self._bounds(kind)))
            else:
                types.add(self._name())
                self.types.append(token)
            if not self._take("|"):
                return replace(literal_param(kinds), types=frozenset(types), values=tuple(values))

    def _term(self, depth: int) -> Term:
        if depth > MAX_DEPTH:
            raise self.error(f"The default is nested more than {MAX_DEPTH} deep.")
        if self._next.kind == "number" and not math.isfinite(float(self._next.text)):
            raise self.error("The number is too large.")
        if self._next.kind in ("string", "number"):
            return Term(Kind(self._next.kind), self._name("string", "number"))
        kind = self._container()
        name = CONTAINER_NAMES[kind] if kind else self._name()
        if kind is None and self._next[:2] != ("mark", "("):
            return Term(Kind.SYMBOL, name)

        def argument() -> Term:
            keyword = self._keyword()
            return replace(self._term(depth + 1), keyword=keyword)

        kind = kind or Kind.CALL
        return Term(kind, name, tuple(self._bracketed(kind, argument)))
