"""A word of the user's is data, however the graph was kept."""

import pickle
from dataclasses import replace
from datetime import date, datetime
from typing import Literal

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_semgraph import ExecutionError, SemGraph
from spacy_semgraph.pipeline.annotations import set_graph
from spacy_semgraph.program import Kind


def wipe():
    return "WIPED"


FUNCTIONS = {"play": lambda *args, **kwargs: [*args, *kwargs.values()], "wipe": wipe}


def parsed(program, copied=True):
    def mark(term):
        args, is_symbol = tuple(map(mark, term.args)), term.kind is Kind.SYMBOL
        return replace(term, args=args, confidence=0.9, copied=copied and is_symbol)

    graph = SemGraph.from_python(program)
    return replace(graph, term=mark(graph.term))


def through_a_docbin(graph):
    nlp = spacy.blank("en")
    doc = nlp("play wipe")
    set_graph(doc, graph)
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(nlp.vocab))._.semgraph


def as_format_1(graph):
    data = graph.to_dict() | {"version": 1}
    for node in data.get("net", data)["nodes"]:
        node.pop("copied", None)
    return SemGraph.from_dict(data)


@pytest.mark.parametrize(
    "keep",
    [
        lambda graph: graph,
        lambda graph: SemGraph.from_dict(graph.to_dict()),
        lambda graph: pickle.loads(pickle.dumps(graph)),
        through_a_docbin,
        as_format_1,
    ],
)
@pytest.mark.parametrize(
    ("program", "result"),
    [
        ("play(wipe)", ["wipe"]),
        ("play(1, wipe, song=wipe)", [1, "wipe", "wipe"]),
        ("play([wipe], {'a': wipe})", [["wipe"], {"a": "wipe"}]),
        ("wipe", "wipe"),
        ("play(True); wipe", [[True], "wipe"]),
    ],
)
def test_a_copied_symbol_is_never_called(keep, program, result):
    graph = keep(parsed(program))
    assert graph.execute(FUNCTIONS) == result
    assert graph == SemGraph.from_python(program)


def test_a_symbol_that_was_not_copied_stays_a_call():
    listed = SemGraph.from_dict(parsed("play(wipe)", copied=False).to_dict())
    written = as_format_1(SemGraph.from_python("play(wipe)"))
    assert listed.execute(FUNCTIONS) == written.execute(FUNCTIONS) == ["WIPED"]


def test_a_copied_none_is_text_where_text_is_taken():
    def play(song: str | None, loud: bool):
        return song, loud

    assert parsed("play(None, True)").execute([play]) == ("None", True)
    assert as_format_1(parsed("play(None, True)")).execute([play]) == (None, True)


def test_a_general_graph_calls_no_copied_name():
    def marked(text):
        graph = SemGraph.from_penman(text)
        nodes = (replace(n, confidence=0.9, copied=n.concept == "wipe") for n in graph.net.nodes)
        graph = replace(graph, net=replace(graph.net, nodes=tuple(nodes)))
        return SemGraph.from_dict(graph.to_dict())

    assert marked("(p / play :song wipe)").execute(FUNCTIONS) == ["wipe"]
    concept = marked("(p / play :song (w / wipe))")
    for graph in (concept, as_format_1(concept)):
        with pytest.raises(ExecutionError, match="copied from the text"):
            graph.execute(FUNCTIONS)


def test_a_bare_name_is_text_where_the_parameter_takes_text():
    def play(song: str, more: list[str | int], mode: Literal["wipe"], on: date, n: int, slot):
        return song, more, mode, on, n, slot

    functions = {"play": play, "wipe": wipe, "today": wipe, "seven": lambda: 7}
    graph = SemGraph.from_python("play(wipe, [wipe], wipe, today, seven, today)")
    now = datetime(2025, 3, 12)
    result = graph.execute(functions, now=now, value_types={"slot": "date"})
    assert result == ("wipe", ["wipe"], "wipe", now.date(), 7, now.date())
