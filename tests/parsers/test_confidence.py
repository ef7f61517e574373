import numpy as np
import pytest
from srsly import msgpack_dumps, msgpack_loads

from spacy_semgraph.parsers.confidence import (
    WEIGHTS,
    Calibration,
    DevParse,
    Doubts,
    Evidence,
)
from spacy_semgraph.parsers.novelty import Novelty


def test_novelty_is_the_distance_to_the_nearest_centre():
    rng = np.random.default_rng(0)
    words = rng.normal(size=(300, 37)) @ rng.normal(size=(37, 37))
    novelty, vectors = Novelty.fit([words]), rng.normal(size=(5, 37))
    offsets = (vectors @ novelty.whitening)[:, :, None] - novelty.centres
    squares = np.square(offsets).sum(axis=1).min(axis=1)
    assert novelty(vectors) == pytest.approx(np.log(squares.mean()), abs=1e-3)


def test_a_bare_label_is_doubted_for_a_gist_unlike_its_own():
    rng = np.random.default_rng(0)

    def row(label, axis):
        gist = np.eye(8)[axis] + rng.normal(size=8) / 9
        return PLAIN._replace(vectors=rng.normal(size=(3, 4)), gist=gist, label=label)

    train, dev = ([row("ab"[i % 2], i % 2) for i in range(40)] for _ in range(2))
    fitted = Calibration.fit([DevParse(own, True, [True]) for own in dev], train)
    fitted = Calibration.from_dict(msgpack_loads(msgpack_dumps(fitted.to_dict())))
    assert fitted.of_graph(row("a", 0)) > 0.5 > fitted.of_graph(row("a", 5))


PLAIN = Evidence(Doubts(0.01, np.array([0.01])), {}, np.zeros((1, 4)))


def rows(rng):
    return [PLAIN._replace(vectors=own) for own in rng.normal(size=(50, 3, 4))]


def test_a_sign_that_is_common_in_scope_costs_less():
    def cost(n_with):
        signed = PLAIN._replace(signs={"unseen_numbers": 1.0})
        dev = [DevParse(e, True, [True]) for e in [signed] * n_with + [PLAIN] * (50 - n_with)]
        fitted = Calibration.fit(dev, [])
        return fitted.log_odds(PLAIN) - fitted.log_odds(signed)

    assert cost(0) > 2 * cost(25) > 0


def test_a_new_value_costs_only_where_dev_rows_show_it_to_be_wrong():
    def cost(right):
        signed = PLAIN._replace(signs={"new_values": 2.0})
        dev = [DevParse(signed, right, [right])] * 10 + [DevParse(PLAIN, True, [True])] * 50
        fitted = Calibration.fit(dev, [])
        return fitted.log_odds(PLAIN) - fitted.log_odds(signed)

    assert cost(right=True) == 0 and cost(right=False) > 2


def test_further_training_makes_its_rows_usual_and_no_others_farther():
    rng = np.random.default_rng(0)
    old, new = rng.normal(size=(40, 5, 8)), 9 + rng.normal(size=(3, 5, 8))
    before = Novelty.fit(old)
    after = before.widened(new)
    assert all(after(vectors) <= before(vectors) for vectors in old)
    assert max(map(after, new)) < min(map(before, new)) - 2


def test_each_sign_lowers_the_confidence():
    plain = Calibration().of_graph(PLAIN)
    for sign in WEIGHTS.keys() - {"bias", "surprise", "confusion", "refused", "log_unused"}:
        assert Calibration().of_graph(PLAIN._replace(signs={sign: 1.0})) < plain
    assert Calibration().of_graph(PLAIN._replace(doubts=Doubts(40.0, np.ones(9)))) < 0.5


def test_a_far_word_counts_unless_it_is_a_value_or_in_a_lead_in():
    rng = np.random.default_rng(0)
    dev = [PLAIN._replace(vectors=own) for own in rng.normal(size=(30, 3, 4))]
    fitted = Calibration.fit([DevParse(e, True, [True]) for e in dev], rows(rng))
    far = PLAIN._replace(vectors=np.array([[30.0] * 4, [0.5] * 4]))
    assert fitted.of_graph(far) < 0.5
    assert min(map(fitted.of_graph, [far._replace(copied=[0]), far._replace(start=1)])) > 0.9


def test_a_few_dev_rows_that_lie_close_do_not_make_all_others_far():
    rng = np.random.default_rng(0)
    dev = [DevParse(PLAIN._replace(vectors=np.full((3, 4), 0.01)), True, [True])] * 2
    fitted = Calibration.fit(dev, rows(rng))
    assert all(fitted.of_graph(PLAIN._replace(vectors=v)) > 0.5 for v in rng.normal(size=(9, 3, 4)))
