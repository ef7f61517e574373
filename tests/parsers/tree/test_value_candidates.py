"""Which values a sentence offers, whatever part the network picks. The rows are model-written."""

import numpy as np
import pytest
import spacy

from spacy_semgraph import SemGraph
from spacy_semgraph.parsers.formalism import Given
from spacy_semgraph.parsers.tree.candidates.values import ValueCandidates
from spacy_semgraph.parsers.tree.learned.inventory import Inventory
from spacy_semgraph.parsers.tree.learned.slots import MISSING
from spacy_semgraph.parsers.tree.scores import Scores
from spacy_semgraph.pipeline.reader import Reader

READER = Reader.like(spacy.blank("en"))
PERIODS = ["last week", "today", "march", "two days ago"]
ROOMS = ["attic", "hall", "porch", "study"]
PAIRS = [
    *((f"latest {n} bugs", f"latest(count={n})") for n in (2, 3, 5)),
    *((f"find {words}", f"find(text='{words}')") for words in ["slow login", "crash", "dark mode"]),
    *((f"opened {words}", f"opened(when='{words}')") for words in PERIODS),
    *((f"light the {room}", f"light(room='{room}')") for room in ROOMS),
    ("light the stove area", "light(room='kitchen')"),
    *((f"wait {n} minutes", f"wait(minutes={n})") for n in (5, 10, 15)),
    ("wait one lecture", "wait(minutes=90)"),
    *((f"order {n} tacos", f"order(many={n})") for n in (2, 3, 4, 6)),
    *((f"order a {food}", "order(many=1)") for food in ["taco"] * 2),
    *((f"{verb} me a taco", "order(many=1)") for verb in ["get", "make"]),
    *((f"see {name}", f"see(place='{name}')") for name in ["Old Town", "Red Fort", "Big Ben"]),
    *(
        (f"see a {n}", f"see(place='{n.replace(' ', '_')}')")
        for n in ["post box", "bus stop", "ice rink"]
    ),
]


@pytest.fixture(scope="module")
def inventory():
    rows = [(sentence(text), SemGraph.from_python(program)) for text, program in PAIRS]
    return Inventory.learn(rows, rows[0][1].style, Given())


def sentence(text):
    return READER(spacy.blank("en")(text))


def candidates(inventory, slot, text, picked=()):
    own = inventory.tidier(sentence(text))
    scores, index = Scores.full(len(own), inventory.sizes, -9.0), inventory.rules.slots[slot]
    for words in picked:
        [(first, last)] = own.trimmed_spans(words.replace(" ", "").lower())
        scores.spans[first, index, last] = scores.inside[first : last + 1, index] = 9.0
    opening = [name for name, _ in inventory.slot_table.openings].index(slot)
    return ValueCandidates(scores.masked(), own, inventory, [], [], inventory.slot_table), opening


@pytest.mark.parametrize(
    ("slot", "text", "picked", "value"),
    [
        ("count", "latest twenty five bugs", ["five"], "25"),
        ("count", "latest twenty five bugs", ["twenty"], "25"),
        ("count", "more than 30 point 5 bugs", ["30"], "30.5"),
        ("count", "show PROJ-412", ["PROJ412"], "412"),
        ("text", "find mobile, team", ["mobile,"], "mobile"),
        ("text", 'find "not a bug" now', ["bug"], "not a bug"),
        ("text", 'find "not a bug" now', ['"not a bug"'], "not a bug"),
        ("text", '"find dark mode"', ["mode"], "mode"),
        ("text", "find 2-4", ["4"], "4"),
        ("text", "find Ann's and Bo's", ["and"], "and"),
        ("text", "find build-2-rc now", ["rc"], "build-2-rc"),
        ("text", "find web-based tools", ["web"], "web"),
        ("when", "opened over 30 days ago", ["30 days ago"], "over 30 days ago"),
        ("when", "opened over the weekend", ["the weekend"], "the weekend"),
        ("when", "opened between May 3 and May 9", ["May 3", "May 9"], "between May 3 and May 9"),
        ("text", "find over 30 days ago", ["30 days ago"], "30 days ago"),
        ("place", "see Blue Mosque", ["Blue Mosque"], "Blue Mosque"),
        ("place", "see a car park", ["car park"], "car_park"),
    ],
)
def test_a_value_is_all_that_was_said(inventory, slot, text, picked, value):
    found, opening = candidates(inventory, slot, text, picked)
    assert found.value(opening, found.scores[opening].argmax())[0].name == value


@pytest.mark.parametrize(
    ("slot", "text", "codes"),
    [
        ("room", "light the stove", {"kitchen", MISSING.name}),
        ("room", "light it", {MISSING.name}),
        ("minutes", "wait twenty minutes", {MISSING.name}),
        ("minutes", "wait for the lecture", {"90", MISSING.name}),
        ("many", "order a burrito", {"1"}),
    ],
)
def test_a_code_needs_a_word_unless_the_rows_leave_it_unsaid(inventory, slot, text, codes):
    found, opening = candidates(inventory, slot, text)
    numbers = np.array(found.offer(opening).numbers) - len(sentence(text)) ** 2
    assert {inventory.slot_table.values[code].name for code in numbers[numbers >= 0]} == codes


def test_a_known_value_gets_its_capitals_back_where_the_rows_have_capitals():
    things = ["Milch kaufen", "iPad laden", "den Müll holen", "Oma anrufen"]
    rows = [(sentence(f"Merke {own}"), SemGraph.from_python(f"note('{own}')")) for own in things]
    cased = Inventory.learn(rows, rows[0][1].style, Given())
    for typed, value in [("ipad laden", "iPad laden"), ("brot holen", "brot holen")]:
        found, opening = candidates(cased, "note", f"merke {typed}", [typed])
        assert found.value(opening, found.scores[opening].argmax())[0].name == value
