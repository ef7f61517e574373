import random
import string
import time

import pytest

from spacy_semgraph import SemGraph
from spacy_semgraph.pipeline.pairs import Pair
from spacy_semgraph.training.review import find_conflicts, find_typos


def rows(*programs):
    return [Pair("a b", SemGraph.from_text(p), "f", n) for n, p in enumerate(programs, 1)]


def typos(common, rare):
    return [problem.cause for problem in find_typos(rows(*[f"{common}()"] * 3, f"{rare}()"))]


@pytest.mark.parametrize(
    "rare",
    ["set_alrm", "set_alarms", "set_alram", "set_alerm", "Set_Alarm", "setAlarm", "st_alarm"],
)
def test_a_slip_is_a_typo(rare):
    guess = "Is it a typo for 'set_alarm' (3 uses)?"
    assert typos("set_alarm", rare) == [f"{rare!r} occurs only once. {guess}"]


@pytest.mark.parametrize(
    "names",
    [
        "IN:SET_ENABLED IN:SET_DISABLED",
        "lock_door unlock_door",
        "lights_on lights_off",
        "increase_volume decrease_volume",
        "min_price max_price",
        "getAlarm setAlarm",
        "price_gte price_lte",
        "price_le price_lt",
        "symmetric asymmetric",
        "traverse_1 traverse_2",
        "room1_lamp room2_lamp",
        "a<b a>b",
    ],
)
def test_opposites_and_families_are_no_typos(names):
    one, other = names.split()
    assert typos(one, other) == typos(other, one) == []


def test_each_new_program_of_a_sentence_is_a_conflict():
    found = list(find_conflicts(rows("f(a=1, b=2)", "g()", "f(b=2, a=1.0)", "g()", "h()")))
    assert [problem.line for problem in found] == [2, 5]
    assert all("on line 1" in problem.cause for problem in found)


def test_many_programs_and_many_names_take_little_time():
    rng = random.Random(0)
    names = ["".join(rng.choices(string.ascii_lowercase, k=12)) for _ in range(5000)]
    many = rows(*[f"{name}({name}(), {name}(), {name[:-1]}())" for name in names])
    start = time.process_time()
    assert (len(list(find_typos(many))), len(list(find_conflicts(many)))) == (5000, 4999)
    assert time.process_time() - start < 5
