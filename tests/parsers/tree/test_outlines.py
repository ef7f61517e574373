"""A program whose outline no row has. The sentences are model-written."""

import itertools

import pytest
import spacy
import toy

from spacy_semgraph import SemGraph
from spacy_semgraph.parsers.formalism import Given
from spacy_semgraph.parsers.request import Request
from spacy_semgraph.parsers.tree.formalism import TreeFormalism
from spacy_semgraph.text import Sentence

TOWNS = ["Oslo", "Lima", "Bern", "Kyiv", "Riga", "Doha", "Cork", "Graz", "Pisa", "Baku"]
FRAMES = ["from {} to {}", "leave {} for {}"]
TRIPS = [
    (frame.format(a, b), f"trip(start='{a}', end='{b}')")
    for frame, (a, b) in zip(itertools.cycle(FRAMES), itertools.permutations(TOWNS, 2))
]
OTHERS = [(f"go to {town}", f"trip(end='{town}')") for town in TOWNS]


def outlines(pairs):
    words = ([(word, True) for word in text.split()] for text, _ in pairs)
    graphs = [SemGraph.from_python(program) for _, program in pairs]
    rows = [(Sentence.of_words(w, "en"), graph) for w, graph in zip(words, graphs, strict=True)]
    return TreeFormalism.learn(rows, graphs[0].style, Given()).outlines


def test_copied_values_are_no_part_of_an_outline_and_codes_are():
    assert len(outlines(TRIPS + OTHERS).known) == 2
    coded = [("on", "switch(state=1)"), ("off", "switch(state=0)")]
    assert len(outlines(coded).known) == 2


def test_a_new_one_costs_only_where_many_different_rows_share_theirs():
    assert outlines(TRIPS + OTHERS).cost > 1
    assert outlines(TRIPS[:10]).cost == outlines(TRIPS[:10] * 20).cost == 0
    assert outlines([(f"do {a} {b}", f"{a}({b}())") for a in TOWNS for b in TOWNS]).surprise == 0


def test_it_counts_against_a_program_and_is_stored(tmp_path):
    toy.train(TRIPS + OTHERS, 60).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    parser = nlp.get_pipe("semgraph")

    def proposed():
        spans = [nlp.make_doc("from Rome to Nice")[:]]
        ((_, found),) = parser._predictor.propose(spans, Request(), parser.calibration)
        return found.best.evidence.signs["new_outline"], found.rivals[0][1]

    sign, score = proposed()
    assert sign == 0
    unknown = parser.formalism.outlines._replace(known=frozenset())
    object.__setattr__(parser.formalism, "outlines", unknown)
    assert proposed() == pytest.approx((unknown.surprise, score - unknown.cost))
    assert unknown.cost > 1
