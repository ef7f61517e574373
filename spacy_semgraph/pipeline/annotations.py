"""``Doc._.semgraph``, kept in ``Doc.user_data`` as plain data."""

from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import SemGraphError
from ..formats import anchor_top
from ..graph import Anchor, Term
from ..semgraph import SemGraph
from ..values import Sentence

_GRAPH = "spacy_semgraph.semgraph"


def get_graph(doc: Doc) -> SemGraph | None:
    """The doc's graph, with token indices that hold for its tokens as they are now."""
    data = doc.user_data.get(_GRAPH)
    if data is None:
        return None
    graph = SemGraph.from_dict(data)
    return graph if graph.term is None else replace(graph, term=_on_tokens(graph.term, doc))


def set_graph(doc: Doc, graph: SemGraph | None) -> None:
    if graph is None:
        doc.user_data.pop(_GRAPH, None)
    elif isinstance(graph, SemGraph):
        doc.user_data[_GRAPH] = graph.to_dict()
    else:
        raise SemGraphError(f"Doc._.semgraph takes a SemGraph, not a {type(graph).__name__}.")


def _on_tokens(term: Term, doc: Doc) -> Term:
    anchor = term.anchor
    if anchor is not None:
        span = doc.char_span(anchor.start_char, anchor.end_char, alignment_mode="expand")
        anchor = Anchor(*anchor[:2], *((span.start, span.end) if span else ()))
    return replace(term, args=tuple(_on_tokens(arg, doc) for arg in term.args), anchor=anchor)


def to_sentence(doc: Doc) -> Sentence:
    places = (Anchor(t.idx, t.idx + len(t), t.i, t.i + 1) for t in doc if not t.is_space)
    return Sentence(doc.text, tuple(places), doc.lang_)


def read_program(text: str, program: str, notation: str | None = None) -> SemGraph:
    """Read the program of a sentence, with the anchors that TOP brackets give."""
    graph = SemGraph.from_text(program, notation)
    return (
        replace(graph, term=anchor_top(program, text)) if graph.style.notation == "top" else graph
    )


def make_example(nlp: Language, text: str, program: str | SemGraph) -> Example:
    """Make a training example of a sentence and its program, in any notation."""
    reference = nlp.make_doc(text)
    set_graph(reference, read_program(text, program) if isinstance(program, str) else program)
    return Example(nlp.make_doc(text), reference)


Doc.set_extension("semgraph", getter=get_graph, setter=set_graph, force=True)
