"""The Thinc model: from docs to scores."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d

from ..errors import ModelError
from ..inference import Scores, Sizes
from .heads import Heads
from .torch_layers import pad, wrap


def build_parser(
    tok2vec: Model[list[Doc], list[Floats2d]], hidden_width: int = 256, dropout: float = 0.1
) -> Model[list[Doc], list[Scores]]:
    """Score the words of each doc, that is, its tokens other than white space.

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
            "such model. The `bilstm` preset needs no download: use `--preset bilstm`.\n"
            f"The cause: {str(error).splitlines()[0]}"
        ) from error
    width = tok2vec.maybe_get_dim("nO") or max(v.shape[1] for v in tok2vec.predict(X))
    model.set_dim("nI", width, force=True)


def _set_heads(model: Model, sizes: Sizes, width: int) -> None:
    model.set_dim("nI", width, force=True)
    model.attrs["sizes"] = tuple(sizes)
    model.layers[1:] = [
        wrap(Heads(width, model.attrs["hidden_width"], model.attrs["dropout"], sizes))
    ]


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Scores], Callable]:
    tok2vec, heads = model.layers
    sizes = Sizes(*model.attrs["sizes"])
    tokens, backprop_tokens = tok2vec(docs, is_train)
    words = [[token.i for token in doc if not token.is_space] for doc in docs]
    rows = [vectors[indices] for vectors, indices in zip(tokens, words, strict=True)]
    outputs, backprop_heads = heads(pad(model, rows), is_train)
    padded = [model.ops.to_numpy(output) for output in outputs]
    cuts = [_cuts(len(indices), sizes) for indices in words]
    scores = [
        Scores(*(array[i][cut] for array, cut in zip(padded, own, strict=True)))
        for i, own in enumerate(cuts)
    ]

    def backprop(d_scores: list[Scores]) -> list[Doc]:
        d_padded = [np.zeros(array.shape, dtype=np.float32) for array in padded]
        for i, (gradients, own) in enumerate(zip(d_scores, cuts, strict=True)):
            for array, cut, gradient in zip(d_padded, own, gradients, strict=True):
                array[i][cut] = gradient
        d_words = backprop_heads([model.ops.asarray(array) for array in d_padded])
        d_tokens = [model.ops.alloc2f(*vectors.shape) for vectors in tokens]
        for d_doc, d_row, indices in zip(d_tokens, d_words, words, strict=True):
            if indices:
                d_doc[indices] = d_row[: len(indices)]
        return backprop_tokens(d_tokens)

    return scores, backprop


def _cuts(n_words: int, sizes: Sizes) -> list[tuple[Any, ...]]:
    """What of each padded array belongs to a sentence. The root's row stays last."""
    cuts: list[tuple[Any, ...]] = [tuple(map(slice, s)) for s in Scores.shapes(n_words, sizes)]
    cuts[1] = ([*range(n_words * sizes.positions), -1], *cuts[1][1:])
    return cuts


def overflows(model: Model, text: str) -> bool:
    """Whether the text has more word pieces than a transformer in the model can read."""
    if len(text.encode(errors="replace")) < 128:
        return False
    for node in model.walk():
        if node.attrs.get("has_transformer"):
            encoder: Any = node
            pieces = encoder.tokenizer(text, verbose=False)["input_ids"]
            room = getattr(encoder.transformer.config, "max_position_embeddings", len(pieces))
            return len(pieces) > min(room, encoder.tokenizer.model_max_length)
    return False
