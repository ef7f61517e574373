"""What a parser is asked about one sentence."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..errors import SemGraphError
from ..text import Catalog, Sentence


@dataclass(frozen=True)
class Request:
    """One input, in training and in parsing. A formalism takes a batch whose options may differ.

    sentence: Its words, tidied. A call's options are checked once, on a request that has none.
    names: All the names that the ``closed`` slots may take.
    exclude: Concepts that are ruled out.
    k: How many alternatives to find.
    threshold: The confidence below which a parse is rejected.
    thresholds: Others for some concepts. A program needs the highest of its own.
    """

    sentence: Sentence = field(default_factory=lambda: Sentence("", ()))
    names: Catalog = field(default_factory=Catalog)
    closed: frozenset[str] = frozenset()
    exclude: frozenset[str] = frozenset()
    k: int = 1
    threshold: float = 0.0
    thresholds: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.k, int) or self.k < 1:
            raise SemGraphError(f"k must be a whole number from 1, not {self.k!r}.")
        for own in (self.threshold, *self.thresholds.values()):
            if not isinstance(own, int | float) or not 0 <= own <= 1:
                raise SemGraphError(f"The threshold must be from 0 to 1, not {own!r}.")
