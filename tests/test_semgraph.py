"""The public graph class."""

import copy
import json
import os
import pickle
from contextlib import suppress
from dataclasses import FrozenInstanceError, replace
from pathlib import Path

import pytest
import srsly

import spacy_semgraph
from spacy_semgraph import SemGraph
from spacy_semgraph.errors import (
    FormatVersionError,
    GrammarError,
    NoParseError,
    ProgramError,
    SemGraphError,
)
from spacy_semgraph.grammar import Grammar
from spacy_semgraph.notations import anchor_cogs
from spacy_semgraph.program import MAX_DEPTH, Anchor, Unresolved, UnusedSpan

PLAIN = SemGraph.from_python("go('oslo', 2, by=[train(), True], opts={'max': 1.5})")
PARSED = replace(
    PLAIN,
    term=replace(PLAIN.term, anchor=Anchor(3, 5, 1, 2), confidence=0.5),
    text="go now",
    offset=3,
    confidence=0.25,
    alternatives=(SemGraph.from_python("a(); b()"),),
    missing=("day",),
    unresolved=(Unresolved("city", "olso", ("oslo",)),),
    unused_spans=(UnusedSpan("now", 2, 3, 6, 9),),
)
EMPTY = replace(PARSED, term=None, status="incomplete")
WANT = SemGraph.from_penman("(w / want :ARG0 (c / cat :quant 2) :ARG1 (n / nap :ARG0 c))")
NAP = SemGraph.from_cogs("* cat(x_1); nap.agent(x_2, x_1)")
NAP = replace(NAP, net=anchor_cogs(NAP.net, "A cat naps"), text="A cat naps", confidence=0.0)
DEEP = SemGraph.from_funql("f(" * (MAX_DEPTH - 1) + "x" + ")" * (MAX_DEPTH - 1))


def test_equality_compares_meaning():
    same = SemGraph.from_python('go("oslo", 2.0, opts={"max": 1.50}, by=[train(), True])')
    assert same == PLAIN == PARSED and len({same, PLAIN, PARSED}) == 1
    programs = ["f(a, b)", "f(b, a)", "f(a, k=b)", "f('a', b)", "f(a(), b)", "f(1)", "f('1')"]
    assert len(set(map(SemGraph.from_python, programs))) == len(programs)
    assert PLAIN not in (EMPTY, str(PLAIN), None)


def test_a_grammar_frees_the_order():
    grammar = Grammar.from_text("all(symbol+) -> T unordered\nf(T, symbol) -> T")
    free = SemGraph.from_funql("f(all(a, a, b), c)", grammar=grammar)
    other = SemGraph.from_funql("f(all(b, a, a), c)")
    assert free == other and other == free and hash(free) == hash(other)
    assert SemGraph.from_dict(free.to_dict()) == other
    assert free != SemGraph.from_funql("f(all(a, b, b), c)")
    with pytest.raises(GrammarError):
        SemGraph.from_funql("f(c, all(a))", grammar=grammar)


def test_graphs_are_immutable():
    for part, name in [(PLAIN, "status"), (PLAIN.nodes[0], "concept"), (PLAIN.edges[0], "head")]:
        with pytest.raises(FrozenInstanceError):
            setattr(part, name, None)


def test_nodes_edges_and_networkx():
    assert [node.value for node in PLAIN.nodes] == ["oslo", 2, None, None, True, None, 1.5]
    assert [edge.label for edge in PLAIN.edges] == ["1", "by", "0", "1", "opts", "max"]
    graph = PARSED.to_networkx()
    assert (graph.nodes[0]["concept"], graph.nodes[0]["start"]) == ("go", 1)
    assert set(graph.edges(data="label")) == {(e.head, e.child, e.label) for e in PLAIN.edges}


def test_a_whole_number_may_have_any_number_of_leading_zeros():
    assert SemGraph.from_funql(f"f({'0' * 5000}7)").nodes[0].value == 7


@pytest.mark.parametrize("graph", [PLAIN, PARSED, EMPTY, DEEP], ids=range(4))
def test_storage_keeps_everything(graph):
    data = graph.to_dict()
    for again in (
        pickle.loads(pickle.dumps(graph)),
        SemGraph.from_dict(json.loads(json.dumps(data))),
        SemGraph.from_dict(srsly.msgpack_loads(srsly.msgpack_dumps(data), use_list=False)),
    ):
        assert again == graph and again.to_dict() == data and str(again) == str(graph)


def test_newer_data_is_refused():
    with pytest.raises(FormatVersionError):
        SemGraph.from_dict({"version": 3})


def paths(data):
    keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    for key in keys:
        yield (key,)
        yield from ((key, *rest) for rest in paths(data[key]))


@pytest.mark.parametrize("original", [PARSED, WANT, NAP], ids=["term", "net", "anchored net"])
def test_damaged_data_is_refused_or_gives_a_working_graph(original):
    whole, read, printed, refused = original.to_dict(), 0, 0, 0
    for *way, key in paths({**whole, "alternatives": []}):
        for junk in (None, -1, 99, 1.5, "x", "list", "number", "1e-" + "9" * 30, [], {"a": 1}):
            data = part = copy.deepcopy(whole)
            for step in way:
                part = part[step]
            part[key] = junk
            try:
                graph = SemGraph.from_dict(data)
            except SemGraphError:
                refused += 1
                continue
            read += 1
            assert graph in {SemGraph.from_dict(graph.to_dict())}
            assert len(graph.to_networkx()) == len(graph.nodes)
            assert graph.to_svg().startswith("<svg")
            with suppress(ProgramError):  # no notation holds every graph
                printed += bool(str(graph) and graph.to_penman())
    assert refused > read >= printed > 0.9 * read > 20


def test_shuffled_edges_do_not_change_the_meaning_in_silence():
    data = SemGraph.from_python("minus(a(), b())").to_dict()
    with pytest.raises(SemGraphError, match="in order"):
        SemGraph.from_dict({**data, "edges": data["edges"][::-1]})


def test_an_empty_graph_says_why():
    assert not EMPTY and (EMPTY.nodes, EMPTY.edges, str(EMPTY)) == ((), (), "")
    assert not EMPTY.to_networkx() and "incomplete" in repr(EMPTY)
    for use in (EMPTY.to_funql, EMPTY.to_calls, lambda: EMPTY.execute({})):
        with pytest.raises(NoParseError, match=r"incomplete.*Missing: day.*Did you mean 'oslo'"):
            use()
    with pytest.raises(SemGraphError, match="status"):
        SemGraph(None)


def test_geoquery():
    folder = Path(os.environ.get("SEMGRAPH_DATA", ""), "geoquery", "funql")
    if not folder.exists():
        pytest.skip("SEMGRAPH_DATA does not name a folder with GeoQuery")
    files = [folder / f"{part}.json" for part in ("train", "dev", "test")]
    programs = [row["program"] for file in files for row in srsly.read_jsonl(file)]
    package = Path(spacy_semgraph.__file__).parent
    grammar = Grammar.from_file(package / "corpora" / "geoquery" / "grammar.txt")
    refused = 0
    for graph in map(SemGraph.from_funql, programs):
        assert SemGraph.from_funql(SemGraph.from_dict(graph.to_dict()).to_funql()) == graph
        try:
            grammar.derive(graph.term)
        except GrammarError:
            refused += 1
    assert (len(programs), refused) == (880, 2)
