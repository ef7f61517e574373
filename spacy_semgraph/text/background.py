"""When a sentence was said, and what came before it in its chat."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, tzinfo

from ..errors import SemGraphError
from ..program import Kind, Term

_WORD = re.compile(r"[^\W_]{1,24}(?:'\w{1,2})?|[?,.]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NAME_WORDS, _ASKED_WORDS, _ASKED_CHARACTERS = 6, 18, 400


@dataclass(frozen=True, kw_only=True)
class Background:
    """It is false if it holds nothing.

    now: A datetime, or a date if the hour is not known.
    previous: The call before, or the calls of the turn before.
    asked: The assistant's last words.
    earlier: The user's words since the last call, which the assistant answered with a question.

    These are known only in training:

    logged: Whether the row is a turn of a log, where nobody chose programs that can be learned.
    told: Its values that a tool or the assistant had given before.
    unfinished: Whether it got no call only because the assistant had to ask for the rest.
    """

    now: date | None = None
    timezone: str | tzinfo | None = None
    previous: Term | None = None
    asked: str = ""
    earlier: str = ""
    logged: bool = False
    told: frozenset[str] = frozenset()
    unfinished: bool = False

    def __post_init__(self) -> None:
        for name, kind in (("now", date | None), ("asked", str), ("earlier", str)):
            if not isinstance(value := getattr(self, name), kind):
                wanted = "a datetime" if name == "now" else "a string"
                raise SemGraphError(f"{name} must be {wanted}, not {value!r:.80}.")

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def under(self, other: "Background") -> "Background":
        """With whatever the other holds in place of its own."""
        given = {name: own for name, own in vars(other).items() if own}
        return replace(self, **given) if given else self

    @property
    def follows(self) -> bool:
        """Whether the sentence comes after a call or a request that is still open."""
        return bool(self.previous or self.earlier)

    @property
    def last_call(self) -> Term | None:
        several = self.previous is not None and self.previous.kind is Kind.SEQUENCE
        return self.previous.args[-1] if self.previous and several else self.previous

    @property
    def words(self) -> list[str]:
        """What the encoder reads before the sentence: "the 13th" does not say which date it is."""
        name = _HUMP.sub(" ", self.last_call.name).lower() if self.last_call else ""
        asked = _WORD.findall(self.asked[-_ASKED_CHARACTERS:])[-_ASKED_WORDS:]
        return [*_WORD.findall(name)[:_NAME_WORDS], "|", *asked, "|"] if name or asked else []


def join_turns(texts: Iterable[str]) -> str:
    """A user's turns, as the clauses of one sentence that goes on."""
    return ", ".join(filter(None, (text.rstrip(".!? ") for text in texts)))
