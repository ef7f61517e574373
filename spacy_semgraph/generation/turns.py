"""A chat as turns, and as the messages of a log."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..datafiles.chats import Call


@dataclass
class Turn:
    """What the user says, the calls that it gets, and what the assistant then says."""

    text: str
    calls: list[Call] = field(default_factory=list)
    reply: str = ""


def to_messages(system: str, turns: Sequence[Turn]) -> list[dict[str, Any]]:
    """OpenAI's messages. A call that the chat goes on from gets an empty result."""
    messages: list[dict[str, Any]] = [{"role": "system", "content": system}]
    for number, turn in enumerate(turns, 1):
        messages.append({"role": "user", "content": turn.text})
        calls = [_logged(call, f"call_{number}_{i}") for i, call in enumerate(turn.calls, 1)]
        if calls:
            messages.append({"role": "assistant", "content": None, "tool_calls": calls})
        if turn.reply or number < len(turns):
            messages += [{"role": "tool", "tool_call_id": c["id"], "content": "{}"} for c in calls]
        if turn.reply:
            messages.append({"role": "assistant", "content": turn.reply})
    return messages


def _logged(call: Call, call_id: str) -> dict[str, Any]:
    function = {"name": call.name, "arguments": json.dumps(call.arguments, ensure_ascii=False)}
    return {"id": call_id, "type": "function", "function": function}
