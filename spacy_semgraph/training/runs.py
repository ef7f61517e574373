"""A whole training run from rows: of a new parser, or further from a saved one."""

import hashlib
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from spacy import util
from spacy.language import Language
from thinc.api import Config, fix_random_seed, set_gpu_allocator

from ..errors import DataError, SemGraphError
from ..grammar import Grammar, mend
from ..pipeline import folder
from ..pipeline.calibrating import sample_rows
from ..pipeline.component import find_parser
from ..pipeline.pairs import Pair, Pairs, pack_docs, read_pairs, to_example
from ..presets import preset_path
from . import checkpoints, loop, planning
from .finishing import calibrate
from .progress import Progress
from .review import term_of
from .scoring import find_threshold, parse_rows

BEST, NEXT = "model-best", "model-next"
_FURTHER_RATE = 0.001


@dataclass(frozen=True, kw_only=True)
class Job:
    """What to train on. ``overrides`` are dotted config settings.

    strict: Whether a row that cannot be learned stops the run.
    keep_rows: Whether to write the rows beside the model, to train it further.
    precision: The one to store a threshold for.
    """

    rows: list[Pair]
    dev: list[Pair]
    grammar: Path | None
    catalog: Path | None
    overrides: dict[str, Any]
    strict: bool = False
    keep_rows: bool = True
    precision: float | None = None


@dataclass(frozen=True)
class Run:
    """A pipeline that is ready to train. ``passes`` is the rows, some of them repeated.

    notes: Gets what the user should hear when the run is over.
    """

    nlp: Language
    job: Job
    passes: list[Pair]
    notes: list[str] = field(default_factory=list)

    @property
    def n_steps(self) -> int:
        return int(self.nlp.config["training"]["max_steps"])

    def progress(self, output: Path) -> Progress:
        """Take up what an unfinished run of the same job left in this folder, if any."""
        job, digest = self.job, hashlib.sha256(f"{self.nlp.path}{self.nlp.config}".encode())
        digest.update(bytes(job.keep_rows))
        for row in (*job.rows, *job.dev):
            program = [(node.concept, node.literal) for node in row.graph.nodes], row.graph.edges
            digest.update(ascii((row.said, program)).encode())
        for path in filter(None, (job.grammar, job.catalog)):
            digest.update(path.read_bytes())
        # A model that is already there stays until this one is finished.
        best = output / (NEXT if (output / BEST).exists() else BEST)
        progress = Progress(output / "model-last", digest.hexdigest(), best)
        progress.restore(self.nlp)
        return progress

    def steps(self, progress: Progress) -> Generator[dict[str, Any], None, None]:
        """Train, and leave the best model, calibrated. An interruption leaves a model too."""
        nlp, job, best, parser = self.nlp, self.job, progress.best, find_parser(self.nlp)
        dev = [to_example(nlp, row) for row in job.dev or job.rows[: planning.MAX_DEV_ROWS]]
        if job.keep_rows:
            parts = {"train.spacy": job.rows, "dev.spacy": job.dev}
            files = {name: pack_docs(rows, nlp) for name, rows in parts.items() if rows}
            parser.cfg["rows"] = folder.keep_rows(best, files)
        save = partial(checkpoints.save, path=best)
        try:
            yield from loop.train(nlp, self.passes, dev, save, progress, bool(job.dev))
        except (KeyboardInterrupt, GeneratorExit):
            if not best.exists():
                save(nlp)
            raise
        parser.from_disk(best / parser.name, exclude=["vocab"])
        sample = sample_rows([row for row in self.passes if row.graph])
        calibrate(nlp, parser, dev, (to_example(nlp, row) for row in sample))
        self.notes.extend(self._set_threshold())
        save(nlp)

    def _set_threshold(self) -> Iterator[str]:
        """One that rests on a model's own sentences is too hopeful, and is marked so."""
        job, parser = self.job, find_parser(self.nlp)
        hopeful = all(row.provenance.generated for row in job.dev or job.rows)
        if job.precision is not None:
            fresh = [row for row in job.dev if row.kind or not parser.has_learned(row.text)]
            point, message = find_threshold(parse_rows(self.nlp, Pairs(fresh)), job.precision)
            parser.threshold = point.threshold if point else 1.0
            parser.cfg["precision"] = job.precision
            yield message
            if point is None:
                yield "The threshold is now 1, so the model passes everything on until you set one."
        elif parser.cfg.get("provisional"):
            hopeful = True  # real rows alone do not choose a threshold
        parser.cfg["provisional"] = hopeful
        if hopeful:
            yield (
                "No real rows have set the threshold, so a router will only shadow this model. "
                "Train it further on a log with --precision, or give the router a threshold."
            )

    def finish(self, progress: Progress) -> Path | None:
        """Make the run's model the folder's best. Returns where the one before it now is."""
        best = progress.best.with_name(BEST)
        aside = checkpoints.promote(progress.best, best) if progress.best != best else None
        progress.clear()
        return aside


@contextmanager
def alone_in(output: Path) -> Iterator[None]:
    """Two runs in one folder would swap each other's checkpoints away."""
    output.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(output / ".lock", timeout=0):
            yield
    except Timeout:
        raise SemGraphError(
            f"Another run is training in {output}: choose another folder."
        ) from None


def start(job: Job, preset: str, gpu_id: int) -> Run:
    paths = {"paths.grammar": job.grammar, "paths.catalog": job.catalog}
    overrides = job.overrides | {name: str(path) for name, path in paths.items() if path}
    if len(job.rows) > planning.LARGE_FILE:
        overrides.setdefault("training.batcher.size", planning.LARGE_BATCH)
    config = util.load_config(preset_path(preset), overrides)
    n_steps = planning.plan_steps(len(job.rows), _batch_size(config))
    config = util.load_config(
        preset_path(preset), _with_steps(overrides, n_steps, planning.plan_frequency)
    )
    settings = config.interpolate()["training"]
    fix_random_seed(settings["seed"] or 0)
    if gpu_id >= 0 and settings["gpu_allocator"]:
        set_gpu_allocator(settings["gpu_allocator"])
    nlp = util.load_model_from_config(config, auto_fill=True)
    nlp.initialize(lambda: (to_example(nlp, row, strict=job.strict) for row in job.rows))
    return Run(nlp, job, job.rows)


def resume(job: Job, nlp: Language) -> tuple[Run, list[str]]:
    """Add the job's rows to those that the model keeps.

    RETURNS: The run, and the lines that its written grammar gains for the new rows.
    """
    parser = find_parser(nlp)
    stored = stored_rows(nlp, "train")
    old, new = planning.merge(stored, job.rows)
    trained = {row.said for row in job.rows}
    dev = [row for row in stored_rows(nlp, "dev") if row.said not in trained]
    dev = planning.pool(dev, job.dev) if planning.is_traffic(job.dev) else job.dev or dev
    job = replace(job, rows=old + new, dev=dev)
    programs = [term_of(row) for row in job.rows if row.graph.term]
    forgotten = parser.formalism.untaught(row.graph for row in job.rows)
    if forgotten and not stored:
        raise SemGraphError(
            f"The model has no rows beside it, and the file has none for "
            f"{', '.join(sorted(forgotten))}. Give the old rows together with the new."
        )
    grammar, added = Grammar.from_file(job.grammar) if job.grammar else None, []
    if grammar is None and parser.formalism.written:
        grammar = mend(parser.grammar, programs)
        before = parser.grammar.to_text().splitlines()
        added = [line for line in grammar.to_text().splitlines() if line not in before]
    if not nlp.config["training"].get("before_update"):  # it was not trained from a preset
        nlp.config["training"] = util.load_config(preset_path("small"))["training"]
    overrides = {"training.optimizer.learn_rate": _FURTHER_RATE} | job.overrides
    config = Config().from_str(nlp.config.to_str(), overrides=overrides, interpolate=False)
    passes, n_steps = planning.plan_further(old, new, _batch_size(config))
    # The old dev rows cannot tell whether the new rows are learned: keep the last checkpoint.
    overrides = _with_steps(overrides, n_steps, lambda steps: steps)
    config = Config().from_str(nlp.config.to_str(), overrides=overrides, interpolate=False)
    nlp.config.update(system=config["system"], training=config["training"])
    examples = [to_example(nlp, row) for row in old]
    examples += (to_example(nlp, row, strict=job.strict) for row in new)
    parser.extend(examples, grammar=grammar, catalog=job.catalog)
    return Run(nlp, job, passes), added


def stored_rows(nlp: Language, part: str) -> list[Pair]:
    """The "train" or the "dev" rows that were kept for a saved model, if they are at hand."""
    rows = nlp.path and folder.find_rows(nlp.path, find_parser(nlp).cfg.get("rows"))
    if not rows or not (path := rows / f"{part}.spacy").exists():
        return []
    pairs = read_pairs(path)
    if pairs.problems:
        raise DataError(pairs.problems)
    return pairs.rows


def _batch_size(config: Config) -> int:
    size = config["training"]["batcher"].get("size")
    return size if isinstance(size, int) and size > 0 else 16


def _with_steps(
    overrides: dict[str, Any], n_steps: int, frequency: Callable[[int], int]
) -> dict[str, Any]:
    n_steps = overrides.get("training.max_steps", n_steps)
    return {
        "training.max_steps": n_steps,
        "training.eval_frequency": frequency(n_steps),
    } | overrides
