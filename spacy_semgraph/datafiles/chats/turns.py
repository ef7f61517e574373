"""Group a chat's messages into turns, and match each call with its result."""

import re
from dataclasses import dataclass, field
from typing import Any

from ..report import cell_fault
from .plain import ASSISTANT, NO_WEIGHT, USER, Chat, Message, Result

_ERROR = re.compile(r'\s*+(?:\w*error\b|\{\s*+"error"\s*+:\s*+(?!null|false|""))', re.IGNORECASE)
UNWEIGHTED = f"the assistant's message {NO_WEIGHT}"


@dataclass(eq=False)
class Attempt:
    """A call, and how it went. ``step`` counts the tool results of its turn that came before it."""

    name: str
    arguments: Any
    id: str = ""
    step: int = 0
    failed: bool = False


@dataclass
class Turn:
    """A user's message and what follows it. ``fault`` is a cause found in reading it.

    written: The assistant's reply, if that is a program.
    """

    text: str
    calls: list[Attempt] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)
    fault: str | None = None
    written: str | None = None


def split_turns(chat: Chat) -> list[Turn]:
    """The turns of a chat. The first holds whatever comes before the user speaks."""
    turns = [Turn("")]
    unanswered: list[Attempt] = []
    for message in chat.messages:
        turn = turns[-1]
        if message.role == ASSISTANT:
            unanswered += _add_reply(message, turn)
        for result in message.results:
            turn.results.append(result.text)
            _answer(result, unanswered)
        if message.role == USER:
            unanswered = []
            turns.append(Turn(message.text))
            if cell_fault(message.text, "") or message.unread:
                turns[-1].fault = "the user's message is not a sentence alone"
    if chat.messages[-1].role == USER:
        turns[-1].fault = "the row holds no reply that can be read"
    return turns


def _add_reply(message: Message, turn: Turn) -> list[Attempt]:
    if message.flaw and (message.calls or not turn.calls):
        turn.fault = f"the assistant's message {message.flaw}"
    if message.unread:
        turn.fault = f"the assistant's message holds {message.unread[0].what}"
    turn.replies += [message.text] if message.text else []
    calls = [Attempt(c.name, c.arguments, c.id, len(turn.results)) for c in message.calls]
    turn.calls += calls
    return calls


def _answer(result: Result, unanswered: list[Attempt]) -> None:
    """A result belongs to the call with its id, else to the first of its name, else the first."""
    by_id = [call for call in unanswered if result.id and call.id == result.id]
    for call in (by_id or [c for c in unanswered if c.name == result.name] or unanswered)[:1]:
        call.failed = result.failed or bool(_ERROR.match(result.text))
        unanswered.remove(call)
