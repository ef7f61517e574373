"""TOP brackets: ``[IN:GET_WEATHER rain in [SL:LOCATION new york ] ]``."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..errors import ProgramError
from ..program import Anchor, Kind, Term
from .cursor import Cursor, commands_of, program_of
from .literals import UNPRINTABLE, escape_code
from .style import Style

_WORD = re.compile(r"(?:\\[\\\[\]]|[^\s\[\]])++")
_ESCAPE = re.compile(r"\\(?:([\\\[\]])|u([0-9a-fA-F]{4})|&)")
_RESERVED = re.compile(r"[\\\[\]]")
# Any whitespace but a single space between two words would be lost in reading.
_FRAGILE = re.compile(rf"[{UNPRINTABLE}]|[^\S ]|(?<!\S) | (?!\S)")
_NOTHING = "\\&"


@dataclass(frozen=True, eq=False)
class Words:
    """A run of words that no bracket interrupts."""

    text: str


@dataclass(frozen=True, eq=False)
class Bracket:
    """A bracket as it was written, carrier words included."""

    label: str
    parts: list[Bracket | Words]
    is_root: bool

    @property
    def meaningful_parts(self) -> list[Bracket | Words]:
        """The brackets inside; or, for a slot that has none, its words."""
        inner: list[Bracket | Words] = [part for part in self.parts if isinstance(part, Bracket)]
        return self.parts if not inner and _holds_words(self.label, self.is_root) else inner


Places = dict[Bracket | Words, Anchor]


def parse_brackets(text: str) -> list[Bracket]:
    """Read the outermost brackets of a program, with all their words."""
    cursor = Cursor(text)
    roots = []
    while char := cursor.peek():
        if char == "]":
            raise cursor.error("This bracket closes nothing.")
        if char != "[":
            raise cursor.expected("'['")
        roots.append(_parse_bracket(cursor))
        cursor.take(";")
    return roots


def read(text: str) -> tuple[Term, Style]:
    """Read a TOP program, dropping its carrier words."""
    return program_of([to_term(root, {}) for root in parse_brackets(text)]), Style("top")


def write(program: Term, style: Style) -> str:
    """Write a TOP program, which then has the words of its slots and no others."""
    return " ".join([_write(command, is_root=True) for command in commands_of(program)])


def escape_top(words: str) -> str:
    """Join words by single spaces, in a form that is safe inside a TOP bracket."""
    return _escape(" ".join(words.split()))


def _holds_words(label: str, is_root: bool) -> bool:
    return not is_root and not label.upper().startswith("IN:")


def _parse_bracket(cursor: Cursor) -> Bracket:
    opened_at = cursor.pos
    is_root = cursor.depth == 0
    parts: list[Bracket | Words] = []
    with cursor.nested():
        cursor.take("[")
        label = _next_word(cursor)
        if label is None:
            raise cursor.expected("a label such as IN:NAME")
        while not cursor.closes("]", opened_at):
            words = list(iter(lambda: _next_word(cursor), None))
            parts.append(Words(" ".join(words)) if words else _parse_bracket(cursor))
    return Bracket(label, parts, is_root)


def _next_word(cursor: Cursor) -> str | None:
    cursor.peek()
    word = cursor.match(_WORD)
    if word is None:
        return None
    return _ESCAPE.sub(lambda m: chr(int(m[2], 16)) if m[2] else m[1] or "", word[0])


def to_term(part: Bracket | Words, places: Places, outer: Anchor | None = None) -> Term:
    """A part that has no place of its own stands where its parent does."""
    anchor = places.get(part, outer)
    if isinstance(part, Words):
        return Term(Kind.STRING, part.text, anchor=anchor)
    args = [to_term(inner, places, anchor) for inner in part.meaningful_parts]
    return Term(Kind.CALL, part.label, tuple(args), unordered=True, anchor=anchor)


def _write(term: Term, *, is_root: bool) -> str:
    if term.kind is not Kind.CALL:
        raise _cannot_hold(
            f"the {term.kind.value} {term.name!r:.60}", "text stands alone in a slot"
        )
    if len(term.positional) < len(term.args):
        raise _cannot_hold(f"the keywords of {term.name!r:.60}", "brackets have only labels")
    if [arg.kind for arg in term.args] == [Kind.STRING] and _holds_words(term.name, is_root):
        parts = [_escape(term.args[0].name) or _NOTHING]
    else:
        parts = [_write(arg, is_root=False) for arg in term.args]
    label = _escape(term.name).replace(" ", "\\u0020") or _NOTHING
    return " ".join([f"[{label}", *parts, "]"])


def _cannot_hold(what: str, rule: str) -> ProgramError:
    return ProgramError(
        f"The top notation cannot hold {what}: its only values are brackets and text, and {rule}. "
        "Write the program as funql, python, calls or sexpr."
    )


def _escape(text: str) -> str:
    return _FRAGILE.sub(escape_code, _RESERVED.sub(r"\\\g<0>", text))
