"""Fit the linear model of ``parsers/presence.py``."""

import numpy as np
import torch
from torch.nn import functional

from ..parsers.presence import Presence
from ..parsers.settings import PRESENCE

_STEPS, _HISTORY = 100, 10
_BIAS_RIDGE = 0.01


@torch.inference_mode(False)
@torch.enable_grad()
def fit_presence(features: np.ndarray, present: np.ndarray) -> Presence:
    """features: Shape (rows, features). present: Whether a row has a tag. Shape (rows, tags)."""
    mean = features.mean(axis=0)
    halves = np.split(features - mean, 2, axis=1)
    scales = np.repeat([1 / (1e-6 + own.std() * 2**0.5) for own in halves], len(mean) // 2)
    seen = np.asarray(present.any(axis=0))
    inputs, targets = (
        torch.tensor(own, dtype=torch.float32)
        for own in ((features - mean) * scales, present[:, seen])
    )
    weights = torch.zeros(targets.shape[1], len(mean), requires_grad=True)
    biases = torch.zeros(targets.shape[1], requires_grad=True)
    optimizer = torch.optim.LBFGS(
        [weights, biases], max_iter=_STEPS, history_size=_HISTORY, line_search_fn="strong_wolfe"
    )

    def cost() -> torch.Tensor:
        optimizer.zero_grad()
        logits = functional.linear(inputs, weights, biases)
        total = functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum")
        total = total + PRESENCE.ridge * weights.square().sum() / 2
        (total := total + _BIAS_RIDGE * biases.square().sum()).backward()
        return total.detach()

    optimizer.step(cost)
    fitted = Presence(np.zeros((len(seen), len(mean)), "float32"), np.zeros(len(seen), "float32"))
    fitted.weights[seen] = weights.detach().numpy() * scales
    fitted.biases[seen] = biases.detach().numpy() - fitted.weights[seen] @ mean
    return fitted
