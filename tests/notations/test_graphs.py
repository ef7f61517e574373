"""The notations for general graphs."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import penman
import pytest

from spacy_semgraph.errors import ProgramError
from spacy_semgraph.notations import (
    GRAPH_NOTATIONS,
    Style,
    anchor_cogs,
    detect,
    looks_like_program,
    read,
    write,
)
from spacy_semgraph.program import LEAF_KINDS, MAX_DEPTH, Edge, Kind, Net, Node, plain_node

PRINTED = {
    "penman": [
        '(w / want-01 :ARG0 (c / cat :name "Mr \\"T\\"") :ARG1 (n / nap :ARG0 c :polarity -))',
        "(r / rope :consist-of (h / hemp) :consist-of-of (n / net :quant 3 :mod n))",
        "(c2 / cat :mod c)",
    ],
    "cogs": [
        "* yak ( x _ 1 ) ; * hut ( x _ 4 ) ; yak . nmod . in ( x _ 1 , x _ 4 ) AND "
        "lend . recipient ( x _ 5 , Ines ) AND lend . agent ( x _ 5 , x _ 1 )",
        "yak ( x _ 1 ) AND yak . nmod ( x _ 1 , x _ 3 ) AND hum . agent ( x _ 3 , x _ 1 )",
        "mend . agent ( x _ 1 , ? )",
        "* yak ( x _ 1 )",
        "LAMBDA a . yak ( a )",
        "LAMBDA a . LAMBDA b . LAMBDA e . mend . agent ( e , b ) AND mend . theme ( e , a )",
    ],
    "sparql": [
        "SELECT DISTINCT ?x0 WHERE { ?x0 ^ns:a.b/ns:c|ns:d ?x1 . ?x0 a cook . ?x1 likes ?x1 }",
        "SELECT count ( * ) WHERE { FILTER ( M0 != M1 ) . FILTER ( M0 != M1 ) . M0 met M1 }",
        'SELECT count(*) WHERE { ?x0 <urn:age> -1.5 . ?x0 ns:name "a . }" }',
    ],
}
PIECES = [*"\"'\\()/:~#.,;*{}?! \n\0\u2028\udc80é1aex", "-of", "consist", "x_1", "x _ 2", "AND"]
PIECES += ["LAMBDA", "LAMBDA.0", "det", "self", "FILTER", "!=", "~e.1", "\\u0041", "1e999", "<a>"]


def noise(rng):
    return "".join(rng.choices(PIECES, k=rng.choice([0, 1, 1, 1, 1, 2, 2, 3])))


def triples(text, notation=None):
    net = read(text, notation)[0]
    names = [node.concept for node in net.nodes]
    return sorted(f"{names[edge.head]} {edge.label} {names[edge.child]}" for edge in net.edges)


@pytest.mark.parametrize(("notation", "text"), [(n, t) for n in PRINTED for t in PRINTED[n]])
def test_text_is_recognised_and_printed_back(notation, text):
    assert looks_like_program(text) and detect([text]) == notation
    assert write(*read(text)) == text


@pytest.mark.parametrize(
    ("text", "notation"),
    [
        ("# ::snt nap\n(n/nap\n  :ARG0 (c/cat))", "penman"),
        ("(node / nap :ARG0 c)", "penman"),
        ("(xv0/want-01 :ARG0 (xv1/boy))", "penman"),
        ("(xv0/rain-01)", "penman"),
        ("(xv0/and :op1 (xv1/boy))", "penman"),
        ("(xv0/boy :mod (xv1/tall))", "penman"),
        ("# ::snt boy\n(root/boy)", "penman"),
        ("(base64/encode :text (str/upper a))", "sexpr"),
        ("select ( count ( x ) )", "funql"),
        ("select song from list(x)", "funql"),
        ("delete from list(x)", "funql"),
        ("(/ 1 2)", "sexpr"),
        ("(reduce / xs)", "sexpr"),
        ("(str/join :sep a)", "sexpr"),
        ("mend.agent(x_1, Ines)", "cogs"),
        ("math.add(x_1, x_2)", "funql"),
        ("select(count(x))", "funql"),
    ],
)
def test_lookalikes(text, notation):
    assert read(text)[1].notation == notation


@pytest.mark.parametrize(
    "text",
    [
        "PREFIX ex: <urn:ex> SELECT DISTINCT ?x WHERE { ?x a ex:lamp }",
        "prefix : <urn:ex>\nselect ?x where { ?x a :lamp }",
        "BASE <urn:ex> SELECT * { ?x a ?y }",
        "ASK WHERE { M0 met M1 }",
        "CONSTRUCT { ?x a b } WHERE { ?x a c }",
        "DESCRIBE <urn:ex>",
        "SELECT (COUNT(DISTINCT ?x) AS ?n) WHERE { ?x a lamp }",
        "SELECT DISTINCT COUNT(?x) WHERE { ?x a lamp }",
        "SELECT ?x FROM <urn:g> WHERE { ?x a lamp }",
    ],
)
def test_other_sparql_is_refused_by_name(text):
    with pytest.raises(ProgramError, match="subset of SPARQL"):
        read(text)


@pytest.mark.parametrize("notation", [None, "funql", "sparql"])
@pytest.mark.parametrize(
    "text",
    [
        "SELECT name FROM users",
        "SELECT count(*) FROM users",
        "select max(age), name\nfrom users;",
        "SELECT name FROM users WHERE id IN (1, 2)",
        "select name from users where id in (1, 2)",
        "select name from (select name from users)",
        "INSERT INTO users VALUES (1)",
        "update users set age = 3",
        "DELETE FROM users",
        "WITH a AS (SELECT 1) SELECT * FROM a",
    ],
)
def test_sql_is_refused_by_name(text, notation):
    with pytest.raises(ProgramError, match="SQL is not read"):
        read(text, notation)


def test_penman_roles_and_constants():
    text = '(c / cat~e.1 :ARG0-of~e.2 (n / nap :mod - :neg -) :consist-of (f / fur) :op1 "c~1") # .'
    assert triples(text, "penman") == [
        "cat consist-of fur",
        "cat op1 c~1",
        "nap ARG0 cat",
        "nap mod -",
        "nap neg -",
    ]
    net = read(text, "penman")[0]
    assert (net.top, len(net.nodes)) == (0, 6)


def test_penman_writes_constants_that_are_shared_as_variables():
    net = read("hope.agent(x_1, Ines) AND hope.xcomp(x_1, x_3) AND hum.agent(x_3, Ines)")[0]
    assert write(net, Style("penman")) == "(h / hope :agent (i / Ines) :xcomp (h2 / hum :agent i))"


def test_penman_depth():
    def chain(size, *more):
        edges = (*(Edge(i, i + 1, "r") for i in range(size - 1)), *more)
        return Net((plain_node("f"),) * size, edges, 0)

    for net in (chain(MAX_DEPTH), chain(150, Edge(149, 0, "r"))):
        assert read(write(net, Style("penman")))[0] == net
    with pytest.raises(ProgramError, match="nested"):
        write(chain(MAX_DEPTH + 1), Style("penman"))
    with pytest.raises(ProgramError, match="nested"):
        read("".join(f"(a{i} / f :r " for i in range(3000)))


def test_cogs_nodes():
    text = "* yak(x_1); hope.agent(x_2, Ines) AND hope.xcomp(x_2, x_4) AND hum.agent(x_4, Ines)"
    assert triples(text) == ["hope agent Ines", "hope xcomp hum", "hum agent Ines", "yak det *"]
    net = anchor_cogs(read(text)[0], "a  yak hoped to hum")
    places = [(node.start, node.start_char, node.end_char) for node in net.nodes]
    assert places == [(1, 3, 6), (2, 7, 12), (4, 16, 19), (None,) * 3, (None,) * 3]
    with pytest.raises(ProgramError, match=r"x _ 4 .* past the end"):
        anchor_cogs(net, "a yak hoped to")


def test_cogs_primitives():
    assert triples(PRINTED["cogs"][-1]) == [
        "mend agent LAMBDA.1",
        "mend self LAMBDA.2",
        "mend theme LAMBDA.0",
    ]
    assert detect(["Ines", "Omar", PRINTED["cogs"][0]]) == "cogs"
    assert write(*read("Ines", "cogs")) == "Ines"


def test_cogs_is_ordered_and_numbered_by_anchors():
    name = replace(plain_node("Ines", Kind.SYMBOL), start=0)
    nodes = (Node(concept="yak", start=3), Node(concept="feed", start=1), name)
    net = Net(nodes, (Edge(1, 0, "theme"), Edge(1, 2, "agent")))
    expected = "feed . agent ( x _ 1 , Ines ) AND feed . theme ( x _ 1 , x _ 3 ) AND yak ( x _ 3 )"
    assert write(net, Style("cogs")) == expected
    crowded = replace(net, nodes=(replace(nodes[0], start=1), *nodes[1:]))
    assert write(crowded, Style("cogs")).startswith("yak ( x _ 0 ) AND feed . agent ( x _ 1 ,")


def test_sparql_is_renamed_and_sorted():
    text = "select distinct ?who where {\n?a ns:b ?who.\n?who ns:c 'x' FILTER(?a!=?who)\n}"
    assert triples(text) == ["select ns:c x", "var != select", "var ns:b select"]
    expected = 'SELECT DISTINCT ?x0 WHERE { ?x0 ns:c "x" . ?x1 ns:b ?x0 . FILTER ( ?x1 != ?x0 ) }'
    assert write(*read(text)) == expected
    net = Net((Node(concept="var", start=4), Node(concept="var", start=2)), (Edge(0, 1, "r"),))
    assert write(net, Style("sparql")) == "SELECT count ( * ) WHERE { ?x1 r ?x0 }"


@pytest.mark.parametrize(
    ("notation", "text", "message"),
    [
        ("penman", "(a / f :r (b / g)", "never closed"),
        ("penman", '(a / f :r "b)', "string is never closed"),
        ("penman", "(a / f) (b / g)", "the end of the graph"),
        ("penman", "(a / f :r)", "the value of the role"),
        ("penman", "(a / :r b)", "a concept"),
        ("penman", "(a / f :r (a / g))", "already has a concept"),
        ("cogs", "hum . agent ( x _ 1 , x _ 0 )", "what x _ 0 is"),
        ("cogs", "yak ( x _ 1 ) AND hut ( x _ 1 )", "already 'yak'"),
        ("cogs", "hum . agent ( x _ 1 )", "two arguments"),
        ("cogs", "yak ( Ines )", "not a variable"),
        ("cogs", "LAMBDA a . LAMBDA a . yak ( a )", "bound twice"),
        ("sparql", "SELECT ?a ?b WHERE { ?a r ?b }", "must start with"),
        ("sparql", "SELECT count(*) WHERE { ?a ?r ?b }", "No other SPARQL"),
        ("sparql", "SELECT count(*) WHERE { ?a r ?b . OPTIONAL { ?a s ?b } }", "No other SPARQL"),
        ("sparql", "SELECT count(*) WHERE { ?a r ?b . FILTER ( ?a < 3 ) }", "No other SPARQL"),
        ("sparql", "SELECT count(*) WHERE { ?a r ?b } LIMIT 1", "the end of the query"),
        ("sparql", "SELECT count(*) WHERE { ?a r ?b", "never closed"),
    ],
)
def test_faults(notation, text, message, caplog):
    with pytest.raises(ProgramError, match=message):
        read(text, notation)
    assert not caplog.records


@pytest.mark.parametrize("notation", GRAPH_NOTATIONS)
@pytest.mark.parametrize(
    "net",
    [
        Net((), ()),
        Net((plain_node("var"),), (Edge(0, 1, "r"),)),
        Net((Node(concept="var", literal="x"),), ()),
        Net((plain_node("var"), plain_node("Ines", Kind.SYMBOL)), ()),
    ],
)
def test_nets_that_nothing_holds(notation, net):
    with pytest.raises(ProgramError):
        write(net, Style(notation))


@pytest.mark.parametrize("notation", GRAPH_NOTATIONS)
def test_any_net_survives_or_is_refused(notation, caplog):
    rng = random.Random(0)
    written = 0
    for _ in range(1500):
        size = rng.randint(1, 4)
        nodes = [plain_node("var" if notation == "sparql" else noise(rng)) for _ in range(size)]
        edges = [Edge(*rng.choices(range(size), k=2), noise(rng)) for _ in range(size)]
        # Each on one edge and spelled differently, as all the notations agree on such constants.
        for text in sorted({noise(rng) for _ in range(rng.randint(0, 2))} - {"*", "LAMBDA.0"}):
            edges.append(Edge(rng.randrange(size), len(nodes), noise(rng)))
            nodes.append(plain_node(text, rng.choice(LEAF_KINDS)))
        net = Net(tuple(nodes), tuple(edges), rng.randrange(size) if notation == "penman" else None)
        try:
            text = write(net, Style(notation))
        except ProgramError:
            continue
        written += 1
        assert text.encode().decode().splitlines() == [text]
        assert read(text, notation)[0] == net, text
        if notation == "penman":
            assert len(penman.parse(text).nodes()) == size
    assert written > 30 and not caplog.records


@pytest.mark.parametrize("notation", GRAPH_NOTATIONS)
def test_damaged_text_is_read_or_refused(notation, caplog):
    rng, outcomes = random.Random(1), Counter()
    for _ in range(3000):
        text = rng.choice(PRINTED[notation])
        for _ in range(rng.randint(1, 2)):
            start = rng.randrange(len(text) + 1)
            text = text[:start] + noise(rng) + text[start + rng.choice([0, 1, 5, 200]) :]
        looks_like_program(text)
        try:
            net, style = read(text, notation)
        except ProgramError as error:
            assert error.text == text and 0 <= error.offset <= len(text)
            outcomes["refused"] += 1
            continue
        outcomes["read"] += 1
        assert read(write(net, style), notation)[0] == net, text
        with suppress(ProgramError):
            write(net, Style(rng.choice([*GRAPH_NOTATIONS, "funql"])))
    assert min(outcomes["read"], outcomes["refused"]) > 50
    assert not caplog.records
