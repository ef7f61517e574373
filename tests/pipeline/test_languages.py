"""Each kind of program and value, learned from a few rows and tried on a new sentence."""

import itertools
import json

import pytest
import toy

from spacy_semgraph.cli.common import blank

CITIES = ["San Jose", "Oslo", "New Delhi", "Lima", "Cape Town", "Rome", "Los Angeles", "Bern"]
ITEMS = ["milk", "eggs", "jam", "tea", "rice", "salt", "ham"]


def learned(rows, new, steps=60, **settings):
    return str(toy.train(rows, steps, **settings)(new)._.semgraph)


@pytest.mark.parametrize(
    "spell",
    [
        lambda city: f"fly({city.lower().replace(' ', '_')})",
        lambda city: f"(FLY (TO {city.upper().replace(' ', '_')} ) )",
        lambda city: f"[IN:FLY [SL:TO {city} ] ]",
        lambda city: json.dumps({"name": "fly", "arguments": {"to": city}}),
    ],
    ids=["funql", "sexpr", "top", "calls"],
)
def test_a_new_value_is_spelled_and_printed_like_the_old(spell):
    frames = ["fly to {}", "go to {} now"]
    rows = [(frame.format(city), spell(city)) for city in CITIES for frame in frames]
    assert learned(rows, "go to New Town now") == spell("New Town")


def test_codes_are_learned_from_the_pairs_and_extended_by_a_catalog():
    airlines = {"american airlines": "aa", "united": "ua", "delta": "dl"}
    rows = [
        (f"{name} flights to {city}", f"search(airline='{code}', to='{city}')")
        for city in CITIES
        for name, code in airlines.items()
    ]
    nlp = toy.train(rows, 60)
    assert (
        str(nlp("american airlines flights to Kiev")._.semgraph)
        == "search(airline='aa', to='Kiev')"
    )
    nlp.get_pipe("semgraph").add_catalog("airline", {"air france": "af"})
    assert str(nlp("air france flights to Oslo")._.semgraph) == "search(airline='af', to='Oslo')"


def test_a_list_may_be_longer_than_any_seen():
    lists = [list(c) for n in (1, 2, 3) for c in list(itertools.permutations(ITEMS, n))[::5][:12]]
    rows = [(f"buy {' and '.join(items)}", f"buy(items={items})") for items in lists]
    found = learned(rows, "buy tea and jam and rice and eggs")
    assert found == "buy(items=['tea', 'jam', 'rice', 'eggs'])"


def test_repeated_arguments_keep_an_alphabetical_order():
    lists = [c for n in (1, 2, 3) for c in list(itertools.permutations(ITEMS, n))[::5][:12]]
    rows = [(f"buy {' and '.join(items)}", f"buy(items={sorted(items)})") for items in lists]
    assert learned(rows, "buy tea and salt and eggs") == "buy(items=['eggs', 'salt', 'tea'])"


def test_a_sequence_of_commands():
    commands = [
        (f"{verb} {item}", f"{verb}('{item}')") for verb in ("add", "drop") for item in ITEMS
    ]
    both = list(itertools.permutations(commands, 2))[::5]
    rows = commands + [(f"{a} then {b}", f"{p}; {q}") for (a, p), (b, q) in both]
    assert learned(rows, "drop ham then add ham", 120) == "drop('ham'); add('ham')"


def test_two_values_may_share_their_words():
    rows = [(f"swap the {item}", f"swap(out='{item}', into='{item}')") for item in ITEMS]
    assert learned(rows, "swap the soap", near_misses=0.0) == "swap(out='soap', into='soap')"


def test_a_concept_with_no_word_and_an_implied_number():
    counts = [("", 1), ("two ", 2), ("3 ", 3)]
    rows = [
        (f"order {words}{item}", f"(ORDER (ITEM (NUMBER {n}) (NAME {item})))")
        for item in ITEMS
        for words, n in counts
    ]
    assert learned(rows, "order soap") == "(ORDER (ITEM (NUMBER 1) (NAME soap)))"


def test_a_language_without_spaces():
    cities = ["北京", "上海", "广州", "哈尔滨", "成都", "乌鲁木齐", "西安"]
    frames = {"{}的天气": "天气('{}')", "我要去{}": "导航('{}')"}
    rows = [(text.format(c), program.format(c)) for c in cities for text, program in frames.items()]
    assert learned(rows, "我要去南京。", nlp=blank("zh")) == "导航('南京')"
    assert [token.text for token in blank("ja")("東京で5時にiPhone")] == [*"東京で5時に", "iPhone"]
