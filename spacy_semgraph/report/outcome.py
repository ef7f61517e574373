"""One evaluated row."""

import math
from typing import NamedTuple

from ..semgraph import SemGraph


class Outcome(NamedTuple):
    """A request, with its gold program and the parser's.

    gold: None for a row that could not be read, which counts as wrong.
    predicted: The best program, whatever the threshold.
    place: Where the row is, such as "test.tsv:12".
    withheld: Whether the threshold keeps that program back.
    weight: How many requests the row stands for.
    kind: What sort of turn it is, if it is one of a chat.
    """

    text: str
    gold: SemGraph | None
    predicted: SemGraph
    place: str
    withheld: bool = False
    weight: float = 1.0
    kind: str = ""

    @property
    def answered(self) -> bool:
        return bool(self.predicted) and not self.withheld

    @property
    def right(self) -> bool:
        """Whether the best program is the gold one. A row out of scope must get no answer."""
        return self.predicted == self.gold if self.gold else self.served

    @property
    def served(self) -> bool:
        """Whether an application gets what it should, at the threshold."""
        if self.gold is None:
            return False
        return self.answered and self.predicted == self.gold if self.gold else not self.answered

    @property
    def confidence(self) -> float:
        """The parser's confidence, or 0 if that is missing or not finite."""
        confidence = self.predicted.confidence
        return confidence if confidence is not None and math.isfinite(confidence) else 0.0
