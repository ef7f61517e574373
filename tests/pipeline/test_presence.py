import numpy as np
import pytest
import spacy
import toy

from spacy_semgraph import make_example
from spacy_semgraph.model.regression import fit_presence
from spacy_semgraph.parsers.presence import doubt


@pytest.fixture
def calibrated(home):
    examples = [make_example(home, *pair) for pair in toy.PAIRS]
    home.get_pipe("semgraph").calibrate([], examples)
    return home


def test_a_tag_is_told_by_its_features_and_one_that_no_row_has_is_left_alone():
    rng = np.random.default_rng(0)
    features = rng.normal(5, 3, size=(300, 8)).astype("float32")
    present = np.stack([features[:, 0] > 5, features[:, 7] > 9, np.zeros(300, bool)], axis=1)
    presence = fit_presence(features[:200], present[:200])
    logits = np.array([presence(own) for own in features[200:]])
    assert ((logits > 0) == present[200:]).mean(axis=0).min() > 0.9
    assert not logits[:, 2].any()


def test_a_concept_too_many_or_too_few_is_doubted():
    logits = np.array([4.0, 4.0, -4.0])
    assert doubt(logits, [0, 1, 1]) == pytest.approx(0)
    assert doubt(logits, [0]) == pytest.approx(doubt(logits, [0, 1, 2])) == np.log1p(4)
    unseen = np.append(logits, np.zeros(30))
    assert doubt(unseen, [0, 1]) == pytest.approx(0) and doubt(unseen, [0, 1, 9]) > 0.5


def test_it_settles_what_the_network_leaves_open(calibrated):
    parser = calibrated.get_pipe("semgraph")
    presence, names = parser.calibration.presence, [t.name for t in parser.formalism.rules.tags]
    presence.weights[:] = 0
    for wanted, other in [("activate", "play"), ("play", "activate")]:
        presence.biases[:] = [-9 * (name == other) for name in names]
        doc = calibrated("put on jazz", component_cfg={"semgraph": {"threshold": 0}})
        assert doc._.semgraph.term.name == wanted


def test_it_is_stored_and_further_training_drops_it(calibrated, tmp_path):
    calibrated.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    text, parser = "turn on the fan", loaded.get_pipe("semgraph")
    assert parser.calibration.presence is not None
    assert loaded(text)._.semgraph.confidence == calibrated(text)._.semgraph.confidence
    toy.fit(loaded, [make_example(loaded, *toy.PAIRS[0])], 1, loaded.create_optimizer())
    assert parser.calibration.presence is None
