import random
from itertools import product

from graph_rows import learn, read

from spacy_semgraph.parsers.graph.phrases import PhraseBook
from spacy_semgraph.parsers.graph.targets import make_row

VERBS = {"meet": "meets", "see": "sees"}
NOUNS = {"friend": "knows", "pupil": "hears"}
ENDS = {"today": " . {0} a present", "": ""}


def question(subject, verb, thing, end):
    """A noun phrase is a constant, or "a NOUN of" and a noun phrase."""
    triples = []

    def term(words):
        if len(words) == 1:
            return words[0]
        triples.append(None)
        place, variable = len(triples) - 1, f"?x{len(triples) - 1}"
        triples[place] = f"{variable} {NOUNS[words[1]]} {term(words[3:])}"
        return variable

    first, second = term(subject.split()), term(thing.split())
    triples.append(f"{first} {VERBS[verb]} {second}" + ENDS[end].format(first))
    text = f"Did {subject} {verb} {thing} {end}".strip()
    return text, f"SELECT count ( * ) WHERE {{ {' . '.join(triples)} }}"


def made_from(pairs):
    inventory, rows = learn(*pairs)
    rows = [make_row(s, inventory.transform.forward(net, s), inventory) for s, net in rows]
    book, made = PhraseBook(random.Random(0)), {}
    for row in rows * 3:
        book.remember(row)
    for words, sketch in filter(None, map(book.substitute, rows * 20)):
        sentence = read(" ".join(words), pairs[0][1])[0]
        made[" ".join(words)] = inventory.transform.backward(sketch, sentence)
    return made


THINGS = ["M1", "M2", "M3", "a friend of M1", "a pupil of M2"]


def test_a_phrase_that_was_only_an_object_becomes_a_subject_with_its_true_graph():
    made = made_from([question("M0", *own) for own in product(VERBS, THINGS, ENDS)])
    phrases = [f"M{i}" for i in range(4)]
    for _ in range(2):
        phrases = sorted({*phrases, *(f"a {noun} of {own}" for noun in NOUNS for own in phrases)})
    language = dict(question(*own) for own in product(phrases, VERBS, phrases, ENDS))
    assert any(text.startswith("Did a friend of") for text in made)
    for text, graph in made.items():
        assert graph == read(text, language[text])[1], text
        constants = [word for word in text.split() if word[0] == "M"]
        assert len(set(constants)) == len(constants)


def test_words_seen_between_the_same_neighbours_only_are_no_phrase():
    assert not made_from([question("M0", "meet", *own) for own in product(THINGS, ENDS)])
