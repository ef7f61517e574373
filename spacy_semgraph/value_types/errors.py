"""The errors of resolving words to values."""

from ..errors import SemGraphError

_SHOWN = 200  # the most characters of the words in a message


class ResolutionError(SemGraphError):
    """Words cannot be read as a value of a type, or can be read as several."""

    def __init__(self, type_name: str, words: str, reason: str) -> None:
        super().__init__(type_name, words, reason)
        self.type_name = type_name
        self.words = words
        self.reason = reason

    def __str__(self) -> str:
        shown = self.words if len(self.words) <= _SHOWN else self.words[:_SHOWN] + "..."
        return f"Cannot resolve the {self.type_name} {shown!r}: {self.reason}."


class NotOnThisSide(ValueError):
    """The words contradict their reading on this side of now, and may fit that on the other."""


class NotUnderstood(ValueError):
    """The words fit no known form, as opposed to fitting one and naming nothing definite."""

    def __init__(self, reason: str = "the words are not understood") -> None:
        super().__init__(reason)
