"""Train from a config, as ``spacy train`` does, without ever losing the last good model."""

import ctypes
import math
import os
import random
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example, loop
from spacy.util import minibatch, registry, resolve_dot_names

from ..values import is_spelled_in
from .pairs import Pair

MAX_DEV_ROWS = 500
_CHECKPOINTS = 5


def plan_steps(n_rows: int, batch_size: int) -> int:
    """The rows seen grow with the root of the file's size: 30 passes for 500, 3 for 50,000."""
    rows_seen = max(700 * math.sqrt(n_rows), 2 * n_rows)
    return _CHECKPOINTS * math.ceil(rows_seen / min(batch_size, max(n_rows, 8)) / _CHECKPOINTS)


def plan_frequency(n_steps: int) -> int:
    return max(1, n_steps // _CHECKPOINTS)


def create_batcher(
    size: int, window: int
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches of like length, which need little padding, sorted ``window`` batches at a time."""

    def batches(examples: Iterable[Example]) -> Iterator[list[Example]]:
        for chunk in minibatch(examples, size * window):
            found = list(minibatch(sorted(chunk, key=len), size))
            yield from random.sample(found, len(found))

    return batches


def hold_out(rows: Sequence[Pair], seed: int) -> tuple[list[Pair], list[Pair]]:
    """Split a tenth off as dev rows, but no row that training needs for a concept or a code."""
    needs = [_needs(row) for row in rows]
    supply = Counter(need for own in needs for need in own)
    held: set[int] = set()
    for index in random.Random(seed).sample(range(len(rows)), len(rows)):
        if len(held) < min(len(rows) // 10, MAX_DEV_ROWS) and all(
            supply[n] > 3 for n in needs[index]
        ):
            supply.subtract(needs[index])
            held.add(index)
    return [row for i, row in enumerate(rows) if i not in held], [rows[i] for i in sorted(held)]


def _needs(row: Pair) -> set[tuple[Any, ...]]:
    terms = list(row.graph.term.walk()) if row.graph.term else []
    names = {(t.kind, t.name) for t in terms if not (t.is_leaf and is_spelled_in(t, row.text))}
    return names | {(t.name, arg.keyword) for t in terms for arg in t.args if arg.keyword}


def train(nlp: Language, best: Path) -> Iterator[dict[str, Any]]:
    """Yield spaCy's report on each step, and save each best checkpoint but the untrained one."""
    config = nlp.config.interpolate()
    settings = registry.resolve(config["training"], schema=ConfigSchemaTraining)  # type: ignore[arg-type]
    train_corpus, dev_corpus = resolve_dot_names(
        config, [settings["train_corpus"], settings["dev_corpus"]]
    )
    shared = ["dropout", "accumulate_gradient", "patience", "max_steps", "eval_frequency"]
    steps = loop.train_while_improving(
        nlp,
        settings["optimizer"],
        loop.create_train_batches(nlp, train_corpus, settings["batcher"], settings["max_epochs"]),
        loop.create_evaluation_callback(nlp, dev_corpus, settings["score_weights"]),
        exclude=settings["frozen_components"],
        annotating_components=settings["annotating_components"],
        before_update=settings["before_update"],
        **{name: settings[name] for name in shared},
    )
    before_to_disk = loop.create_before_to_disk_callback(settings["before_to_disk"])
    top = -math.inf
    for _, info, is_best in steps:
        if is_best is not None and info["step"] and info["score"] >= top:
            top = info["score"]
            loop.update_meta(settings, nlp, info)
            save(before_to_disk(nlp), best)
        yield info
    if top == -math.inf:
        save(before_to_disk(nlp), best)


def save(nlp: Language, path: Path) -> None:
    """Write a model beside its place, and then swap it in."""
    staging = path.with_name(f".{path.name}.new")
    shutil.rmtree(staging, ignore_errors=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        nlp.to_disk(staging)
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
