"""Save a model, with the rows that it was trained on, without ever losing the last one."""

import ctypes
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from spacy.language import Language

ROWS = "rows"
"""The folder within a model that holds train.spacy and dev.spacy, for training further."""


def save(nlp: Language, path: Path, files: Mapping[str, bytes] | None = None) -> None:
    """Write a model and further files beside their place, then swap them in."""
    staging = path.with_name(f".{path.name}.new")
    shutil.rmtree(staging, ignore_errors=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        nlp.to_disk(staging)
        for name, content in (files or {}).items():
            (staging / name).parent.mkdir(exist_ok=True)
            (staging / name).write_bytes(content)
        if not path.exists():
            staging.rename(path)
        elif not _exchange(staging, path):
            old = path.with_name(f".{path.name}.old")
            shutil.rmtree(old, ignore_errors=True)
            path.rename(old)
            staging.rename(path)
            shutil.rmtree(old)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one step, where the system can (Linux's RENAME_EXCHANGE)."""
    renameat2 = getattr(ctypes.CDLL(None), "renameat2", None) if os.name == "posix" else None
    here, exchange = -100, 2
    return renameat2 is not None and not renameat2(
        here, bytes(first), here, bytes(second), exchange
    )
