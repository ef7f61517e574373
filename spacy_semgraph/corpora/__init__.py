"""The demo domain, and a reader for each public corpus."""

from importlib import import_module
from pathlib import Path

from ..errors import SemGraphError
from .corpus import Corpus

_MODULES = (
    *("amr", "cfq", "clevr", "cogs", "demo", "geoquery", "jobs", "mtop", "nlmaps"),
    *("overnight", "pizza", "scan", "slog", "snips", "top"),
)


def load_corpus(name: str, split: str, data: Path) -> Corpus:
    """Read a split from ``data/<name>/``."""
    if name not in _MODULES:
        raise SemGraphError(f"There is no corpus {name!r}. Choose among: {', '.join(_MODULES)}.")
    corpus: Corpus = import_module(f".{name}", __name__).load(data, split)
    return corpus
