"""``Doc._.semgraph`` and ``Span._.semgraph``, kept in ``Doc.user_data`` as plain data."""

import re
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..errors import ProgramError, SemGraphError
from ..notations import anchor_cogs, anchor_top
from ..program import Anchor, Net, Node, Term, UnusedSpan
from ..semgraph import SemGraph
from ..text import Background, hashed
from .reader import Reader

ATTRIBUTE = "semgraph"
_STAMP, _BACKGROUND = "text_hash", "spacy_semgraph.background.chat"
_NO_BACKGROUND = Background()
OUT_OF_SCOPE = SemGraph(None, status="rejected")
"""The gold graph of a sentence that has no program."""


def register_attribute(attribute: str) -> None:
    if not attribute.isidentifier():
        raise SemGraphError(f"The attribute {attribute!r} is not a valid Python name.")
    getter, setter = (
        partial(get_graph, attribute=attribute),
        partial(set_graph, attribute=attribute),
    )
    Doc.set_extension(attribute, getter=getter, setter=setter, force=True)
    Span.set_extension(attribute, getter=partial(get_span_graph, attribute=attribute), force=True)


def get_graph(doc: Doc, attribute: str = ATTRIBUTE) -> SemGraph | None:
    data = doc.user_data.get(f"spacy_semgraph.{attribute}")
    return None if data is None else _read(data, doc[:])


def set_graph(
    doc: Doc, graph: SemGraph | dict[str, Any] | None, attribute: str = ATTRIBUTE
) -> None:
    if isinstance(graph, dict):  # as ``Doc.from_json`` gives it
        graph = SemGraph.from_dict(graph)
    if not isinstance(graph, SemGraph | None):
        raise SemGraphError(f"Doc._.{attribute} takes a SemGraph, not a {type(graph).__name__}.")
    key = f"spacy_semgraph.{attribute}"
    doc.user_data.pop(f"{key}.sentences", None)
    doc.user_data.pop(key, None)
    if graph is not None:
        doc.user_data[key] = _write(graph, doc[:])


def get_span_graph(span: Span, attribute: str = ATTRIBUTE) -> SemGraph | None:
    """The graph of a sentence that was parsed on its own, or of the whole doc."""
    stored = span.doc.user_data.get(f"spacy_semgraph.{attribute}.sentences", ())
    at = bisect_left(stored, span.start_char, key=lambda entry: entry[0])
    for start_char, end_char, data in stored[at : at + 1]:
        if (start_char, end_char) == (span.start_char, span.end_char):
            return _read(data, span)
    return get_graph(span.doc, attribute) if len(span) == len(span.doc) else None


def set_sentence_graphs(doc: Doc, graphs: Sequence[tuple[Span, SemGraph]], attribute: str) -> None:
    doc.user_data[f"spacy_semgraph.{attribute}.sentences"] = [
        (span.start_char, span.end_char, _write(graph, span)) for span, graph in graphs
    ]


def get_background(doc: Doc) -> Background:
    """When the doc's text was said, and after what."""
    if not (data := doc.user_data.get(_BACKGROUND)):
        return _NO_BACKGROUND
    now, previous = data["now"], data["previous"]
    read = {
        "now": now and (datetime if "T" in now else date).fromisoformat(now),
        "previous": previous and SemGraph.from_dict(previous).term,
        "told": frozenset(data["told"]),
    }
    return Background(**data | read)


def set_background(doc: Doc, background: Background) -> None:
    if background:
        now, previous = background.now, background.previous
        doc.user_data[_BACKGROUND] = vars(background) | {
            "now": now and now.isoformat(),
            "timezone": background.timezone or getattr(getattr(now, "tzinfo", None), "key", None),
            "previous": previous and SemGraph(previous).to_dict(),
            "told": sorted(background.told),
        }


def get_gold(example: Example, attribute: str = ATTRIBUTE) -> SemGraph | None:
    """The reference's graph under a parser's own attribute, or else under the usual one."""
    own = get_graph(example.reference, attribute)
    return get_graph(example.reference) if own is None else own


def _write(graph: SemGraph, span: Span) -> dict[str, Any]:
    return graph.to_dict() | {_STAMP: hashed(span.text.rstrip())}


def _read(data: Mapping[str, Any], span: Span) -> SemGraph | None:
    """A stored graph, with token indices that hold for the doc's tokens as they are now."""
    doc = span.doc
    text, offset = (doc.text, 0) if len(span) == len(doc) else (span.text, span.start_char)
    if data.get(_STAMP) not in (None, hashed(text.rstrip())):
        return None  # spaCy copies user data into docs of other texts, as in ``Span.as_doc``

    def tokens(start_char: int, end_char: int) -> tuple[Any, Any]:
        found = doc.char_span(start_char, end_char, alignment_mode="expand")
        return (found.start, found.end) if found else (None, None)

    def on_tokens(term: Term) -> Term:
        anchor = term.anchor and Anchor(*term.anchor[:2], *tokens(*term.anchor[:2]))
        return replace(term, args=tuple(map(on_tokens, term.args)), anchor=anchor)

    def node_on_tokens(node: Node) -> Node:
        if node.start_char is None or node.end_char is None:
            return node
        start, end = tokens(node.start_char, node.end_char)
        return (
            node if (start, end) == (node.start, node.end) else replace(node, start=start, end=end)
        )

    def net_on_tokens(net: Net) -> Net:
        return replace(net, nodes=tuple(map(node_on_tokens, net.nodes)))

    def in_doc(graph: SemGraph) -> SemGraph:
        return replace(
            graph,
            term=graph.term and on_tokens(graph.term),
            net=graph.net and net_on_tokens(graph.net),
            text=text,
            offset=offset,
            alternatives=tuple(map(in_doc, graph.alternatives)),
            unused_spans=tuple(
                UnusedSpan(text[a - offset : b - offset], *tokens(a, b), a, b)
                for *_, a, b in graph.unused_spans
            ),
        )

    return in_doc(SemGraph.from_dict(data))


def read_program(text: str, program: str, notation: str | None = None) -> SemGraph:
    """Read the program of a sentence, with the anchors that its notation gives."""
    graph = SemGraph.from_text(program, notation)
    if "\\" in program:  # an escape may give half of a character, which no file can store
        names = [f"{node.concept}{node.literal}" for node in graph.nodes]
        names += [str(edge.label) for edge in graph.edges]
        if found := re.search("[\ud800-\udfff]", "".join(names)):
            raise ProgramError(f"The program holds U+{ord(found[0]):04X}, which is not text.")
    if graph.style.notation == "top":
        return replace(graph, term=anchor_top(program, text))
    if graph.net is not None and graph.style.notation == "cogs":
        return replace(graph, net=anchor_cogs(graph.net, text))
    return graph


def make_example(nlp: Language, text: str, program: str | SemGraph | None) -> Example:
    """Pair a sentence with its program, in any notation. None marks it as out of scope."""
    make_doc = _doc_maker(nlp)
    reference = make_doc(text)
    graph = read_program(text, program) if isinstance(program, str) else program
    set_graph(reference, OUT_OF_SCOPE if graph is None else graph)
    return Example(make_doc(text), reference)


def _doc_maker(nlp: Language) -> Callable[[str], Doc]:
    """Where no other component needs them, the words stay out of the vocabulary that is saved."""
    pipes = (pipe for _, pipe in nlp.components if not isinstance(pipe, Sentencizer))
    readers = [getattr(pipe, "reader", None) for pipe in pipes]
    own = [r.tokenizer for r in readers if isinstance(r, Reader) and r.tokenizer is not None]
    return own[0] if own and len(own) == len(readers) else nlp.make_doc
