"""Time several things in turn on the same items."""

import resource
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

Times = dict[str, np.ndarray]
HEAD = ["Measure", "First, p50 / p99 in ms", "Second", "First over second: in all", "At p50 / p99"]
"""The columns of ``ratio``."""


def peak_mb() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def in_turn(
    things: dict[str, Callable[[Any], Any]], items: Sequence[Any], rounds: int = 1, warm: int = 0
) -> tuple[Times, dict[str, list[Any]]]:
    """The seconds and the result of each thing on each item.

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
    return {name: np.array(own) for name, own in seconds.items()}, results


def figure(number: float) -> str:
    """With three digits, or as a whole number if that has more."""
    return f"{number:,.0f}" if number >= 100 else f"{number:#.3g}"


def ratio(label: str, times: Times, over: str, under: str) -> list[str]:
    """A row that says how many times longer one thing takes than another."""
    first, second = (1e3 * np.percentile(times[name], [50, 99]) for name in (over, under))
    pairs = [" / ".join(map(figure, own)) for own in (first, second, first / second)]
    total = figure(times[over].sum() / times[under].sum())
    return [f"{label}: {over}, {under}", *pairs[:2], total, pairs[2]]
