"""Numba kernels. Modules that use them are imported on first use, as Numba is slow to load."""

import os
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, serialize
from numba.core.compiler_lock import global_compiler_lock as _compiling

_Function = TypeVar("_Function", bound=Callable[..., Any])

if hasattr(os, "register_at_fork"):  # a child would wait for ever on a thread that it lacks
    os.register_at_fork(
        before=_compiling.acquire,
        after_in_parent=_compiling.release,
        after_in_child=_compiling.release,
    )


class _Checksummed(caching.CompileResultCacheImpl):
    """Numba would run machine code that has changed on the disk."""

    def reduce(self, cres: Any) -> tuple[int, bytes]:
        data = serialize.dumps(super().reduce(cres))
        return zlib.crc32(data), data

    def rebuild(self, target_context: Any, payload: tuple[int, bytes]) -> Any:
        checksum, data = payload
        if zlib.crc32(data) != checksum:
            raise ValueError("The cached kernel is damaged.")
        return super().rebuild(target_context, pickle.loads(data))


class _Cache(caching.FunctionCache):
    """A kernel that cannot be read or written is forgotten, and compiled again when needed."""

    _impl_class = _Checksummed

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        return self._attempt(super().load_overload, sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        self._attempt(super().save_overload, sig, data)

    def _attempt(self, method: Callable[..., Any], *args: Any) -> Any:
        try:
            return method(*args)
        except Exception:  # bad bytes fail in many ways
            with suppress(OSError):
                self.flush()
            return None


def kernel(function: _Function, **options: Any) -> _Function:
    """Compile at the first call, and keep the result on disk where a folder is writable."""
    compiled = numba.njit(nogil=True, **options)(function)
    with suppress(RuntimeError):
        compiled._cache = _Cache(function)
    return cast(_Function, compiled)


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
