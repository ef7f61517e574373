"""Which turns of a router's log two models are compared on."""

import pytest

from spacy_semgraph import SemGraph
from spacy_semgraph.cli import evaluate
from spacy_semgraph.pipeline.pairs import Pair, Pairs


def turn(text, chance):
    row = Pair(text, SemGraph.from_python("go()"), "", 0)
    return row._replace(provenance=row.provenance._replace(chance=chance))


def test_turns_held_out_of_earlier_logs_join_those_of_this_one(home, monkeypatch):
    old, learned, checked, hard = turn("a", 1), turn("b", 1), turn("c", 0.02), turn("d", 1)
    kept = {"train": [learned], "dev": [old, turn("of no log", None), checked, hard]}
    monkeypatch.setattr(evaluate, "stored_rows", lambda _, part: kept[part])
    found = evaluate._held_out(Pairs([learned, checked, hard]), [home, home]).rows
    assert [row.text for row in found] == ["a", "c", "d"]
    assert found[1].provenance.weight == pytest.approx(50 * found[2].provenance.weight)
