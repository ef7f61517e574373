from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import toy_amr
from graph_rows import learn, read

from spacy_semgraph import SemGraph
from spacy_semgraph.parsers.confidence import Calibration
from spacy_semgraph.parsers.graph.decoders import decode_supertags
from spacy_semgraph.parsers.graph.inventory import GraphInventory
from spacy_semgraph.parsers.graph.lemmas import Lemmas
from spacy_semgraph.parsers.graph.oracle import decode_graph_oracle
from spacy_semgraph.parsers.graph.parsing import GraphParser
from spacy_semgraph.parsers.graph.recombination import GraphRecombiner
from spacy_semgraph.parsers.graph.scores import GraphScores
from spacy_semgraph.parsers.graph.supertags import MANY, Side
from spacy_semgraph.parsers.graph.targets import make_row
from spacy_semgraph.parsers.request import Request
from spacy_semgraph.parsers.verdict import accept
from spacy_semgraph.text import hashed

ASK = "SELECT count ( * ) WHERE { %s }"
COORDINATED = (
    "Did P1 and P2 paint and sell a vase",
    ASK % "?x0 a urn . P1 paints ?x0 . P1 sells ?x0 . P2 paints ?x0 . P2 sells ?x0",
)


@pytest.mark.parametrize(
    "pair",
    [
        COORDINATED,
        (
            "Who met P1",
            "SELECT DISTINCT ?x0 WHERE { ?x0 a person . ?x0 met P1 . FILTER ( ?x0 != P1 ) }",
        ),
        ("Did P1 see P1", ASK % "P1 sees P1"),
        (
            "push",
            "LAMBDA a . LAMBDA b . LAMBDA e . push . agent ( e , b ) AND push . theme ( e , a )",
        ),
        ("robot", "LAMBDA a . robot ( a )"),
        ("Ada washes herself", "(w / wash-01 :ARG0 (a / Ada) :ARG1 a)"),
        ("the robot that fell", "(r / robot :ARG1-of (f / fall-01))"),
        ("Port Louis", '(c / city :name (n / name :op1 "Port" :op2 "Louis"))'),
        ("Danish and Dutch", '(a / and :op1 "Denmark" :op2 "Dutch")'),
        ("go to new haven", '(g / go-02 :ARG4 "New Haven" :time "0:00")'),
        ("twenty five and 25", "(s / sum :op1 25 :op2 25)"),
        ("self love", "(l / love :ARG0 l :polarity - :quant 2)"),
    ],
)
def test_perfect_scores_give_the_program_back(pair):
    inventory, (row,) = learn(pair)
    stored = GraphInventory.from_dict(inventory.to_dict())
    gold = SemGraph(None, stored.style, net=row[1])
    assert decode_graph_oracle(row[0], gold, stored) == SemGraph.from_text(pair[1])


def test_coordinated_terms_become_one_group():
    inventory, ((sentence, net),) = learn(COORDINATED)
    sketch = inventory.transform.forward(net, sentence)
    assert Counter(vertex.sort for vertex in sketch.vertices) == {
        "symbol": 2, "call": 1, "group": 1, "relation": 2, "property symbol": 1,
    }  # fmt: skip


def test_a_verb_that_is_said_twice_has_two_vertices():
    twice = (
        "Did P1 paint P2 , sell P3 and paint P4 and P5",
        ASK % "P1 paints P2 . P1 paints P4 . P1 paints P5 . P1 sells P3",
    )
    inventory, (_, (sentence, net)) = learn(COORDINATED, twice)
    assert inventory.transform.conjunctions == {hashed("and")}
    sketch = inventory.transform.forward(net, sentence)
    assert sum(vertex.concept == "paints" for vertex in sketch.vertices) == 2
    members = [sketch.vertices[arc.child].concept for arc in sketch.arcs if arc.label == "member"]
    assert members == ["P4", "P5"]
    assert inventory.transform.backward(sketch, sentence) == net


def test_only_a_filter_that_always_comes_with_a_predicate_is_implied():
    inventory, _ = learn(
        ("Did P1 meet and see P2", ASK % "P1 met P2 . P1 sees P2 . FILTER ( P1 != P2 )"),
        ("Did P1 see P2", ASK % "P1 sees P2"),
    )
    assert inventory.transform.unequal == {"met"}


@pytest.mark.parametrize(
    "word,stem",
    [
        ("saw", "see"),
        ("yanked", "yank"),
        ("buried", "bury"),
        ("baked", "bake"),
        ("Llama", "llama"),
        ("paw", "paw"),
    ],
)
def test_lemmas_go_by_analogy_and_prefer_known_stems(word, stem):
    stems = {"saw": "see", "kicked": "kick", "picked": "pick", "tried": "try", "cried": "cry"}
    stems |= {"loved": "love", "moved": "move", "bake": "bake", "robot": "robot"}
    assert Lemmas.of(stems, variables=True)(word) == stem


def test_valency_is_relaxed_only_where_counts_are_open_ended():
    bags = [("a",), ("a", "a"), ("b", "b"), ("b",) * 4]
    side = Side.learn(Counter({("call", bag): 100 for bag in bags}))
    assert list(side.bags) == [("a",), ("a", "a"), ("b",)]
    assert side.bounds(["a", "b"])[:, 2, 1].tolist() == [2, MANY]
    rare = Side.learn(Counter({("call", bag): 1 for bag in bags}))
    assert list(rare.bags) == [("a",), ("b",)]


def test_a_modifier_is_grafted_onto_the_same_words_elsewhere():
    inventory, rows = learn(
        (
            "Ada saw a robot on a hill",
            "see.agent(x_1, Ada) AND see.theme(x_1, x_3) AND robot(x_3) "
            "AND robot.nmod.on(x_3, x_6) AND hill(x_6)",
        ),
        ("a robot saw Ada", "robot(x_1) AND see.agent(x_2, x_1) AND see.theme(x_2, Ada)"),
    )
    donor, taker = (make_row(s, inventory.transform.forward(n, s), inventory) for s, n in rows)
    recombiner = GraphRecombiner(inventory, 20)
    recombiner.vary(donor, 1e-9)
    made = recombiner.vary(taker, 1.0)
    assert len(made.sentence) == 7
    sentence, expected = read(
        "a robot on a hill saw Ada",
        "robot(x_1) AND robot.nmod.on(x_1, x_4) AND hill(x_4) "
        "AND see.agent(x_5, x_1) AND see.theme(x_5, Ada)",
    )
    found = inventory.transform.backward(made.sketch, sentence)
    assert found == expected
    assert {node.concept: node.start for node in found.nodes} == {
        "robot": 1,
        "hill": 4,
        "see": 5,
        "Ada": 6,
    }


def test_a_gap_leaves_its_site_open_unless_the_words_around_it_were_seen_together():
    inventory, rows = learn(
        (
            "Bo sent Cy to Ada .",
            "send.agent(x_1, Bo) AND send.theme(x_1, Cy) AND send.to(x_1, Ada)",
        ),
        ("Bo sent to Ada .", "send.agent(x_1, Bo) AND send.to(x_1, Ada)"),
    )
    whole, short = (make_row(s, inventory.transform.forward(n, s), inventory) for s, n in rows)
    recombiner = GraphRecombiner(inventory, 20)
    recombiner.vary(short, 1e-9)
    made = [recombiner._with_gap(whole) for _ in range(20)]
    assert {row.sentence.text for row in made} == {"Bo sent Cy to ."}
    (vertices, arcs), bags = made[0].sketch, list(inventory.sites.bags)
    assert sorted(bags[i] for i in made[0].sites) == [(), (), ("agent", "theme", "to")]
    assert {(vertices[c].concept, x) for _, c, x in arcs} == {("Bo", "agent"), ("Cy", "theme")}
    assert made[0].links.tolist() == [[h, c, inventory.labels[x]] for h, c, x in arcs]


def test_no_gap_is_left_after_an_inner_clause():
    outer = "send.agent(x_1, Bo) AND send.theme(x_1, Cy) AND send.to(x_1, Ada)"
    inventory, [(sentence, net)] = learn(
        ("Bo sent Cy who ran to Ada .", f"{outer} AND run.agent(x_4, Cy)")
    )
    row = make_row(sentence, inventory.transform.forward(net, sentence), inventory)
    recombiner = GraphRecombiner(inventory, 20)
    made = {recombiner._with_gap(row).sentence.text for _ in range(20)}
    assert made == {"Bo sent who ran to Ada ."}


def test_a_familiar_tag_takes_the_other_roles_of_one_that_is_like_it():
    said = "{} sent {} to {}", "send.agent(x_1, {}) AND send.theme(x_1, {}) AND send.to(x_1, {})"
    fillers = [("Bo", "Cy", "Ada"), ("?", "Cy", "Ada"), ("Bo", "?", "Ada")] * 100
    inventory, _ = learn(
        *((said[0].format(*own).replace("?", "who"), said[1].format(*own)) for own in fillers)
    )
    asked = next(number for tag, number in inventory.tags.items() if tag.name == "?")
    assert inventory.usual[asked] == ([], ["agent", "theme", "to"])


def test_the_form_of_the_known_stems_settles_a_last_letter():
    stems = {"created": "create", "located": "locate", "voted": "vote", "adopt": "adopt"}
    lemmas = Lemmas.of(stems | {"kicked": "kick", "picked": "pick"}, variables=True)
    by_form = replace(lemmas, by_form=True)
    assert [lemmas("erupted"), by_form("erupted"), by_form("donated")] == [
        "erupte",
        "erupt",
        "donate",
    ]


def test_only_graphs_with_many_sets_of_roles_are_loose():
    loose, rows = learn(*toy_amr.PAIRS)
    tight, _ = learn(*(toy_amr.command("city", name) for name in toy_amr.NAMES["city"] * 8))
    assert (loose.transform.loose, tight.transform.loose) == (True, False)
    assert (loose.tidier.kept, tight.tidier.kept) == ({"please"}, set())
    new = toy_amr.command("city", "Las Palmas Gran Canaria")
    for inventory, (sentence, net) in [(tight, read(*new)), *((loose, row) for row in rows[::6])]:
        gold = SemGraph(None, inventory.style, net=net)
        assert decode_graph_oracle(sentence, gold, inventory) == gold


def test_a_catalog_shows_which_words_say_a_code():
    pair = "fly to new haven", '(f / fly-01 :destination "HVN")'
    entries = [("destination", "New Haven", "HVN"), ("destination", "Oslo", "OSL")]
    inventory, _ = learn(pair, entries=entries)
    assert inventory.slot_names == ("destination", "fly-01.destination")
    sentence, net = read("fly to oslo", '(f / fly-01 :destination "OSL")')
    (_, value) = inventory.transform.forward(net, sentence, inventory.catalog).vertices
    assert value.span == (2, 2)


def test_a_value_is_changed_for_another_of_its_slot():
    pairs = [
        toy_amr.command(k, name, "three times") for k in toy_amr.NAMES for name in toy_amr.NAMES[k]
    ]
    inventory, rows = learn(*pairs, entries=[("city.name", "Ho Chi Minh", "")])
    recombiner, made = GraphRecombiner(inventory, 20), set()
    for sentence, net in rows * 10:
        row = make_row(sentence, inventory.transform.forward(net, sentence), inventory)
        row = recombiner._change_value(
            row, [tag.is_value for tag, _ in row.placements].index(True), 1.0
        )
        made.add(
            (row.sentence.text.strip(), inventory.transform.backward(row.sketch, row.sentence))
        )
    extra = toy_amr.command("city", "Ho Chi Minh", "three times")
    assert made == {(text, read(text, program)[1]) for text, program in [*pairs, extra]}


def test_a_graph_that_lost_concepts_when_time_ran_out_is_incomplete():
    program = "(v / see :ARG0 (a / cat) :ARG1 (b / dog))"
    inventory, _ = learn(("cat see dog", program))
    request = Request(read("cat see dog like boy", program)[0])
    scores = GraphScores(*map(np.zeros, inventory.sizes.shapes(5)))
    scores.concepts[:, 0] = [9, 9, 9, 8, 7]
    # The best supertags have two sites for ARG0 and one root, so only SCIP can join all five.
    both = ("ARG0", "ARG1")
    for word, bags in enumerate(
        [((), both[:1]), (both, ()), ((), both[1:]), (both, ()), ((), both[1:])]
    ):
        scores.sites[word, inventory.sites.bags[bags[0]]] = 5
        scores.roots[word, inventory.roots.bags[bags[1]]] = 5

    def parse(seconds):
        found = GraphParser(inventory, decode_supertags, seconds).propose(
            request, scores, np.zeros(0)
        )
        return accept(found, Calibration(), request, inventory.style)

    whole, hurried = parse(60), parse(0)
    assert (whole.status, len(whole.nodes)) == ("optimal", 5)
    assert (hurried.status, bool(hurried), hurried.missing) == (
        "incomplete",
        False,
        ("like", "boy"),
    )
    assert hurried.alternatives == (SemGraph.from_penman(program),)


@pytest.mark.parametrize(("score", "added"), [(-2.0, True), (-40.0, False)])
def test_a_concept_that_was_passed_over_is_added_if_the_others_need_it(score, added):
    program = "(v / see :ARG0 (a / cat) :ARG1 (b / dog))"
    inventory, ((sentence, _),) = learn(("cat see dog", program))
    scores = GraphScores(*map(np.zeros, inventory.sizes.shapes(3)))
    scores.concepts[:, 0] = [9, score, 9]
    both = ("ARG0", "ARG1")
    for word, (sites, roots) in enumerate([((), both[:1]), (both, ()), ((), both[1:])]):
        scores.sites[word, inventory.sites.bags[sites]] = 30
        scores.roots[word, inventory.roots.bags[roots]] = 30
    request = Request(sentence)
    found = GraphParser(inventory, decode_supertags, 60).propose(request, scores, np.zeros(0))
    graph = found and accept(found, Calibration(), request, inventory.style)
    assert (graph == SemGraph.from_penman(program)) == added
    assert not added or graph.status == "feasible"
