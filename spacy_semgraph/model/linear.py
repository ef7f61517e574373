"""Linear layers that are quicker on a CPU than PyTorch's plain one."""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch.nn import functional

Linear = Callable[[torch.Tensor], torch.Tensor]


@cache
def cpu_has(*features: str) -> bool:
    """Whether oneDNN is there to use any of these instruction sets."""
    found = torch.cpu.get_capabilities()
    return torch.backends.mkldnn.is_available() and any(map(found.get, features))


def cpu_has_bfloat16() -> bool:
    """Emulated, bfloat16 takes many times as long as float32."""
    return cpu_has("avx512_bf16", "amx_bf16")


class HalfLinear(torch.autograd.Function):
    """Multiplies in bfloat16, with weights in float32. Autocast spends longer on its copies."""

    @staticmethod
    def forward(ctx: Any, rows: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> Any:
        rows, weight = rows.bfloat16(), weight.bfloat16()
        ctx.save_for_backward(rows, weight)
        return functional.linear(rows, weight, bias.bfloat16())

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> Any:
        (rows, weight), gradient = ctx.saved_tensors, gradients[0].contiguous()
        return gradient @ weight, (gradient.T @ rows).float(), gradient.sum(0).float()


def plain(
    weight: torch.Tensor, bias: torch.Tensor, gelu: bool, multiply: Any = functional.linear
) -> Linear:
    """For weights that learn. gelu: Whether that activation follows."""
    if gelu:
        return lambda rows: functional.gelu(multiply(rows, weight, bias))
    return lambda rows: multiply(rows, weight, bias)


def packed(weight: torch.Tensor, bias: torch.Tensor, gelu: bool) -> Linear:
    """For fixed weights, laid out once as oneDNN wants them."""
    if not cpu_has("avx2"):
        return plain(weight, bias, gelu)
    ready = torch.ops.mkldnn._reorder_linear_weight(weight, None)
    # A second array of this size can cost more in page faults than the product does.
    after = "gelu" if gelu else "none"
    return lambda rows: torch.ops.mkldnn._linear_pointwise(rows, ready, bias, after, [], "none")


def halved(weight: torch.Tensor, bias: torch.Tensor, gelu: bool) -> Linear:
    """In bfloat16, where the CPU has that natively."""
    if not cpu_has_bfloat16():
        return packed(weight, bias, gelu)
    multiply = plain(weight.bfloat16(), bias.bfloat16(), gelu)
    return lambda rows: multiply(rows.bfloat16())


def quantized(weight: torch.Tensor, bias: torch.Tensor, gelu: bool) -> Linear:
    """In int8, with a scale for each row, so that no sentence depends on the rest of its batch."""
    from .kernels import quantize

    if not cpu_has("avx2"):
        return packed(weight, bias, gelu)
    # Without VNNI, sums of products saturate unless the weights leave a bit free.
    levels = 127 if cpu_has("avx512_vnni", "avx_vnni") else 63
    scales = weight.abs().amax(1).clamp(min=1e-12) / levels
    whole = (weight / scales[:, None]).round().to(torch.int8)
    ready = torch.ops.onednn.qlinear_prepack(whole, None)
    zeros = torch.zeros(len(scales), dtype=torch.long)

    def apply(rows: torch.Tensor) -> torch.Tensor:
        whole, steps = torch.empty(rows.shape, dtype=torch.uint8), torch.empty(len(rows))
        quantize(rows.numpy(), rows.numpy().view("int32"), whole.numpy(), steps.numpy())
        products = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, 128, ready, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        result = torch.addcmul(bias, products, steps[:, None], out=products)
        return torch.ops.aten.gelu_(result) if gelu else result

    return apply
