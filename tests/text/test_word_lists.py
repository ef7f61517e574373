"""A word list applies to its own language alone. The sentences are model-written."""

import pytest
import spacy
import toy

from spacy_semgraph.parsers.known_words import find_unused
from spacy_semgraph.text import Sentence, Tidier, word_lists


def sentence(text, lang):
    return Sentence.of_words([(word, True) for word in text.split()], lang)


@pytest.mark.parametrize("text", ["hello Licht an", "Licht an please", "Licht an , thanks"])
def test_english_courtesies_are_set_aside_in_english_only(text):
    assert Tidier()(sentence(text, "en")).words == ["Licht", "an"]
    for lang in ("de", "xx"):
        assert Tidier()(sentence(text, lang)).words == text.split()


@pytest.mark.parametrize(
    ("lang", "text", "unused"),
    [
        ("en", "do not do it", ["not"]),
        ("de", "das ist nicht so", ["nicht"]),
        ("es", "no es eso", ["no"]),
        ("pt", "não no meu", ["não"]),  # here "no" is "in the"
    ],
)
def test_of_the_stop_words_only_a_languages_own_negations_count_as_unused(lang, text, unused):
    words = text.split()
    assert set(words) <= set(word_lists(lang).stop_words)
    assert [words[i] for i in find_unused(sentence(text, lang), (), set(), {})] == unused


def test_english_negations_are_not_those_of_german():
    assert {"not", "never", "without"} <= set(word_lists("en").negations)
    assert set(word_lists("en").negations).isdisjoint(word_lists("de").negations)


def test_a_german_parser_reports_the_words_that_it_leaves_out():
    things = {"das Radio": "radio", "die Heizung": "heater", "den Ofen": "oven"}
    rows = [(f"starte {words}", f"start({name}())") for words, name in things.items()]
    nlp = toy.train(rows, steps=40, nlp=spacy.blank("de"), threshold=0.0, near_misses=0.0)
    for word, unused in [("doch", []), ("nicht", ["nicht"]), ("please", ["please"])]:
        graph = nlp(f"starte das Radio {word}")._.semgraph
        assert str(graph) == "start(radio())"
        assert [span.text for span in graph.unused_spans] == unused
