"""The Thinc model: from docs to scores."""

from collections.abc import Callable, Mapping
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d

from ..errors import ModelError
from ..parsers.formalism import Formalism
from .graph_heads import GraphHeads
from .heads import Heads
from .refusal import Refusal
from .sequence import SequenceScorer
from .torch_layers import pad, run, wrap
from .transformer import GIST, encode, room

_HEADS: dict[str, Callable[..., torch.nn.Module]] = {"tree": Heads, "graph": GraphHeads}
"""By formalism. Each has its ``sizes``, the type of its ``scores``, and ``by_class``: the weights
that have a row (axis 0) or a column (axis -1) for each class of some kind.
"""
_PIECES_PER_BYTE = 2
_COMMON_PIECES = 15_000
_NEGLIGIBLE = 1e-12  # smaller gradients turn subnormal, on which a CPU is slow


class Words(NamedTuple):
    """The tokens of a doc that are to be scored. The last of a batch may need only vectors."""

    doc: Doc
    tokens: list[int]
    scored: bool = True


class Output(NamedTuple):
    """The scores of some words, and their vectors. Shape of those: (words, width).

    gist: The sentence's mean vector, from halfway up the encoder if that gives one.
    """

    scores: Any  # the formalism's own arrays
    vectors: np.ndarray
    gist: np.ndarray | None = None


def build_parser(
    tok2vec: Model[list[Doc], list[Floats2d]], hidden_width: int = 256, dropout: float = 0.1
) -> Model[list[Words], list[Output]]:
    """Score words for the parser. The gradient that it takes back is a list of scores,
    and it may be given that of some sentences' vectors too.

    The heads depend on the grammar, so the pipe adds them by ``set_heads`` once it has one.
    """
    return Model(
        "semgraph",
        _forward,
        init=_init,
        layers=[tok2vec],
        refs={"tok2vec": tok2vec},
        dims={"nI": None},
        attrs={"hidden_width": hidden_width, "dropout": dropout},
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


def set_heads(model: Model, formalism: Formalism, width: int, refuses: bool) -> None:
    model.set_dim("nI", width, force=True)
    settings = width, model.attrs["hidden_width"], model.attrs["dropout"]
    heads = _HEADS[formalism.name](*settings, formalism.sizes)
    heads.register_module("refusal", Refusal(*settings) if refuses else None)
    model.layers[1:] = [wrap(heads)]


def heads_of(model: Model) -> Any:
    return model.layers[1].shims[0]._model


def second_scorer_of(model: Model) -> SequenceScorer | None:
    return getattr(heads_of(model), "second", None)


def refusal_of(model: Model) -> Refusal | None:
    refusal: Refusal | None = heads_of(model).refusal
    return refusal


def _forward(model: Model, batch: list[Words], is_train: bool) -> tuple[list[Output], Callable]:
    tok2vec, heads = model.layers
    module = heads_of(model)
    # `spacy debug model` gives whole docs.
    batch = [Words(x, list(range(len(x)))) if isinstance(x, Doc) else x for x in batch]
    # Sentences may share a doc. In training, a listener needs the batch just as it was given.
    keys = list(range(len(batch))) if is_train else [id(doc) for doc, *_ in batch]
    docs = dict(zip(keys, (doc for doc, *_ in batch), strict=True))
    for doc in () if is_train or listens(model) else docs.values():
        doc.user_data[GIST] = None
    encoded, backprop_tokens = tok2vec(list(docs.values()), is_train)
    by_key = dict(zip(docs, encoded, strict=True))
    rows = [by_key[key][tokens] for key, (_, tokens, _) in zip(keys, batch, strict=True)]
    n_scored = sum(own.scored for own in batch)
    arrays, backprop_heads = run(heads, pad(model, rows[:n_scored]), is_train)
    on_host = _move([*arrays, *rows], model.ops.xp, np)
    padded, rows = on_host[: len(arrays)], on_host[len(arrays) :]
    cuts = [module.sizes.cuts(len(row)) for row in rows[:n_scored]]
    outputs = []
    for i, row in enumerate(rows[:n_scored]):
        own = (array[i][cut] for array, cut in zip(padded, cuts[i], strict=True))
        gist = batch[i].doc.user_data.get(GIST)
        gist = row.mean(axis=0) if gist is None and not is_train else gist
        outputs.append(Output(module.scores(*own), row, gist))
    outputs += (Output(None, row) for row in rows[n_scored:])

    def backprop(d_scores: list[Any], d_vectors: Mapping[int, Any] | None = None) -> list[Doc]:
        d_padded = [np.zeros(array.shape, dtype=np.float32) for array in padded]
        for i, gradients in enumerate(d_scores):
            for array, cut, gradient in zip(d_padded, cuts[i], gradients, strict=True):
                array[i][cut] = gradient
        for array in d_padded:
            array *= abs(array) > _NEGLIGIBLE
        d_words = [*backprop_heads(_move(d_padded, np, model.ops.xp))]
        d_words += (model.ops.alloc2f(*row.shape) for row in rows[n_scored:])
        for i, gradient in (d_vectors or {}).items():
            d_words[i][: len(gradient)] += model.ops.asarray(gradient)
        if model.attrs.get("frozen") and not listens(model):
            return list(docs.values())
        d_tokens = [model.ops.alloc2f(*vectors.shape) for vectors in encoded]
        for d_doc, d_row, (_, tokens, _) in zip(d_tokens, d_words, batch, strict=True):
            if tokens:
                model.ops.scatter_add(d_doc, model.ops.asarray1i(tokens), d_row[: len(tokens)])
        return backprop_tokens(d_tokens)

    return outputs, backprop


def _move(arrays: list[Any], source: Any, target: Any) -> list[Any]:
    """Take arrays between NumPy and CuPy in one copy."""
    if source is target:
        return arrays
    flat = source.concatenate([array.ravel() for array in arrays])
    flat = flat.get() if target is np else target.asarray(flat)
    ends = accumulate(array.size for array in arrays)
    return [flat[end - a.size : end].reshape(a.shape) for a, end in zip(arrays, ends, strict=True)]


def overflows(model: Model, text: str) -> bool:
    """Whether the text has more word pieces than a transformer in the model can read."""
    size = len(text.encode(errors="replace"))
    if size < 60:  # no encoder has so little room
        return False
    for node in model.walk():
        if node.attrs.get("has_transformer"):
            encoder: Any = node
            if _PIECES_PER_BYTE * size < room(encoder):
                return False
            return len(encode(encoder.tokenizer, [text])[0]) > room(encoder)
    return False


def is_one_piece(model: Model, word: str) -> bool:
    """Whether a transformer in the model has this word in its vocabulary."""
    return any(len(encode(own, [f" {word}"], False)[0]) == 1 for own in _tokenizers(model))


def common_words(model: Model) -> list[str]:
    """The first words of a transformer's vocabulary, which is in order of frequency."""
    for tokenizer in _tokenizers(model):
        pieces = tokenizer.convert_ids_to_tokens(range(min(len(tokenizer), _COMMON_PIECES)))
        mark = "".join(
            c for c in "".join(tokenizer.tokenize(" a")) if c in "▁Ġ"
        )  # with which a word begins, if any
        words = (piece.removeprefix(mark) for piece in pieces if piece and piece.startswith(mark))
        return [word for word in words if word.isalpha() and word.islower() and len(word) > 3]
    return []


def _tokenizers(model: Model) -> list[Any]:
    encoders: Any = (node for node in model.walk() if node.attrs.get("has_transformer"))
    return [encoder.tokenizer for encoder in encoders]


def has_static_vectors(model: Model) -> bool:
    return any(node.name == "static_vectors" for node in model.walk())


def listens(model: Model) -> bool:
    """Whether the vectors come from another component."""
    return any("listener" in node.name for node in model.walk())
