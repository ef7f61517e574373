"""The Thinc model: from docs to scores."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d

from ..errors import ModelError
from ..inference import Scores, Sizes
from ..inference.graphs import GraphScores, GraphSizes
from .graph_heads import GraphHeads
from .heads import Heads
from .torch_layers import pad, wrap


class Words(NamedTuple):
    """The tokens of a doc that are to be scored."""

    doc: Doc
    tokens: list[int]


class Output(NamedTuple):
    """The scores of some words, and their vectors. Shape of those: (words, width)."""

    scores: Any  # Scores or GraphScores, as the heads are
    vectors: np.ndarray


def build_parser(
    tok2vec: Model[list[Doc], list[Floats2d]], hidden_width: int = 256, dropout: float = 0.1
) -> Model[list[Words], list[Output]]:
    """Score words for the parser. The gradient that it takes back is a list of scores.

    The heads depend on the grammar, so the pipe adds them through the attribute
    ``set_heads(model, sizes, width)`` once it has one.
    """
    return Model(
        "semgraph",
        _forward,
        init=_init,
        layers=[tok2vec],
        refs={"tok2vec": tok2vec},
        dims={"nI": None},
        attrs={"hidden_width": hidden_width, "dropout": dropout, "set_heads": _set_heads},
    )


def _init(model: Model, X: list[Doc] | None = None, Y: Any = None) -> None:
    tok2vec = model.get_ref("tok2vec")
    try:
        tok2vec.initialize(X=X)
    except OSError as error:
        names = [node.attrs["name"] for node in tok2vec.walk() if "has_transformer" in node.attrs]
        if not names:
            raise
        raise ModelError(
            f"Cannot load the encoder {names[0]!r}: the model hub is out of reach, or has no "
            "such model. The `bilstm` preset needs no download: use `--preset bilstm`, or "
            "`--vars.preset bilstm` in the project.\n"
            f"The cause: {str(error).splitlines()[0]}"
        ) from error
    width = tok2vec.maybe_get_dim("nO") or max(v.shape[1] for v in tok2vec.predict(X))
    model.set_dim("nI", width, force=True)


def _set_heads(model: Model, sizes: Sizes | GraphSizes, width: int) -> None:
    model.set_dim("nI", width, force=True)
    model.attrs["sizes"] = tuple(sizes)
    settings = width, model.attrs["hidden_width"], model.attrs["dropout"]
    heads = Heads(*settings, sizes) if isinstance(sizes, Sizes) else GraphHeads(*settings, sizes)
    model.layers[1:] = [wrap(heads)]


def heads_of(model: Model) -> torch.nn.Module:
    module: torch.nn.Module = model.layers[1].shims[0]._model
    return module


def _forward(model: Model, batch: list[Words], is_train: bool) -> tuple[list[Output], Callable]:
    tok2vec, heads = model.layers
    trees = isinstance(heads_of(model), Heads)
    sizes = (Sizes if trees else GraphSizes)(*model.attrs["sizes"])
    # Sentences may share a doc. In training, a listener needs the batch just as it was given.
    keys = list(range(len(batch))) if is_train else [id(doc) for doc, _ in batch]
    docs = dict(zip(keys, (doc for doc, _ in batch), strict=True))
    encoded, backprop_tokens = tok2vec(list(docs.values()), is_train)
    by_key = dict(zip(docs, encoded, strict=True))
    rows = [by_key[key][tokens] for key, (_, tokens) in zip(keys, batch, strict=True)]
    arrays, backprop_heads = heads(pad(model, rows), is_train)
    padded = [model.ops.to_numpy(array) for array in arrays]
    cuts = [sizes.cuts(len(row)) for row in rows]
    outputs = []
    for i, row in enumerate(rows):
        own = (array[i][cut] for array, cut in zip(padded, cuts[i], strict=True))
        scores = (Scores if trees else GraphScores)(*own)
        outputs.append(Output(scores, model.ops.to_numpy(row)))

    def backprop(d_scores: list[Scores | GraphScores]) -> list[Doc]:
        d_padded = [np.zeros(array.shape, dtype=np.float32) for array in padded]
        for i, gradients in enumerate(d_scores):
            for array, cut, gradient in zip(d_padded, cuts[i], gradients, strict=True):
                array[i][cut] = gradient
        d_words = backprop_heads([model.ops.xp.asarray(array) for array in d_padded])
        d_tokens = [model.ops.alloc2f(*vectors.shape) for vectors in encoded]
        for d_doc, d_row, (_, tokens) in zip(d_tokens, d_words, batch, strict=True):
            if tokens:
                model.ops.scatter_add(d_doc, model.ops.asarray1i(tokens), d_row[: len(tokens)])
        return backprop_tokens(d_tokens)

    return outputs, backprop


def overflows(model: Model, text: str) -> bool:
    """Whether the text has more word pieces than a transformer in the model can read."""
    if len(text.encode(errors="replace")) < 60:  # no encoder has so little room
        return False
    for node in model.walk():
        if node.attrs.get("has_transformer"):
            encoder: Any = node
            pieces = encoder.tokenizer(text, verbose=False)["input_ids"]
            room = getattr(encoder.transformer.config, "max_position_embeddings", len(pieces))
            return len(pieces) > min(room, encoder.tokenizer.model_max_length)
    return False


def listens(model: Model) -> bool:
    """Whether the vectors come from another component."""
    return any("listener" in node.name for node in model.walk())
