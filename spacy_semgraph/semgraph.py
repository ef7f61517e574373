"""The public graph class."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from datetime import datetime, tzinfo
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from . import notations
from .drawing import draw
from .errors import GrammarError, NoParseError, ProgramError, SemGraphError, check_format_version
from .grammar import Grammar
from .notations import Style
from .program import Edge, Kind, Net, Node, Term, Unresolved, UnusedSpan, flatten, stored, to_term

if TYPE_CHECKING:
    import networkx

    from .grammar.application import Functions

FORMAT_VERSION = 2

PARSED = ("optimal", "feasible")
REASONS = {
    "empty": "the text is empty",
    "too_long": "the text is longer than the parser's limit",
    "no_parse": "no well-formed program was found for the text",
    "rejected": "the parser is not sure of any program, or the best is not allowed",
    "incomplete": "the text leaves a required argument open",
}
_FUNQL = Style(notation="funql")
_DEFAULTS = {"text": None, "offset": 0, "confidence": None}


@dataclass(frozen=True, eq=False, repr=False)
class SemGraph:
    """A program as a graph: immutable, hashable, and equal to any with the same meaning.

    Make one with a ``from_`` method. A graph that holds no program is falsy, and its
    ``status`` says why. Any other holds a ``term``, which is a tree, or a ``net``, which is a
    general graph. The remaining fields are set by a parser:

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
    net: Net | None = None
    text: str | None = None
    offset: int = 0
    confidence: float | None = None
    alternatives: tuple[SemGraph, ...] = ()
    missing: tuple[str, ...] = ()
    unresolved: tuple[Unresolved, ...] = ()
    unused_spans: tuple[UnusedSpan, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.term, Term | None):
            raise SemGraphError(f"Read {self.term!r:.80} with `SemGraph.from_text`.")
        if self.term is not None and self.net is not None:
            raise SemGraphError("A graph holds a term or a net, not both.")
        allowed = PARSED if self else REASONS
        if self.status not in allowed:
            raise SemGraphError(f"Expected a status among {list(allowed)}, got {self.status!r}.")

    @cached_property
    def _flat(self) -> tuple[tuple[Node, ...], tuple[Edge, ...]]:
        if self.net is not None:
            return self.net.nodes, self.net.edges
        return ((), ()) if self.term is None else flatten(self.term)

    @cached_property
    def _tree(self) -> Term | None:
        """The program as a term, if it is a tree."""
        try:
            return self.term if self.net is None else to_term(self.net)
        except ProgramError:
            return None

    @property
    def nodes(self) -> tuple[Node, ...]:
        """The nodes. Those of a term come parents first, from the root."""
        return self._flat[0]

    @property
    def edges(self) -> tuple[Edge, ...]:
        return self._flat[1]

    def __bool__(self) -> bool:
        return self.term is not None or self.net is not None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SemGraph):
            return NotImplemented
        if self.net is not None and other.net is not None:
            return self.net == other.net
        return bool(self) == bool(other) and self._tree == other._tree

    def __hash__(self) -> int:
        return hash(self._tree or self.net)

    def __str__(self) -> str:
        """The program in its own notation, or the empty string."""
        return self.to_text() if self else ""

    def __repr__(self) -> str:
        try:
            return f"SemGraph({str(self)!r}, status={self.status!r})"
        except SemGraphError:  # its notation cannot hold it
            return f"SemGraph({self.term or self.net!r}, status={self.status!r})"

    @classmethod
    def from_text(
        cls, text: str, notation: str | None = None, *, grammar: Grammar | None = None
    ) -> SemGraph:
        """Read a program, in the named notation or the one that it seems to be in.

        With a grammar, the program is checked, and its ``unordered`` marks apply.
        """
        program, style = notations.read(text, notation)
        term, net = _checked(program, grammar)
        return cls(term, style, net=net)

    def to_text(self, notation: str | None = None) -> str:
        """Print the program, in the named notation or else its own."""
        own = notation in (None, self.style.notation)
        return notations.write(self._program(), self.style if own else Style(str(notation)))

    def _program(self) -> Term | Net:
        if program := self.term or self.net:
            return program
        raise NoParseError(why_no_program(self))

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

    @classmethod
    def from_penman(cls, text: str, *, grammar: Grammar | None = None) -> SemGraph:
        return cls.from_text(text, "penman", grammar=grammar)

    @classmethod
    def from_cogs(cls, text: str, *, grammar: Grammar | None = None) -> SemGraph:
        return cls.from_text(text, "cogs", grammar=grammar)

    @classmethod
    def from_sparql(cls, text: str, *, grammar: Grammar | None = None) -> SemGraph:
        return cls.from_text(text, "sparql", grammar=grammar)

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

    def to_penman(self) -> str:
        return self.to_text("penman")

    def to_cogs(self) -> str:
        return self.to_text("cogs")

    def to_sparql(self) -> str:
        return self.to_text("sparql")

    def to_dict(self) -> dict[str, Any]:
        """Everything in the graph, as plain data that JSON and msgpack can hold."""
        head = {"version": FORMAT_VERSION, "status": self.status, "style": self.style.to_dict()}
        rest = {
            "text": self.text,
            "offset": self.offset,
            "confidence": self.confidence,
            "alternatives": [graph.to_dict() for graph in self.alternatives],
            "missing": list(self.missing),
            "unresolved": [[slot, text, list(names)] for slot, text, names in self.unresolved],
            "unused_spans": [list(span) for span in self.unused_spans],
        }
        if self.net is not None:
            given = {key: value for key, value in rest.items() if value != _DEFAULTS.get(key, [])}
            return {**head, "net": stored.write_net(self.net), **given}
        nodes = list(map(stored.write_node, self.nodes))
        return {**head, "nodes": nodes, "edges": [dict(vars(edge)) for edge in self.edges], **rest}

    toDict = to_dict  # by this name srsly writes an object as JSON, which ``Doc.to_json`` asks

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], *, grammar: Grammar | None = None) -> SemGraph:
        """Undo ``to_dict``."""
        try:
            check_format_version(data.get("version"), FORMAT_VERSION, "The stored graph")
            stored.check_fields(data)
            term, net = _checked(stored.read_program(data), grammar)
            return cls(
                term,
                Style.from_dict(data["style"]),
                data["status"],
                net=net,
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
        functions: Functions,
        *,
        now: datetime | None = None,
        timezone: str | tzinfo | None = None,
        prefer: Literal["past", "future"] | None = None,
        value_types: Mapping[str, str] | None = None,
    ) -> Any:
        """Check the whole program against these functions, then run it. See docs/execution.md."""
        from .execution import execute

        options = {"now": now, "timezone": timezone, "prefer": prefer, "value_types": value_types}
        return execute(notations.as_term(self._program()), functions, **options)

    async def aexecute(
        self,
        functions: Functions,
        *,
        now: datetime | None = None,
        timezone: str | tzinfo | None = None,
        prefer: Literal["past", "future"] | None = None,
        value_types: Mapping[str, str] | None = None,
    ) -> Any:
        """Like ``execute``, and await each asynchronous call before the next one starts."""
        from .execution import aexecute

        options = {"now": now, "timezone": timezone, "prefer": prefer, "value_types": value_types}
        return await aexecute(notations.as_term(self._program()), functions, **options)

    def to_svg(self) -> str:
        """Draw the graph over its sentence."""
        note, top = "" if self else self.status, self.net.top if self.net else None
        unused = self.unused_spans
        return draw(*self._flat, self.text, unused=unused, note=note, offset=self.offset, top=top)

    _repr_svg_ = to_svg

    def to_networkx(self) -> networkx.MultiDiGraph:
        """Nodes are numbered as in ``nodes``, and have its attributes; edges have ``label``."""
        import networkx

        graph = networkx.MultiDiGraph(status=self.status)
        if self.net is not None:
            graph.graph["top"] = self.net.top
        for index, node in enumerate(self.nodes):
            names = ("concept", "value", "start", "end", "start_char", "end_char", "confidence")
            graph.add_node(index, **{name: getattr(node, name) for name in names})
        for edge in self.edges:
            graph.add_edge(edge.head, edge.child, label=edge.label)
        return graph


def why_no_program(graph: SemGraph) -> str:
    """Say why a graph holds no program."""
    message = f"There is no program ({graph.status}): {REASONS[graph.status]}."
    if graph.missing:
        message += f" Missing: {', '.join(graph.missing)}."
    for slot, text, candidates in graph.unresolved:
        guesses = f" Did you mean {' or '.join(map(repr, candidates))}?" if candidates else ""
        message += f" No single {slot} is called {text!r}.{guesses}"
    return message


def _checked(program: Term | Net | None, grammar: Grammar | None) -> tuple[Term | None, Net | None]:
    """Check a program against a grammar, and give it as the term or the net of a graph."""
    if not isinstance(grammar, Grammar | None):
        raise GrammarError(f"Expected a Grammar, as Grammar.from_file gives, got {grammar!r:.80}.")
    if program is not None and grammar is not None:
        try:
            tree = program if isinstance(program, Term) else to_term(program)
        except ProgramError as error:
            raise GrammarError(f"{error.cause} A grammar describes only trees.") from None
        marked = grammar.mark_unordered(tree)
        # Only a term can keep the order of arguments free.
        if tree is program or any(t.unordered and t.kind is Kind.CALL for t in marked.walk()):
            program = marked
    return (None, program) if isinstance(program, Net) else (program, None)
