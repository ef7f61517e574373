"""The public graph class."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, asdict, dataclass, replace
from datetime import datetime, tzinfo
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from . import formats
from .drawing import draw
from .errors import NoParseError, SemGraphError, check_format_version
from .formats import Style
from .grammar import Grammar
from .graph import Edge, Kind, Node, Term, Unresolved, UnusedSpan, flatten, stored, unflatten

if TYPE_CHECKING:
    import networkx

FORMAT_VERSION = 1

PARSED = ("optimal", "feasible")
REASONS = {
    "empty": "the text is empty",
    "too_long": "the text is longer than the parser's limit",
    "no_parse": "no well-formed program was found for the text",
    "rejected": "the parser is not sure enough of any program",
    "incomplete": "the text leaves a required argument open",
}
_FUNQL = Style(notation="funql")


@dataclass(frozen=True, eq=False, repr=False)
class SemGraph:
    """A program as a graph: immutable, hashable, and equal to any with the same meaning.

    Make one with a ``from_`` method. A graph that holds no program is falsy, and its
    ``status`` says why. The other fields are set by a parser:

    text: The text that was parsed.
    offset: Where that text begins in its doc, from whose start the nodes count characters.
    confidence: The chance that the best program is right, from 0 to 1.
    alternatives: The best programs with different meanings, the best first.
    missing: The slots for which the text gives no usable value.
    unresolved: The names that a catalog could not settle.
    unused_spans: The words that seem to matter, and that the program leaves out.
    """

    term: Term | None
    style: Style = _FUNQL
    status: str = "optimal"
    _: KW_ONLY
    text: str | None = None
    offset: int = 0
    confidence: float | None = None
    alternatives: tuple[SemGraph, ...] = ()
    missing: tuple[str, ...] = ()
    unresolved: tuple[Unresolved, ...] = ()
    unused_spans: tuple[UnusedSpan, ...] = ()

    def __post_init__(self) -> None:
        allowed = REASONS if self.term is None else PARSED
        if self.status not in allowed:
            raise SemGraphError(f"Expected a status among {list(allowed)}, got {self.status!r}.")

    @cached_property
    def _flat(self) -> tuple[tuple[Node, ...], tuple[Edge, ...]]:
        return ((), ()) if self.term is None else flatten(self.term)

    @property
    def nodes(self) -> tuple[Node, ...]:
        """The nodes, parents first. The first is the root."""
        return self._flat[0]

    @property
    def edges(self) -> tuple[Edge, ...]:
        return self._flat[1]

    def __bool__(self) -> bool:
        return self.term is not None

    def __eq__(self, other: object) -> bool:
        return self.term == other.term if isinstance(other, SemGraph) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.term)

    def __str__(self) -> str:
        """The program in its own notation, or the empty string."""
        return self.to_text() if self else ""

    def __repr__(self) -> str:
        try:
            return f"SemGraph({str(self)!r}, status={self.status!r})"
        except SemGraphError:  # its notation cannot hold it
            return f"SemGraph({self.term!r}, status={self.status!r})"

    @classmethod
    def from_text(
        cls, text: str, notation: str | None = None, *, grammar: Grammar | None = None
    ) -> SemGraph:
        """Read a program, in the named notation or the one that it seems to be in.

        With a grammar, the program is checked, and its ``unordered`` marks apply.
        """
        term, style = formats.read(text, notation)
        return cls(term if grammar is None else grammar.mark_unordered(term), style)

    def to_text(self, notation: str | None = None) -> str:
        """Print the program, in the named notation or else its own."""
        own = notation in (None, self.style.notation)
        return formats.write(self._program(), self.style if own else Style(notation=str(notation)))

    def _program(self) -> Term:
        if self.term is not None:
            return self.term
        message = f"There is no program ({self.status}): {REASONS[self.status]}."
        if self.missing:
            message += f" Missing: {', '.join(self.missing)}."
        for slot, text, candidates in self.unresolved:
            guesses = f" Did you mean {' or '.join(map(repr, candidates))}?" if candidates else ""
            message += f" No single {slot} is called {text!r}.{guesses}"
        raise NoParseError(message)

    @classmethod
    def from_funql(cls, text: str, *, grammar: Grammar | None = None) -> SemGraph:
        return cls.from_text(text, "funql", grammar=grammar)

    @classmethod
    def from_python(cls, text: str, *, grammar: Grammar | None = None) -> SemGraph:
        return cls.from_text(text, "python", grammar=grammar)

    @classmethod
    def from_calls(cls, text: str, *, grammar: Grammar | None = None) -> SemGraph:
        return cls.from_text(text, "calls", grammar=grammar)

    @classmethod
    def from_sexpr(cls, text: str, *, grammar: Grammar | None = None) -> SemGraph:
        return cls.from_text(text, "sexpr", grammar=grammar)

    @classmethod
    def from_top(cls, text: str, *, grammar: Grammar | None = None) -> SemGraph:
        return cls.from_text(text, "top", grammar=grammar)

    def to_funql(self) -> str:
        return self.to_text("funql")

    def to_python(self) -> str:
        return self.to_text("python")

    def to_calls(self) -> str:
        return self.to_text("calls")

    def to_sexpr(self) -> str:
        return self.to_text("sexpr")

    def to_top(self) -> str:
        return self.to_text("top")

    def to_dict(self) -> dict[str, Any]:
        """Everything in the graph, as plain data that JSON and msgpack can hold."""
        return {
            "version": FORMAT_VERSION,
            "status": self.status,
            "style": self.style.to_dict(),
            "nodes": [
                {key: v.value if isinstance(v, Kind) else v for key, v in vars(node).items()}
                for node in self.nodes
            ],
            "edges": [asdict(edge) for edge in self.edges],
            "text": self.text,
            "offset": self.offset,
            "confidence": self.confidence,
            "alternatives": [graph.to_dict() for graph in self.alternatives],
            "missing": list(self.missing),
            "unresolved": [[slot, text, list(names)] for slot, text, names in self.unresolved],
            "unused_spans": [list(span) for span in self.unused_spans],
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], *, grammar: Grammar | None = None) -> SemGraph:
        """Undo ``to_dict``."""
        try:
            check_format_version(data.get("version"), FORMAT_VERSION, "The stored graph")
            stored.check_fields(data)
            nodes = [stored.read_node(node) for node in data["nodes"]]
            edges = [stored.read_edge(edge) for edge in data["edges"]]
            term = unflatten(nodes, edges) if nodes or edges else None
            if term is not None and grammar is not None:
                term = grammar.mark_unordered(term)
            return cls(
                term,
                Style.from_dict(data["style"]),
                data["status"],
                text=data.get("text"),
                offset=data.get("offset", 0),
                confidence=data.get("confidence"),
                alternatives=tuple(map(cls.from_dict, data.get("alternatives", ()))),
                missing=stored.read_names(data.get("missing", ())),
                unresolved=tuple(map(stored.read_unresolved, data.get("unresolved", ()))),
                unused_spans=tuple(map(stored.read_unused, data.get("unused_spans", ()))),
            )
        except SemGraphError:
            raise
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
            raise SemGraphError(f"The stored graph is damaged: {error!r}.") from None

    def execute(
        self,
        functions: Mapping[str, Callable[..., Any]],
        *,
        now: datetime | None = None,
        timezone: str | tzinfo | None = None,
        prefer: Literal["past", "future"] = "future",
        value_types: Mapping[str, str] | None = None,
    ) -> Any:
        """Check the whole program against these functions, then run it. See docs/execution.md."""
        from .execution import execute

        return execute(
            self._program(),
            functions,
            now=now,
            timezone=timezone,
            prefer=prefer,
            value_types=value_types,
        )

    def to_svg(self) -> str:
        """Draw the graph over its sentence."""

        def shifted(offset: int | None) -> Any:
            return None if offset is None else offset - self.offset

        nodes = [
            replace(n, start_char=shifted(n.start_char), end_char=shifted(n.end_char))
            for n in self.nodes
        ]
        unused = [
            span._replace(start_char=shifted(span.start_char), end_char=shifted(span.end_char))
            for span in self.unused_spans
        ]
        return draw(nodes, self.edges, self.text, unused=unused, note="" if self else self.status)

    _repr_svg_ = to_svg

    def to_networkx(self) -> networkx.MultiDiGraph:
        """Nodes are numbered as in ``nodes``, and have its attributes; edges have ``label``."""
        import networkx

        graph = networkx.MultiDiGraph(status=self.status)
        for index, node in enumerate(self.nodes):
            names = ("concept", "value", "start", "end", "start_char", "end_char", "confidence")
            graph.add_node(index, **{name: getattr(node, name) for name in names})
        for edge in self.edges:
            graph.add_edge(edge.head, edge.child, label=edge.label)
        return graph
