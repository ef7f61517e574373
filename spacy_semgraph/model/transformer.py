"""A pretrained transformer as a ``tok2vec`` layer for short texts."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from types import SimpleNamespace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d
from torch.nn import functional

from ..errors import ModelError, SemGraphError
from .bert import PRECISIONS, PackedBert, is_plain_bert
from .embeddings import StoredEncoder, round_embeddings
from .linear import cpu_has_bfloat16

GIST = "spacy_semgraph.gist"  # a doc with this key gets its mean vector halfway up the encoder
LOCAL_ENCODER = "(a local folder)"  # what a saved model has in place of its encoder's path
PRESET_REVISIONS = {
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41": "sentence-transformers/all-MiniLM-L6-v2",
    "86b5e0934494bd15c9632b12f734a8a67f723594": "google-bert/bert-base-uncased",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42": (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    ),
}
"""Whose each is. A config that overrides only ``name`` inherits one that its model lacks."""

# For each module, the state of its weights and a copy of them that is ready to predict.
_ready: WeakKeyDictionary[torch.nn.Module, tuple[Any, PackedBert]] = WeakKeyDictionary()


def build_transformer(
    name: str,
    precision: str = "float32",
    mixed_precision: bool = True,
    revision: str | None = None,
    int8_embeddings: bool = False,
    layers: int | None = None,
) -> Model[list[Doc], list[Floats2d]]:
    """A token's vector is the mean over its word pieces. spacy-transformers loads and stores.

    name: A model on the Hugging Face hub, or a folder.
    precision: What a BERT predicts in on a CPU.
    mixed_precision: Whether to use bfloat16 where it is native: to train, and on a GPU to predict.
    revision: A commit, tag or branch of the model on the hub. By default its latest.
    int8_embeddings: Whether to round the table of word pieces, when the model is first read.
    layers: How many of its layers to keep then, from the bottom. By default all.
    """
    from spacy_transformers.layers import TransformerModel
    from spacy_transformers.span_getters import get_doc_spans

    if precision not in PRECISIONS:
        raise SemGraphError(f"The precision must be one of {tuple(PRECISIONS)}, not {precision!r}.")
    if revision and PRESET_REVISIONS.get(revision, name) != name:
        revision = None
    if layers is not None and layers < 1:
        raise SemGraphError(f"The encoder needs at least one layer, not {layers}.")
    encoder: Any = TransformerModel(name, get_doc_spans, {}, {})
    encoder.layers[0].shims[0].model_cls = StoredEncoder
    settings = _Settings(precision, mixed_precision, revision, int8_embeddings, layers)
    return Model(
        "transformer_words",
        _forward,
        init=_init,
        layers=[encoder],
        dims={"nO": None},
        attrs={"settings": settings},
    )


@dataclass
class _Settings:
    """Thinc does not store this with the weights, so the config decides at each load."""

    precision: str
    mixed: bool
    revision: str | None
    int8_embeddings: bool
    layers: int | None


def room(encoder: Any) -> int:
    """How many word pieces a spacy-transformers model can read at once."""
    module, most = encoder.transformer, encoder.tokenizer.model_max_length
    positions = getattr(module.config, "max_position_embeddings", None) or -1
    table = getattr(getattr(module, "embeddings", None), "position_embeddings", None)
    if (padding := getattr(table, "padding_idx", None)) is not None:
        positions -= padding + 1  # RoBERTa and its kin count from there
    return int(min(most, positions) if positions > 0 else most)


def encode(tokenizer: Any, texts: list[str], marks: bool = True) -> list[Any]:
    """Each text's word pieces, uncut and unpadded. marks: Whether with its start and its end."""
    backend = tokenizer.backend_tokenizer
    backend.no_padding()
    backend.no_truncation()
    return [backend.encode(text, add_special_tokens=marks) for text in texts]


def layers_of(module: torch.nn.Module) -> torch.nn.ModuleList:
    lists = (own for own in module.modules() if isinstance(own, torch.nn.ModuleList))
    return max(lists, key=len, default=torch.nn.ModuleList())


def forget_paths(model: Model) -> None:
    """A transformer remembers the folder that it was read from, and has no use for that."""
    for node in model.walk():
        if node.attrs.get("has_transformer"):
            encoder: Any = node
            encoder.transformer.config.name_or_path = ""
            if is_path(encoder.attrs["name"]):
                encoder.attrs["name"] = LOCAL_ENCODER


def is_path(name: object) -> bool:
    return isinstance(name, str) and (os.path.isabs(name) or os.path.exists(name))


def forget_copies(module: torch.nn.Module) -> None:
    """Call this after a change of weights that PyTorch does not count, such as a fused step."""
    _ready.pop(module, None)


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    encoder: Any = model.layers[0]
    if not encoder.attrs["has_transformer"]:
        try:
            _load(encoder, model.attrs["settings"])
            model.predict([Doc(Vocab(), words=words) for words in (["one"], ["and", "two"])])
        except OSError:
            raise
        except Exception as error:  # each architecture has its own ways to fail
            cause = str(error).strip().partition("\n")[0]
            raise ModelError(
                f"Cannot use {encoder.attrs['name']!r} as the encoder: {cause}\n"
                "Choose one of the kind of BERT or RoBERTa."
            ) from error
    model.set_dim("nO", encoder.transformer.config.hidden_size)


def _load(encoder: Any, settings: _Settings) -> None:
    """spacy-transformers' own start needs a padding token, and takes the latest weights."""
    from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
    from transformers import AutoModel
    from transformers.utils.logging import set_tqdm_hook

    pin: dict[str, Any] = {"revision": settings.revision}
    weights = SimpleNamespace(from_pretrained=partial(AutoModel.from_pretrained, **pin))
    hook = set_tqdm_hook(lambda bar, args, options: bar(*args, **{"disable": None} | options))
    try:  # its progress bar would draw where there is no terminal, too
        found = huggingface_from_pretrained(encoder.attrs["name"], pin, {**pin}, model_cls=weights)
    finally:
        set_tqdm_hook(hook)
    if found.transformer.config.is_encoder_decoder:
        raise ValueError("it is a pair of an encoder and a decoder.")
    if not found.tokenizer.is_fast:
        raise ValueError("it has no tokenizer that gives offsets.")
    found.transformer.float().config.dtype = torch.float32
    if settings.int8_embeddings:
        round_embeddings(found.transformer)
    if settings.layers is not None:
        del layers_of(found.transformer)[settings.layers :]
        found.transformer.config.num_hidden_layers = len(layers_of(found.transformer))
    encoder.attrs["set_transformer"](encoder, found)


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    if not docs:
        return [], lambda _: docs
    encoder: Any = model.layers[0]
    pieces, lengths, members, firsts = _split(encoder, docs)
    with torch.set_grad_enabled(is_train):
        settings = model.attrs["settings"]
        halfway, hidden = _encode(encoder.transformer, pieces, lengths, settings, is_train)
        bags, starts = (torch.from_numpy(array).to(hidden.device) for array in (members, firsts))
        vectors = functional.embedding_bag(bags, hidden, starts)
    ends = np.cumsum([len(doc) for doc in docs]).tolist()
    if not is_train and GIST in docs[0].user_data:
        by_doc = starts[[end - len(doc) for doc, end in zip(docs, ends, strict=True)]]
        gists = functional.embedding_bag(bags, halfway, by_doc).cpu().numpy()
        for doc, gist in zip(docs, gists, strict=True):
            doc.user_data[GIST] = gist

    def backprop(d_vectors: list[Floats2d]) -> list[Doc]:
        forget_copies(encoder.transformer)  # any component's optimizer may be next
        if vectors.requires_grad:
            vectors.backward(xp2torch(model.ops.xp.concatenate(d_vectors), device=vectors.device))
        return docs

    flat: Any = torch2xp(vectors.detach())
    return [flat[end - len(doc) : end] for doc, end in zip(docs, ends, strict=True)], backprop


def _split(encoder: Any, docs: list[Doc]) -> tuple[np.ndarray, ...]:
    """All word pieces, the length of each sequence, and each token's pieces as a bag.

    A text that is too long for the encoder is read in several sequences.
    """
    texts, most = [doc.text for doc in docs], room(encoder)
    found = encode(encoder.tokenizer, texts)
    counts, shifts = [len(own) for own in found], np.cumsum([0, *map(len, texts[:-1])])
    pieces = np.fromiter(chain.from_iterable(own.ids for own in found), np.int64)
    spans = np.fromiter(chain.from_iterable(chain(*own.offsets) for own in found), np.int64)
    spans = spans.reshape(-1, 2) + shifts.repeat(counts)[:, None]
    real = np.flatnonzero(spans[:, 1] > spans[:, 0])
    tokens = np.concatenate([doc.to_array(["IDX", "LENGTH"]) for doc in docs]).astype(np.int64)
    starts = tokens[:, 0] + shifts.repeat([len(doc) for doc in docs])
    first = np.searchsorted(spans[real, 1], starts, "right")
    sizes = np.maximum(0, np.searchsorted(spans[real, 0], starts + tokens[:, 1]) - first)
    firsts = sizes.cumsum() - sizes
    members = real[np.arange(sizes.sum()) + (first - firsts).repeat(sizes)]
    lengths = [min(most, n - done) for n in counts for done in range(0, n, most)]
    return pieces, np.array(lengths), members, firsts


def _encode(
    module: Any, pieces: np.ndarray, lengths: np.ndarray, settings: _Settings, is_train: bool
) -> tuple[torch.Tensor, torch.Tensor]:
    """The vector of each word piece, halfway up and at the top."""
    first = module.get_input_embeddings().weight
    if first.is_cuda:
        half = settings.mixed and torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        half = settings.mixed and is_train and cpu_has_bfloat16()
    if first.is_cpu and is_plain_bert(module):
        if is_train:
            return PackedBert(module, "train_bfloat16" if half else "train")(pieces, lengths)
        state = 0 if first.is_inference() else first._version, first.data_ptr(), settings.precision
        if module not in _ready or _ready[module][0] != state:
            _ready[module] = state, PackedBert(module, settings.precision)
        return _ready[module][1](pieces, lengths)
    real = np.arange(lengths.max()) < lengths[:, None]
    padded = np.full(real.shape, getattr(module.config, "pad_token_id", None) or 0)
    padded[real] = pieces
    ids, mask = (torch.from_numpy(array).to(first.device) for array in (padded, real))
    if module.training != is_train:
        module.train(is_train)
    with torch.autocast(first.device.type, torch.bfloat16, enabled=half):
        found = module(input_ids=ids, attention_mask=mask.long(), output_hidden_states=True)
    halfway = found.hidden_states[(len(found.hidden_states) - 1) // 2]
    return halfway[mask].float(), found.last_hidden_state[mask].float()
