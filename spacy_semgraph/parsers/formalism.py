"""What the pipeline needs of a kind of program: trees under a grammar, or general graphs."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np

from ..grammar import Grammar
from ..notations import Style
from ..semgraph import SemGraph
from ..text import Entry, Phrases, Sentence, Tidier
from .known_words import KnownWords
from .patterns import Filler
from .request import Request
from .settings import LEARNING
from .trust import SecondScorer
from .verdict import Proposal

Rows = Sequence[tuple[Sentence, SemGraph]]
"""A row whose graph has no program is out of scope."""


class Scored(NamedTuple):
    """A request, with the formalism's score arrays for it and its word vectors.

    presence: The log-odds that it has each tag, if a model of that was fitted.
    """

    request: Request
    scores: Any
    vectors: np.ndarray
    presence: np.ndarray | None = None


@dataclass(frozen=True, kw_only=True)
class Given:
    """What a user gives besides the rows.

    n_positions: How many nodes a word can hold. By default the rows decide.
    crowded: The share of rows that may then be left without room for their nodes.
    thesis_only: Whether to learn no idioms, no second scorer and no refusal.
    """

    grammar: Grammar | None = None
    entries: Sequence[Entry] = ()
    n_positions: int | None = None
    tidy: bool = True
    crowded: float = LEARNING.crowded
    thesis_only: bool = False


class Methods(NamedTuple):
    """The registered functions that the config names for a formalism."""

    decoder: Callable[..., Any]
    anchorer: Callable[..., Any]
    loss: Callable[..., tuple[float, Any]]


class Sizes(Protocol):
    """How many positions a word has, and how many classes each head scores."""

    @property
    def positions(self) -> int: ...

    def cuts(self, n_words: int) -> list[tuple[Any, ...]]:
        """What of each padded score array belongs to a sentence."""


class Supervision(Protocol):
    """Turns gold programs into losses, for the length of one training run.

    tasks: The parts of the network that can be frozen once they are mastered.
    """

    tasks: ClassVar[frozenset[str]]

    @property
    def joins(self) -> bool:
        """Whether a program may hold several requests."""

    def row(self, request: Request, gold: SemGraph) -> Any:
        """What to learn, with its ``sentence``, or an error that says why it cannot be learned."""

    def vary(self, row: Any, chance: float) -> Any:
        """With this chance a row that is made up from this one, and else the row itself.

        It may be ``Refused``.
        """

    def loss(self, row: Any, scores: Any) -> tuple[float, Any, Any]:
        """Anchor the row where it scores best. Gives the loss, its gradient, and the lesson for
        a second scorer, or None."""

    def mastered(self, rows: Iterable[tuple[Any, Any]]) -> set[str]:
        """The tasks whose best-scoring choices are right on each of these rows."""


class Formalism(Protocol):
    """The tables that were learned from the rows, and all that is done with them.

    name: Its key in a stored model, in the component's methods and in the model's heads.
    """

    name: ClassVar[str]

    @property
    def style(self) -> Style: ...

    @property
    def tidier(self) -> Tidier: ...

    @property
    def known_words(self) -> KnownWords: ...

    @property
    def grammar(self) -> Grammar:
        """Raises an error if there is none."""

    @property
    def written(self) -> bool:
        """Whether the grammar is the user's own, and not the one that the rows give."""

    @property
    def bare_labels(self) -> bool:
        """Whether no concept takes an argument, as in intent classification."""

    @property
    def sizes(self) -> Sizes: ...

    @property
    def classes(self) -> Mapping[str, Sequence[Hashable]]:
        """What each head chooses among, in the order of its weights."""

    @property
    def concept_names(self) -> tuple[str, ...]: ...

    @property
    def slot_names(self) -> tuple[str, ...]: ...

    def knows(self, concept: str) -> bool: ...

    def describe(self) -> str:
        """What was learned, for a user to read."""

    @classmethod
    def learn(cls, rows: Rows, style: Style, given: Given) -> Self:
        """Rows with another kind of program are left out, for supervision to name."""

    def relearn(self, rows: Rows, style: Style, given: Given) -> Self:
        """Learn again for a trained network, keeping its catalog and its biases."""

    def untaught(self, graphs: Iterable[SemGraph]) -> set[str]:
        """The concepts that there were rows for, and that these programs lack."""

    def with_entries(self, entries: Iterable[Entry]) -> Self:
        """A copy whose stored catalog has these entries too."""

    def prepare(self, request: Request, catalogs: Mapping[str, Phrases]) -> Request:
        """The request with a call's catalogs, or an error if it asks for what cannot be done."""

    def propose(
        self,
        batch: Sequence[Scored],
        methods: Methods,
        seconds: float,
        second: SecondScorer | None = None,
    ) -> list[Proposal | None]:
        """The best programs for each request, or None where no program is well-formed."""

    def tags_in(self, sentence: Sentence, gold: SemGraph) -> np.ndarray | None:
        """Whether a program has each of the concept scores' classes, if those are a closed set
        and the program can be learned."""

    def warm_up(self, methods: Methods) -> None:
        """Compile and import what only some sentences need."""

    def from_perfect_scores(self, sentence: Sentence, gold: SemGraph) -> SemGraph:
        """The nearest to a gold program that any network could give."""

    def supervision(self, methods: Methods, max_length: int, filler: Filler) -> Supervision: ...

    def to_dict(self) -> dict[str, Any]: ...

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self: ...
