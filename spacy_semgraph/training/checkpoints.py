"""Save a model without ever losing the last one."""

import ctypes
import os
import shutil
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from spacy.language import Language

from .finishing import without_words


def save(nlp: Language, path: Path, files: Mapping[str, bytes] | None = None) -> None:
    """Write a model and further files beside their place, then swap them in."""
    staging = path.with_name(f".{path.name}.new")
    shutil.rmtree(staging, ignore_errors=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        without_words(nlp).to_disk(staging)
        for name, content in (files or {}).items():
            (staging / name).write_bytes(content)
        _swap_in(staging, path)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def promote(new: Path, path: Path) -> Path | None:
    """Give a finished model its place. Returns where what stood there now is."""
    if not path.exists():
        new.rename(path)
        return None
    aside = set_aside(new)
    _swap_in(aside, path)
    return aside


def set_aside(path: Path) -> Path:
    names = (f"model-previous{f'-{n}' if n > 1 else ''}" for n in count(1))
    return path.rename(next(p for p in map(path.with_name, names) if not p.exists()))


def _swap_in(new: Path, path: Path) -> None:
    """What stood at the path ends up under the new folder's name."""
    if not path.exists():
        new.rename(path)
    elif not _exchange(new, path):
        old = path.with_name(f".{path.name}.old")
        shutil.rmtree(old, ignore_errors=True)
        path.rename(old)
        new.rename(path)
        old.rename(new)


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one step, where the system can (Linux's RENAME_EXCHANGE)."""
    renameat2 = getattr(ctypes.CDLL(None), "renameat2", None) if os.name == "posix" else None
    here, exchange = -100, 2
    return renameat2 is not None and not renameat2(
        here, bytes(first), here, bytes(second), exchange
    )
