"""Read PENMAN graphs, each under a comment that gives its sentence.

This is by hand because ``penman.iterparse`` gives no lines, and stops at the first broken graph.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..notations import detect
from .report import Report
from .source import split_lines

_START = re.compile(r"(?:\s*+#[^\n]*+)++\s*+\(")
_HAS_SENTENCE = re.compile(r"^[ \t]*+#[^\n]*?::(?:snt|tok)\s", re.MULTILINE)
_KEY = re.compile(r"(?<![^\s#])::([\w-]++)(?!\S)")


@dataclass
class _Entry:
    line: int = 0
    fields: dict[str, str] = field(default_factory=dict)
    graph: list[str] = field(default_factory=list)


def is_penman(text: str) -> bool:
    return bool(_START.match(text) and _HAS_SENTENCE.search(text, 0, 2**16))


def read_penman(text: str, report: Report) -> None:
    """Add a row for each graph. Its sentence is ``::snt``, or else ``::tok``."""
    for entry in _entries(split_lines(text, report)):
        sentence = entry.fields.get("snt") or entry.fields.get("tok")
        if sentence:
            report.pair(entry.line, sentence, _marked("\n".join(entry.graph)))
        elif entry.graph:
            report.problem(entry.line, "The graph has no '# ::snt' line above it.")


def _marked(graph: str) -> str:
    """Leave a comment on a graph that, without one, would be taken for an S-expression."""
    marked = f"# ::snt\n{graph}"
    return marked if detect([graph]) != detect([marked]) == "penman" else graph


def _entries(lines: list[str]) -> Iterator[_Entry]:
    entry = _Entry()
    for number, line in enumerate(lines, 1):
        content = line.strip()
        fields = _fields(content) if content.startswith("#") else {}
        if (entry.graph and (fields or not content)) or "snt" in fields.keys() & entry.fields:
            yield entry
            entry = _Entry()
        is_graph = bool(content) and not content.startswith("#")
        if is_graph:
            entry.graph.append(line.rstrip())
        entry.fields.update(fields)
        if "snt" in fields or (not entry.line and (is_graph or "tok" in fields)):
            entry.line = number
    yield entry


def _fields(comment: str) -> dict[str, str]:
    _, *parts = _KEY.split(comment)
    return dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))
