"""TOPv2 (Chen et al. 2020): assistant requests as nested intents and slots."""

from pathlib import Path

from ..datafiles import ReadOptions
from ..pipeline.pairs import read_pairs
from .corpus import Corpus, check_split, locate

_DOMAINS = ["alarm", "event", "messaging", "music", "navigation", "reminder", "timer", "weather"]
_SAMPLES = [f"{domain}_{n}" for domain in ("reminder", "weather") for n in (25, 500)]
_COLUMNS = ReadOptions(text_column="2", program_column="3")


def load(data: Path, split: str) -> Corpus:
    """A domain, or its sample of 25 or 500 rows for each intent and slot."""
    check_split(split, _DOMAINS + _SAMPLES)
    domain, _, size = split.partition("_")
    names = [f"{domain}_train.tsv", f"{domain}_eval.tsv", f"{domain}_test.tsv"]
    if size:
        names[:2] = (f"low_resource_splits/{domain}_{p}_{size}spis.tsv" for p in ("train", "valid"))
    train, dev, test = (read_pairs(locate(data / "top", name), _COLUMNS, "top") for name in names)
    return Corpus(train=train, dev=dev, test=test)
