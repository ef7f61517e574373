"""General graphs: their equality, and what SemGraph does with them."""

import json
import pickle
import random
from collections import Counter
from dataclasses import replace
from itertools import permutations

import pytest
import srsly

from spacy_semgraph import Grammar, GrammarError, ProgramError, SemGraph, SemGraphError
from spacy_semgraph.notations import Style, anchor_cogs
from spacy_semgraph.program import MAX_DEPTH, Edge, Kind, Net, plain_node

WANT = SemGraph.from_penman("(w / want :ARG0 (c / cat :quant 2) :ARG1 (n / nap :ARG0 c))")
NAP = SemGraph.from_cogs("* cat(x_1); nap.agent(x_2, x_1)")
PARSED = replace(
    NAP,
    net=anchor_cogs(NAP.net, "The cat napped"),
    text="The cat napped",
    confidence=0.0,
    alternatives=(WANT,),
)


def net(concepts, edges, top=None):
    return Net(tuple(map(plain_node, concepts)), tuple(Edge(*edge) for edge in edges), top)


def shuffled(graph, rng):
    size = len(graph.nodes)
    new = rng.sample(range(size), size)
    nodes = tuple(graph.nodes[old] for old in sorted(range(size), key=new.__getitem__))
    edges = [Edge(new[edge.head], new[edge.child], edge.label) for edge in graph.edges]
    rng.shuffle(edges)
    return Net(nodes, tuple(edges), None if graph.top is None else new[graph.top])


def brute_force(a, b):
    gather = set if b.top is None else Counter
    wanted = gather((edge.head, edge.child, edge.label) for edge in b.edges)
    return any(
        all(a.nodes[old] == b.nodes[image] for old, image in enumerate(new))
        and (None if a.top is None else new[a.top]) == b.top
        and gather((new[e.head], new[e.child], e.label) for e in a.edges) == wanted
        for new in permutations(range(len(a.nodes)))
    )


def rings(*sizes, hub=False):
    edges, first = [], 0
    for size in sizes:
        edges += [(first + i, first + (i + 1) % size, "r") for i in range(size)]
        first += size
    return net("v" * (first + hub), edges + [(first, i, "r") for i in range(first * hub)])


def torus(steps):
    """Sixteen nodes, each joined to those that lie the given steps away, either way."""
    edges = [
        (4 * x + y, 4 * ((x + sign * dx) % 4) + (y + sign * dy) % 4, "r")
        for x in range(4)
        for y in range(4)
        for dx, dy, sign in steps
    ]
    return net("v" * 16, edges)


def test_equality_agrees_with_brute_force():
    rng = random.Random(0)
    verdicts = Counter()

    def irregular(size):
        edges = [(*rng.choices(range(size), k=2), rng.choice("rrs")) for _ in range(size - 1)]
        return net(rng.choices("aaab", k=size), edges, rng.choice([None, 0]))

    def regular(size):  # colours cannot tell these nodes apart
        rounds = [rng.sample(range(size), size) for _ in range(2)]
        return net("a" * size, [(i, j, "r") for ends in rounds for i, j in enumerate(ends)])

    for make, sizes in ((irregular, (2, 3, 3, 4)), (regular, (3, 4, 5))):
        for _ in range(500):
            size = rng.choice(sizes)
            a, b = make(size), make(size)
            assert (a == b) == brute_force(a, b)
            assert a in {shuffled(a, rng)}
            verdicts[make, a == b] += 1
    assert len(verdicts) == 4


def test_symmetric_graphs_are_told_apart():
    rng = random.Random(1)
    both = [(dx, dy, sign) for dx, dy in ((0, 1), (1, 0)) for sign in (1, -1)]
    different = [
        (rings(*[3] * 60), rings(*[3] * 58, 6)),
        (rings(*[3] * 60, hub=True), rings(*[3] * 58, 6, hub=True)),
        (rings(60), rings(30, 30)),
        (torus([*both, (0, 2, 1), (2, 0, 1)]), torus([*both, (1, 1, 1), (1, 1, -1)])),
    ]
    clique = net("v" * 40, [(i, j, "r") for i in range(40) for j in range(40)])
    star = net("v" * 3000, [(0, i, "r") for i in range(1, 3000)])
    for a, b in different:
        assert a != b
    for graph in (clique, star, *(graph for pair in different for graph in pair)):
        assert graph == shuffled(graph, rng)


def test_what_equality_sees():
    assert PARSED in {NAP}
    assert net("ab", [(0, 1, "r")]) != net("ab", [(0, 1, "r")], top=0)
    assert net("ab", [(0, 1, "r")] * 2) != net("ab", [(0, 1, "r"), (1, 0, "r")])
    assert len({Net((plain_node("1", kind),), ()) for kind in Kind}) == len(Kind)
    assert SemGraph(None, status="empty") != WANT
    assert "_shape" not in vars(pickle.loads(pickle.dumps(WANT)).net)


def query(conditions):
    return f"SELECT DISTINCT ?x WHERE {{ {conditions} }}"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (query("?x r ?y . FILTER(?x != ?y)"), query("?x r ?y . FILTER(?y != ?x)")),
        (query("FILTER(?x != M0)"), query("FILTER(M0 != ?x) FILTER(?x != M0)")),
        (query("?x r M0"), query("?x r M0 . ?x r M0")),
        ("nap.agent(x_1, Ines)", "nap.agent(x_1, Ines) AND nap.agent(x_1, Ines)"),
        ("(c / cat :mod (b / big))", "(c / cat :domain-of (b / big))"),
        (
            "(b / big :domain (c / cat :mod (o / old)))",
            "(b / big :mod-of (c / cat :mod (o / old)))",
        ),
        ("(a / f :r (b / g) :mod b)", "(a / f :r (b / g :domain a))"),
    ],
)
def test_two_ways_to_say_one_thing_are_equal_and_print_as_read(one, other):
    a, b = SemGraph.from_text(one), SemGraph.from_text(other)
    assert a in {b} and b in {a}
    assert str(a) != str(b)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (query("?x r ?y"), query("?y r ?x")),
        (query("?x mod ?y"), query("?y domain ?x")),
        ("(c / cat :mod (b / big))", "(c / cat :domain (b / big))"),
        ("(a / f :r (b / g))", "(a / f :r (b / g) :r b)"),
    ],
)
def test_other_directions_and_repeats_matter(one, other):
    assert SemGraph.from_text(one) != SemGraph.from_text(other)


def test_a_converse_role_is_turned_to_make_a_tree():
    assert SemGraph.from_penman("(c / cat :domain-of (b / big))").to_python() == "cat(mod=big())"


def test_a_graph_holds_one_program():
    assert WANT and WANT.term is None and len(WANT.nodes) == len(WANT.edges) == 4
    assert [node.value for node in WANT.nodes] == [None, None, None, 2]
    assert repr(NAP).startswith("SemGraph('* cat ( x _ 1 )")
    assert "Net(" in repr(replace(NAP, style=Style("sparql")))
    assert WANT.to_networkx().number_of_edges() == 4
    with pytest.raises(SemGraphError, match="not both"):
        replace(SemGraph.from_funql("f()"), net=WANT.net)


@pytest.mark.parametrize("graph", [WANT, PARSED])
def test_storage_keeps_everything(graph):
    data = graph.to_dict()
    assert "null" not in json.dumps(data)
    for stored in (json.loads(json.dumps(data)), srsly.msgpack_loads(srsly.msgpack_dumps(data))):
        back = SemGraph.from_dict(stored)
        assert (back.nodes, back.edges, back.to_dict()) == (graph.nodes, graph.edges, data)


@pytest.mark.parametrize(
    "program",
    [
        "go('oslo', 2, by=[train(), True], opts={'max': 1.5, '0': {}})",
        "a(); b(a, **{'part-of': a()})",
        "[IN:DIM [SL:ROOM hall ] [SL:LEVEL low ] ]",
        "f(" * (MAX_DEPTH - 1) + "x" + ")" * (MAX_DEPTH - 1),
    ],
)
def test_a_tree_survives_penman(program):
    graph = SemGraph.from_text(program)
    back = SemGraph.from_penman(graph.to_penman())
    assert back in {graph} and graph in {back}
    assert back.to_text(graph.style.notation) == str(graph)


def test_a_net_that_is_a_tree_runs_and_is_checked():
    graph = SemGraph.from_penman("(a / add :1 2 :0 (n / negate :x 5))")
    assert graph.execute({"add": lambda a, b: a + b, "negate": lambda x: -x}) == -3
    grammar = Grammar.induce([("add 2 to minus 5", SemGraph.from_python("add(negate(x=5), 2)"))])
    assert SemGraph.from_penman(str(graph), grammar=grammar).net == graph.net
    with pytest.raises(GrammarError):
        SemGraph.from_penman("(a / other)", grammar=grammar)
    with pytest.raises(GrammarError, match="only trees"):
        SemGraph.from_dict(WANT.to_dict(), grammar=grammar)


@pytest.mark.parametrize(
    ("program", "message"),
    [
        (str(WANT), r"several edges lead to 'cat'\. Write it as penman\."),
        ("(a / cat :ARG0-of (b / nap))", "an edge leads to its top"),
        ("(a / f :r (b / g :r a))", "a cycle"),
        ("cat ( x _ 1 ) AND dog ( x _ 2 )", r"not connected\. Write it as cogs\."),
        ("SELECT count(*) WHERE { M0 wrote M1 }", "leaves the constant 'M0'.* penman or sparql"),
    ],
)
def test_other_nets_say_why_they_are_no_trees(program, message):
    graph = SemGraph.from_text(program)
    for use in (graph.to_funql, graph.to_calls, lambda: graph.execute({})):
        with pytest.raises(ProgramError, match=message):
            use()
