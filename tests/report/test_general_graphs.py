import random
from xml.etree import ElementTree

import pytest
from drawing.test_drawing import assert_boxes_apart, layer

from spacy_semgraph import SemGraph
from spacy_semgraph.drawing import draw
from spacy_semgraph.program import Edge, Node
from spacy_semgraph.report import Outcome, render_report
from spacy_semgraph.report.differences import differences
from spacy_semgraph.report.marking import mark_programs

GOLD = "(w / want :ARG0 (c / cat) :ARG1 (n / nap :ARG0 c))"


def outcome(predicted, gold=GOLD):
    return Outcome("a request", SemGraph.from_text(gold), SemGraph.from_text(predicted), "")


def test_any_graph_is_drawn_with_an_arc_for_each_edge():
    rng = random.Random(0)
    for _ in range(300):
        size = rng.randint(1, 5)
        starts = rng.choices([None, 0, 3, 6][: rng.choice([1, 4])], k=size)
        nodes = [Node(concept="v", start_char=at, end_char=(at or 0) + 2) for at in starts]
        edges = [Edge(*rng.choices(range(size), k=2), "role") for _ in range(rng.randint(0, 7))]
        svg = ElementTree.fromstring(draw(nodes, edges, "aa bb cc", top=rng.choice([None, 0])))
        assert len(layer(svg, "boxes")) == size
        assert len({arc.get("d") for arc in layer(svg, "arcs")}) == len(edges)
        assert len({(t.get("x"), t.get("y")) for t in layer(svg, "labels")}) == len(edges)
        assert_boxes_apart(svg)


@pytest.mark.parametrize(
    ("predicted", "expected"),
    [
        (GOLD.replace("cat", "dog"), ["cat given as dog"]),
        (GOLD.replace(":ARG0 c", ":ARG1 c"), ["the edge ARG0 given as ARG1"]),
        (GOLD.replace(":ARG0 c", ":ARG0 w"), ["the edge ARG0 joins the wrong nodes"]),
        (GOLD.replace(":ARG0 c", ""), ["the edge ARG0 is missing"]),
        (GOLD.replace(":ARG0 c", ":ARG0 c :polarity -"), ["- is extra"]),
        ("(n / nap :ARG0 (c / cat) :ARG1-of (w / want :ARG0 c))", ["the top is wrong"]),
        ("want(ARG0=cat())", ["nap is missing"]),
    ],
)
def test_differences(predicted, expected):
    assert list(map(str, differences(outcome(predicted)))) == expected


def test_the_page_marks_and_draws_graphs():
    wrong = outcome(GOLD.replace("nap", "nod"))
    assert "<mark>nod</mark>" in mark_programs(wrong.gold, wrong.predicted)[1]
    rows = [wrong, outcome("f()"), outcome(GOLD, "f()"), outcome(GOLD)]
    assert render_report(rows, {}, "Graphs").count('class="semgraph"') == 6
