"""Find the messages in a row of a log: a whole chat, or a request with its response."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..jsontext import as_text
from ..names import PROGRAM, Match
from ..table import MODEL_WRITTEN, Provenance
from .messages import CONTENT_KEYS, is_message, read_message
from .plain import ASSISTANT, SYSTEM, USER, Chat
from .values import Object, as_list, decoded, first

# The keys under which logs, batch files and the APIs themselves nest a request and a response.
_TO_REQUEST = ("request", "body", "params", "config", "input", "inputBodyJson", "modelInput")
_TO_RESPONSE = (
    *("response", "body", "result", "output", "outputBodyJson", "modelOutput", "completion"),
    *("choices", "candidates", "message", "content"),
)
_TEXT_OR_MESSAGES = ("input", "contents")
_MESSAGES = (
    *("messages", "conversations", "conversation", "dialog", "dialogue", "turns", "chat"),
    *("prompt", *_TEXT_OR_MESSAGES),
)
# Where Gemini's SDK ran the functions itself, its response repeats the request and adds the calls.
_WHOLE_CHAT = ("automatic_function_calling_history", "automaticFunctionCallingHistory")
_INSTRUCTIONS = ("system", "instructions", "systemInstruction", "system_instruction")
_EARLIER = ("previous_response_id", "conversation")
_TIMES = ("timestamp", "created", "created_at", "createdAt", "create_time", "createTime", "time")
_ENDINGS = ("finish_reason", "finishReason", "stop_reason", "stopReason", "status")
_UNFINISHED = ("length", "max_tokens", "model_context_window_exceeded", "incomplete")
_REPLY_KEYS = {*CONTENT_KEYS, "function_call", "refusal"}
_MAX_NESTING = 6


def is_chat(row: Any) -> bool:
    """Whether a row can only be a chat. A text under ``input`` and its calls are a pair as well."""
    if (chat := read_chat(row)) is None:
        return False
    is_text = isinstance(row, dict) and _request(row) == [row.get("input")]
    return not is_text or bool(chat.after) or not any(m.calls or m.unread for m in chat.messages)


def read_chat(row: Any) -> Chat | None:
    """The plain form of a row of any format, or None if it has no messages."""
    if not (logged := _request(row)):
        return None
    asking, answering = list(_nested(row, _TO_REQUEST)), list(_nested(row, _TO_RESPONSE))
    logged = _find(answering, _WHOLE_CHAT, list) or logged
    messages = [read_message(message, USER) for message in logged]
    if instructions := _find(asking, _INSTRUCTIONS, object):
        content = first(instructions, CONTENT_KEYS) if is_message(instructions) else instructions
        messages.insert(0, read_message({"role": SYSTEM, "content": content}, SYSTEM))
    reply = [read_message(message, ASSISTANT) for message in _response(answering)]
    if messages[-len(reply) :] != reply:  # some logs have it in both places
        messages += reply
    endings = {as_text(holder.get(key)).lower() for holder in answering for key in _ENDINGS}
    if reply and not endings.isdisjoint(_UNFINISHED):
        for message in messages[-len(reply) :]:
            message.flaw = "was cut short"
    return Chat(
        messages,
        timestamp=_find([*asking, *answering], _TIMES, str | int | float),
        responses=len(_find(answering, ("choices", "candidates"), list) or reply[:1]),
        id=as_text(_response_id(answering)),
        after=as_text(_find([*asking, *answering], _EARLIER, str | dict)),
        provenance=_provenance(row),
    )


def _response_id(holders: Sequence[Object]) -> str | None:
    return next((own.get("id") for own in holders if isinstance(own.get("output"), list)), None)


def _provenance(row: Any) -> Provenance:
    own = row if isinstance(row, dict) else {}
    chance = own.get("chance")
    is_chance = isinstance(chance, int | float) and 0 <= chance <= 1
    return Provenance(chance if is_chance else None, own.get("source") == MODEL_WRITTEN)


def _request(row: Any) -> list[Any]:
    """The messages that were sent."""
    if isinstance(row, list):  # pairs may have a key called "role", too
        is_bare = any(is_message(m) and m.keys() & {"content", "parts", "from"} for m in row[:1])
        return row if is_bare else []
    for holder in _nested(row, _TO_REQUEST):
        for key in filter(holder.__contains__, _MESSAGES):
            logged = as_list(decoded(holder[key]))
            if any(map(is_message, logged)):
                # Beside a program, such a list is the context of a pair.
                if key == "messages" or Match.SURE not in map(PROGRAM.match, row):
                    return logged
            elif key in _TEXT_OR_MESSAGES and not _is_column(key, holder[key]):
                reply = _response(list(_nested(row, _TO_RESPONSE)))
                if logged and any(isinstance(message, dict) for message in reply):
                    return logged
    return []


def _is_column(key: str, value: Any) -> bool:
    """Whether a value is the sentences of many pairs. Only Gemini takes a list of texts."""
    return key == "input" and not isinstance(value, str) and not all(map(_is_item, as_list(value)))


def _response(holders: Sequence[Object]) -> list[Any]:
    """The messages that came back, or else a text."""
    for holder in holders:
        if holder.get("tool_calls") or (is_message(holder) and holder.keys() & _REPLY_KEYS):
            return [{"role": ASSISTANT, **holder}]
        for key in ("output", "response", "completion"):
            items = holder.get(key)
            if isinstance(items, list) and any(map(_is_item, items)):
                return items
    return as_list(_find(holders[:1], ("output", "response", "completion"), str))


def _is_item(value: Any) -> bool:
    return is_message(value) or (isinstance(value, dict) and "type" in value)


def _nested(value: Any, keys: Sequence[str], depth: int = 0) -> Iterator[Object]:
    """An object, and those that the keys lead to. Of several choices, the first counts."""
    if not isinstance(value, dict) or depth > _MAX_NESTING:
        return
    yield value
    for key in filter(value.__contains__, keys):
        inner = decoded(value[key])
        if key in ("choices", "candidates") and isinstance(inner, list):
            inner = next(iter(inner), None)
        yield from _nested(inner, keys, depth + 1)


def _find(holders: Sequence[Object], keys: Sequence[str], kind: Any) -> Any:
    values = (holder.get(key) for holder in holders for key in keys)
    return next((value for value in values if value and isinstance(value, kind)), None)
