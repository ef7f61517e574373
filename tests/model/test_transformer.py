"""The parser's own transformer layer, against Hugging Face's forward pass."""

import numpy as np
import pytest
import spacy
import torch
import toy
from thinc.api import Adam, use_ops
from thinc.compat import has_cupy_gpu
from transformers import AutoModel, AutoTokenizer, BertConfig, DistilBertConfig

from spacy_semgraph import SemGraphError
from spacy_semgraph.model.bert import PackedBert, drop
from spacy_semgraph.model.transformer import build_transformer

NAME = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = ["I cannot  dim the unpronounceable lamp", "", "stop", "don't \u200b let them in " * 3]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """The folders of a small BERT, and of a small encoder of another kind."""
    shared = {"max_position_embeddings": 64, "initializer_range": 0.1}
    configs = {
        "bert": BertConfig(
            hidden_size=32, num_hidden_layers=2, num_attention_heads=2, intermediate_size=64,
            hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0, **shared,
        ),
        "other": DistilBertConfig(dim=32, n_layers=1, n_heads=2, hidden_dim=64, **shared),
    }  # fmt: skip
    torch.manual_seed(0)
    folders = {name: str(tmp_path_factory.mktemp(name)) for name in configs}
    for name, config in configs.items():
        AutoModel.from_config(config).save_pretrained(folders[name])
        AutoTokenizer.from_pretrained(NAME).save_pretrained(folders[name])
    return folders


def encode(name, texts=TEXTS, **settings):
    docs = list(spacy.blank("en").pipe(texts))
    return docs, build_transformer(name, **settings).initialize().predict(docs)


@pytest.mark.parametrize("kind", ["bert", "other"])
def test_a_token_gets_the_mean_of_its_word_pieces(tiny, kind):
    module, tokenizer = (auto.from_pretrained(tiny[kind]) for auto in (AutoModel, AutoTokenizer))
    for doc, vectors in zip(*encode(tiny[kind]), strict=True):
        found = tokenizer(doc.text, return_offsets_mapping=True)
        hidden = module(torch.tensor([found["input_ids"]])).last_hidden_state[0].detach().numpy()
        assert len(vectors) == len(doc)
        for token, vector in zip(doc, vectors, strict=True):
            own = [a < token.idx + len(token) and token.idx < b for a, b in found["offset_mapping"]]
            assert vector == pytest.approx(hidden[own].sum(0) / max(1, sum(own)), abs=1e-4)


def test_a_text_longer_than_the_encoder_loses_no_token(tiny):
    _, (vectors,) = encode(tiny["bert"], ["lamp " * 150])
    assert vectors.shape == (150, 32)
    assert abs(vectors).sum(axis=1).all()


@pytest.mark.parametrize("mode,tolerance", [("train", 1e-4), ("train_bfloat16", 0.05)])
def test_the_gradients_are_those_of_the_plain_forward_pass(tiny, mode, tolerance):
    module, rng = AutoModel.from_pretrained(tiny["bert"]), np.random.default_rng(0)
    lengths = np.array([9, 3, 7])
    pieces, slopes = rng.integers(1000, 2000, 19), torch.randn(19, 32)
    weights = [w for name, w in module.encoder.named_parameters() if "key.bias" not in name]
    rows = torch.from_numpy(pieces).split(lengths.tolist())
    plain = torch.cat([module(row[None]).last_hidden_state[0] for row in rows])
    packed = PackedBert(module, mode)(pieces, lengths)
    both = (torch.autograd.grad(hidden, weights, slopes) for hidden in (plain, packed))
    for expected, found in zip(*both, strict=True):
        assert (expected - found).norm() < tolerance * expected.norm()


def test_dropout_keeps_the_mean():
    torch.manual_seed(0)
    dropped = drop(torch.ones(301, 333), 0.25)
    assert (dropped == 0).float().mean().item() == pytest.approx(0.25, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)


def test_int8_is_close_and_does_not_depend_on_the_batch():
    exact, rough = (np.concatenate(encode(NAME, precision=p)[1]) for p in ("float32", "int8"))
    assert np.linalg.norm(exact - rough) < 0.2 * np.linalg.norm(exact)
    alone = encode(NAME, TEXTS[:1], precision="int8")[1][0]
    assert np.linalg.norm(alone - rough[: len(alone)]) < 0.05 * np.linalg.norm(alone)


def test_weights_in_half_precision_are_read(tiny, tmp_path):
    AutoModel.from_pretrained(tiny["bert"]).half().save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(NAME).save_pretrained(tmp_path)
    with torch.inference_mode():
        (half,), (full,) = (encode(name, ["stop"])[1] for name in (str(tmp_path), tiny["bert"]))
    assert half == pytest.approx(full, abs=0.02)


def test_predictions_follow_thincs_own_optimizer(tiny):
    model, docs = build_transformer(tiny["bert"]).initialize(), [spacy.blank("en")("stop")]
    model.predict(docs)
    vectors, backprop = model.begin_update(docs)
    backprop([np.arange(32, dtype="f")[None]])
    model.finish_update(Adam(0.05))
    copy = build_transformer(tiny["bert"]).from_bytes(model.to_bytes())
    assert model.predict(docs)[0] == pytest.approx(copy.predict(docs)[0], abs=1e-5)
    assert model.predict(docs)[0] != pytest.approx(vectors[0], abs=0.1)


def test_an_unknown_precision_is_refused():
    with pytest.raises(SemGraphError, match="int8"):
        build_transformer(NAME, precision="int4")


def trained(name, steps):
    tok2vec = {"@architectures": "spacy-semgraph.TransformerEncoder.v1", "name": name}
    return toy.train(steps=steps, tok2vec=tok2vec)


def test_predictions_follow_training_and_the_precision_is_chosen_on_loading(tiny, tmp_path):
    def vectors(nlp):
        return nlp.get_pipe("semgraph").model.get_ref("tok2vec").predict([nlp.make_doc("stop")])[0]

    nlp = trained(tiny["bert"], 1)
    before = vectors(nlp)
    examples = [toy.make_example(nlp, *pair) for pair in toy.PAIRS]
    toy.fit(nlp, examples, 3, nlp.resume_training()).to_disk(tmp_path)
    assert vectors(nlp) != pytest.approx(before, abs=1e-3)
    assert vectors(spacy.load(tmp_path)) == pytest.approx(vectors(nlp), abs=1e-5)
    served = spacy.load(tmp_path, config={"components.semgraph.model.tok2vec.precision": "int8"})
    assert vectors(served) == pytest.approx(vectors(nlp), abs=0.1)
    assert (
        served.get_pipe("semgraph").model.get_ref("tok2vec").attrs["settings"].precision == "int8"
    )


@pytest.mark.skipif(not has_cupy_gpu, reason="needs a GPU and CuPy")
def test_a_gpu_trains_and_parses(tiny, tmp_path):
    with use_ops("cupy"):
        nlp = trained(tiny["bert"], 300)
        assert nlp.get_pipe("semgraph").model.ops.device_type == "gpu"
        parses = [str(doc._.semgraph) for doc in nlp.pipe(text for text, _ in toy.PAIRS)]
        nlp.to_disk(tmp_path)
    assert np.mean([p == gold for p, (_, gold) in zip(parses, toy.PAIRS, strict=True)]) > 0.8
    assert str(spacy.load(tmp_path)("lock the door")._.semgraph) == "lock(door())"
