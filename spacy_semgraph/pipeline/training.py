"""spaCy's training loop, with the saving of checkpoints left to the caller."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example, loop
from spacy.util import minibatch, registry
from thinc.api import fix_random_seed

from .component import SemGraphParser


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
    examples: Sequence[Example],
    dev: Sequence[Example],
    save: Callable[[Language], None],
) -> Iterator[dict[str, Any]]:
    """Yield spaCy's report on each step, and save each best checkpoint but the untrained one."""
    config = nlp.config.interpolate()
    fix_random_seed(config["training"]["seed"] or 0)
    settings = registry.resolve(config["training"], schema=ConfigSchemaTraining)
    shared = ["dropout", "accumulate_gradient", "patience", "max_steps", "eval_frequency"]
    steps = loop.train_while_improving(
        nlp,
        settings["optimizer"],
        loop.create_train_batches(
            nlp, lambda _: examples, settings["batcher"], settings["max_epochs"]
        ),
        loop.create_evaluation_callback(nlp, lambda _: dev, settings["score_weights"]),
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
            save(before_to_disk(nlp))
        yield info
    if top == -math.inf:
        save(before_to_disk(nlp))
