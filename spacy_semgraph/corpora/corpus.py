"""What each corpus module returns."""

import random
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ..errors import SemGraphError
from ..grammar import Grammar
from ..pipeline.pairs import Pairs
from ..text import Entry

MAX_HARD_ROWS = 2000
_DEV = "_dev"

_T = TypeVar("_T")


class Answer(NamedTuple):
    """What a program should give, as plain data, and the name of the world that it runs in."""

    value: Any
    world: str = ""


@dataclass(kw_only=True)
class Corpus:
    """A split of a corpus. With no dev rows, training holds some out.

    cases: The case of each test row, by its line. Each case gets a score of its own.
    groups: Cases that are also scored together.
    answers: The answer to each test row, by its line, if the corpus has an executor.
    worlds: The databases or scenes that the executor takes, as plain data.
    questions: Further test questions, which have an answer but no program.
    """

    train: Pairs
    dev: Pairs | None
    test: Pairs
    grammar: Grammar | None = None
    catalog: list[Entry] = field(default_factory=list)
    lang: str = "en"
    cases: dict[int, str] = field(default_factory=dict)
    groups: dict[str, list[str]] = field(default_factory=dict)
    answers: dict[int, Answer] = field(default_factory=dict)
    worlds: dict[str, Any] = field(default_factory=dict)
    questions: list[tuple[str, Answer]] = field(default_factory=list)


def locate(folder: Path, name: str) -> Path:
    """A file of a corpus, as it is or gzipped."""
    for path in (folder / name, folder / f"{name}.gz"):
        if path.is_file():
            return path
    raise SemGraphError(
        f"{folder / name} is missing. Download the corpora with `spacy project assets . --extra`, "
        "or name the folder that holds them with --vars.data."
    )


def check_split(split: str, known: list[str]) -> None:
    if split not in known:
        raise SemGraphError(f"There is no split {split!r}. Choose among: {', '.join(known)}.")


def name_of_split(split: str, known: list[str]) -> str:
    """The name without the ``_dev`` that may follow it."""
    check_split(split, [name + suffix for suffix in ("", _DEV) for name in known])
    return split.removesuffix(_DEV)


def from_pairs_alone(train: Pairs, test: Pairs, split: str) -> Corpus:
    """A ``_dev`` split is for judging changes: it tests on a fifth of the training rows."""
    if split.endswith(_DEV):
        held = set(random.Random(0).sample(range(len(train.rows)), len(train.rows) // 5))
        test = Pairs([row for i, row in enumerate(train.rows) if i in held])
        train = Pairs([row for i, row in enumerate(train.rows) if i not in held], train.problems)
    return Corpus(train=train, dev=None, test=test)


def sample_hard(rows: list[_T]) -> list[_T]:
    """The test rows of a ``hard`` split: always the same ones, in their first order."""
    chosen = random.Random(0).sample(range(len(rows)), min(len(rows), MAX_HARD_ROWS))
    return [rows[i] for i in sorted(chosen)]


class CannotExecute(SemGraphError):
    """An executor met an unknown function or name, or arguments that do not fit."""

    def __init__(self, name: str) -> None:
        super().__init__(f"Cannot execute {name!r} on these arguments.")
