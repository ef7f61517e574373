from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sketches import HOSTILE, graph

from spacy_semgraph.drawing import draw
from spacy_semgraph.program import Edge, Kind, Node, UnusedSpan

TEXT = "how many bugs are assigned to Ana Silva"
PROGRAM = "answer(count(all_of(bugs(), assigned_to(who=person('Ana Silva')))))"
WORDS = {"answer": "how many", "count": "how many", "bugs": "bugs", "assigned_to": "assigned"}


def picture(parsed, text, **options):
    return ElementTree.fromstring(draw(parsed.nodes, parsed.edges, text, **options))


def layer(svg, name):
    return svg.findall(f"*[@class='sg-{name}']/*")


def places(svg, name):
    return {shape.text: (int(shape.get("x")), int(shape.get("y"))) for shape in layer(svg, name)}


def assert_boxes_apart(svg):
    keys = ("x", "y", "width", "height")
    boxes = [[int(box.get(key)) for key in keys] for box in layer(svg, "boxes")]
    left, top, width, height = map(int, svg.get("viewBox").split())
    for x, y, w, h in boxes:
        assert left <= x <= left + width - w and top <= y <= top + height - h
    for (x, y, w, h), (x2, y2, w2, h2) in combinations(boxes, 2):
        assert x + w <= x2 or x2 + w2 <= x or y + h <= y2 or y2 + h2 <= y


def test_nodes_stand_over_their_words():
    svg = picture(graph(PROGRAM, TEXT, WORDS), TEXT)
    words, concepts = places(svg, "words"), places(svg, "concepts")
    assert " ".join(words) == TEXT
    assert concepts["person"][0] == words["Ana Silva"][0]
    assert concepts["answer"][0] < words["how many"][0] < concepts["count"][0]
    assert list(places(svg, "values")) == ["'Ana Silva'"]
    assert sorted(label.text for label in layer(svg, "labels")) == ["0", "0", "0", "1", "who"]
    assert_boxes_apart(svg)


@pytest.mark.parametrize("text", [None, TEXT])
def test_a_graph_without_anchors_is_a_tree(text):
    svg = picture(graph(PROGRAM), text)
    y = {name: place[1] for name, place in places(svg, "concepts").items()}
    assert y["answer"] < y["count"] < y["all_of"] < y["bugs"] == y["assigned_to"] < y["person"]
    assert list(places(svg, "words")) == ([text] if text else [])
    assert_boxes_apart(svg)


def test_an_empty_graph_shows_the_sentence_and_the_note():
    svg = ElementTree.fromstring(draw((), (), "hello", note="no_parse"))
    assert [*places(svg, "words"), *places(svg, "notes")] == ["hello", "no_parse"]


def test_unused_words_are_marked():
    unused = [UnusedSpan("open", 0, 1, 0, 4)]
    svg = picture(graph("bugs()", "open bugs", WORDS), "open bugs", unused=unused)
    assert places(svg, "notes")["unused"][0] == places(svg, "words")["open"][0]


def test_right_to_left_text_starts_at_the_right():
    text = "באגים פתוחים"
    svg = picture(graph("open(bugs())", text, {"bugs": text[:5], "open": text[6:]}), text)
    assert places(svg, "words")[text[:5]] > places(svg, "words")[text[6:]]


def test_wide_characters_get_room():
    assert int(ElementTree.fromstring(draw((), (), "課" * 20)).get("width")) > 20 * 16


def test_a_huge_text_gives_a_small_picture():
    assert len(draw((), (), "word " * 200_000, note="too_long")) < 2000


@pytest.mark.parametrize("text", HOSTILE)
def test_text_stays_text(text):
    nodes = [
        Node(concept=text, start_char=0, end_char=3),
        Node(concept="f", literal=text, literal_kind=Kind.STRING),
    ]
    svg = ElementTree.fromstring(draw(nodes, [Edge(0, 1, text)], text, note=text).encode())
    tags = {element.tag.split("}")[1] for element in svg.iter()}
    assert tags == {"svg", "title", "g", "rect", "path", "text"}
    assert not any("id" in element.attrib for element in svg.iter())


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.data())
def test_any_tree_on_any_offsets_is_drawn(data):
    texts, offsets = st.text(st.characters(), max_size=12), st.none() | st.integers(-1, 13)
    node = st.builds(Node, concept=texts, start_char=offsets, end_char=offsets)
    nodes = data.draw(st.lists(node, max_size=7))
    edges = [
        Edge(data.draw(st.integers(0, i - 1)), i, data.draw(texts)) for i in range(1, len(nodes))
    ]
    unused = [UnusedSpan("", 0, 0, data.draw(st.integers(0, 6)), data.draw(st.integers(0, 13)))]
    svg = ElementTree.fromstring(draw(nodes, edges, data.draw(texts), unused=unused).encode())
    assert len(layer(svg, "boxes")) == len(nodes)
    assert_boxes_apart(svg)
