"""The public graph class."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import formats
from .errors import NoParseError, SemGraphError, check_format_version
from .formats import Style
from .grammar import Grammar
from .graph import Edge, Kind, Node, Term, flatten, unflatten

if TYPE_CHECKING:
    import networkx

FORMAT_VERSION = 1

PARSED = ("optimal", "feasible")
REASONS = {
    "empty": "the text is empty",
    "too_long": "the text is longer than the parser's limit",
    "no_parse": "no well-formed program was found for the text",
}
_FUNQL = Style(notation="funql")


@dataclass(frozen=True, eq=False, repr=False)
class SemGraph:
    """A program as a graph: immutable, hashable, and equal to any with the same meaning.

    Make one with a ``from_`` method. A graph that holds no program is falsy, and its
    ``status`` says why.
    """

    term: Term | None
    style: Style = _FUNQL
    status: str = "optimal"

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
        return f"SemGraph({str(self)!r}, status={self.status!r})"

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
        if self.term is None:
            raise NoParseError(f"There is no program ({self.status}): {REASONS[self.status]}.")
        own = notation in (None, self.style.notation)
        return formats.write(self.term, self.style if own else Style(notation=str(notation)))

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
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], *, grammar: Grammar | None = None) -> SemGraph:
        """Undo ``to_dict``."""
        try:
            check_format_version(data.get("version"), FORMAT_VERSION, "The stored graph")
            nodes = [_read_node(node) for node in data["nodes"]]
            term = unflatten(nodes, [Edge(**edge) for edge in data["edges"]]) if nodes else None
            if term is not None and grammar is not None:
                term = grammar.mark_unordered(term)
            return cls(term, Style.from_dict(data["style"]), data["status"])
        except SemGraphError:
            raise
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise SemGraphError(f"The stored graph is damaged: {error!r}.") from None

    def to_networkx(self) -> networkx.MultiDiGraph:
        """Nodes are numbered as in ``nodes``, and have its attributes; edges have ``label``."""
        import networkx

        graph = networkx.MultiDiGraph(status=self.status)
        for index, node in enumerate(self.nodes):
            names = ("concept", "value", "start", "end", "start_char", "end_char")
            graph.add_node(index, **{name: getattr(node, name) for name in names})
        for edge in self.edges:
            graph.add_edge(edge.head, edge.child, label=edge.label)
        return graph


def _read_node(data: Mapping[str, Any]) -> Node:
    kinds = {key: Kind(data[key]) for key in ("kind", "literal_kind") if data.get(key)}
    return Node(**{**data, **kinds})
