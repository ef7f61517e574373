"""A value keeps the unit's number, the sign, the capitals and the marks that it was said with."""

from pathlib import Path

import pytest
import spacy
import toy

V1 = Path(__file__).parents[1] / "stored" / "v1"


def programs(nlp, *texts):
    return [str(doc._.semgraph) for doc in nlp.pipe(texts)]


def test_a_number_is_read_from_a_word_with_its_unit():
    rows = [(f"{v} {n}min", f"wait({n})") for n in (5, 10, 15, 20, 90) for v in ("wait", "pause")]
    nlp = toy.train(rows, steps=100, threshold=0.0)
    doc = nlp("wait 45min")
    assert [(n.value, n.start, n.end) for n in doc._.semgraph.nodes] == [(45, 1, 2)]
    assert programs(nlp, "pause 2.5min") == ["wait(2.5)"]
    assert programs(nlp, "wait 45sec") == [""]


def test_a_code_does_not_stand_in_for_another_number():
    rows = [(f"{v} {n}dz", f"wait({12 * n})") for n in (1, 2) for v in ("wait", "pause", "hold")]
    assert programs(toy.train(rows, steps=60), "wait 2dz", "wait 3dz") == ["wait(24)", ""]


def test_a_duration_is_worked_out_in_the_unit_of_the_rows():
    rows = [(f"{v} {n}h", f"wait({60 * n})") for n in (1, 2) for v in ("wait", "pause", "hold")]
    assert programs(toy.train(rows, steps=60, threshold=0), "wait 3h") == ["wait(180)"]


@pytest.mark.parametrize(
    ("words", "level"),
    [("–5", -5), ("—5", -5), ("−5", -5), ("negative 5", -5), ("minus twenty five", -25), ("5", 5)],
)
def test_a_number_keeps_its_sign(words, level):
    [program] = programs(spacy.load(V1 / "model"), f"dim the lamp to {words}")
    assert program == f"dim(device='lamp', level={level})"


def test_a_slot_that_keeps_case_gives_capitals_as_typed():
    codes = [
        "aB3x",
        "hunter2",
        "Zq9",
        "OPENsesame",
        "k7Lm",
        "Tr0ub",
        "ab3d",
        "zz9k",
        "r2d2",
        "Q8",
        "mp5k",
        "x1y2z",
    ]
    rows = [(f"{v} password {c}", f"log_in('{c}')") for c in codes for v in ("use", "try")]
    found = programs(toy.train(rows, steps=80), "USE PASSWORD XK7Q", "try password xK7q")
    assert found == ["log_in('XK7Q')", "log_in('xK7q')"]


def test_a_final_mark_stays_only_where_the_slots_rows_keep_theirs():
    rows = [(f"play {s}", f"play('{s}')") for s in ["Why?", "Hurt", "Creep", "Who?", "Jolene"]]
    rows += [(f"call {n}{mark}", f"call('{n}')") for n in ("Ann", "Bo") for mark in ("", "!")]
    found = programs(toy.train(rows, steps=80), "play Help!", "play Help.", "call Cy!")
    assert found == ["play('Help!')", "play('Help')", "call('Cy')"]


def test_a_value_is_quoted_as_the_rows_quote_theirs():
    towns = ["oslo", "lima", "bern", "'new haven'", "'san jose'", "riga"]
    rows = [(f"{v} {t.strip(chr(39))}", f"town({t})") for t in towns for v in ("in", "near")]
    nlp = toy.train(rows, steps=160, threshold=0)
    found = programs(nlp, "in oslo", "in new haven", "near kyiv", "near port louis")
    assert found == ["town(oslo)", "town('new haven')", "town(kyiv)", "town('port louis')"]


def test_a_slot_that_has_seen_two_words_copies_values_of_any_length():
    starts = ["buy", "get me", "we need", "order"]
    rows = [(f"{v} {i} today", f"add(item='{i}')") for i in ("milk", "bread") for v in starts]
    nlp = toy.train([*rows, ("stop", "stop()"), ("be quiet", "stop()")], steps=400, threshold=0)
    items = ["yeast", "olive oil", "dark rye flour", "please wait signs"]
    assert programs(nlp, *(f"buy {i} today" for i in items)) == [f"add(item='{i}')" for i in items]
