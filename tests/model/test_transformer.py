"""The parser's own transformer layer, against Hugging Face's forward pass."""

import numpy as np
import pytest
import spacy
import torch
import toy
import transformers
from thinc.api import Adam
from transformers import AutoModel, AutoTokenizer, BertConfig, DistilBertConfig

from spacy_semgraph import ModelError, SemGraphError
from spacy_semgraph.model.bert import PackedBert, drop
from spacy_semgraph.model.transformer import PRESET_REVISIONS, build_transformer
from spacy_semgraph.presets import PRESETS, preset_path

NAME = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = ["I cannot  dim the unpronounceable lamp", "", "stop", "don't \u200b let them in " * 3]
SIZES = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """The folders of a small BERT, a causal one, and a small encoder of another kind."""
    shared = {"max_position_embeddings": 64, "initializer_range": 0.1}
    configs = {
        "bert": BertConfig(
            hidden_size=32, num_hidden_layers=2, num_attention_heads=2, intermediate_size=64,
            hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0, **shared,
        ),
        "other": DistilBertConfig(dim=32, n_layers=1, n_heads=2, hidden_dim=64, **shared),
        "causal": BertConfig(**SIZES, is_decoder=True, **shared),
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


@pytest.mark.parametrize("kind", ["bert", "other", "causal"])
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
    _, packed = PackedBert(module, mode)(pieces, lengths)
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


def test_bfloat16_is_close_and_used_only_where_it_is_native(tiny, monkeypatch):
    exact = np.concatenate(encode(tiny["bert"])[1])
    for native in (True, False):
        monkeypatch.setattr("spacy_semgraph.model.linear.cpu_has_bfloat16", lambda own=native: own)
        rough = np.concatenate(encode(tiny["bert"], precision="bfloat16")[1])
        assert rough == pytest.approx(exact, abs=0.1)
        assert np.array_equal(rough, exact) != native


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


def saved(folder, config, **tokenizer):
    AutoModel.from_config(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(NAME, **tokenizer).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize(
    ("config", "tokenizer"),
    [
        (transformers.GPT2Config(**SIZES), {"pad_token": None}),
        (transformers.XLNetConfig(d_model=8, n_layer=1, n_head=2, d_head=4, d_inner=8), {}),
    ],
    ids=["no padding token", "no limit of length"],
)
def test_other_architectures_train_and_are_stored(tmp_path, config, tokenizer):
    nlp = trained(saved(tmp_path / "encoder", config, **tokenizer), 2)
    nlp.to_disk(tmp_path / "model")
    text = "turn on the lamp and " * 5
    graphs = [own(text)._.semgraph for own in (nlp, spacy.load(tmp_path / "model"))]
    assert graphs[0].status != "too_long"
    assert graphs[0].confidence == pytest.approx(graphs[1].confidence)


@pytest.mark.parametrize(
    "config",
    [
        transformers.T5Config(d_model=8, d_kv=4, d_ff=8, num_layers=1, num_heads=2),
        transformers.ViTConfig(**SIZES),
    ],
    ids=["with a decoder", "for images"],
)
def test_a_model_that_is_no_encoder_of_text_is_named(tmp_path, config):
    with pytest.raises(ModelError, match=f"Cannot use .*{tmp_path.name}"):
        trained(saved(tmp_path, config), 0)


def test_positions_that_roberta_keeps_back_are_no_room(tmp_path):
    config = transformers.RobertaConfig(**SIZES, max_position_embeddings=66)
    nlp = trained(saved(tmp_path, config, model_max_length=None), 0)
    fits, over = nlp.pipe(["lamp " * 62, "lamp " * 63])
    assert fits._.semgraph.status != "too_long" == over._.semgraph.status


@pytest.mark.parametrize("rate", [0.0, 0.5])
def test_attention_has_dropout_in_training(rate):
    config = BertConfig(**SIZES, hidden_dropout_prob=0.0, attention_probs_dropout_prob=rate)
    bert = PackedBert(AutoModel.from_config(config), "train")
    first, second = (bert(np.arange(9), np.array([5, 4]))[1] for _ in range(2))
    assert torch.equal(first, second) == (rate == 0)


def test_drop_reaches_the_transformer_for_one_update(tiny):
    nlp = trained(tiny["bert"], 0)
    parser, examples = nlp.get_pipe("semgraph"), [toy.make_example(nlp, *toy.PAIRS[0])]

    def is_steady(drop):
        parser.update(examples, drop=drop)
        encoder = parser.model.get_ref("tok2vec")
        return np.array_equal(*(encoder.begin_update([examples[0].x])[0][0] for _ in range(2)))

    assert [is_steady(drop) for drop in (0.0, 0.9, 0.0)] == [True, False, True]


def test_the_presets_pin_their_encoders():
    configs = (spacy.util.load_config(preset_path(name)) for name in PRESETS if name != "bilstm")
    encoders = (config["components"]["semgraph"]["model"]["tok2vec"] for config in configs)
    assert {own["revision"]: own["name"] for own in encoders} == PRESET_REVISIONS


@pytest.mark.parametrize(("given", "asked"), [("v2", "v2"), (next(iter(PRESET_REVISIONS)), None)])
def test_every_file_is_asked_for_at_the_revision(tiny, monkeypatch, given, asked):
    """A preset's revision does not pass to another encoder."""
    revisions = {}
    for auto in (AutoModel, AutoTokenizer, transformers.AutoConfig):

        def spy(name, auto=auto, load=auto.from_pretrained, **options):
            revisions[auto] = options["revision"]
            return load(name, **options)

        monkeypatch.setattr(auto, "from_pretrained", spy)
    build_transformer(tiny["bert"], revision=given).initialize()
    assert list(revisions.values()) == [asked] * 3


def test_loading_draws_no_bar_without_a_terminal(tiny, capsys):
    build_transformer(tiny["bert"]).initialize()
    assert "\r" not in capsys.readouterr().err


@pytest.mark.parametrize("encoder", ["bilstm", "bert", "other"])
def test_arrays_go_to_the_device_of_the_weights(tiny, monkeypatch, encoder):
    """Thinc's default device is another than theirs, as in a new thread of a GPU's process."""
    nlp = toy.train(steps=0) if encoder == "bilstm" else trained(tiny[encoder], 0)
    monkeypatch.setattr("thinc.util.get_torch_default_device", lambda: torch.device("meta"))
    assert nlp.get_pipe("semgraph").update([toy.make_example(nlp, *toy.PAIRS[0])])["semgraph"] > 0
    assert nlp("stop the fan")._.semgraph is not None


@pytest.mark.parametrize("kind", ["bert", "other"])
def test_int8_embeddings_are_near_the_exact_ones_and_are_stored_as_they_are(tiny, kind):
    docs, exact = encode(tiny[kind])
    model = build_transformer(tiny[kind], int8_embeddings=True).initialize()
    rounded = np.concatenate(model.predict(docs))
    assert 0 < abs(rounded - np.concatenate(exact)).max() < 0.05
    stored, whole = model.to_bytes(), build_transformer(tiny[kind]).initialize().to_bytes()
    assert len(stored) < len(whole) / 2
    loaded = build_transformer("gone").from_bytes(stored)
    assert np.array_equal(np.concatenate(loaded.predict(docs)), rounded)
    again = build_transformer("gone").from_bytes(loaded.to_bytes())
    assert np.array_equal(np.concatenate(again.predict(docs)), rounded)
