"""The network above the encoder, for general graphs (thesis §6.5.1)."""

from typing import ClassVar

import torch
from torch import nn
from torch.nn import functional

from ..parsers.graph.scores import GraphScores, GraphSizes
from .heads import NEAR, classifier, distance_scores, split_positions

_SCALE = 5.0  # of the vectors of tags, so that they learn as quickly as the layers do


class GraphHeads(nn.Module):
    """From word vectors to the four arrays of ``GraphScores``, padded.

    Each has layers of its own, so that it can be frozen on its own.
    """

    scores = GraphScores
    by_class: ClassVar = {
        "concepts.output": ("tags", 0),
        "sites.output": ("sites", 0),
        "roots.output": ("roots", 0),
        "arcs.of_tags": ("tags", 0),
        **dict.fromkeys(["arcs.bilinear", "arcs.near", "arcs.slope"], ("labels", -1)),
    }

    def __init__(self, width: int, hidden: int, dropout: float, sizes: GraphSizes) -> None:
        super().__init__()
        self.sizes, k = sizes, sizes.positions
        self.dropout = nn.Dropout(dropout)
        self.concepts = _Tagger(width, hidden, k, classifier(hidden, sizes.tags, rare=True))
        self.arcs = _Arcs(width, hidden // 4, sizes)
        self.sites = _Tagger(width, hidden // 2, k, classifier(hidden // 2, sizes.sites))
        self.roots = _Tagger(width, hidden // 2, k, classifier(hidden // 2, sizes.roots))

    def forward(self, vectors: torch.Tensor, mask: torch.Tensor) -> list[torch.Tensor]:
        words = self.dropout(functional.layer_norm(vectors, vectors.shape[-1:]))
        concepts = self.concepts(words)
        return [concepts, self.arcs(words, concepts), self.sites(words), self.roots(words)]


class _Tagger(nn.Module):
    def __init__(self, width: int, hidden: int, k: int, output: nn.Linear) -> None:
        super().__init__()
        self.k = k
        self.to_positions = nn.Linear(width, k * hidden)
        self.output = output

    def forward(self, words: torch.Tensor) -> torch.Tensor:
        return self.output(split_positions(functional.gelu(self.to_positions(words)), self.k))


class _Arcs(nn.Module):
    """A biaffine score for each pair and label, with terms for the distance.

    Loose graphs have many rare labels, which share a part of their weights. A position there may
    hold any of many concepts that its word does not say, so the arcs are told which is likely.
    """

    def __init__(self, width: int, hidden: int, sizes: GraphSizes) -> None:
        super().__init__()
        self.k, self.loose = sizes.positions, sizes.loose
        k, n_labels = self.k, max(1, sizes.labels)
        self.to_heads = nn.Linear(width, k * hidden)
        self.to_children = nn.Linear(width, k * hidden)
        self.bilinear = nn.Parameter(torch.zeros(hidden + 1, hidden + 1, n_labels))
        self.near = nn.Parameter(torch.zeros(2 * NEAR + 1, k, k, n_labels))
        self.slope = nn.Parameter(torch.zeros(2, n_labels))
        if self.loose:
            self.any_bilinear = nn.Parameter(torch.zeros(hidden + 1, hidden + 1, 1))
            self.any_near = nn.Parameter(torch.zeros(2 * NEAR + 1, k, k, 1))
            self.of_tags = nn.Parameter(torch.randn(sizes.tags, 2 * hidden) / (2 * _SCALE))

    def forward(self, words: torch.Tensor, concepts: torch.Tensor) -> torch.Tensor:
        layers = self.to_heads, self.to_children
        ends = [split_positions(layer(words), self.k) for layer in layers]
        bilinear, near, start = self.bilinear[:], self.near[:], -3
        if self.loose:
            likely = functional.pad(concepts.detach(), (0, 1)).softmax(dim=-1)[..., :-1]
            added = (_SCALE * likely @ self.of_tags).chunk(2, dim=-1)
            ends = [end + own for end, own in zip(ends, added, strict=True)]
            bilinear, near, start = bilinear + self.any_bilinear, near + self.any_near, -6
        heads, children = (functional.pad(functional.gelu(end), (0, 1), value=1) for end in ends)
        by_head = torch.einsum("bhi,ijl->bhjl", heads, bilinear)
        pairs = torch.einsum("bhjl,bcj->bhcl", by_head, children)
        return pairs + distance_scores(near, self.slope, heads.shape[1]) + start
