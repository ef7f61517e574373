"""The head that says a sentence has no program."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

_WEIGHT = 2.0  # of its loss, against that of a program
_NEVER = -1e9


class Refusal(nn.Module):
    """Scores each word. The log-odds of a refusal are their log-sum-exp, so one word is enough."""

    def __init__(self, width: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        self.to_hidden = nn.Linear(width, hidden // 2)
        self.context = nn.Linear(width, hidden // 2, bias=False)
        self.to_score = nn.Linear(hidden // 2, 1)
        nn.init.constant_(self.to_score.bias, -4.0)

    def forward(self, vectors: Sequence[torch.Tensor], learning: bool) -> torch.Tensor:
        """Shape (sentences, words)."""
        present = pad_sequence([own.new_ones(len(own), 1) for own in vectors], batch_first=True)
        padded = pad_sequence(list(vectors), batch_first=True)
        words = functional.layer_norm(padded, padded.shape[-1:])
        words = functional.dropout(words, self.dropout, learning) * present
        mean = words.sum(1, keepdim=True) / present.sum(1, keepdim=True)
        scores = self.to_score(functional.gelu(self.to_hidden(words) + self.context(mean)))
        return scores.masked_fill(present == 0, _NEVER)[..., 0]

    @torch.inference_mode()
    def score(self, vectors: Sequence[np.ndarray]) -> list[np.ndarray]:
        device = self.to_score.bias.device
        scores = self([torch.as_tensor(own, device=device) for own in vectors], False).cpu().numpy()
        return [row[: len(own)] for row, own in zip(scores, vectors, strict=True)]

    def learn(
        self, vectors: Sequence[np.ndarray], blamed: Sequence[Sequence[int] | None]
    ) -> tuple[float, list[np.ndarray]]:
        """Add the gradient of its weights. Gives the loss, and the gradient of the vectors.

        blamed: None for a sentence that has a program. Else the words to refuse, or none for any.
        """
        device = self.to_score.bias.device
        given = [torch.tensor(own, device=device, requires_grad=True) for own in vectors]
        scores = self(given, True)
        counted = torch.ones(scores.shape, dtype=torch.bool)
        for row, words in zip(counted, blamed, strict=True):
            if words:
                row[:] = False
                row[list(words)] = True
        signs = torch.tensor([1.0 if words is None else -1.0 for words in blamed], device=device)
        totals = scores.masked_fill(~counted.to(device), _NEVER).logsumexp(1)
        innocent = functional.softplus(scores.masked_fill(counted.to(device), _NEVER).logsumexp(1))
        loss = _WEIGHT * (functional.softplus(signs * totals).sum() + innocent.sum() / 10)
        loss.backward()
        return loss.item(), [own.grad.cpu().numpy() for own in given if own.grad is not None]
