"""Tell the calls that are not over when they return."""

import inspect
import re
from functools import partial
from typing import Any

from .errors import ExecutionError
from .steps import Step

_PENDING = re.compile(r"(?:\w+\.)*(?:Awaitable|Coroutine|Async(?:Generator|Iterable|Iterator))\b")
_MAX_LAYERS = 100


def is_asynchronous(function: Any) -> bool:
    """Whether a callable, or one that it stands for, is ``async`` or annotated to the effect."""
    for _ in range(_MAX_LAYERS):
        if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
            return True
        if isinstance(function, type) or not callable(function):
            return False
        returns = getattr(function, "__annotations__", {}).get("return")
        written = returns if isinstance(returns, str) else inspect.formatannotation(returns)
        if _PENDING.match(written):
            return True
        if isinstance(function, partial):
            function = function.func
        elif hasattr(function, "__wrapped__"):
            function = function.__wrapped__
        elif inspect.isroutine(function):
            return False
        else:
            function = function.__call__
    return False


def finished(step: Step, fault: str) -> Step:
    """Stop the program at a coroutine that nothing foretold, such as a lambda's."""

    def check(result: Any) -> Any:
        if inspect.iscoroutine(result):
            result.close()
        elif not inspect.isasyncgen(result):
            return result
        raise ExecutionError([fault])

    return step.then(check)
