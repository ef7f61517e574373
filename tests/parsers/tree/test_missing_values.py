import random
from dataclasses import replace

import numpy as np
import pytest

from spacy_semgraph import Grammar, SemGraph
from spacy_semgraph.parsers.confidence import Calibration
from spacy_semgraph.parsers.formalism import Given
from spacy_semgraph.parsers.request import Request
from spacy_semgraph.parsers.tree.candidates.chart import Chart
from spacy_semgraph.parsers.tree.candidates.values import ValueCandidates
from spacy_semgraph.parsers.tree.decoding.search import search_k_best
from spacy_semgraph.parsers.tree.learned.gold import Row
from spacy_semgraph.parsers.tree.learned.inventory import Inventory
from spacy_semgraph.parsers.tree.learned.slots import MISSING
from spacy_semgraph.parsers.tree.parsing import Parser
from spacy_semgraph.parsers.tree.ranking import unranked
from spacy_semgraph.parsers.tree.scores import Scores
from spacy_semgraph.parsers.tree.teaching.missing_values import ValueRemover
from spacy_semgraph.parsers.trust import SecondScorer
from spacy_semgraph.text import Match, Sentence

GRAMMAR = """
root notes | act
notes() -> notes
topic(text) -> notes
tagged(text) -> notes
both(notes{2,}) -> notes unordered
latest(notes) -> notes
latest(notes, number) -> notes
timer(minutes: number) -> act
"""
WORDS = ["cats", "tax", "rain", "jazz"]
PAIRS = [
    *((f"timer for {n} please", f"timer(minutes={n})") for n in range(1, 5)),
    *((f"latest {n} notes", f"latest(notes(), {n})") for n in range(1, 5)),
    *((f"notes about {w}", f"both(notes(), topic('{w}'))") for w in WORDS),
    *((f"notes about {w}", f"both(notes(), tagged('{w}'))") for w in ["work", "home"]),
    *((f"{w} notes", f"both(notes(), topic('{w}'))") for w in WORDS),
    *((f"{w} tag notes", f"both(notes(), tagged('{w}'))") for w in WORDS),
    *((f"{start} notes", "notes()") for start in ["all", "my", "for me", "please", "the"]),
]


@pytest.fixture(scope="module")
def learned():
    pairs = [
        (Sentence.of_words([(w, True) for w in text.split()], "en"), SemGraph.from_python(program))
        for text, program in PAIRS
    ]
    trees = [(sentence, graph.term) for sentence, graph in pairs]
    inventory = Inventory.learn(pairs, pairs[0][1].style, Given(grammar=Grammar.from_text(GRAMMAR)))
    rows = {s.text.strip(): Row(s, inventory.gold_nodes(s, term)) for s, term in trees}
    remover = ValueRemover(inventory, random.Random(0))
    for row in rows.values():
        remover.count(row)
    return remover, rows, inventory


def cuts(learned, text):
    """All that the row's value is cut to, with the other nodes on "notes" or "timer"."""
    remover, rows, _ = learned
    row, found = rows[text], set()
    home = next(i for i, key in enumerate(row.sentence.keys) if key in ("notes", "timer"))
    spans = [node.spans[0] if node.spans else (home, home) for node in row.nodes]
    index = next(i for i, node in enumerate(row.nodes) if node.spans)
    for cut in filter(None, (remover.cut(row, spans, index) for _ in range(60))):
        assert cut.nodes[index].value == MISSING
        assert cut.sentence.keys[cut.nodes[0].words[0]] == row.sentence.keys[home]
        found.add(cut.sentence.text.strip())
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("timer for 3 please", {"timer for please", "timer please", "timer for", "timer"}),
        ("jazz tag notes", {"tag notes"}),
        ("notes about tax", {"notes about"}),
        ("rain notes", set()),
        ("latest 2 notes", set()),
    ],
    ids=["neighbours may go", "a cue stays", "a leader stays", "no call", "an overload"],
)
def test_what_is_left_still_calls_for_the_value(learned, text, expected):
    assert cuts(learned, text) == expected


def test_a_value_is_not_needed_if_another_signature_does_without(learned):
    _, rows, _ = learned
    assert [node.needed for node in rows["latest 2 notes"].nodes] == [False] * 3
    assert [node.needed for node in rows["timer for 3 please"].nodes] == [False, True]


def test_a_missing_value_is_favoured_but_not_against_a_catalog(learned):
    _, rows, inventory = learned
    opening = [slot for slot, _ in inventory.slot_table.openings].index("tagged")

    def score(text, matches=()):
        sentence = rows[text].sentence
        scores = Scores.full(len(sentence), inventory.sizes, 0.0).masked()
        found = ValueCandidates(scores, sentence, inventory, matches, (), inventory.slot_table)
        return found.scores[opening][found.missing[opening]].max()

    listed = [Match((0, 0), "tagged", "jazz", "")]
    assert score("jazz tag notes") > score("jazz tag notes", listed)


@pytest.mark.parametrize(
    ("number", "lead", "expected"),
    [(77, 1, "latest(notes(), 77)"), (77, 5, "latest(notes())")],
    ids=["an unseen number", "a far rival"],
)
def test_a_close_rival_wins_if_it_uses_what_is_left_over(learned, number, lead, expected):
    _, _, inventory = learned
    sentence = Sentence.of_words([(w, True) for w in ("latest", str(number), "notes")], "en")
    scores = Scores.full(len(sentence), inventory.sizes, 0.0).masked()
    chart, found = Chart(scores, Request(sentence), inventory), {}
    for tree in search_k_best(chart.problem, chart.meanings(), 5000, np.inf, 10**8)[0]:
        ranked = unranked(chart, tree, True)
        found[ranked.program] = ranked
    terms = [SemGraph.from_python(f"latest(notes(){own})").term for own in ("", f", {number}")]
    rivals = [found[terms[0]]._replace(first=lead), found[terms[1]]._replace(first=0)]
    parser = Parser(inventory, None, 1.0, SecondScorer({}, 0.01))
    best = parser._propose(chart, rivals, np.zeros((3, 1))).best
    assert best.build([1.0] * len(best.parts)) == SemGraph.from_python(expected).term


@pytest.mark.parametrize(
    ("lead", "spare", "sure"), [(3, False, False), (5, False, True), (3, True, True)]
)
def test_a_close_rival_that_lacks_a_value_withholds_the_answer(learned, lead, spare, sure):
    _, _, inventory = learned
    sentence = Sentence.of_words([("notes", True), ("about", True)], "en")
    scores = Scores.full(len(sentence), inventory.sizes, 0.0).masked()
    chart = Chart(scores, Request(sentence), inventory)
    trees = search_k_best(chart.problem, chart.meanings(), 200, np.inf, 10**8)[0]
    found = {own.program: own for own in (unranked(chart, tree, True) for tree in trees)}
    whole = SemGraph.from_python("notes()").term
    lacking = found[replace(whole, name="topic", args=(MISSING,))]._replace(first=0, spare=spare)
    parser = Parser(inventory, None, 1.0, SecondScorer({}, 0.01))
    rivals = [found[whole]._replace(first=lead), lacking]
    best = parser._propose(chart, rivals, np.zeros((2, 1))).best
    assert best.build([1.0]) == whole
    assert (Calibration(graph={"bias": 5.0}).of_graph(best.evidence) > 0.5) == sure
