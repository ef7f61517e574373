"""Time several things in turn on the same items."""

import resource
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

Times = dict[str, np.ndarray]


def peak_mb() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def in_turn(
    things: dict[str, Callable[[Any], Any]], items: Sequence[Any], rounds: int = 1, warm: int = 0
) -> tuple[Times, dict[str, list[Any]]]:
    """The seconds and the result of each thing on each item. Prints p50, p99 and peak memory.

    warm: On how many items each thing runs first.
    """
    for thing in things.values():
        for item in items[:warm]:
            thing(item)
    seconds, results = {name: [] for name in things}, {name: [] for name in things}
    for item in list(items) * rounds:
        for name, thing in things.items():
            start = time.perf_counter()
            results[name].append(thing(item))
            seconds[name].append(time.perf_counter() - start)
    times = {name: np.array(own) for name, own in seconds.items()}
    for name, own in times.items():
        p50, p99 = 1e3 * np.percentile(own, [50, 99])
        print(f"  {name}: mean {1e3 * own.mean():.3f} ms, p50 {p50:.3f}, p99 {p99:.3f}")
    print(f"  peak memory, with all of them loaded: {peak_mb()} MB")
    return times, results


def ratio(label: str, times: Times, over: str, under: str) -> None:
    """Print how many times longer one thing takes than another."""
    a, b = times[over], times[under]
    p50, p99 = np.percentile(a, [50, 99]) / np.percentile(b, [50, 99])
    print(
        f"{label}: {a.sum() / b.sum():.2f} in all, {p50:.2f} at p50, {p99:.2f} at p99", flush=True
    )
