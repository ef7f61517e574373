"""The error of a program that cannot be run."""

from collections.abc import Sequence

from ..errors import SemGraphError


class ExecutionError(SemGraphError):
    """A program does not fit the functions. ``faults`` holds every reason.

    None was called, unless the fault is in what one returned.
    """

    def __init__(self, faults: Sequence[str]) -> None:
        super().__init__(faults)
        self.faults = tuple(faults)

    def __str__(self) -> str:
        return "\n".join(self.faults)
