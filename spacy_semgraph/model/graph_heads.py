"""The network above the encoder, for general graphs (thesis §6.5.1)."""

from typing import ClassVar

import torch
from torch import nn
from torch.nn import functional

from ..parsers.graph.scores import GraphScores, GraphSizes
from .heads import NEAR, classifier, distance_scores, split_positions


class GraphHeads(nn.Module):
    """From word vectors to the four arrays of ``GraphScores``, padded.

    Each has layers of its own, so that it can be frozen on its own.
    """

    scores = GraphScores
    by_class: ClassVar = {
        "concepts.output": ("tags", 0),
        "sites.output": ("sites", 0),
        "roots.output": ("roots", 0),
        **dict.fromkeys(["arcs.bilinear", "arcs.near", "arcs.slope"], ("labels", -1)),
    }

    def __init__(self, width: int, hidden: int, dropout: float, sizes: GraphSizes) -> None:
        super().__init__()
        self.sizes, k = sizes, sizes.positions
        self.dropout = nn.Dropout(dropout)
        self.concepts = _Tagger(width, hidden, k, classifier(hidden, sizes.tags, rare=True))
        self.arcs = _Arcs(width, hidden // 4, k, max(1, sizes.labels))
        self.sites = _Tagger(width, hidden // 2, k, classifier(hidden // 2, sizes.sites))
        self.roots = _Tagger(width, hidden // 2, k, classifier(hidden // 2, sizes.roots))

    def forward(self, vectors: torch.Tensor, mask: torch.Tensor) -> list[torch.Tensor]:
        words = self.dropout(functional.layer_norm(vectors, vectors.shape[-1:]))
        return [head(words) for head in (self.concepts, self.arcs, self.sites, self.roots)]


class _Tagger(nn.Module):
    def __init__(self, width: int, hidden: int, k: int, output: nn.Linear) -> None:
        super().__init__()
        self.k = k
        self.to_positions = nn.Linear(width, k * hidden)
        self.output = output

    def forward(self, words: torch.Tensor) -> torch.Tensor:
        return self.output(split_positions(functional.gelu(self.to_positions(words)), self.k))


class _Arcs(nn.Module):
    """A biaffine score for each pair and label, with terms for the distance."""

    def __init__(self, width: int, hidden: int, k: int, n_labels: int) -> None:
        super().__init__()
        self.k = k
        self.to_heads = nn.Linear(width, k * hidden)
        self.to_children = nn.Linear(width, k * hidden)
        self.bilinear = nn.Parameter(torch.zeros(hidden + 1, hidden + 1, n_labels))
        self.near = nn.Parameter(torch.zeros(2 * NEAR + 1, k, k, n_labels))
        self.slope = nn.Parameter(torch.zeros(2, n_labels))

    def forward(self, words: torch.Tensor) -> torch.Tensor:
        heads, children = (
            functional.pad(split_positions(functional.gelu(layer(words)), self.k), (0, 1), value=1)
            for layer in (self.to_heads, self.to_children)
        )
        by_head = torch.einsum("bhi,ijl->bhjl", heads, self.bilinear)
        pairs = torch.einsum("bhjl,bcj->bhcl", by_head, children)
        return pairs + distance_scores(self.near, self.slope, heads.shape[1]) - 3
