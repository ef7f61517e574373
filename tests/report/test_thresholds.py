import random

import pytest

from spacy_semgraph import SemGraph
from spacy_semgraph.report import Outcome, choose_threshold, rows_needed
from spacy_semgraph.training.scoring import find_threshold

RIGHT, WRONG = map(SemGraph.from_funql, ["a()", "b()"])


def outcome(confidence, right, weight=1.0):
    graph = SemGraph((RIGHT if right else WRONG).term, confidence=confidence)
    return Outcome("", RIGHT, graph, "", weight=weight)


@pytest.mark.parametrize(("precision", "count"), [(0.9, 29), (0.95, 59), (0.99, 299)])
def test_how_many_flawless_answers_it_takes(precision, count):
    assert rows_needed(precision) == count
    assert choose_threshold([outcome(0.9, True)] * count, precision).threshold == 0.9
    point, message = find_threshold([outcome(0.9, True)] * (count - 1), precision)
    assert point is None and f"too few. It takes {count} answers" in message


def test_a_threshold_keeps_its_word():
    rng, found = random.Random(0), []
    for _ in range(100):
        chances = [rng.uniform(0.6, 1) for _ in range(600)]
        point = choose_threshold([outcome(p, rng.random() < p) for p in chances], 0.9)
        found += [(point.threshold + 1) / 2] if point else []  # the true precision above it
    assert len(found) > 90 and sum(precision < 0.9 for precision in found) < 12


def test_a_few_heavy_rows_show_no_more_than_a_few_rows_do():
    light = [outcome(0.9, True)] * 100
    assert choose_threshold(light, 0.95)
    assert choose_threshold([*light, *[outcome(0.99, True, 50)] * 5], 0.95) is None
