"""spaCy's training loop, with the saving of checkpoints left to the caller."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, islice
from typing import Any

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example
from spacy.training import loop as spacy_loop
from spacy.util import minibatch, registry
from thinc.api import fix_random_seed

from ..pipeline.component import SemGraphParser, find_parser
from ..pipeline.pairs import Pair, to_example
from .finishing import Finish
from .progress import Progress

_PASSED_ON = ("dropout", "accumulate_gradient", "patience", "eval_frequency")


def create_batcher(
    size: int, window: int
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches of like length, which need little padding, sorted ``window`` batches at a time."""

    def batches(examples: Iterable[Example]) -> Iterator[list[Example]]:
        for chunk in minibatch(examples, size * window):
            found = list(minibatch(sorted(chunk, key=len), size))
            yield from random.sample(found, len(found))

    return batches


def create_linear_decay(warmup_steps: int) -> Callable[[Language, dict[str, Any]], None]:
    """Raise the parser's rate from 0 over the first steps, then lower it to 0 at ``max_steps``.

    A schedule in the optimizer would have to refer to ``max_steps``, which spaCy does not
    resolve when a loaded model makes an optimizer.
    """

    def before_update(nlp: Language, info: dict[str, Any]) -> None:
        step, total = info["step"], nlp.config["training"]["max_steps"]
        warmup = min(warmup_steps, total // 10) if total else warmup_steps
        factor = max(0.0, (total - step) / (total - warmup)) if total else 1.0
        for _, pipe in nlp.pipeline:
            if isinstance(pipe, SemGraphParser):
                pipe.rate_factor = step / warmup if step < warmup else factor

    return before_update


def train(
    nlp: Language,
    rows: Sequence[Pair],
    dev: Sequence[Example],
    save: Callable[[Language], None],
    progress: Progress,
    held_out: bool,
) -> Iterator[dict[str, Any]]:
    """Yield spaCy's report on each step, and save each best checkpoint but the untrained one.

    held_out: Whether the dev rows are apart from the training rows.
    """
    config, first = nlp.config.interpolate(), progress.step
    fix_random_seed(((config["training"]["seed"] or 0) + first) % 2**32)
    settings = registry.resolve(config["training"], schema=ConfigSchemaTraining)
    evaluate = spacy_loop.create_evaluation_callback(nlp, lambda _: dev, settings["score_weights"])
    checks, schedule = count(), settings["before_update"] or (lambda nlp, info: None)
    steps = spacy_loop.train_while_improving(
        nlp,
        settings["optimizer"],
        _batches(nlp, list(rows), settings["batcher"], settings["max_epochs"]),
        lambda: evaluate() if next(checks) else (progress.top or 0.0, {}),
        max_steps=settings["max_steps"] - first,
        exclude=settings["frozen_components"],
        annotating_components=settings["annotating_components"],
        before_update=lambda nlp, info: schedule(nlp, info | {"step": info["step"] + first}),
        **{name: settings[name] for name in _PASSED_ON},
    )
    own = settings["before_to_disk"]  # the caller does what ``Finish`` would, with its own rows
    before_to_disk = spacy_loop.create_before_to_disk_callback(
        own.before if isinstance(own, Finish) else own
    )
    for _, info, is_best in steps:
        info["score"] = info["score"] if info["step"] else None
        info["step"] += first
        done = info["step"] == settings["max_steps"]
        if is_best is not None and info["score"] is not None:
            if progress.top is None or info["score"] >= progress.top - _luck(progress.top, dev):
                # In the first quarter a model is undertrained, and leads only by the luck of
                # a few dev rows. It is saved against a kill, but any later one replaces it.
                early = 4 * info["step"] <= settings["max_steps"]
                progress.top = 0.0 if early else max(info["score"], progress.top or 0.0)
                spacy_loop.update_meta(settings, nlp, info)
                save(before_to_disk(nlp))
            done = done or (held_out and find_parser(nlp).freeze_mastered(dev))
            if not done:
                progress.step = info["step"]
                progress.save(nlp)
        yield info
        if done:
            break
    if progress.top is None:
        save(before_to_disk(nlp))


def _luck(score: float, dev: Sequence[Example]) -> float:
    """One standard error. A checkpoint that leads by less is no better than a later one."""
    return math.sqrt(max(0.0, score * (1 - score)) / max(1, len(dev)))


def _batches(
    nlp: Language, rows: list[Pair], batcher: Callable, max_epochs: int
) -> Iterator[tuple[int, list[Example]]]:
    """Examples are made as they are needed: two docs for each row of a large file fill memory."""
    for epoch in islice(count(), max_epochs if max_epochs > 0 else None):
        random.shuffle(rows)
        yield from ((epoch, batch) for batch in batcher(to_example(nlp, row) for row in rows))
