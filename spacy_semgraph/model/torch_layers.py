"""Wrap PyTorch modules as Thinc layers whose stored form is plain tensors, never a pickle."""

from typing import Any

import torch
from safetensors.torch import load, save
from thinc.api import (
    ArgsKwargs,
    Model,
    PyTorchShim,
    PyTorchWrapper_v3,
    set_dropout_rate,
    torch2xp,
    xp2torch,
)


def wrap(module: torch.nn.Module) -> Model:
    """A layer from (padded vectors, mask) to a tuple of arrays. Only the vectors get a gradient."""
    return PyTorchWrapper_v3(
        module,
        convert_inputs=_convert_inputs,
        convert_outputs=_convert_outputs,
        serialize_model=_serialize,
        deserialize_model=_deserialize,
    )


def run(layer: Model, inputs: tuple[Any, Any], is_train: bool) -> tuple[list[Any], Any]:
    """Call such a layer. To predict, Thinc would turn each dropout off and then on again, which
    is slow, and would turn it on under another thread's prediction."""
    if is_train:
        return layer(inputs, is_train)
    module = layer.shims[0]._model
    if module.training:
        module.eval()
    with torch.no_grad():
        outputs = module(*_convert_inputs(layer, inputs, is_train)[0].args)
    return _convert_outputs(layer, (inputs, outputs), is_train)


def pad(model: Model, rows: list[Any]) -> tuple[Any, Any]:
    """Stack the vectors of some sentences, and mark which are not padding."""
    longest = max(1, *map(len, rows))
    vectors = model.ops.alloc3f(len(rows), longest, model.get_dim("nI"))
    mask = model.ops.alloc2f(len(rows), longest)
    for i, row in enumerate(rows):
        if len(row):
            vectors[i, : len(row)], mask[i, : len(row)] = row, 1
    return vectors, mask


def torch_shims(model: Model) -> list[PyTorchShim]:
    return [shim for node in model.walk() for shim in node.shims if isinstance(shim, PyTorchShim)]


def set_dropout(model: Model, rate: float) -> None:
    """Thinc's layers take this rate. PyTorch's take it where it is above their own."""
    set_dropout_rate(model, rate)
    for shim in torch_shims(model):
        for module in shim._model.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = max(rate, vars(module).setdefault("own_rate", module.p))


def _convert_inputs(
    model: Model, inputs: tuple[Any, Any], is_train: bool
) -> tuple[ArgsKwargs, Any]:
    shim: Any = model.shims[0]  # Thinc's default device is the CPU in each new thread
    vectors, mask = (
        xp2torch(inputs[0], is_train, shim.device),
        xp2torch(inputs[1], False, shim.device),
    )
    return ArgsKwargs((vectors, mask), {}), lambda gradients: torch2xp(gradients.args[0])


def _convert_outputs(model: Model, both: tuple[Any, Any], is_train: bool) -> tuple[Any, Any]:
    outputs = both[1]

    def backprop(gradients: list[Any]) -> ArgsKwargs:
        tensors = [xp2torch(gradient, device=outputs[0].device) for gradient in gradients]
        return ArgsKwargs((outputs,), {"grad_tensors": tensors})

    return [torch2xp(output) for output in outputs], backprop


def _serialize(module: torch.nn.Module) -> bytes:
    return save({name: tensor.clone() for name, tensor in module.state_dict().items()})


def _deserialize(module: torch.nn.Module, data: bytes, device: torch.device) -> torch.nn.Module:
    module.load_state_dict(load(data))
    return module.to(device)
