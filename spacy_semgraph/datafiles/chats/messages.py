"""Read one logged message, in any format."""

from collections.abc import Iterator
from typing import Any

from ..jsontext import as_text
from .blocks import read_blocks
from .plain import ASSISTANT, NO_WEIGHT, SYSTEM, TOOL, USER, Call, Message, Part, Result, Unread
from .tags import read_tags
from .values import Object, first, read_calls, read_result

_CALL_ROLES = ("function_call", "tool_call")  # ShareGPT's, whose content is the call
_ROLES = {
    **dict.fromkeys(("system", "developer"), SYSTEM),
    **dict.fromkeys(("user", "human"), USER),
    **dict.fromkeys(("assistant", "gpt", "model", "ai", "bot", *_CALL_ROLES), ASSISTANT),
    **dict.fromkeys(("tool", "function", "observation", "ipython"), TOOL),
    **dict.fromkeys(("function_response", "tool_response"), TOOL),
}
CONTENT_KEYS = ("content", "parts", "value", "text")


def is_message(value: Any) -> bool:
    """Whether a value has a role. Gemini's messages may leave theirs out."""
    return isinstance(value, dict) and (
        "role" in value or {"from", "value"} <= value.keys() or isinstance(value.get("parts"), list)
    )


def read_message(logged: Any, usual_role: str) -> Message:
    """Read a message, or a text or an item that stands among messages as if it were one."""
    if not is_message(logged):
        is_item = isinstance(logged, dict) and "type" in logged and "text" not in logged
        logged = {"role": ASSISTANT if is_item else usual_role, "content": [logged]}
    name = as_text(first(logged, ("role", "from")) or usual_role).strip().lower()
    message = Message(_ROLES.get(name, name))
    parts = list(_parts(logged, name, message.role))
    message.text = " ".join(filter(None, (p.strip() for p in parts if isinstance(p, str))))
    message.calls = [part for part in parts if isinstance(part, Call)]
    message.results = [part for part in parts if isinstance(part, Result)]
    message.unread = [part for part in parts if isinstance(part, Unread)]
    if message.results and not (message.text or message.calls or message.unread):
        message.role = TOOL  # several formats send results back under another role
    if logged.get("weight") == 0:
        message.flaw = NO_WEIGHT
    return message


def _parts(logged: Object, name: str, role: str) -> Iterator[Part]:
    content = first(logged, CONTENT_KEYS)
    if name in _CALL_ROLES:
        yield from read_calls(content)
        return
    if isinstance(content, dict) and role != USER and not logged.get("parts"):
        content = as_text(content)  # a program or a result, and no block
    parts: list[Part] = []
    for part in read_blocks(content):
        parts += read_tags(part, role) if isinstance(part, str) else [part]
    if role == TOOL and not any(isinstance(part, Result) for part in parts):
        yield read_result(logged, content, "tool_call_id")
    elif listed := logged.get("tool_calls") or logged.get("function_call"):
        yield from (part for part in parts if not isinstance(part, Call))  # they would be twice
        yield from read_calls(listed)
    else:
        yield from parts
    yield as_text(logged.get("refusal"))
