import random

import numpy as np
import pytest
import spacy
import toy

from spacy_semgraph import make_example
from spacy_semgraph.parsers.tree.learned.connectives import seat_connectives
from spacy_semgraph.parsers.tree.learned.gold import GoldNode
from spacy_semgraph.parsers.tree.learned.rules import Tag

WORDS = ["red", "big", "old", "flat", "cheap", "round", "soft", "warm"]
GRAMMAR = f"""
root things
{", ".join(WORDS)}() -> things
all_of(things{{2,}}) -> things unordered
any_of(things{{2,}}) -> things unordered
"""


def pairs():
    rng, found = random.Random(0), [(f"show {word} ones", f"{word}()") for word in WORDS] * 5
    for _ in range(20):
        a, b = rng.sample(WORDS, 2)
        found.append((f"show {a} {b} ones", f"all_of({a}(), {b}())"))
        found.append((f"show {a} or {b} ones", f"any_of({a}(), {b}())"))
    return found


@pytest.fixture(scope="module")
def nlp(tmp_path_factory):
    grammar = tmp_path_factory.mktemp("connectives") / "grammar.txt"
    grammar.write_text(GRAMMAR)
    return toy.train(pairs(), steps=120, initialize={"grammar": str(grammar)})


def test_only_the_conjunction_without_a_word_is_one(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).get_pipe("semgraph").formalism.connectives == {"all_of"}


def test_a_function_that_cannot_be_left_out_is_none():
    nlp = spacy.blank("en")
    parser = nlp.add_pipe("semgraph", config=toy.config())
    rows = [(f"{a} {b}", f"pair({a}(), {b}())") for a in WORDS for b in WORDS[:3]]
    rows += [(f"{a} {b}", f"swap({a}(), {b}())") for a in WORDS for b in WORDS[3:6]]
    nlp.initialize(lambda: [make_example(nlp, *row) for row in rows * 3])
    assert parser.formalism.connectives == set()


def test_it_stands_on_its_first_argument_and_joins_more_than_it_has_seen(nlp):
    graph = nlp("show soft old red ones")._.semgraph
    assert str(graph) == "all_of(soft(), old(), red())"
    assert graph.nodes[0].start == 1


@pytest.mark.parametrize(
    "positions,seats",
    [([0, 6, 2, 8], [3, 6, 2, 8]), ([0, 6, 2, 3], [7, 6, 2, 3]), ([0, 2, 3, 1], [0, 2, 3, 1])],
)
def test_it_takes_no_position_of_another_node(positions, seats):
    parents = {"and": -1, "a": 0, "b": 0, "c": 2}
    nodes = [GoldNode(Tag(None, name), parent, 0, True) for name, parent in parents.items()]
    assert seat_connectives(np.array(positions), nodes, {"and"}, 2).tolist() == seats
