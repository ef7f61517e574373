"""What each corpus module returns."""

from dataclasses import dataclass, field
from pathlib import Path

from ..errors import SemGraphError
from ..grammar import Grammar
from ..pipeline.pairs import Pairs
from ..values import Entry


@dataclass(kw_only=True)
class Corpus:
    """A split of a corpus. With no dev rows, training holds some out."""

    train: Pairs
    dev: Pairs | None
    test: Pairs
    grammar: Grammar | None = None
    catalog: list[Entry] = field(default_factory=list)
    lang: str = "en"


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
