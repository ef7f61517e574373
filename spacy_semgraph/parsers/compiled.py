"""Numba kernels. Modules that use them are imported on first use, as Numba is slow to load."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function, **options: Any) -> _Function:
    """Compile at the first call, and keep the result on disk where a folder is writable."""
    try:
        return cast(_Function, numba.njit(cache=True, nogil=True, **options)(function))
    except RuntimeError:
        return cast(_Function, numba.njit(nogil=True, **options)(function))


def vector_kernel(function: _Function) -> _Function:
    """A kernel that may reorder its sums, as vector instructions need."""
    return kernel(function, fastmath={"reassoc", "contract"}, error_model="numpy")


@kernel
def line_search(gain: float, excess: np.ndarray, target: np.ndarray, smoothing: float) -> float:
    """The best step toward a vertex, by bisection on the derivative (thesis Appendix D).

    The objective is the score less ``|max(0, excess)|² / (2 smoothing)``.

    gain: The vertex's score less the current one.
    excess, target: By how much the current point and the vertex break each constraint.
    """
    low, high = 0.0, 1.0
    for _ in range(12):
        step = (low + high) / 2
        slope = gain * smoothing
        for i in range(len(excess)):
            change = target[i] - excess[i]
            slope -= max(0.0, excess[i] + step * change) * change
        if slope > 0:
            low = step
        else:
            high = step
    return (low + high) / 2
