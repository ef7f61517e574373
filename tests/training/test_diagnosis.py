"""A run that has gone badly says so. The rows are model-written."""

import toy

from spacy_semgraph import SemGraph
from spacy_semgraph.pipeline.pairs import Pair
from spacy_semgraph.training import diagnosis


def rows(pairs):
    return [Pair(text, SemGraph.from_python(own), "rows", i) for i, (text, own) in enumerate(pairs)]


def test_a_good_run_gets_no_warning(home):
    dev = rows([(f"dim the radio to {n}", f"dim(device='radio', level={n})") for n in range(4, 9)])
    assert not [*diagnosis.doubt_rows(home, rows(toy.PAIRS))]
    assert not [*diagnosis.doubt_model(home, rows(toy.PAIRS), dev)]


def test_a_model_that_has_not_learned_is_named_with_the_cause():
    dev = rows([(f"now {text}", program) for text, program in toy.PAIRS[::6]])
    [warning] = diagnosis.doubt_model(toy.train(steps=1), rows(toy.PAIRS), dev)
    assert "no better than copying" in warning and "more steps" in warning


def test_dev_rows_that_training_does_not_explain_are_another_cause(home):
    dev = rows([(f"turn on the {name}", "lock(door())") for name in toy.DEVICES])
    [warning] = diagnosis.doubt_model(home, rows(toy.PAIRS), dev)
    assert "do not carry over" in warning


def test_many_rows_that_cannot_be_represented_are_named():
    spellings = ["oslo", "OSLO", "Oslo", "oSLO"]
    pairs = [(f"go {i} oslo", f"go(to='{name}')") for i, name in enumerate(spellings)]
    [warning] = diagnosis.doubt_rows(toy.train(pairs, steps=0), rows(pairs))
    assert "3 of 4 rows" in warning and "nearest that the parser can give" in warning
