"""Update the weights, at two rates and with PyTorch's fused optimizer."""

from typing import Any

import torch
from thinc.api import Model, Optimizer, PyTorchShim


class Updater:
    """Takes its settings from a Thinc optimizer, whose own Adam is slow on a transformer.

    A pretrained transformer learns at ``encoder_rate`` times the optimizer's rate. Its
    word embeddings stay as they are, so that unseen words keep their place among the seen.
    """

    def __init__(self, model: Model, encoder_rate: float) -> None:
        self._model = model
        groups: list[dict[str, Any]] = []
        for node in model.walk():
            for shim in node.shims:
                if not isinstance(shim, PyTorchShim):
                    continue
                module = shim._model
                pretrained = hasattr(module, "get_input_embeddings")
                if pretrained:
                    module.get_input_embeddings().requires_grad_(False)
                weights = [weight for weight in module.parameters() if weight.requires_grad]
                groups.append({"params": weights, "scale": encoder_rate if pretrained else 1.0})
        self._adam = torch.optim.AdamW(groups, fused=True)

    def __call__(self, optimizer: Optimizer, factor: float) -> None:
        """factor: What the optimizer's rate is multiplied by for this step."""
        for group in self._adam.param_groups:
            group["lr"] = factor * optimizer.learn_rate * group["scale"]
            group["betas"] = (optimizer.b1, optimizer.b2)
            group["eps"], group["weight_decay"] = optimizer.eps, optimizer.L2
            if optimizer.grad_clip:
                torch.nn.utils.clip_grad_norm_(group["params"], optimizer.grad_clip, foreach=True)
        self._adam.step()
        self._adam.zero_grad()
        for node in self._model.walk():
            for shim in node.shims:
                if not isinstance(shim, PyTorchShim):
                    shim.finish_update(optimizer)
            for name in filter(node.has_grad, node.param_names):
                key = (node.id, name)
                weights, gradient = node.get_param(name), node.get_grad(name)
                node.set_param(name, optimizer(key, weights, gradient, lr_scale=factor)[0])
