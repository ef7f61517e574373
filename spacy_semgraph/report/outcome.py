"""One evaluated row."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..semgraph import SemGraph


class Outcome(NamedTuple):
    """A request, with its gold program and the parser's.

    gold: None for a row that could not be read, which counts as wrong.
    place: Where the row is, such as "test.tsv:12".
    """

    text: str
    gold: SemGraph | None
    predicted: SemGraph
    place: str

    @property
    def right(self) -> bool:
        """Whether the parser gave the gold program, or none for a row that is out of scope."""
        return self.predicted == self.gold

    @property
    def confidence(self) -> float:
        """The parser's confidence, or 0 if that is missing or not finite."""
        confidence = self.predicted.confidence
        return confidence if confidence is not None and math.isfinite(confidence) else 0.0
