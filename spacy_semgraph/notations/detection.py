"""Recognise the notation of programs."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from ..errors import ProgramError
from ..program import Kind, Term
from . import funql, python
from .limits import MAX_LENGTH
from .style import majority

_JSON = re.compile(r"\s*+(?:\[\s*+)?\{")
_TOP = re.compile(r"\s*+\[\s*+(?:(?i:IN|SL):|[^\s\[\](){},'\"]++\s++(?![(,])[^(),\[\]]*+[\[\]])")
_SEXPR = re.compile(r"\s*+\(")
# An S-expression may hold a slash too, so more must confirm it: a comment, a short variable,
# a role after a spaced slash, a word sense, a numbered role or a second numbered variable.
_PENMAN = re.compile(
    r"(?:\s*+#[^\n]*+)++\s*+\(\s*+[^\s()/:]++\s*+/|\s*+\(\s*+(?:"
    r'(?:[a-z][0-9]*+\s*+/|[a-z]{1,2}[0-9]*+\s++/\s)\s*+(?:"|[^\s()/:]++\s*+[:)])'
    r"|[\w.-]++\s++/\s++[^\s()/:]++\s++:"
    r"|[\w.-]++\s*+/\s*+[^\s()/:]++(?:(?<=-[0-9]{2})\s*+[:)]|\s++:(?:ARG|op|snt)[0-9]"
    r"|\s++:[^\s()]++\s*+\(\s*+\w++(?<=[0-9])\s*+/))"
)
# Any SPARQL, so that what is outside the subset is refused by name.
_SPARQL = re.compile(
    r"\s*+(?:SELECT\s++(?:(?:DISTINCT|REDUCED)\s++)?"
    r"(?:[?$]\w|(?:\*|count\s*+\([^()]*+\))\s*+(?:WHERE\s*+)?\{|\(?\s*+\w++\s*+\([^{}?]*+\?\w"
    r"[^{}]*+\{|\(\s*+count\s*+\(\s*+\*)"
    r"|PREFIX\s++[\w.-]*+:\s*+<|BASE\s++<|(?:ASK|CONSTRUCT)\s*+(?:WHERE\s*+)?\{|DESCRIBE\s++[?<])",
    re.IGNORECASE,
)
_SQL = (
    r"\s*+(?:SELECT\s(?!\s*+\()[^{]*?\bFROM\s|INSERT\s++INTO\s|UPDATE\s++\S++\s++SET\s"
    r"|DELETE\s++FROM\s|WITH\s++\w++\s++AS\s*+\(\s*+SELECT\s)"
)
_SQL_IN_CAPITALS, _SQL_IN_ANY_CASE = re.compile(_SQL), re.compile(_SQL, re.IGNORECASE)
_SQL_CLAUSE = re.compile(r"[^(]*?\s(?:where|values)\s|[^(]*+(?<=\s)\(\s*+select\s", re.IGNORECASE)
# Without its spaces, a logical form needs a role or a conjunction to differ from a call.
_COGS = re.compile(
    r"\s*+(?:LAMBDA\s++\w++\s*+\.|\*\s*+[^\s()]++\s*+\(\s*+x\s*+_"
    r"|[^\s().]++\s*+\.\s*+(?:agent|theme|recipient|[cx]comp|nmod)\b[^()]*+\(\s*+x_[0-9]"
    r"|[^\s().]++(?:\s*+\.\s*+[^\s().]++)*+\s*+\(\s*+x(?:\s++_\s++[0-9]|_[0-9][^()]*+\)\s*+AND\s))"
)
_GRAPHS = {"penman": _PENMAN, "cogs": _COGS, "sparql": _SPARQL}
_GOALS = re.compile(r"\s*+\((?:[^\s(),]++\s*+,|[^\s(),]++\(.*?\)\s*+,|\\\+)", re.DOTALL)
# A comma within a type, as in ``capital:<s,c>``, separates nothing.
_TYPED = re.compile(
    r"\s*+(?:\(\s*+[^\s(),<]*+<[^\s(),]*+,[^\s()]*+(?<=>)"
    r"|[^\s(),:]++:<[^\s()]*+(?<=>)\s*+\Z)"
)
_CALL = re.compile(r"\s*+\[?\s*+(?:[^\s(]++\s++\(\s|[^(]++(?<!\s)\()")
_CLOSED = re.compile(r"[)\]}]\s*+[;.]?\Z")
# Without one of these, FunQL and Python read a program alike.
_DIALECT_MARK = re.compile(r"[=\[{`]|\\\+|(?:\A|[(,])\s*+\(|\"\"\"")
_MAX_ROWS_PARSED = 500


def looks_like_program(text: str) -> bool:
    """Tell a program from a sentence by its outline, without reading it."""
    text = text.strip()
    if len(text) > MAX_LENGTH or not _CLOSED.search(text):
        return False
    return any(pattern.match(text) for pattern in (_JSON, _TOP, _SEXPR, _CALL, *_GRAPHS.values()))


def detect(programs: Sequence[str]) -> str:
    """Name the one notation of a whole file. Broken rows are outvoted."""
    rows = [text for text in programs if isinstance(text, str) and len(text) <= MAX_LENGTH]
    families = [_family(text) for text in rows]
    family = majority(families) or "funql"
    if family != "funql":
        return family
    marked = [
        text
        for text, own in zip(rows, families, strict=True)
        if own == "funql" and _DIALECT_MARK.search(text)
    ]
    votes = Counter(map(_dialect, marked[:: len(marked) // _MAX_ROWS_PARSED + 1]))
    return "python" if votes["python"] > votes["funql"] else "funql"


def may_be_sql(text: str) -> bool:
    """Whether a text starts as SQL does. So may a call whose name has several words."""
    return bool(_SQL_IN_ANY_CASE.match(text)) and not _SPARQL.match(text)


def is_sql(text: str) -> bool:
    """Whether a text is SQL, even if a notation could read it."""
    return may_be_sql(text) and bool(_SQL_IN_CAPITALS.match(text) or _SQL_CLAUSE.match(text))


def _family(text: str) -> str | None:
    """Go by how the text starts. Here "funql" covers Python too, and None is no evidence."""
    for notation, pattern in _GRAPHS.items():
        if pattern.match(text):
            return notation
    if _JSON.match(text):
        return "calls"
    if _TOP.match(text):
        return "top"
    if _TYPED.match(text) or (_SEXPR.match(text) and not _GOALS.match(text)):
        return "sexpr"
    return "funql" if "(" in text else None


def _dialect(text: str) -> str | None:
    """Say whether a program needs Python or FunQL; None if it is broken or either will do."""
    as_funql = as_python = None
    with suppress(ProgramError):
        as_funql = funql.read(text)[0]
    with suppress(ProgramError):
        as_python = python.read(text)[0]
    if as_python is None:
        return None if as_funql is None else "funql"
    if as_funql is None:
        return "python"
    if any(map(_is_prolog, as_funql.walk())):
        return "funql"
    return "python" if text.lstrip()[0] == "[" or any(map(_is_python, as_python.walk())) else None


def _is_prolog(term: Term) -> bool:
    """Round brackets around goals are a conjunction; around plain values, a tuple."""
    if term.kind is not Kind.CALL:
        return False
    if term.name == funql.CONJUNCTION:
        return any(arg.kind is Kind.CALL and arg.name != funql.CONJUNCTION for arg in term.args)
    return term.name == funql.NEGATION


def _is_python(term: Term) -> bool:
    return term.keyword is not None or term.kind in (Kind.LIST, Kind.RECORD)
