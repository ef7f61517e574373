"""The public interface, and what users have stored. A failure here is a broken promise."""

import inspect
import re
from collections import Counter
from datetime import datetime
from importlib.metadata import distribution
from pathlib import Path

import pytest
import spacy
import toy
import toy_amr
import typer.main
from spacy.tokens import DocBin
from spacy.training.initialize import init_nlp

import spacy_semgraph
from spacy_semgraph import Grammar, Router, SemGraph, SemGraphParser, value_types
from spacy_semgraph.cli import semgraph_cli
from spacy_semgraph.pipeline.pairs import read_pairs

API = (Path(__file__).parents[1] / "docs" / "api.md").read_text("utf-8")
V1, V2 = (Path(__file__).parent / "stored" / name for name in ("v1", "v2"))

NOTATIONS = ["funql", "python", "calls", "sexpr", "top", "penman", "cogs", "sparql"]
SIGNATURES = {
    spacy_semgraph: {"make_example": "nlp text program", "parse_chats": "nlp chats now options"},
    value_types: {"resolve": "type_name words context", "Context": "now timezone prefer"},
    SemGraph: {
        **{f"from_{notation}": "text grammar" for notation in NOTATIONS},
        **{f"to_{form}": "self" for form in [*NOTATIONS, "dict", "networkx", "svg"]},
        "from_text": "text notation grammar",
        "to_text": "self notation",
        "from_dict": "data grammar",
        "execute": "self functions now timezone prefer value_types",
        "aexecute": "self functions now timezone prefer value_types",
    },
    Router: {
        "route": "self messages options",
        "aroute": "self messages options",
        "reload": "self model",
    },
    Grammar: {
        "from_text": "text source",
        "from_file": "path",
        "to_text": "self",
        "induce": "pairs",
        "from_functions": "functions",
        "from_json_schema": "tools",
    },
    SemGraphParser: {
        "add_catalog": "self slot phrases",
        "load_catalog": "self path",
        "freeze_mastered": "self dev",
        "warm_up": "self",
        "calibrate": "self dev train",
        "extend": "self examples grammar catalog",
    },
}
READING = "text-column program-column delimiter encoding sheet programs notation"
READING += " empty-is-out-of-scope"
FLAGS = {
    "train": "output dev grammar catalog out-of-scope from preset lang seed gpu-id keep-rows "
    f"skip-bad-rows precision {READING}",
    "parse": "format chats threshold catalog gpu-id",
    "parse-corpus": "output text-column workers threads batch-size threshold address",
    "evaluate": "output errors report against max-broken precision threshold out-of-scope catalog "
    f"gpu-id {READING}",
    "serve": "upstream log shadow threshold check host port timeout max-bytes",
    "convert": f"lang force skip-bad-rows {READING}",
    "check": f"grammar catalog write-grammar lang {READING}",
    "generate": "grammar output rows endpoint model requests responses parser count per-request "
    "workers seed lang",
    "check-gpu": "gpu-id preset",
}
REGISTERED = {
    "architectures": {
        "Parser": "tok2vec hidden_width dropout",
        "BiLSTMEncoder": "width depth dropout",
        "Embedding": "width attrs rows",
        "TransformerEncoder": "name precision mixed_precision revision int8_embeddings layers",
    },
    "misc": {
        "TreeDecoder": "steps work",
        "ScipDecoder": "",
        "FrankWolfeDecoder": "steps",
        "UnconstrainedDecoder": "",
        "TreeAnchorer": "steps",
        "SeparableLoss": "",
        "MatrixTreeLoss": "",
        "SupertagDecoder": "",
        "IndependentArcDecoder": "",
        "JunctionTreeAnchorer": "steps",
        "FactorGraphAnchorer": "steps seconds",
        "GraphLoss": "supertags",
    },
    "scorers": {"Scorer": ""},
    "readers": {"Pairs": "path skip_bad_rows empty_is_out_of_scope"},
    "batchers": {"Batcher": "size window"},
    "callbacks": {"LinearDecay": "warmup_steps", "Finish": "before"},
    "tokenizers": {"Tokenizer": ""},
}


def parameters(function):
    return " ".join(inspect.signature(function).parameters)


def documented(names):
    return all(re.search(rf"`(--|spacy-semgraph\.)?{re.escape(name)}[`(.]", API) for name in names)


def test_the_exported_names():
    errors = "SemGraph Program Grammar Data Model FormatVersion NoParse Execution"
    others = {"make_example", "SemGraph", "Node", "Edge", "Grammar", "SemGraphParser", "Router"}
    others.add("parse_chats")
    assert set(spacy_semgraph.__all__) == others | {f"{name}Error" for name in errors.split()}
    assert set(value_types.__all__) == {
        "Context",
        "Money",
        "Period",
        "ResolutionError",
        "resolve",
        "value_types",
    }
    assert documented(spacy_semgraph.__all__ + value_types.__all__)


@pytest.mark.parametrize("owner", SIGNATURES, ids=lambda owner: owner.__name__)
def test_the_signatures(owner):
    assert {name: parameters(getattr(owner, name)) for name in SIGNATURES[owner]} == SIGNATURES[
        owner
    ]
    assert documented(SIGNATURES[owner])


def test_the_attributes(home):
    graph = home("stop the fan")._.semgraph
    attributes = [
        (
            graph,
            "status nodes edges text offset confidence alternatives missing unresolved "
            "unused_spans",
        ),
        (graph.nodes[0], "concept value confidence start end start_char end_char"),
        (graph.edges[0], "head child label"),
        (home.get_pipe("semgraph"), "grammar labels slots label_data"),
        (home.get_pipe("semgraph").grammar, "types"),
    ]
    for owner, names in attributes:
        assert all(hasattr(owner, name) for name in names.split())
        assert documented(names.split())


def test_the_settings(home):
    settings = (
        "attribute sentences threshold max_length time_budget encoder_rate recombination "
        "model decoder anchorer loss scorer graph_decoder graph_anchorer graph_loss freezing "
        "thesis_only thresholds near_misses"
    )
    assert set(home.get_factory_meta("semgraph").default_config) == set(settings.split())
    initialize, call = "labels grammar catalog positions tidy", "catalogs exclude k threshold"
    call += " now timezone previous asked earlier"
    assert parameters(SemGraphParser.initialize) == f"self get_examples nlp {initialize}"
    assert parameters(SemGraphParser.pipe) == f"self stream batch_size {call}"
    assert documented(f"{settings} {initialize} {call}".split())


@pytest.mark.parametrize("name", FLAGS)
def test_the_flags(name):
    params = typer.main.get_command(semgraph_cli).commands[name].params
    flags = {flag[2:] for param in params for flag in param.opts if flag.startswith("--")}
    assert flags == set(FLAGS[name].split())
    assert documented(flags)


@pytest.mark.parametrize("registry", REGISTERED)
def test_the_registered_functions(registry):
    points = distribution("spacy-semgraph").entry_points.select(group=f"spacy_{registry}")
    expected = {f"spacy-semgraph.{name}.v1": args for name, args in REGISTERED[registry].items()}
    assert {point.name: parameters(point.load()) for point in points} == expected
    assert documented(REGISTERED[registry])


def test_a_model_of_format_1():
    nlp = spacy.load(V1 / "model")
    graphs = [
        doc._.semgraph
        for doc in nlp.pipe(["dim the desk lamp to ten", "stop the telly", "set a timer"])
    ]
    assert [str(graph) for graph in graphs] == [
        "dim(device='desk lamp', level=10)",
        "switch(device='tv', on=False)",
        "",
    ]
    assert graphs[2].missing == ("minutes",)
    stored = DocBin(store_user_data=True).from_disk(V1 / "parsed.spacy").get_docs(nlp.vocab)
    for doc, graph in zip(stored, graphs, strict=True):
        assert doc._.semgraph.confidence == pytest.approx(graph.confidence, abs=1e-3)


def test_a_transformer_model_of_format_1():
    """It has a written grammar, a connective, a catalog and kept rows, all model-written."""
    nlp = spacy.load(V1 / "transformer-model")
    docs = DocBin(store_user_data=True).from_disk(V1 / "transformer.spacy").get_docs(nlp.vocab)
    stored = [doc._.semgraph for doc in docs]
    graphs = [nlp(graph.text)._.semgraph for graph in stored]
    assert list(map(str, graphs)) == [
        "count(all_of(closed(), bugs()))",
        "all_of(open(), features(), assigned_to('u2'))",
        "issue(58)",
        "all_of(bugs(), assigned_to('ana lee'))",
        "",
    ]
    assert graphs == stored
    assert [g.confidence for g in graphs] == pytest.approx([g.confidence for g in stored], abs=1e-3)
    assert nlp.get_pipe("semgraph").threshold == 0


def test_a_parser_of_general_graphs_of_format_1():
    graph = spacy.load(V1 / "graph-model")("Did P2 and P3 paint P1")._.semgraph
    assert str(graph) == "SELECT count ( * ) WHERE { P2 paints P1 . P3 paints P1 }"
    docs = DocBin(store_user_data=True).from_disk(V1 / "graphs.spacy")
    (stored,) = (doc._.semgraph for doc in docs.get_docs(spacy.blank("en").vocab))
    assert stored == graph
    assert [node.start for node in stored.nodes] == [node.start for node in graph.nodes]


def test_docs_of_format_1():
    docs = DocBin(store_user_data=True).from_disk(V1 / "parsed.spacy")
    first, _, last = (doc._.semgraph for doc in docs.get_docs(spacy.blank("en").vocab))
    assert first.to_python() == "dim(device='desk lamp', level=10)"
    assert [(node.start, node.end) for node in first.nodes[1:]] == [(2, 4), (5, 6)]
    assert (len(first.alternatives), last.status) == (2, "incomplete")


def test_a_grammar_and_a_config_of_format_1():
    grammar = Grammar.from_file(V1 / "grammar.txt")
    assert all(SemGraph.from_python(program, grammar=grammar) for _, program in toy.PAIRS)
    rows = V1 / "model" / "rows"
    paths = {
        "train": rows / "train.spacy",
        "dev": rows / "dev.spacy",
        "grammar": V1 / "grammar.txt",
    }
    overrides = {f"paths.{name}": str(path) for name, path in paths.items()}
    nlp = init_nlp(spacy.util.load_config(V1 / "config.cfg", overrides))
    assert nlp.get_pipe("semgraph").grammar.to_text() == grammar.to_text()


CHAT = {
    "now": datetime(2030, 5, 5, 9),
    "previous": SemGraph.from_python("bus(city='Quito', date='2030-05-05', seats=3)"),
}
MAP = "run(query(area(tag('name', '{}'), tag('level', 'city')), find(tag('use', '{}')), want({})), "
MAP += "mode('fast'))"


@pytest.mark.parametrize(
    ("model", "options", "notation", "programs"),
    [
        (  # resolved values, follow-ups, refusal, bounds and a catalog
            "log/model-best",
            CHAT,
            "python",
            ["weather(city='New York')", "bus(city='Quito', date='2030-05-10', seats=3)", None],
        ),
        (  # idioms, outlines, a cut encoder and its embeddings as bytes
            "transformer-model",
            {},
            "funql",
            [MAP.format("Riga", "bar", "count()"), MAP.format("Oslo", "movies", "key('label')")],
        ),
        (  # names of several words, lemmas and a catalog
            "graph-model",
            {},
            "penman",
            [
                toy_amr.command("city", "the big apple", "today", value="New York")[1],
                toy_amr.command("person", "Ines Soto", "three times")[1],
            ],
        ),
    ],
    ids=["log", "transformer", "graph"],
)
def test_the_models_and_docs_of_format_2(request, model, options, notation, programs):
    """They were trained on model-written rows."""
    nlp = spacy.load(V2 / model)
    docs = DocBin(store_user_data=True).from_disk(V2 / f"{request.node.callspec.id}.spacy")
    for doc, program in zip(docs.get_docs(nlp.vocab), programs, strict=True):
        stored, graph = (
            doc._.semgraph,
            nlp(doc.text, component_cfg={"semgraph": options})._.semgraph,
        )
        if program is None:
            assert stored.status == graph.status == "rejected"
            assert stored.alternatives and stored.unused_spans == graph.unused_spans != ()
        else:
            assert stored == graph == SemGraph.from_text(program, notation)
        assert graph.confidence == pytest.approx(stored.confidence, abs=1e-3)


def test_the_thresholds_grammar_and_rows_of_format_2():
    parser = spacy.load(V2 / "log" / "model-best").get_pipe("semgraph")
    assert (parser.threshold, parser.thresholds) == (1e-6, {"weather": pytest.approx(0.6)})
    text = (V2 / "grammar.txt").read_text("utf-8")
    assert Grammar.from_text(text).to_text() == parser.grammar.to_text() == text
    rows = [row for path in (V2 / "log").glob("rows/*/*.spacy") for row in read_pairs(path).rows]
    assert Counter(row.kind for row in rows) == {"first": 40, "follow-up": 45, "no call": 25}
