"""Read pairs from logs of a language model's tool calls."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..formats import ARGUMENT_KEYS, looks_like_program
from .jsontext import Item, as_text, parse_value
from .report import Report, show

_CALL_BLOCKS = ("tool_use", "function_call")

Message = dict[str, Any]


def is_chat(value: Any) -> bool:
    """Whether a value is a list of messages, or an object that has one."""
    return bool(_messages(value))


def read_chats(items: Sequence[Item], report: Report) -> None:
    """Add a row for each chat: the last user message that led to calls, and those calls."""
    partly_used = []
    for item in items:
        turns = _turns(_messages(item.value))
        try:
            text, program = _last_pair(turns)
        except ValueError as error:
            report.problem(item.line, str(error))
            continue
        report.pair(item.line, text, program)
        if len(turns) > 1:
            partly_used.append(item.line)
    report.note("Used only the last user message that led to calls", partly_used)


def _messages(value: Any) -> list[Message]:
    if isinstance(value, dict):
        value = value.get("messages")
    return [message for message in _objects(value) if "role" in message]


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _turns(messages: Sequence[Message]) -> list[tuple[str, list[Message]]]:
    """Each user message's text, with the assistant's replies to it."""
    turns: list[tuple[str, list[Message]]] = []
    for message in messages:
        role = as_text(message["role"]).lower()
        blocks = _objects(message.get("content"))
        # Some APIs send a tool's result back under the user's role.
        if role == "user" and not any(block.get("type") == "tool_result" for block in blocks):
            turns.append((_text(message), []))
        elif role == "assistant" and turns:
            turns[-1][1].append(message)
    return turns


def _last_pair(turns: Sequence[tuple[str, list[Message]]]) -> tuple[str, str]:
    if not turns:
        raise ValueError("The row has no 'messages' with a user message among them.")
    for text, replies in reversed(turns):
        if calls := [_plain_call(call) for reply in replies for call in _calls(reply)]:
            return text, as_text(calls)
    text, replies = turns[-1]
    if replies and looks_like_program(_text(replies[-1])):
        return text, _text(replies[-1])
    raise ValueError("The assistant answers with no tool call and no program.")


def _text(message: Message) -> str:
    content = message.get("content")
    if isinstance(content, list):
        content = " ".join(as_text(block["text"]) for block in _objects(content) if "text" in block)
    return as_text(content).strip()


def _calls(message: Message) -> list[Any]:
    listed = message.get("tool_calls") or message.get("function_call") or []
    blocks = [b for b in _objects(message.get("content")) if b.get("type") in _CALL_BLOCKS]
    return (listed if isinstance(listed, list) else [listed]) or blocks


def _plain_call(call: Any) -> dict[str, Any]:
    """A call's name and arguments, without the id that differs from one log to the next."""
    if isinstance(call, dict) and isinstance(call.get("function"), dict):
        call = call["function"]
    if not isinstance(call, dict) or not isinstance(call.get("name"), str):
        raise ValueError("A tool call has no name.")
    arguments: Any = next((call[key] for key in ARGUMENT_KEYS if call.get(key)), {})
    if isinstance(arguments, str):
        try:
            arguments = parse_value(arguments)
        except ValueError as error:
            cause = f"The arguments of {show(call['name'])} cannot be read. {error}"
            raise ValueError(cause) from None
    if not isinstance(arguments, dict):
        raise ValueError(f"The arguments of {show(call['name'])} are not a JSON object.")
    return {"name": call["name"], "arguments": arguments}
