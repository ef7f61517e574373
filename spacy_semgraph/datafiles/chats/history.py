"""What came before each turn of a chat."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from ...errors import ProgramError
from ...notations import read
from ...program import Term
from ...text import Background, join_turns
from ..jsontext import as_text
from ..times import time_of_chat
from .attempts import leaves, words
from .plain import SYSTEM, Call, Chat
from .turns import Attempt, Turn

_ASKS = re.compile(r"[?？؟]|\b(?:please|tell me|let me know|I(?:'ll)? need)\b", re.IGNORECASE)
_EARLIER_TURNS = 3


class History:
    """Follows a chat turn by turn."""

    def __init__(self, chat: Chat) -> None:
        instructions = "\n".join(own.text for own in chat.messages if own.role == SYSTEM)
        now, zone = time_of_chat(chat.timestamp, instructions)
        self.background = Background(now=now, timezone=zone)
        self._told: set[str] = set()
        self._earlier: list[str] = []

    def add(self, turn: Turn) -> None:
        asked, previous = "".join(turn.replies[-1:]), self.background.previous
        self._told |= words(" ".join([*turn.results, *turn.replies]))
        if calls := [call for call in turn.calls if not call.failed]:
            previous, self._earlier = _read(turn.written or program_text(calls)), []
        elif turn.text and (not asked or _ASKS.search(asked)):
            self._earlier = [*self._earlier[1 - _EARLIER_TURNS :], turn.text]
        else:
            self._earlier = []
        earlier = join_turns(self._earlier)
        self.background = replace(self.background, previous=previous, asked=asked, earlier=earlier)

    def told(self, calls: list[Attempt]) -> frozenset[str]:
        """The values of these calls that stand in a result or a reply before them."""
        values = (as_text(leaf) for call in calls for leaf in leaves(call.arguments))
        return frozenset(value for value in values if words(value) <= self._told)


def program_text(calls: Iterable[Attempt | Call]) -> str:
    """The calls in the notation of that name."""
    return as_text([{"name": call.name, "arguments": call.arguments} for call in calls])


def _read(text: str) -> Term | None:
    with suppress(ProgramError):  # its own row names the fault
        return program if isinstance(program := read(text, None)[0], Term) else None
    return None
