"""A parser on the vectors of a shared tok2vec or transformer."""

import pytest
import spacy
import toy
from transformers import BertConfig, BertModel, BertTokenizerFast

from spacy_semgraph import SemGraphError, make_example

PAIRS = toy.PAIRS[:32:3] + toy.PAIRS[-6:]


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    """A tiny transformer with random weights."""
    folder = tmp_path_factory.mktemp("bert")
    words = sorted({word for text, _ in PAIRS for word in text.split()})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, "x", "##x"]
    vocab = {piece: index for index, piece in enumerate(pieces)}
    BertTokenizerFast(vocab=vocab, model_max_length=64).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    spacy.util.fix_random_seed(0)
    config = BertConfig(vocab_size=len(vocab), num_hidden_layers=1, initializer_range=0.2, **sizes)
    BertModel(config).save_pretrained(folder)
    return str(folder)


def shared(kind, bert):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    if kind == "tok2vec":
        nlp.add_pipe("tok2vec", config={"model": toy.TOK2VEC})
        listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": 32}
    else:
        nlp.add_pipe("transformer", config={"model": {"name": bert}})
        listener = {
            "@architectures": "spacy-transformers.TransformerListener.v1",
            "pooling": {"@layers": "reduce_mean.v1"},
        }
    nlp.add_pipe(
        "tagger", config={"model": {"@architectures": "spacy.Tagger.v2", "tok2vec": listener}}
    )
    nlp.add_pipe("semgraph", config=toy.config(listener))
    examples = [make_example(nlp, *pair) for pair in PAIRS]
    for example in examples:
        for token in example.reference:
            token.tag_ = "DET" if token.text == "the" else "OTHER"
    return nlp, examples


def accuracy(nlp):
    docs = nlp.pipe(["", *(text for text, _ in PAIRS)])
    assert next(docs)._.semgraph.status == "empty"
    return sum(str(d._.semgraph) == p for d, (_, p) in zip(docs, PAIRS, strict=True)) / len(PAIRS)


@pytest.mark.parametrize("kind", ["tok2vec", "transformer"])
def test_joint_training_then_sourcing_with_the_listener_replaced(kind, bert, tmp_path):
    nlp, examples = shared(kind, bert)
    toy.fit(nlp, examples, 70)
    assert accuracy(nlp) > 0.9
    assert [token.tag_ for token in nlp("lock the door")] == ["OTHER", "DET", "OTHER"]
    fresh = [make_example(nlp, *pair) for pair in PAIRS]
    with pytest.raises(SemGraphError, match="listens"):
        nlp.get_pipe("semgraph").calibrate(fresh, fresh)
    list(nlp.pipe(example.predicted for example in fresh))
    nlp.get_pipe("semgraph").calibrate(fresh, fresh)
    assert nlp("lock the door")._.semgraph.confidence > 0.5
    nlp.to_disk(tmp_path / "joint")
    source = spacy.load(tmp_path / "joint")
    source.replace_listeners(kind, "semgraph", ["model.tok2vec"])
    alone = spacy.blank("en")
    alone.add_pipe("semgraph", source=source)
    alone.to_disk(tmp_path / "alone")
    assert accuracy(spacy.load(tmp_path / "alone")) == accuracy(alone) > 0.9
    assert alone.update([make_example(alone, *PAIRS[0])])["semgraph"] > 0


@pytest.mark.parametrize("kind", ["tok2vec", "transformer"])
def test_a_frozen_encoder_stays_as_it_is(kind, bert):
    nlp, examples = shared(kind, bert)
    optimizer = nlp.initialize(lambda: examples)
    if kind == "transformer":
        for listener in nlp.get_pipe(kind).listeners:
            listener.attrs["grad_factor"] = 0.0
    before = nlp.get_pipe(kind).model.to_bytes()
    toy.fit(nlp, examples, 100, optimizer, exclude=[kind, "tagger"], annotates=[kind])
    assert nlp.get_pipe(kind).model.to_bytes() == before
    assert accuracy(nlp) > 0.8


def test_text_with_too_many_word_pieces_is_refused_not_truncated(bert):
    nlp = spacy.blank("en")
    nlp.add_pipe("semgraph", config={"model": {"tok2vec": {"name": bert}}})
    nlp.initialize(lambda: [make_example(nlp, *pair) for pair in PAIRS])
    assert nlp("x" * 70 + " lock the door")._.semgraph.status == "too_long"
    assert nlp("x" * 40 + " lock the door")._.semgraph.status != "too_long"
