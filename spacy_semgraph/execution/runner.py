"""Check a whole program, then run it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, tzinfo
from typing import Any

from ..graph import Term
from .errors import ExecutionError


def execute(
    term: Term,
    functions: Mapping[str, Callable[..., Any]] | Iterable[Callable[..., Any]],
    *,
    now: datetime | None = None,
    timezone: str | tzinfo | None = None,
    prefer: str = "future",
    value_types: Mapping[str, str] | None = None,
) -> Any:
    """Run the program, if all of it fits the functions."""
    raise ExecutionError(["Programs cannot be run yet."])
