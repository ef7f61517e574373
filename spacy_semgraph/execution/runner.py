"""Check a whole program, then run it."""

from collections.abc import Mapping
from datetime import datetime, tzinfo
from typing import Any

from ..errors import GrammarError
from ..grammar.application import Functions, name_functions
from ..program import Term
from ..value_types import Context
from ..value_types import value_types as registry
from .errors import ExecutionError
from .planner import Planner
from .steps import Step


def execute(term: Term, functions: Functions, **options: Any) -> Any:
    """What the outermost function returns; for a sequence of commands, a list of that."""
    return _plan(term, functions, awaits=False, **options).run()


async def aexecute(term: Term, functions: Functions, **options: Any) -> Any:
    return await _plan(term, functions, awaits=True, **options).arun()


def _plan(
    term: Term,
    functions: Functions,
    *,
    awaits: bool,
    now: datetime | None = None,
    timezone: str | tzinfo | None = None,
    prefer: str | None = None,
    value_types: Mapping[str, str] | None = None,
) -> Step:
    """The step that runs the program if all of it fits the functions, or an ``ExecutionError``.

    functions: All that the program may call: a mapping of names to callables, or callables.
    now, timezone, prefer: What words such as "Friday" are relative to; see ``Context``.
    value_types: For a slot, the name of the value type that resolves its words.
    awaits: Whether the step is for ``arun``, so that any function may be asynchronous.
    """
    try:
        named = name_functions(functions)
    except GrammarError as error:
        raise ExecutionError([str(error)]) from None
    settings: dict[str, Any] = {} if now is None else {"now": now}
    settings.update(timezone=timezone, prefer=prefer)
    value_types = value_types or {}
    step = Planner(named, Context(**settings), value_types, awaits).program(term)
    faults = [
        f"value_types: {slot!r} has the unknown value type {name!r}."
        for slot, name in value_types.items()
        if name not in registry
    ]
    if faults or step.faults:
        raise ExecutionError(list(dict.fromkeys([*faults, *step.faults])))
    return step
