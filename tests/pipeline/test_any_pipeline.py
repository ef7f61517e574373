"""A parser gives the same program whatever pipeline it is put in."""

import re

import pytest
import spacy
import toy
from spacy.cli.init_config import init_config
from spacy.tokens import Doc

from spacy_semgraph import ModelError, make_example

WORDS = ["zwei", "drei", "vier", "fünf", "sechs", "sieben", "acht", "neun", "zehn", "elf"]
NUMBERS = dict(zip(WORDS, range(2, 12), strict=True)) | {"zwanzig": 20, "dreizehn": 13, "15": 15}


def test_a_parser_keeps_its_language(tmp_path):
    starts = ["Timer für", "warte", "klingle in"]
    rows = [(f"{s} {word} Minuten", f"timer({n})") for s in starts for word, n in NUMBERS.items()]
    german = toy.train(rows, steps=80, nlp=spacy.blank("de"), threshold=0)
    app = spacy.blank("en")
    app.add_pipe("semgraph", source=german)
    app.to_disk(tmp_path)
    graphs = [
        nlp("Timer für zwölf Minuten")._.semgraph for nlp in (german, app, spacy.load(tmp_path))
    ]
    assert list(map(str, graphs)) == ["timer(12)"] * 3
    assert len({graph.confidence for graph in graphs}) == 1


def test_tokens_that_were_merged_change_nothing_and_hold_the_anchors(home):
    text = "dim the desk lamp to forty five"
    doc = home.make_doc(text)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:4])
    graph, plain = home(doc)._.semgraph, home(text)._.semgraph
    assert (str(graph), graph.confidence) == (str(plain), plain.confidence)
    assert [(node.start, node.end) for node in graph.nodes[1:]] == [(0, 1), (2, 4)]
    assert [text[n.start_char : n.end_char] for n in graph.nodes[1:]] == ["desk lamp", "forty five"]
    by_letter = Doc(home.vocab, words=list(text), spaces=[False] * len(text))
    assert home(by_letter)._.semgraph == plain


def test_a_tokenizer_that_cannot_be_stored_gives_the_tokens():
    nlp = spacy.blank("en")
    nlp.tokenizer = lambda text: Doc(nlp.vocab, words=text.split("/"))
    rows = [(f"go/{city}", f"go('{city}')") for city in ("San Jose", "Oslo", "Lima", "Bad Ems")]
    graph = toy.train(rows, steps=40, nlp=nlp)("go/La Paz")._.semgraph
    assert [(node.value, node.start, node.end) for node in graph.nodes] == [("La Paz", 1, 2)]


def test_the_advice_for_an_untrained_parser_leaves_other_components_alone():
    nlp = spacy.blank("en")
    tagger = nlp.add_pipe("tagger")
    tagger.add_label("X")
    nlp.initialize()
    nlp.add_pipe("semgraph", config=toy.config())
    with pytest.raises(ModelError) as error:
        nlp("lock the door")
    before, optimizer = tagger.model.to_bytes(), nlp.create_optimizer()
    names = {"nlp": nlp, "optimizer": optimizer}
    names["examples"] = [make_example(nlp, *pair) for pair in toy.PAIRS[-6:]]
    find, initialize, update = re.findall(r"`(parser\b.*?)`", str(error.value))
    optimizer.learn_rate = 0.01
    exec("\n".join([find, initialize, *[update] * 40]), names)
    assert str(nlp("lock the door")._.semgraph) == "lock(door())"
    assert tagger.model.to_bytes() == before


@pytest.mark.parametrize(("lang", "part"), [("en", "all-MiniLM"), ("de", "multilingual")])
def test_the_default_encoder_knows_the_language(lang, part):
    config = init_config(lang=lang, pipeline=["semgraph"])
    assert part in config["components"]["semgraph"]["model"]["tok2vec"]["name"]


def test_a_setting_that_was_assigned_is_saved(home, tmp_path):
    app = spacy.blank("en")
    app.add_pipe("semgraph", source=home).threshold = 0.8
    app.to_disk(tmp_path)
    assert spacy.load(tmp_path).get_pipe("semgraph").threshold == 0.8
    for given in (0, 0.5):
        nlp = spacy.load(tmp_path, config={"components.semgraph.threshold": given})
        assert nlp.get_pipe("semgraph").threshold == given
    copy = spacy.util.load_model_from_config(app.config).from_bytes(app.to_bytes())
    assert copy.get_pipe("semgraph").threshold == 0.8
