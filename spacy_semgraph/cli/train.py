"""``spacy semgraph train``."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from spacy import util
from spacy.cli._util import parse_config_overrides
from spacy.language import Language
from spacy.training.initialize import init_nlp
from tqdm import tqdm
from typer import Context, Exit, Option

from ..errors import SemGraphError
from ..grammar import Grammar
from ..pipeline import training
from ..pipeline.pairs import Pair, Pairs, write_docs
from ..pipeline.review import apply_grammar
from ..presets import PRESETS, preset_path
from ..tables import ReadOptions
from . import common
from .check import summarise
from .common import plural, say


def train_cli(
    ctx: Context,
    file: common.File,
    output: Annotated[Path, Option("--output", "-o", help="The folder for model-best.")],
    dev: Annotated[Path | None, Option(help="Dev rows. By default a tenth is held out.")] = None,
    grammar: common.GrammarFile = None,
    catalog: common.CatalogFile = None,
    preset: Annotated[str, Option(help=f"One of: {', '.join(PRESETS)}.")] = "small",
    lang: common.Lang = None,
    seed: Annotated[int, Option(help="The random seed.", min=0, max=2**32 - 1)] = 0,
    gpu_id: common.Gpu = -1,
    skip_bad_rows: common.SkipBadRows = False,
    text_column: common.TextColumn = None,
    program_column: common.ProgramColumn = None,
    delimiter: common.Delimiter = None,
    encoding: common.Encoding = None,
    sheet: common.Sheet = None,
    programs: common.Programs = None,
    notation: common.Notation = None,
) -> None:
    """Train a parser. Config overrides such as --training.max_steps 500 are passed on."""
    for arg in ctx.args:
        if arg.startswith("--") and "." not in arg.partition("=")[0]:
            raise SemGraphError(f"There is no option {arg}. See --help.")
    overrides = {"system.seed": seed, **parse_config_overrides(ctx.args)}
    if lang is not None:
        overrides["nlp.lang"] = lang
    config = util.load_config(preset_path(preset), overrides)
    nlp = common.blank(config["nlp"]["lang"])
    common.use_gpu(gpu_id)
    options = ReadOptions(text_column, program_column, delimiter, encoding, sheet, programs)
    pairs = common.read(file, options, notation)
    if grammar is not None:
        pairs = apply_grammar(pairs, Grammar.from_file(grammar))
    dev_pairs = common.read(dev, replace(options, programs=None), notation) if dev else Pairs()
    summarise(pairs, short=True)
    common.stop_on_bad_rows([pairs, dev_pairs], skip_bad_rows)
    rows, dev_rows = _split(pairs.rows, dev_pairs.rows, seed)
    batch_size = config["training"]["batcher"].get("size")
    n_steps = training.plan_steps(len(rows), batch_size if isinstance(batch_size, int) else 16)
    n_steps = overrides.setdefault("training.max_steps", n_steps)
    if not isinstance(n_steps, int) or n_steps < 1:
        raise SemGraphError("--training.max_steps must be 1 or more: the rate falls to 0 there.")
    overrides.setdefault("training.eval_frequency", training.plan_frequency(n_steps))
    overrides.setdefault("training.optimizer.learn_rate.warmup_steps", min(30, n_steps // 10))
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: Path(folder, f"{name}.spacy") for name in ("train", "dev")}
        write_docs(rows, paths["train"], nlp, origins=True)
        write_docs(dev_rows, paths["dev"], nlp, origins=True)
        for name, path in {**paths, "grammar": grammar, "catalog": catalog}.items():
            if path is not None:
                overrides[f"paths.{name}"] = str(path)
        config = util.load_config(preset_path(preset), overrides)
        _run(init_nlp(config, use_gpu=gpu_id), output / "model-best", n_steps)


def _split(rows: list[Pair], dev_rows: list[Pair], seed: int) -> tuple[list[Pair], list[Pair]]:
    if not rows:
        raise SemGraphError("No good row is left to train on.")
    if not dev_rows:
        rows, dev_rows = training.hold_out(rows, seed)
    if not dev_rows:
        say("No row can be spared as a dev row, so the scores are on the training rows.")
        return rows, rows[: training.MAX_DEV_ROWS]
    say(f"Training on {plural(len(rows), 'row')}, with {plural(len(dev_rows), 'dev row')}.")
    return rows, dev_rows


def _run(nlp: Language, best: Path, n_steps: int) -> None:
    try:
        with tqdm(total=n_steps, unit="step", leave=False, mininterval=1) as bar:
            for info in training.train(nlp, best):
                bar.update(info["step"] - bar.n)
                if info["score"] is not None and info["step"]:
                    bar.write(_describe(info))
    except KeyboardInterrupt:
        if not best.exists():
            training.save(nlp, best)
        say(f"Interrupted. The best model so far is in {best}.")
        raise Exit(130) from None
    print(f"Saved the best model in {best}.")


def _describe(info: dict[str, Any]) -> str:
    exact, loss = info["other_scores"]["semgraph_exact"], info["losses"]["semgraph"]
    return f"step {info['step']:>6}   loss {loss:>9.2f}   dev exact match {exact:>6.1%}"
