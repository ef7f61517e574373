"""A BiLSTM encoder whose output for a sentence does not depend on the rest of its batch."""

from collections.abc import Callable

import torch
from spacy.ml.featureextractor import FeatureExtractor
from spacy.tokens import Doc
from thinc.api import HashEmbed, LayerNorm, Model, add, chain, list2ragged, ragged2list, with_array
from thinc.types import Floats2d, Floats3d
from torch import nn
from torch.nn.utils import rnn

from ..errors import SemGraphError
from .torch_layers import pad, wrap


def build_embedding(
    width: int, attrs: list[str], rows: list[int]
) -> Model[list[Doc], list[Floats2d]]:
    """The ``embed`` part of a ``spacy.Tok2Vec``: a sum of hashed vectors, one for each attribute.

    ``spacy.MultiHashEmbed`` mixes them in a layer that takes longer than the whole BiLSTM.
    """
    if len(attrs) != len(rows):
        raise SemGraphError(f"Expected a number of rows for each of {attrs}, got {rows}.")
    tables: list[Model] = [
        HashEmbed(width, n, column=i, seed=i, dropout=0.0) for i, n in enumerate(rows)
    ]
    summed: Model = chain(add(*tables) if len(tables) > 1 else tables[0], LayerNorm(width))
    layers: list[Model] = [list2ragged(), with_array(summed), ragged2list()]
    return chain(FeatureExtractor(attrs), *layers)


def build_bilstm(width: int, depth: int, dropout: float) -> Model[list[Floats2d], list[Floats2d]]:
    """The ``encode`` part of a ``spacy.Tok2Vec``. ``width`` covers both directions."""
    layers = [wrap(_BiLSTM(width, depth, dropout))]
    return Model("bilstm", _forward, layers=layers, dims={"nI": width, "nO": width})


class _BiLSTM(nn.Module):
    def __init__(self, width: int, depth: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        between = dropout if depth > 1 else 0.0
        self.lstm = nn.LSTM(width, width // 2, depth, dropout=between, bidirectional=True)

    def forward(self, vectors: torch.Tensor, mask: torch.Tensor) -> list[torch.Tensor]:
        lengths = mask.sum(1).clamp(min=1).long().cpu()
        packed = rnn.pack_padded_sequence(
            self.dropout(vectors), lengths, batch_first=True, enforce_sorted=False
        )
        return [vectors + rnn.pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]]


def _forward(model: Model, rows: list[Floats2d], is_train: bool) -> tuple[list[Floats2d], Callable]:
    (padded,), backprop_padded = model.layers[0](pad(model, rows), is_train)

    def cut(array: Floats3d) -> list[Floats2d]:
        return [model.ops.as_contig(array[i][: len(row)]) for i, row in enumerate(rows)]

    return cut(padded), lambda d_rows: cut(backprop_padded([pad(model, d_rows)[0]]))
