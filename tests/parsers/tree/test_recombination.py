"""Made-up rows say what their programs do. The rows are model-written."""

import itertools
import random

from random_scores import random_factors

from spacy_semgraph import SemGraph
from spacy_semgraph.parsers.anchoring.anchorer import anchor_frank_wolfe
from spacy_semgraph.parsers.formalism import Given, Methods
from spacy_semgraph.parsers.patterns import Filler
from spacy_semgraph.parsers.request import Request
from spacy_semgraph.parsers.tree.formalism import TreeFormalism
from spacy_semgraph.text import Sentence

TOWNS = {"Oslo": "no", "Bergen": "no", "Lima": "pe", "Cusco": "pe"}
FOODS = ["thai", "greek", "vegan"]
PAIRS = [
    (
        f"where do we find some {food} food in {town}",
        f"both(tag(kind, {food}), tag(named, {town}), land({land}))",
    )
    for food, (town, land) in itertools.product(FOODS, TOWNS.items())
]


def made_up_rows():
    random.seed(0)
    rows = [
        (Sentence.of_words([(word, True) for word in text.split()], "en"), SemGraph.from_funql(own))
        for text, own in PAIRS
    ]
    formalism = TreeFormalism.learn(rows, rows[0][1].style, Given(thesis_only=True))
    methods = Methods(None, anchor_frank_wolfe, lambda scores, target: (0.0, scores))
    supervision = formalism.supervision(methods, 128, Filler(formalism.known_words))
    rows = [supervision.row(Request(sentence), gold) for sentence, gold in rows]
    for row in rows * 3:
        supervision.loss(row, random_factors(len(row.sentence), formalism.sizes, spread=0))
    return [new for row in rows * 40 if (new := supervision.vary(row, 1.0)).made_up]


def test_a_value_is_swapped_only_where_the_rest_of_the_program_still_holds():
    whole = [row for row in made_up_rows() if len(row.sentence) == 9]
    assert len(whole) > 100
    for row in whole:
        _, food, _, town, land = (node.value.name for node in row.nodes if node.value)
        assert food not in TOWNS
        assert TOWNS[town] == land
        assert (row.sentence.words[5], row.sentence.keys[8]) == (food, town.lower())
    assert any(row.sentence.text.islower() for row in whole)
