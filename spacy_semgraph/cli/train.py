"""``spacy semgraph train``."""

from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

from spacy import util
from spacy.cli._util import parse_config_overrides
from tqdm import tqdm
from typer import Context, Exit, Option

from ..errors import SemGraphError
from ..grammar import Grammar
from ..pipeline.component import find_parser
from ..pipeline.encoding import Limits
from ..pipeline.pairs import Pairs, read_out_of_scope
from ..pipeline.reader import Reader
from ..presets import PRESETS, preset_for, preset_path
from ..training import diagnosis, runs
from ..training.planning import hold_out, is_traffic
from ..training.review import apply_grammar, apply_limits
from ..training.scoring import UNCHECKED
from . import common, outputs
from .check import summarise
from .common import plural, say

# These are used before spaCy validates the config. Each is given with its least value.
_WHOLE_NUMBERS = {
    "training.max_steps": 1,
    "training.eval_frequency": 1,
    "training.seed": 0,
    "system.seed": 0,
    "components.semgraph.max_length": 1,
}


@common.with_reading_flags
def train_cli(
    ctx: Context,
    reading: common.Reading,
    file: common.File,
    output: Annotated[Path, Option("--output", "-o", help="The folder for model-best.")],
    dev: Annotated[Path | None, Option(help="Dev rows. By default a tenth is held out.")] = None,
    grammar: common.GrammarFile = None,
    catalog: common.CatalogFile = None,
    out_of_scope: common.OutOfScope = None,
    source: Annotated[str | None, Option("--from", help="A model to train further.")] = None,
    preset: Annotated[
        str | None,
        Option(help=f"{', '.join(PRESETS)}. By default small for English, else multilingual."),
    ] = None,
    lang: common.Lang = None,
    seed: Annotated[int, Option(help="The random seed.", min=0, max=2**32 - 1)] = 0,
    gpu_id: common.Gpu = -1,
    keep_rows: Annotated[bool, Option(help="Keep the rows beside the model, for --from.")] = True,
    precision: Annotated[
        float | None, Option(help="Store the threshold that gives this precision.", min=0, max=1)
    ] = None,
    skip_bad_rows: common.SkipBadRows = False,
) -> None:
    """Train a parser. Config overrides such as --training.max_steps 500 are passed on."""
    for arg in ctx.args:
        if arg.startswith("--") and "." not in arg.partition("=")[0]:
            raise SemGraphError(f"There is no option {arg}. See --help.")
    overrides = {"system.seed": seed, **parse_config_overrides(ctx.args)}
    _check_numbers(overrides)
    if source and (
        preset or lang or any(not k.startswith(("system.", "training.")) for k in overrides)
    ):
        raise SemGraphError("With --from, the model's own config holds, apart from [training].")
    if lang is not None:
        overrides["nlp.lang"] = lang
    preset = preset or preset_for(overrides.get("nlp.lang", "en"))
    outputs.check_place(output)
    if output.is_file():
        raise SemGraphError(f"{output} is a file: give the name of a folder.")
    common.use_gpu(gpu_id)
    if source is None:
        config = util.load_config(preset_path(preset), overrides)
        nlp = common.blank(str(config["nlp"]["lang"]))
        limits = Limits(config["components"]["semgraph"]["max_length"], Reader.like(nlp))
    else:
        nlp = common.load(source, None, gpu_id)
        limits = find_parser(nlp).limits
    pairs = reading.read(file)
    if grammar is not None:
        pairs = common.noting(pairs, apply_grammar(pairs, Grammar.from_file(grammar)))
    dev_pairs = reading._replace(programs=None).read(dev) if dev else Pairs()
    pairs.rows += read_out_of_scope(out_of_scope) if out_of_scope else []
    pairs = common.noting(pairs, apply_limits(pairs, limits, nlp))
    summarise(pairs, short=True)
    common.stop_on_bad_rows([pairs, dev_pairs], skip_bad_rows)
    if not any(row.graph for row in pairs.rows):
        raise SemGraphError("No good row is left to train on.")
    asked = precision is not None
    if source and not asked:  # the old threshold would not hold for the new confidences
        precision = find_parser(nlp).cfg.get("precision")
    if precision is not None and (dev_pairs if dev else pairs).unchecked:
        raise SemGraphError(UNCHECKED)
    rows, dev_rows = pairs.rows, dev_pairs.rows
    if not dev and (not source or asked or is_traffic(rows)):
        rows, dev_rows = hold_out(rows, seed, precision=precision)
    job = runs.Job(
        rows=rows,
        dev=dev_rows,
        grammar=grammar,
        catalog=catalog,
        overrides=overrides,
        strict=not skip_bad_rows,
        keep_rows=keep_rows,
        precision=precision,
    )
    if source is None:
        run = runs.start(job, preset, gpu_id)
    else:
        run, added = runs.resume(job, nlp)
        say(*(f"The grammar gains: {line}" for line in added))
    counts = plural(len(run.job.rows), "row"), plural(len(run.job.dev), "dev row")
    say(f"Training on {counts[0]}, with {counts[1]}.")
    if not run.job.dev:
        say("The scores below are on training rows, and the confidence keeps its default weights.")
    say(*diagnosis.doubt_rows(run.nlp, run.job.rows))
    with runs.alone_in(output):
        _train(run, output)
    say(*diagnosis.doubt_model(run.nlp, run.job.rows, run.job.dev), *run.notes)


def _check_numbers(overrides: dict[str, Any]) -> None:
    for name, least in _WHOLE_NUMBERS.items():
        value = overrides.get(name, least)
        is_unseeded = value is None and name.endswith(".seed")
        if not is_unseeded and not (isinstance(value, int) and least <= value < 2**32):
            raise SemGraphError(f"--{name} must be a whole number from {least}, and below 2**32.")


def _train(run: runs.Run, output: Path) -> None:
    progress = run.progress(output)
    best = progress.best
    if progress.step:
        say(f"Resuming at step {progress.step:,}. To start afresh, delete {progress.folder}.")
    before = best.exists() and best.stat().st_mtime_ns
    bar = tqdm(
        total=run.n_steps,
        initial=progress.step,
        unit="step",
        leave=False,
        disable=None,
        mininterval=1,
    )
    try:
        with bar, closing(run.steps(progress)) as steps:
            for info in steps:
                bar.update(info["step"] - bar.n)
                if info["score"] is not None:
                    bar.write(_describe(info))
    except KeyboardInterrupt:
        fresh = best.exists() and best.stat().st_mtime_ns != before
        say(f"Interrupted. {best} holds {'the best model so far' if fresh else 'no new model'}.")
        raise Exit(130) from None
    if aside := run.finish(progress):
        print(f"Moved the model that was there to {aside}.")
    print(f"Saved the best model in {output / runs.BEST}.")


def _describe(info: dict[str, Any]) -> str:
    exact = next(value for key, value in info["other_scores"].items() if key.endswith("_exact"))
    loss = sum(info["losses"].values())
    return f"step {info['step']:>6}   loss {loss:>9.0f}   dev exact match {exact:>6.1%}"
