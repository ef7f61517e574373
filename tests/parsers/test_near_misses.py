import random

import pytest
import toy

from spacy_semgraph import Grammar, SemGraph
from spacy_semgraph.cli.common import blank
from spacy_semgraph.parsers.formalism import Given
from spacy_semgraph.parsers.near_misses import NearMisses
from spacy_semgraph.parsers.patterns import Filler
from spacy_semgraph.parsers.tree.formalism import TreeFormalism
from spacy_semgraph.parsers.tree.learned.gold import Row
from spacy_semgraph.parsers.tree.teaching.rewording import Reworder
from spacy_semgraph.pipeline.reader import to_sentence
from spacy_semgraph.text import hashed, match_key, read_number
from spacy_semgraph.text.typos import respell
from spacy_semgraph.text.wordings import english_number

ROOMS = ["hall", "attic", "cellar", "study"]


def learned(pairs, lang="en", grammar=None):
    nlp = blank(lang)
    rows = [(to_sentence(nlp(text)), SemGraph.from_text(program)) for text, program in pairs]
    return TreeFormalism.learn(rows, rows[0][1].style, Given(grammar=grammar)), rows


def near_misses(pairs, lang="en", joins=False):
    formalism, rows = learned(pairs, lang)
    maker = NearMisses(Filler(formalism.known_words), joins)
    for row in rows:
        maker.count(*row)
    return {
        own.sentence.text.strip(): " ".join(own.sentence.words[i] for i in own.blamed)
        for own in maker.make(4000)
    }


def commands(pattern, function):
    return [(pattern.format(room), f"{function}('{room}')") for room in ROOMS]


def test_each_kind_blames_its_own_words():
    made = near_misses(commands("switch the {} off", "off") + commands("heat the {}", "heat"))
    assert made["switch the hall on"] == "on"
    assert made["don't switch the hall off"] == "do n't"
    assert any(text.startswith("should I heat") for text in made)
    assert any("switch" in text and "heat" in text for text in made)


def test_an_opposite_in_german():
    assert near_misses(commands("schalte {} aus", "off"), "de")["schalte hall an"] == "an"


def test_none_is_made_that_the_rows_contradict():
    pairs = commands("switch the {} off", "off") + commands("switch the {} on", "on")
    pairs += [(f"all but not the {room}", f"not(on('{room}'))") for room in ROOMS]
    pairs += commands("should I heat the {}", "advise") + commands("heat the {}", "heat")
    made = near_misses(pairs, joins=True)
    assert made and not made.keys() & {text for text, _ in pairs}
    assert not any(text.startswith(("don't", "never")) for text in made)
    assert "should I" not in [words for text, words in made.items() if "heat" in text]
    assert not any(text.count("switch") > 1 for text in made)


def test_no_clause_follows_free_text():
    titles = ["buy fresh milk", "call the old plumber", "walk the dog", "feed our cat"]
    made = near_misses([(f"note {title}", f"note('{title}')") for title in titles])
    after = [text for text in made if text.startswith("note")]
    assert made and all(text.endswith(("forget it", "never mind", "leave it")) for text in after)


def test_a_reworded_row_keeps_its_values_on_their_words():
    formalism, rows = learned(toy.PAIRS)
    text = formalism.grammar.to_text()
    root = next(iter(formalism.grammar.root.types))
    text = text.replace("root ", "root several | ") + f";({root}{{2,}}) -> several\n"
    formalism, rows = learned(toy.PAIRS, grammar=Grammar.from_text(text))
    reworder = Reworder(formalism, 128, Filler(formalism.known_words))
    rows = [Row(sentence, formalism.gold_nodes(sentence, gold.term)) for sentence, gold in rows]
    for row in rows:
        reworder.count(row)
    made = [own for row in random.choices(rows, k=1500) if (own := reworder.vary(row, 1)).made_up]
    for sentence, nodes, _ in made:
        for node in (node for node in nodes if node.spans):
            words = sentence.surface(node.spans[0])
            assert match_key(node.value.name) in (match_key(words), read_number(words, "en"))
    assert any('"' in row.sentence.text for row in made)
    assert any(row.nodes[0].tag.name == "several" for row in made)


def test_numbers_in_words():
    assert all(read_number(english_number(n), "en") == str(n) for n in range(1000))


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("opne the asigned door", "open the assigned door"),
        ("Asigned to Dorr", "assigned to Dorr"),
        ("unassigned resigned", "unassigned resigned"),
        ("oven doors", "oven doors"),
    ],
)
def test_a_slip_is_read_as_the_known_word(text, meant):
    known = set(map(hashed, ["open", "assigned", "door"]))
    sentence = respell(to_sentence(blank("en")(text)), known, {"doors"}.__contains__)
    assert (sentence.as_meant, sentence.words) == (meant.split(), text.split())


def test_a_question_may_inflect_the_command():
    made = near_misses(commands("scrap the {} plan", "scrap"))
    assert made["have you scrapped the hall plan"] == "have you"
    assert made["was the hall plan scrapped"] == "was scrapped"
    assert made["hold off on scrapping the hall plan"] == "hold off on"


def other_commands(pairs):
    formalism, rows = learned(pairs)
    reworder = Reworder(formalism, 128, Filler(formalism.known_words))
    row = Row(rows[0][0], formalism.gold_nodes(rows[0][0], rows[0][1].term))
    return {reworder.vary(row, 1).sentence.text.strip() for _ in range(3000)}


def test_a_command_is_put_politely_and_with_synonyms_that_say_nothing_else():
    pairs = commands("delete the {}", "delete") + commands("heat the {}", "heat")
    assert {"would you mind deleting the hall", "erase the hall"} <= other_commands(pairs)
    made = other_commands(pairs + commands("erase the {}", "erase"))
    assert "remove the hall" in made and "erase the hall" not in made
