"""Sentences, numbers, catalogs and tidying."""

import random
import re

import pytest

from spacy_semgraph.errors import SemGraphError
from spacy_semgraph.program import Anchor, Kind, Term
from spacy_semgraph.text import (
    Catalog,
    Sentence,
    Spacing,
    Tidier,
    conceal,
    find_slot,
    find_spelling,
    hashed,
    list_entries,
    read_number,
)


def sentence(text, offset=0):
    words = enumerate(re.finditer(r"\w+|\S", text))
    return Sentence(text, tuple(Anchor(*w.span(), i, i + 1) for i, w in words), offset=offset)


def test_the_spans_of_a_key_match_brute_force():
    rng = random.Random(0)
    for _ in range(200):
        own = sentence(" ".join(rng.choices(["a", "b", "ab", "Ba", "-"], k=rng.randrange(7))))
        spans = [(a, b) for a in range(len(own)) for b in range(a, len(own))]
        keys = {(a, b): "".join(own.keys[a : b + 1]) for a, b in spans}
        assert own.phrases().keys() == set(keys.values()) - {""}
        for key in {*keys.values(), "", "aab", "c"}:
            assert own.find(key) == [span for span in spans if key and keys[span] == key]


@pytest.mark.parametrize(
    ("lang", "words"),
    [
        ("en", "a and minus point twenty one Hundred third zero million cats"),
        ("de", "ein eine minus komma einundzwanzig hundert dritte Katzen"),
        ("fr", "un une neuf moins virgule quatre vingt dix et cents premier le"),
        ("it", "un uno due mila milioni meno virgola gatti"),
    ],
)
def test_the_numbers_of_a_sentence_match_brute_force(lang, words):
    rng, words = random.Random(0), [*words.split(), "$", "-", ".", "%", "5", "200", "²"]
    for _ in range(150):
        chosen = rng.choices(words, k=rng.randrange(7))
        own = Sentence.of_words([(w, w.isalpha() or rng.random() < 0.5) for w in chosen], lang)
        spans = [(a, b) for a in range(len(own)) for b in range(a, len(own))]
        read = {span: read_number(own.surface(span), lang) for span in spans}
        assert own.numbers == {span: digits for span, digits in read.items() if digits}


def say(value):
    return Term(Kind.CALL, "say", (Term(Kind.STRING, value),))


@pytest.mark.parametrize(
    ("lang", "numbers"),
    [
        ("en", {"42": "42", "1,200.50": "1200.50", ".5": "0.5", "3rd": "3", "-$5": "-5"}),
        ("en", {"Twenty-one": "21", "two hundred and five": "205", "minus four": "-4"}),
        ("en", dict.fromkeys(["", "-", "one two", "5 cats", "1.2.3", "10²", "9" * 99, "\ud800"])),
        ("de", {"1.200,5": "1200.5", "einundzwanzig": "21"}),
        ("xx", {"４２": "42", "٤٢": "42", "two": None}),
    ],
)
def test_numbers(lang, numbers):
    assert {text: read_number(text, lang) for text in numbers} == numbers


@pytest.mark.parametrize(
    ("name", "text", "offset"),
    [
        ("new_york", "to New-York", 3),
        ("york", "yorkshire or york", 13),
        ("5", "15 or 5pm", 6),
        ("o'hare", "O’Hare", 0),
        ("東京", "明日の東京は", 3),
        ("école", "une e\u0301cole", 4),
        ("_", "a _ b", None),
    ],
)
def test_spellings_are_whole_words(name, text, offset):
    assert find_spelling(Term(Kind.STRING, name), text) == offset


def test_sentence():
    s = sentence("- New  York: twenty one", offset=10)
    assert s.spaces == [True, True, False, True, True, False]
    assert s.find("newyork") == [(0, 2), (1, 2)] and s.trimmed_spans("newyork") == [(1, 2)]
    assert s.surface((1, 2)) == "New York" and s.anchor((1, 2)) == Anchor(12, 21, 1, 3)
    assert s.numbers[4, 5] == "21"
    assert s.covering(Anchor(3, 8)) == (1, 2) and s.covering(Anchor(5, 6)) is None
    empty = sentence("")
    assert (empty.spaces, empty.phrases(), empty.numbers) == ([], {}, {})


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("to –5", "–5"),
        ("to minus 5", "minus 5"),
        ("to – 5", "5"),
        ("from 2–5", "5"),
        ("ticket AB-5", "5"),
        ("10 minus 5", "5"),
        ("test negative 5", "5"),
        ("minus twenty five", "minus twenty five"),
    ],
)
def test_a_number_is_widened_to_all_that_was_said(text, whole):
    own = sentence(text)
    assert own.surface(own.whole_number((len(own) - 1,) * 2, {hashed("negative")})) == whole


def test_only_units_that_the_rows_show_are_split_off():
    rows = [("size 8x6", 6), ("wait 10min", 10), ("play mp3 at 3", 3)]
    tidier = Tidier.learn([(sentence(text), Term(Kind.NUMBER, str(n))) for text, n in rows])
    words = tidier(sentence("80x60 45MIN 45sec mp3 x2")).words
    assert words == ["80", "x", "60", "45", "MIN", "45sec", "mp3", "x", "2"]


def found(text, phrases, typos=True):
    catalog = Catalog(list_entries({"slot": phrases}), typos=typos)
    return {(match.phrase, match.exact) for match in catalog.matches(sentence(text))}


@pytest.mark.parametrize("word", ["paris", "london", "bergamo"])
def test_a_catalog_forgives_any_one_typo(word):
    for at in range(len(word) - 1):
        head, a, b, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
        for middle in (a, b, b + a, "x" + b, a + "x", a + "x" + b):
            assert found(head + middle + tail, [word]) == {(word, False)}
            assert not found(head + middle + tail, [word], typos=False)


def test_what_is_not_a_typo():
    assert not found("rime", ["rome"]) and not found("lxndxn", ["london"])
    assert not found("room 13", ["room 12"])
    assert found("Austin", ["austin", "justin"]) == {("austin", True)}


@pytest.mark.parametrize("stored", [False, True])
@pytest.mark.parametrize(
    ("text", "phrases", "expected"),
    [
        ("grade A", ["A", "A-"], ["A"]),
        ("grade A- now", ["A", "A-"], ["A-"]),
        ("grade A - now", ["A", "A-"], ["A"]),
        ("grade A-", ["A"], []),
        ("at -5", ["5", "-5"], ["-5"]),
        ("the heater- now", ["heater"], ["heater"]),
        ("in a hurry", ["Ina"], []),
        ("by the who", ["The Who"], ["The Who"]),
        ("the wi fi", ["WiFi"], ["WiFi"]),
        ("im Buero", ["Büro"], ["Büro"]),
        ("im Buro", ["Büro"], ["Büro"]),
        ("im Büro", ["Buero"], ["Buero"]),
        ("to Lodz", ["Łódź"], ["Łódź"]),
        ("Jose García", ["José García"], ["José García"]),
        ("Muller", ["Müller", "Muller"], ["Muller"]),
        ("かき", ["かぎ"], []),
        ("Lichter", ["Licht E"], []),
        ("Licht F", ["Licht E"], []),
        ("Licht E", ["Lichter"], []),
        ("over there", ["Theren"], []),
    ],
)
def test_what_a_phrase_matches(text, phrases, expected, stored):
    entries = [("s", phrase, phrase) for phrase in phrases]
    catalog = Catalog(map(conceal, entries)) if stored else Catalog(entries, typos=True)
    matches = catalog.matches(sentence(text))
    assert [match.value for match in matches] == expected
    assert all(match.exact for match in matches)
    assert [entry[2] for entry in catalog] == phrases


def test_words_that_fit_two_entries_settle_neither():
    entries = [("s", "Rene", "0"), ("t", "René", "1"), ("t", "Renè", "2")]
    assert [match.value for match in Catalog(entries).matches(sentence("Rene"))] == ["0"]
    assert len(Catalog(entries, typos=True).matches(sentence("Rene"))) == 3
    assert Catalog(entries).look_up("t", "Rene") is None


def test_the_parts_of_a_name():
    names = {"Elena Ruíz": "1", "Elena R": "1", "Tom Baker": "2", "Tom of Ely": "3", "Room 12": "4"}
    catalog = Catalog(list_entries({"s": names}))
    parts = {"elena": "1", "Ruiz": "1", "Tom": "23", "of Ely": "3"}
    parts |= dict.fromkeys(["Elen", "Elena Baker", "Tom Ely", "of", "R", "12", ""], "")
    assert {p: "".join(value for _, value in catalog.with_part("s", p)) for p in parts} == parts


def test_catalog_entries_and_suggestions():
    catalog = Catalog([("s", "desk lamp", "1"), ("s", "Desk-Lamp", "2"), ("t", "lamp", "")])
    assert list(catalog) == [("s", "Desk-Lamp", "2"), ("t", "lamp", "")]
    assert catalog.suggest("s", "lamp") == [("Desk-Lamp", "2")]


def test_the_closest_phrases_of_the_slot_are_suggested_first():
    names = ["Marianne", "Miriam", "Marion", "Ted"]
    catalog = Catalog([*(("s", name, "") for name in names), ("t", "Marjon", "")])
    assert [name for name, _ in catalog.suggest("s", "marjonn")] == ["Marion", "Marianne"]
    assert catalog.suggest("other", "marjonn") == []


@pytest.mark.parametrize("catalogs", [["a"], {"s": "a"}, {"s": 3}, {"s": [3]}, {"s": ["\xa0-"]}])
def test_bad_catalogs(catalogs):
    with pytest.raises(SemGraphError):
        list_entries(catalogs)


@pytest.mark.parametrize("value", [["NYC", "Big Apple"], {"id": 7}, b"nyc", "\ud83d"])
def test_a_phrase_has_one_value_that_can_be_stored(value):
    assert list_entries({"s": {"New York": 7}}) == [("s", "New York", "7")]
    with pytest.raises(SemGraphError, match="as the value of 'New York'"):
        list_entries({"s": {"New York": value}})


def test_slots_by_short_name():
    assert find_slot("city", ["SL:CITY", "SL:DATE"]) == "SL:CITY"
    with pytest.raises(SemGraphError, match="A:X, B:X"):
        find_slot("x", ["A:X", "B:X"])


@pytest.mark.parametrize(
    "text",
    ["DIM IT", "Hi there, dim it?", "dim it please thanks!", "dim 🙂 it 🙂 thanks", "pls dim it"],
)
def test_tidying_sets_ordinary_typing_aside(text):
    assert Tidier()(sentence(text)).words == ["dim", "it"]
    assert Tidier(None)(sentence(text)) == sentence(text)


@pytest.mark.parametrize("text", ["", "?", "please", "tell ann thanks", "20 ℃", "to New York"])
def test_tidying_leaves_what_may_matter(text):
    assert Tidier()(sentence(text)) == sentence(text)


def test_tidying_keeps_what_the_training_rows_need():
    rows = [("say, please come", say("please come")), ("on?", say("a")), ("on", say("b"))]
    tidier = Tidier.learn([(sentence(text), program) for text, program in rows])
    assert tidier.kept == {"please", "?"}
    assert tidier(sentence("hi please go?")).words == ["please", "go", "?"]


def test_a_gap_that_no_row_shows_is_spaced_as_most_are():
    spacing = Spacing.learn([("Rome, Italy", "Rome , Italy"), ("t-shirt", "t - shirt")])
    assert spacing("3:30pm on the 26th") == "3 : 30 pm on the 26th"
    assert Spacing.learn([("Rome, Italy", "Rome, Italy")])("3:30pm") == "3:30pm"
