"""Find the end of a quoted string, also when its author was careless."""

import re
from functools import cache

from .cursor import Cursor
from .literals import unescape

SINGLE_QUOTES = "'‘’‚"
DOUBLE_QUOTES = '"“”„'
QUOTES = SINGLE_QUOTES + DOUBLE_QUOTES
SYMBOL_QUOTE = "`"

# After one of these, a quote more likely opens the next string than belongs to this one.
_BEFORE_A_STRING = tuple(",([{=:")


def straighten(mark: str) -> str:
    """Give the ASCII form of a quotation mark."""
    return "'" if mark in SINGLE_QUOTES else '"'


def read_exact(cursor: Cursor, follow: re.Pattern[str], *, doubling: bool = False) -> str | None:
    """Read a properly escaped string that ``follow`` comes after, or else stay in place.

    doubling: Whether two quotes in a row stand for one, as in Prolog.
    """
    mark = cursor.text[cursor.pos]
    match = _exact_pattern(mark, doubling).match(cursor.text, cursor.pos)
    if match is None or not follow.match(cursor.text, match.end()):
        return None
    cursor.pos = match.end()
    body = match[1]
    if doubling:
        body = re.sub(rf"(?s)(\\.)|{mark}({mark})", r"\1\2", body)
    return unescape(body)


def read_string(cursor: Cursor, follow: re.Pattern[str], *, doubling: bool = False) -> str:
    """Read a string, allowing curly quotes and apostrophes that nobody escaped.

    A quote ends the string only if ``follow`` comes after it.
    """
    text, start = cursor.text, cursor.pos
    mark = straighten(text[start])
    if text[start] == mark and (value := read_exact(cursor, follow, doubling=doubling)) is not None:
        return value
    first_inner = None
    previous = start + 1
    for match in _mark_pattern(mark).finditer(text, start + 1):
        if match[0].startswith("\\"):
            continue
        if follow.match(text, match.end()):
            cursor.pos = match.end()
            return unescape(text[start + 1 : match.start()])
        gap = text[previous : match.start()]
        after_quote = first_inner is not None and gap.isspace()
        if after_quote or gap.rstrip().endswith(_BEFORE_A_STRING):
            break
        previous = match.end()
        first_inner = first_inner or match.end()
    if first_inner is None:
        raise cursor.error("This string is never closed.", start)
    raise cursor.error(
        "A string seems to end here: a comma or a bracket is missing after it, "
        "or else its closing quote is.",
        first_inner - 1,
    )


def read_symbol(cursor: Cursor, follow: re.Pattern[str]) -> str:
    """Read a name between backticks."""
    name = read_exact(cursor, follow)
    if name is None:
        raise cursor.error("This backtick has no partner at the end of the name.")
    return name


@cache
def _exact_pattern(mark: str, doubling: bool) -> re.Pattern[str]:
    doubled = f"|{mark}{mark}" if doubling else ""
    return re.compile(rf"{mark}((?:[^{mark}\\]++|\\.{doubled})*+){mark}", re.DOTALL)


@cache
def _mark_pattern(mark: str) -> re.Pattern[str]:
    return re.compile(rf"\\.|[{SINGLE_QUOTES if mark in SINGLE_QUOTES else DOUBLE_QUOTES}]")
