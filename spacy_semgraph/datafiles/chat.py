"""Read pairs from logs of a language model's tool calls."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ..notations import ARGUMENT_KEYS, looks_like_program
from .jsontext import Item, as_text, parse_value
from .names import PROGRAM, Match
from .report import Report, cell_fault
from .turns import Call, History, Turn, UnlearnableError, asked_calls, words

_MESSAGE_LISTS = ("conversations", "conversation", "dialog", "dialogue", "turns", "chat")
_ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "gpt", "model", "ai", "bot"), "assistant"),
    **dict.fromkeys(("tool", "function", "observation", "function_response"), "tool"),
    "function_call": "call",
}
_CALL_BLOCKS = ("tool_use", "function_call")
_TEXT_BLOCKS = (None, "text", "input_text", "tool_result")
_ERROR = re.compile(r'\s*+(?:\w*error\b|\{\s*+"error"\s*+:\s*+(?!null|false|""))', re.IGNORECASE)

Message = dict[str, Any]


def is_chat(value: Any) -> bool:
    """Whether a value is a list of messages, or an object that has one."""
    return bool(_messages(value))


def read_chats(items: Sequence[Item], report: Report) -> None:
    """Add a row for each turn that can be learned, and count the others by cause."""
    passed: defaultdict[str, list[int]] = defaultdict(list)
    shortened = []
    for item in items:
        if not (messages := _messages(item.value)):
            report.problem(item.line, "The row has no 'messages', as the other rows have.")
            continue
        opening, *turns = _Chat(messages).turns
        if not turns:
            passed["the chat has no user's message"].append(item.line)
        history = History()
        history.add(opening)
        in_words = not any(turn.calls for turn in turns)
        for turn in turns:
            program = _take_written_program(turn) if in_words else None
            try:
                calls = asked_calls(turn, history)
            except UnlearnableError as cause:
                passed[str(cause)].append(item.line)
            else:
                plain = [{"name": call.name, "arguments": call.arguments} for call in calls]
                report.pair(item.line, turn.text, program or as_text(plain))
                shortened += [item.line] * (calls[-1].step < turn.calls[-1].step)
            history.add(turn)
    for reason, lines in passed.items():
        count = f"{len(lines):,} turn{'s' * (len(lines) > 1)}"
        report.note(f"Passed over {count}, because {reason}", list(dict.fromkeys(lines)))
    report.note("Left out second tries, or calls that take a value from a tool's result", shortened)


class _Chat:
    """The turns of a chat. The first holds whatever comes before the user speaks."""

    def __init__(self, messages: Sequence[Message]) -> None:
        self.turns = [Turn("")]
        self._unanswered: dict[object, Call] = {}  # by id, in order
        for message in messages:
            role = _ROLES.get(as_text(message.get("role", message.get("from"))).lower())
            if role == "user":
                self._add_user(message)
            elif role == "tool":
                self._add_result(message)
            elif role == "call":
                self._add_calls([_text(message)])
            elif role == "assistant":
                self._add_reply(message)

    def _add_user(self, message: Message) -> None:
        blocks, text = _objects(_content(message)), _text(message)
        # Some APIs send a tool's result back under the user's role.
        results = [block for block in blocks if block.get("type") == "tool_result"]
        for result in results:
            self._add_result(result)
        if text or not results:
            self._unanswered = {}
            self.turns.append(Turn(text))
            if cell_fault(text, "") or any(b.get("type") not in _TEXT_BLOCKS for b in blocks):
                self.turns[-1].fault = "the user's message is not a sentence alone"

    def _add_reply(self, message: Message) -> None:
        turn = self.turns[-1]
        listed = message.get("tool_calls") or message.get("function_call") or []
        blocks = [b for b in _objects(_content(message)) if b.get("type") in _CALL_BLOCKS]
        calls = (listed if isinstance(listed, list) else [listed]) or blocks
        text = _text(message)
        if message.get("weight") == 0 and (calls or looks_like_program(text)):
            turn.fault = "the assistant's message has the weight 0"
        turn.replies += [text] if text else []
        self._add_calls(calls)

    def _add_calls(self, calls: list[Any]) -> None:
        turn = self.turns[-1]
        for logged in calls:
            try:
                call = Call(*_name_and_arguments(logged), step=len(turn.results))
            except ValueError:
                turn.fault = "a call has no name, or arguments that are not a JSON object"
            else:
                turn.calls.append(call)
                key = as_text(logged.get("id")) if isinstance(logged, dict) else ""
                self._unanswered[key or call] = call

    def _add_result(self, result: Message) -> None:
        text = _text(result) or as_text(_content(result))
        self.turns[-1].results.append(text)
        key: object = as_text(result.get("tool_call_id") or result.get("tool_use_id"))
        key = key if key in self._unanswered else next(iter(self._unanswered), None)
        if call := self._unanswered.pop(key, None):
            marked = result.get("is_error") or result.get("status") == "error"
            call.failed = bool(marked or _ERROR.match(text))


def _messages(value: Any) -> list[Message]:
    if isinstance(value, dict):
        # Beside a program, such a list is the context of a pair.
        keys = [key for key in _MESSAGE_LISTS if key in value]
        if keys and any(PROGRAM.match(key) is Match.SURE for key in value):
            keys = []
        value = value.get("messages") or (value[keys[0]] if keys else None)
    elif not any("content" in m or "from" in m for m in _objects(value)[:1]):
        return []  # pairs, which may have a key called "role"
    return [m for m in _objects(value) if "role" in m or {"from", "value"} <= m.keys()]


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _content(message: Message) -> Any:
    return next((message[key] for key in ("content", "value", "text") if key in message), None)


def _text(message: Message) -> str:
    content = _content(message)
    if isinstance(content, list):
        content = " ".join(as_text(block["text"]) for block in _objects(content) if "text" in block)
    return as_text(content).strip()


def _take_written_program(turn: Turn) -> str | None:
    """The assistant's last words, if they are a program. They then count as the turn's call."""
    if not turn.replies or not looks_like_program(turn.replies[-1]):
        return None
    program = turn.replies.pop()
    name, _, arguments = program.partition("(")
    turn.calls.append(Call(name, sorted(words(arguments or name))))
    return program


def _name_and_arguments(call: Any) -> tuple[str, dict[str, Any]]:
    """Raises ValueError."""
    call = parse_value(call) if isinstance(call, str) else call
    if isinstance(call, dict) and isinstance(call.get("function"), dict):
        call = call["function"]
    if not isinstance(call, dict) or not isinstance(call.get("name"), str):
        raise ValueError("A tool call has no name.")
    arguments: Any = next((call[key] for key in ARGUMENT_KEYS if call.get(key)), {})
    arguments = parse_value(arguments) if isinstance(arguments, str) else arguments
    if not isinstance(arguments, dict):
        raise ValueError("The arguments are not a JSON object.")
    return call["name"], arguments
