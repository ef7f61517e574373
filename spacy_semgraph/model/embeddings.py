"""A table of word pieces in a quarter of the room. It is most of a multilingual encoder."""

from copy import deepcopy
from typing import Any

import torch
from torch import nn

_MARK = "semgraph_int8_embeddings"  # in the encoder's own config, which is stored with it
_CHUNK = 8192  # rows that are rounded at once


class Int8Embedding(nn.Module):
    """Each row is whole numbers times a scale of its own. It does not learn."""

    weight: torch.Tensor
    scales: torch.Tensor

    def __init__(self, n_rows: int, width: int, padding_idx: int | None) -> None:
        super().__init__()
        self.padding_idx = padding_idx
        self.register_buffer("weight", torch.empty(n_rows, width, dtype=torch.int8))
        self.register_buffer("scales", torch.empty(n_rows, 1))

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return self.weight[ids] * self.scales[ids]


def round_embeddings(module: Any) -> None:
    """Give a Hugging Face model such a table in place of its own."""
    old = module.get_input_embeddings()
    n_rows, width = old.weight.shape
    new = Int8Embedding(n_rows, width, old.padding_idx).to(old.weight.device)
    parts = (own.split(_CHUNK) for own in (old.weight.detach(), new.weight, new.scales))
    for rows, whole, scales in zip(*parts, strict=True):
        scales.copy_(rows.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127)
        whole.copy_((rows / scales).round())
    module.set_input_embeddings(new)
    setattr(module.config, _MARK, True)


class StoredEncoder:
    """What spacy-transformers builds a stored encoder with, before it fills in the weights."""

    @staticmethod
    def from_config(config: Any, **options: Any) -> Any:
        from transformers import AutoModel

        if not getattr(config, _MARK, False):
            return AutoModel.from_config(config, **options)
        small = deepcopy(config)
        small.vocab_size = (config.pad_token_id or 0) + 1  # the float table is never needed
        module = AutoModel.from_config(small, **options)
        old, module.config.vocab_size = module.get_input_embeddings(), config.vocab_size
        table = Int8Embedding(config.vocab_size, old.embedding_dim, old.padding_idx)
        module.set_input_embeddings(table)
        return module
