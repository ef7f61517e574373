"""The one form of a chat, whichever format it was logged in."""

from dataclasses import dataclass, field
from typing import Any

from ..table import Provenance

SYSTEM, USER, ASSISTANT, TOOL = ROLES = ("system", "user", "assistant", "tool")
NO_WEIGHT = "has the weight 0"


@dataclass(frozen=True)
class Call:
    """A call of a function. ``id`` is "" where the log gives none."""

    name: str
    arguments: dict[str, Any]
    id: str = ""


@dataclass(frozen=True)
class Result:
    """What a tool answered. The id and the name are its call's, or "" where the log gives none."""

    text: str
    id: str = ""
    name: str = ""
    failed: bool = False


@dataclass(frozen=True)
class Unread:
    """A part that is no words, call or result: an image, a broken call, a search by the vendor."""

    what: str


Part = str | Call | Result | Unread


@dataclass
class Message:
    """One message, without the model's reasoning.

    role: One of ``ROLES``, or else as it was logged. A user's message may bring results too.
    flaw: Why the log itself says that the message is no good example, if it does.
    """

    role: str
    text: str = ""
    calls: list[Call] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    flaw: str | None = None


@dataclass
class Chat:
    """The messages of one row of a log.

    timestamp: The row's time as it was logged: a text, or a number since the epoch.
    responses: How many the row holds apart from its request. The first ends the messages.
    id: That of its response. after: That of the response or the conversation that it goes on from.
    provenance: What a router or ``generate`` noted of it.
    """

    messages: list[Message]
    timestamp: str | float | None = None
    responses: int = 0
    id: str = ""
    after: str = ""
    provenance: Provenance = field(default_factory=Provenance)
