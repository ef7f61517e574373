"""The network above the encoder (thesis §5.4.1)."""

import math
from typing import ClassVar

import torch
from torch import nn
from torch.nn import functional

from ..parsers.tree.factors import Factors
from ..parsers.tree.scores import Sizes
from .sequence import SequenceScorer

NEAR = 6  # each offset up to this has a bias of its own
_FAST = 10.0  # plain tables are scaled up, to learn as quickly as the layers do


class Heads(nn.Module):
    """From word vectors to the arrays of ``Factors``, padded."""

    scores = Factors
    by_class: ClassVar = {
        "concepts": ("tags", 0),
        "inside": ("slots", 0),
        "codes": ("codes", 0),
        "arcs.head_labels": ("labels", 0),
        "arcs.child_labels": ("labels", 0),
        "arcs.root": ("labels", 0),
        "arcs.near": ("labels", -1),
        "arcs.slope": ("labels", -1),
        "spans.firsts": ("slots", 0),
        "spans.lasts": ("slots", 0),
        "spans.lengths": ("slots", -1),
        **{f"second.{name}": own for name, own in SequenceScorer.by_class.items()},
    }

    def __init__(self, width: int, hidden: int, dropout: float, sizes: Sizes) -> None:
        super().__init__()
        self.sizes = sizes
        self.dropout = nn.Dropout(dropout)
        self.norm = nn.LayerNorm(width)
        self.context = nn.Linear(width, width, bias=False)
        nn.init.zeros_(self.context.weight)
        self.to_positions = nn.Linear(width, sizes.positions * hidden)
        self.concepts = classifier(hidden, sizes.tags, rare=True)
        self.arcs = _Arcs(width, hidden // 2, sizes)
        self.to_values = nn.Linear(width, hidden)
        self.inside = classifier(hidden, sizes.slots, rare=True)
        self.codes = classifier(hidden, sizes.codes)
        self.spans = _Spans(width, hidden // 2, sizes.slots)
        self.second = SequenceScorer(width, hidden, dropout, sizes) if sizes.second_scorer else None

    def forward(self, vectors: torch.Tensor, mask: torch.Tensor) -> list[torch.Tensor]:
        """vectors: Shape (batch, words, width). mask: 1 for a word. Shape (batch, words)."""
        vectors = self.dropout(self.norm(vectors)) * mask[..., None]
        mean = vectors.sum(1) / mask.sum(1, keepdim=True).clamp(min=1)
        words = vectors + self.context(mean)[:, None]
        positions = split_positions(functional.gelu(self.to_positions(words)), self.sizes.positions)
        values = functional.gelu(self.to_values(words))
        return [
            self.concepts(positions),
            self.inside(values),
            self.codes(values),
            *self.arcs(words),
            *self.spans(words, vectors),
        ]


class _Arcs(nn.Module):
    """A biaffine score for each pair, with terms for the label and the distance."""

    def __init__(self, width: int, hidden: int, sizes: Sizes) -> None:
        super().__init__()
        self.k = k = sizes.positions
        self.to_heads = nn.Linear(width, k * hidden)
        self.to_children = nn.Linear(width, k * hidden)
        self.bilinear = nn.Parameter(torch.zeros(hidden, hidden))
        self.head_labels = nn.Linear(hidden, sizes.labels)
        self.child_labels = nn.Linear(hidden, sizes.labels)
        self.root = nn.Linear(hidden, sizes.labels)
        self.near = nn.Parameter(torch.zeros(2 * NEAR + 1, k, k, sizes.labels))
        self.slope = nn.Parameter(torch.zeros(2, sizes.labels))

    def forward(self, words: torch.Tensor) -> list[torch.Tensor]:
        heads = split_positions(functional.gelu(self.to_heads(words)), self.k)
        children = split_positions(functional.gelu(self.to_children(words)), self.k)
        return [
            self.root(children)[..., 0],
            heads @ self.bilinear @ children.transpose(1, 2),
            self.head_labels(heads),
            self.child_labels(children),
            _for_each(words, _FAST * self.near),
            _for_each(words, _length_costs(self.slope)),
        ]


class _Spans(nn.Module):
    """Scores a span by its first word, its last word and the word after it."""

    def __init__(self, width: int, hidden: int, n_slots: int) -> None:
        super().__init__()
        self.to_firsts = nn.Linear(width, hidden)
        self.to_lasts = nn.Linear(2 * width, hidden)
        self.bilinear = nn.Parameter(torch.zeros(hidden, hidden))
        self.firsts = classifier(hidden, n_slots)
        self.lasts = classifier(hidden, n_slots)
        self.lengths = nn.Parameter(torch.zeros(NEAR + 1, max(1, n_slots)))

    def forward(self, words: torch.Tensor, unpadded: torch.Tensor) -> list[torch.Tensor]:
        following = functional.pad(unpadded[:, 1:], (0, 0, 0, 1))
        firsts = functional.gelu(self.to_firsts(words))
        lasts = functional.gelu(self.to_lasts(torch.cat([words, following], dim=-1)))
        pairs = firsts @ self.bilinear @ lasts.transpose(1, 2)
        lengths = _for_each(words, _FAST * self.lengths)
        return [pairs, self.firsts(firsts), self.lasts(lasts), lengths]


def _for_each(batch: torch.Tensor, table: torch.Tensor) -> torch.Tensor:
    return table.expand(len(batch), *table.shape).contiguous()


def _length_costs(slope: torch.Tensor) -> torch.Tensor:
    return functional.softplus(_FAST * slope - 2)


def distance_scores(near: torch.Tensor, slope: torch.Tensor, n_positions: int) -> torch.Tensor:
    """A bias for each short offset, and a cost of length for each direction and label.

    near: Shape (offsets, K, K, labels). slope: Shape (2, labels).
    """
    index, k = torch.arange(n_positions, device=near.device), near.shape[1]
    word, level = index // k, index % k
    offsets = word[None, :] - word[:, None]
    biases = near[offsets.clamp(-NEAR, NEAR) + NEAR, level[:, None], level[None, :]]
    slopes = _length_costs(slope)[(offsets > 0).long()]
    return _FAST * biases - slopes * offsets.abs()[..., None]


def classifier(width: int, n_classes: int, rare: bool = False) -> nn.Linear:
    """It has at least one output. If the classes are rare, it starts out favouring "none"."""
    layer = nn.Linear(width, max(1, n_classes))
    nn.init.constant_(layer.bias, -math.log(n_classes + 1) - 1 if rare else 0)
    return layer


def split_positions(words: torch.Tensor, k: int) -> torch.Tensor:
    """From (batch, words, k * width) to (batch, positions, width)."""
    return words.reshape(len(words), -1, words.shape[-1] // k)
