import numpy as np
import pytest
import spacy

from spacy_semgraph import make_example
from spacy_semgraph.inference import Scores, find_target
from spacy_semgraph.inference.anchoring import anchor_frank_wolfe
from spacy_semgraph.model import separable_loss
from spacy_semgraph.pipeline.annotations import get_gold
from spacy_semgraph.pipeline.encoding import Limits
from spacy_semgraph.pipeline.examples import learn_inventory, to_row

PAIRS = [
    ("fly to new york on delta", "book(city('new york'), airline='delta')"),
    ("fly to rome on american", "book(city('rome'), airline='aa')"),
    ("fly to oslo on aa", "book(city('oslo'), airline='aa')"),
]


def setting(pairs, index):
    nlp = spacy.blank("en")
    examples = [make_example(nlp, *pair) for pair in pairs]
    inventory = learn_inventory(examples, Limits(50), None)
    row = to_row(examples[index], get_gold(examples[index]), inventory, Limits(50))
    rng = np.random.default_rng(index)
    shapes = Scores.shapes(len(row.sentence), inventory.sizes)
    scores = Scores(*(rng.normal(0, 3, shape) for shape in shapes)).masked()
    return scores, find_target(scores, row.sentence, row.nodes, inventory, anchor_frank_wolfe)


@pytest.mark.parametrize("index", range(len(PAIRS)))
def test_the_gradient_matches_finite_differences(index):
    scores, target = setting(PAIRS, index)
    loss, gradient = separable_loss(scores, target)
    assert loss > 0
    for array, slopes in zip(scores, gradient, strict=True):
        for cell in zip(*np.nonzero(np.isfinite(array)), strict=True):
            array[cell] += 1e-6
            change = separable_loss(scores, target)[0] - loss
            array[cell] -= 1e-6
            assert change / 1e-6 == pytest.approx(slopes[cell], abs=1e-3)


def test_gold_anchors_choose_between_equal_words():
    text = "tell ann that ann is late and so on"
    _, target = setting([(text, "[IN:SAY tell ann that [SL:WHO ann ] is late and so on ]")], 0)
    assert target.spans[1] == (3, 3)
