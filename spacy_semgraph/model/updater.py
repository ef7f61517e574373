"""Update the weights, at two rates and with PyTorch's fused optimizer."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from safetensors.torch import load, save
from thinc.api import Model, Optimizer, PyTorchShim

from .parser import heads_of, second_scorer_of
from .torch_layers import torch_shims
from .transformer import forget_copies, layers_of


class Updater:
    """Takes its settings from a Thinc optimizer, whose own Adam is slow on a transformer.

    A pretrained transformer learns at ``encoder_rate`` times the optimizer's rate. Its
    word embeddings stay as they are, so that unseen words keep their place among the seen.

    keeps_gist: Whether its lower half stays too, so that what it gives there is still general.
    """

    def __init__(self, model: Model, encoder_rate: float, keeps_gist: bool) -> None:
        self._model = model
        self.frozen: set[str] = set()
        model.attrs["frozen"] = self.frozen  # Thinc does not store a set
        self._still: set[torch.Tensor] = set()
        self._pretrained: list[torch.nn.Module] = []
        groups: list[dict[str, Any]] = []
        self._shims = torch_shims(model)
        for module in (shim._model for shim in self._shims):
            pretrained = hasattr(module, "get_input_embeddings")
            if pretrained:
                module.get_input_embeddings().requires_grad_(False)
                self._pretrained.append(module)
                if keeps_gist:
                    _fix_lower_half(module)
            weights = [weight for weight in module.parameters() if weight.requires_grad]
            groups.append({"params": weights, "scale": encoder_rate if pretrained else 1.0})
        self._adam = torch.optim.AdamW(groups, fused=True)

    def freeze(self, tasks: Iterable[str]) -> None:
        """Stop updating the heads of these tasks, and with them the encoder."""
        for task in tasks:
            self.frozen.add(task)
            for name in ("sites", "roots") if task == "supertags" else (task,):
                weights = heads_of(self._model).get_submodule(name).parameters()
                self._still.update(weights)
            for shim in torch_shims(self._model.get_ref("tok2vec")):
                self._still.update(shim._model.parameters())

    def to_bytes(self) -> bytes:
        """The moments of PyTorch's weights. Thinc's are soon estimated again."""
        states = self._adam.state_dict()["state"].items()
        tensors = {f"{i} {name}": value for i, state in states for name, value in state.items()}
        return save(tensors)

    def from_bytes(self, data: bytes) -> None:
        state: dict[int, dict[str, torch.Tensor]] = defaultdict(dict)
        for key, value in load(data).items():
            index, name = key.split(" ")
            state[int(index)][name] = value
        self._adam.load_state_dict(self._adam.state_dict() | {"state": dict(state)})

    def __call__(self, optimizer: Optimizer, factor: float) -> None:
        """factor: What the optimizer's rate is multiplied by for this step."""
        for weight in self._still:
            weight.grad = None
        for shim in self._shims:
            if shim._grad_scaler.found_inf:  # float16 overflowed: skip, and lower the scale
                shim._model.zero_grad()
            shim._grad_scaler.update()
        for group in self._adam.param_groups:
            group["lr"] = factor * optimizer.learn_rate * group["scale"]
            group["betas"] = (optimizer.b1, optimizer.b2)
            group["eps"], group["weight_decay"] = optimizer.eps, optimizer.L2
            if optimizer.grad_clip:
                torch.nn.utils.clip_grad_norm_(group["params"], optimizer.grad_clip)
        self._adam.step()
        self._adam.zero_grad()
        for module in self._pretrained:
            forget_copies(module)
        if second := second_scorer_of(self._model):
            second.forget_copies()
        for node in () if self.frozen else self._model.walk():
            for other in node.shims:
                if not isinstance(other, PyTorchShim):
                    other.finish_update(optimizer)
            for name in filter(node.has_grad, node.param_names):
                key = (node.id, name)
                weights, gradient = node.get_param(name), node.get_grad(name)
                node.set_param(name, optimizer(key, weights, gradient, lr_scale=factor)[0])


def _fix_lower_half(encoder: torch.nn.Module) -> None:
    """With nothing to learn below them, no gradient passes through them."""
    layers = layers_of(encoder)
    if fixed := layers[: len(layers) // 2]:
        fixed.requires_grad_(False)
        for name, weight in encoder.named_parameters():
            weight.requires_grad &= "embeddings" not in name
