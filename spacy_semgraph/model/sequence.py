"""The second scorer, as it is trained. ``parsers/tree/sequence/network.py`` runs it."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ..parsers.tree.scores import Sizes
from ..parsers.tree.sequence.network import FAST, KEY_SCALE, SMOOTHING
from ..parsers.tree.sequence.steps import END, PLACES, Lesson

_LENGTHS = 7  # longer spans share a bias
_DROPOUT = 2.5  # times the heads' rate: it learns whole programs by heart more easily
_GUIDANCE = 0.5  # the weight of the loss for attending to other words than the anchor
_NEVER = -1e9


class SequenceScorer(nn.Module):
    """An LSTM that attends to the words, and chooses each tag, label and value in turn."""

    by_class: ClassVar = {
        **dict.fromkeys(["previous", "parents", "given", "tags"], ("tags", 0)),
        **dict.fromkeys(["chosen", "codes"], ("codes", 0)),
        "labels": ("labels", 0),
    }

    def __init__(self, width: int, hidden: int, dropout: float, sizes: Sizes) -> None:
        super().__init__()
        hidden, small = 3 * hidden // 4, hidden // 2
        self.dropout = nn.Dropout(min(0.5, _DROPOUT * dropout))
        self.to_words = nn.Linear(width, hidden)
        self.to_keys = nn.Linear(hidden, hidden)
        self.start = nn.Linear(hidden, hidden)
        self.previous, self.parents, self.given = (_table(sizes.tags + 1, small) for _ in range(3))
        self.places, self.chosen = _table(PLACES, small), _table(sizes.codes + 1, small)
        self.from_span = nn.Linear(hidden, small, bias=False)
        self.from_step = nn.Linear(small, 4 * hidden)
        self.recurrent = nn.Linear(2 * hidden, 4 * hidden, bias=False)
        self.marks = nn.Parameter(torch.zeros(2))
        self.mix = nn.Linear(2 * hidden, hidden)
        self.tags = nn.Linear(hidden, sizes.tags + 1)
        self.to_query = nn.Linear(hidden, small)
        self.labels = nn.Linear(small, sizes.labels)
        self.codes = nn.Linear(small, sizes.codes + 1)
        self.to_edges = nn.Linear(2 * hidden, 3 * small)
        self.lengths = nn.Parameter(torch.zeros(_LENGTHS))
        self._arrays: dict[str, np.ndarray] | None = None
        self.register_load_state_dict_post_hook(_forget)

    def arrays(self) -> dict[str, np.ndarray]:
        """The weights for ``SequenceNetwork``, on the CPU."""
        if self._arrays is None:
            self._arrays = {name: own.cpu().numpy() for name, own in self.state_dict().items()}
        return self._arrays

    def forget_copies(self) -> None:
        self._arrays = None

    def learn(
        self, vectors: Sequence[np.ndarray], lessons: Sequence[Lesson]
    ) -> tuple[float, list[np.ndarray]]:
        """Add the gradient of its weights. Gives the loss, and the gradient of the vectors."""
        given = [torch.tensor(own, device=self.marks.device, requires_grad=True) for own in vectors]
        loss = self(given, lessons)
        loss.backward()
        return loss.item(), [own.grad.cpu().numpy() for own in given if own.grad is not None]

    def forward(
        self,
        vectors: Sequence[torch.Tensor],
        lessons: Sequence[Lesson],
        smoothing: float = SMOOTHING,
    ) -> torch.Tensor:
        """Minus the log-probability of all the steps."""
        present = pad_sequence([own.new_ones(len(own)) for own in vectors], batch_first=True)
        padded = pad_sequence(list(vectors), batch_first=True)
        words = self.to_words(self.dropout(functional.layer_norm(padded, padded.shape[-1:])))
        words = words.tanh() * present[..., None]
        table = pad_sequence([_columns(own) for own in lessons], batch_first=True).to(words.device)
        outputs, attention = self._outputs(words, present, table)
        real = table[..., 0] > 0
        _, _, _, tags, labels, firsts, lasts, _, _, *codes, left, right = table[real].T
        outputs, owners = outputs[real], real.nonzero()[:, 0]
        index = torch.arange(words.shape[1], device=words.device)
        on_anchor = (attention[real] * ((index >= left[:, None]) & (index <= right[:, None]))).sum(
            1
        )
        loss = -_GUIDANCE * (on_anchor[left >= 0] + 1e-4).log().sum()
        loss = loss + _cross_entropy(self.tags(outputs), tags % len(self.given), smoothing)
        queries = torch.tanh(self.to_query(outputs) + self.given[tags])
        loss = loss + _cross_entropy(self.labels(queries)[tags != END], labels[tags != END])
        valued = (firsts >= 0) | (codes[2] >= 0)
        spans = self._spans(words, present, owners[valued], queries[valued])
        low, high, code = (column[valued] for column in codes)
        numbers = torch.arange(len(self.chosen), device=words.device)
        barred = (numbers < low[:, None]) | (numbers >= high[:, None])
        chosen = self.codes(queries[valued]).masked_fill(barred, _NEVER)
        n, spelled = words.shape[1], firsts[valued] >= 0
        gold = torch.where(spelled, (firsts * n + lasts)[valued], n * n + code)
        loss = loss + _cross_entropy(torch.cat([spans.flatten(1), chosen], dim=1), gold)
        # A spelled value also teaches the codes, which serve when it is put in other words.
        return loss + _cross_entropy(chosen[spelled & (code >= 0)], code[spelled & (code >= 0)])

    def _outputs(
        self, words: torch.Tensor, present: torch.Tensor, table: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """What each step is chosen by, and its attention. Shapes (batch, steps, ...)."""
        before = torch.cat([torch.full_like(table[:, :1], -1), table[:, :-1]], dim=1)
        _, _, _, tags, _, firsts, lasts, codes, exclusive, *_ = before.unbind(-1)
        index = torch.arange(words.shape[1], device=words.device)
        edges = (index == firsts[..., None]).float() + (index == lasts[..., None]).float()
        inside = (index >= firsts[..., None]) & (index <= lasts[..., None])
        marks = FAST * self.marks[1] * (inside * exclusive[..., None]).cumsum(1)
        marks = marks + _NEVER * (1 - present[:, None])
        inputs = self.previous[tags] + self.parents[table[..., 1]] + self.places[table[..., 2]]
        inputs = (
            inputs + self.from_span(edges @ words) + self.chosen[codes] * (codes >= 0)[..., None]
        )
        keys, size, outputs = self.to_keys(words) * KEY_SCALE, words.shape[-1], []
        hidden = cell = output = torch.tanh(self.start(words.sum(1) / present.sum(1, keepdim=True)))
        covered, weight = torch.zeros_like(present), FAST * self.marks[0]
        steps = self.from_step(self.dropout(inputs)).unbind(1)
        for gates, bias in zip(steps, marks.unbind(1), strict=True):
            gates = gates + self.recurrent(torch.cat([hidden, output], dim=1))
            shares, new = gates.split([3 * size, size], dim=1)
            keep, admit, show = shares.sigmoid().chunk(3, dim=1)
            cell = keep * cell + admit * new.tanh()
            hidden = show * cell.tanh()
            attention = ((keys * hidden[:, None]).sum(-1) + bias + weight * covered).softmax(dim=1)
            context, covered = (attention[..., None] * words).sum(1), covered + attention
            output = self.dropout(self.mix(torch.cat([hidden, context], dim=1)).tanh() + context)
            outputs.append((output, attention))
        chosen_by, attended = (torch.stack(own, dim=1) for own in zip(*outputs, strict=True))
        return chosen_by, attended

    def _spans(
        self,
        words: torch.Tensor,
        present: torch.Tensor,
        owners: torch.Tensor,
        queries: torch.Tensor,
    ) -> torch.Tensor:
        """A span scores by its two ends and each word within. Shape (values, first, last)."""
        following = functional.pad(words[:, 1:], (0, 0, 0, 1))
        keys = self.to_edges(torch.cat([words, following], dim=-1)).unflatten(-1, (3, -1))
        firsts, lasts, inside = torch.einsum("vwkh,vh->kvw", keys[owners], queries)
        covered, index = inside.cumsum(1), torch.arange(words.shape[1], device=words.device)
        offsets = index - index[:, None]
        spans = (firsts + inside - covered)[:, :, None] + (lasts + covered)[:, None]
        spans = spans + FAST * self.lengths[offsets.clamp(0, _LENGTHS - 1)]
        return spans.masked_fill((offsets < 0) | (present[owners][:, None] == 0), _NEVER)


def _forget(module: SequenceScorer, keys: object) -> None:
    module.forget_copies()


def _table(rows: int, width: int) -> nn.Parameter:
    return nn.Parameter(0.5 * torch.randn(rows, width))


def _columns(lesson: Lesson) -> torch.Tensor:
    """The first column tells a step from padding."""
    rows = zip(*lesson, strict=True)
    return torch.tensor(
        [(1, *step[:4], *step.value, *codes, *words) for step, codes, words in rows]
    )


def _cross_entropy(
    logits: torch.Tensor, gold: torch.Tensor, smoothing: float = 0.0
) -> torch.Tensor:
    return functional.cross_entropy(logits, gold, reduction="sum", label_smoothing=smoothing)
