"""BERT's forward pass on sentences laid end to end, so that no work goes on padding."""

from functools import partial
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from .linear import HalfLinear, Linear, halved, packed, plain, quantized

PRECISIONS = {"float32": packed, "bfloat16": halved, "int8": quantized}


def is_plain_bert(module: Any) -> bool:
    config = module.config
    absolute = getattr(config, "position_embedding_type", "absolute") == "absolute"
    is_bert = config.model_type == "bert" and config.hidden_act == "gelu"
    return bool(is_bert and absolute and not config.is_decoder)


class PackedBert:
    """Runs the weights of a Hugging Face ``BertModel`` on the CPU.

    mode: One of ``PRECISIONS`` to predict, from a copy of the weights as they are now.
        "train" or "train_bfloat16" to learn, with dropout.
    """

    def __init__(self, module: Any, mode: str) -> None:
        self._tables, self._config = module.embeddings, module.config
        self._learns = mode.startswith("train")
        self._attention_dropout = module.encoder.layer[0].attention.self.dropout.p
        self._layers = []
        for layer in module.encoder.layer:
            heads, mixer = layer.attention.self, layer.attention.output
            products = (
                _join([heads.query, heads.key, heads.value], mode),
                _join([mixer.dense], mode),
                _join([layer.intermediate.dense], mode, gelu=True),
                _join([layer.output.dense], mode),
            )
            self._layers.append((*products, mixer.LayerNorm, layer.output.LayerNorm))

    def __call__(
        self, pieces: np.ndarray, lengths: np.ndarray
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The vector of each word piece, halfway up and at the top.

        lengths: How many belong to each sentence.
        """
        tables, config = self._tables, self._config
        real = np.arange(lengths.max()) < lengths[:, None]
        ids, places = _round_up(pieces), _round_up(np.nonzero(real)[1])
        hidden = tables.word_embeddings(ids) + tables.position_embeddings(places)
        hidden = self._drop(tables.LayerNorm(hidden + tables.token_type_embeddings.weight[0]))
        n_heads = config.num_attention_heads
        attend = (
            _Attention(real, n_heads, self._attention_dropout)
            if self._learns
            else partial(_attend, lengths, n_heads)
        )
        states = [hidden]
        for to_heads, from_heads, widen, narrow, first_norm, second_norm in self._layers:
            attended = attend(to_heads(hidden).float())
            hidden = first_norm(self._drop(from_heads(attended).float()).add_(hidden))
            hidden = second_norm(self._drop(narrow(widen(hidden)).float()).add_(hidden))
            states.append(hidden)
        return states[len(self._layers) // 2][: len(pieces)], hidden[: len(pieces)]

    def _drop(self, rows: torch.Tensor) -> torch.Tensor:
        return drop(rows, self._tables.dropout.p) if self._learns else rows


def drop(rows: torch.Tensor, rate: float) -> torch.Tensor:
    """Dropout that gets eight choices from each random number."""
    words = torch.empty(-(-rows.numel() // 8), dtype=torch.int64, device=rows.device)
    noise = words.random_(-(2**63), None).view(torch.uint8)[: rows.numel()].view(rows.shape)
    cut = min(255, round(256 * rate))
    return rows * (noise >= cut).to(rows.dtype).mul_(256 / (256 - cut))


def _round_up(numbers: np.ndarray) -> torch.Tensor:
    """Add a few rows, since oneDNN takes milliseconds to compile a kernel for each new shape."""
    step = 1 << max(0, len(numbers).bit_length() - (4 if len(numbers) < 512 else 5))
    return torch.from_numpy(np.append(numbers, np.zeros(-len(numbers) % step, dtype=np.int64)))


def _attend(lengths: np.ndarray, n_heads: int, rows: torch.Tensor) -> torch.Tensor:
    from .kernels import attend

    split = rows.numpy().reshape(len(rows), 3, n_heads, -1)
    mixed = np.zeros(split[:, 0].shape, dtype=np.float32)
    attend(split, lengths, mixed)
    return torch.from_numpy(mixed.reshape(len(rows), -1))


class _Attention:
    """Attention with a gradient. It pads for this step alone. real: Shape (sentences, longest)."""

    def __init__(self, real: np.ndarray, n_heads: int, dropout: float) -> None:
        self._dropout = dropout
        self._shape = (*real.shape, 3, n_heads, -1)
        self._mask = None if real.all() else torch.from_numpy(real)[:, None, None]
        self._spread = torch.from_numpy(real.cumsum() - 1)
        self._gather = _round_up(np.flatnonzero(real))

    def __call__(self, rows: torch.Tensor) -> torch.Tensor:
        padded = rows.index_select(0, self._spread)
        queries, keys, values = padded.view(self._shape).permute(2, 0, 3, 1, 4).unbind()
        mixed = functional.scaled_dot_product_attention(
            queries, keys, values, self._mask, self._dropout
        )
        mixed = mixed.transpose(1, 2).reshape(len(padded), -1)
        return mixed.index_select(0, self._gather)


def _join(layers: list[torch.nn.Linear], mode: str, gelu: bool = False) -> Linear:
    """One function for some layers that read the same rows."""
    weight: torch.Tensor = layers[0].weight
    bias: torch.Tensor = layers[0].bias
    if len(layers) > 1:
        weight, bias = torch.cat([x.weight for x in layers]), torch.cat([x.bias for x in layers])
    if mode == "train":
        return plain(weight, bias, gelu)
    if mode == "train_bfloat16":
        return plain(weight, bias, gelu, HalfLinear.apply)
    return PRECISIONS[mode](weight.detach(), bias.detach(), gelu)
