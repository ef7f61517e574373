"""Tool calls in OpenAI's form, and which of them a request allows."""

import json
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from ..errors import ProgramError
from ..notations import Style
from ..semgraph import SemGraph

Json = dict[str, Any]

_OPENAI = Style("calls", listed=True, wrapper="function", call_type="function", encoded=True)


def to_tool_calls(graph: SemGraph) -> list[Json]:
    """The calls with their resolved values. Empty if the program is not a list of tool calls."""
    try:
        written = SemGraph(SemGraph.from_calls(graph.to_calls()).term, _OPENAI).to_calls()
    except ProgramError:
        return []
    calls = [{"id": f"call_{uuid4().hex[:24]}", **call} for call in json.loads(written)]
    return calls if all(call["function"]["arguments"].startswith("{") for call in calls) else []


def agree(calls: list[Json], message: Json) -> bool:
    """Whether a message makes these calls, however it spells them."""
    try:
        theirs = SemGraph.from_calls(json.dumps(message.get("tool_calls") or []))
    except ProgramError:
        return False
    return theirs == SemGraph.from_calls(json.dumps(calls))


@dataclass(frozen=True)
class Offer:
    """A request's ``tools``, ``tool_choice`` and ``parallel_tool_calls``.

    With ``tools`` None, all that the model knows are on offer.
    """

    tools: Any = None
    choice: Any = None
    parallel: Any = True

    @property
    def is_empty(self) -> bool:
        return self.choice == "none" or (self.tools is not None and not self.tools)

    def allows(self, calls: list[Json]) -> bool:
        names = {call["function"]["name"] for call in calls}
        if self.tools is not None and not names <= _names(self.tools):
            return False
        if len(calls) > 1 and self.parallel not in (None, True):
            return False
        match self.choice:
            case None | "auto" | "required":
                return True
            case {"type": "function"}:
                return len(calls) == 1 and names == _names([self.choice])
            case {"type": "allowed_tools", "allowed_tools": {"tools": list(allowed)}}:
                return names <= _names(allowed)
        return False


def _names(tools: list[Any]) -> set[str]:
    return set(filter(None, map(function_name, tools)))


def function_name(tool: Any) -> str | None:
    """None for a tool that is no function, such as one that is built into the language model."""
    match tool:
        case {"type": "function", "function": {"name": str(name)}}:
            return name
    return None
