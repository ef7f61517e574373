"""``spacy semgraph check-gpu``."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import spacy
import torch
from spacy.language import Language
from thinc.api import get_torch_default_device, use_ops
from typer import Option

from ..errors import SemGraphError
from ..model.torch_layers import torch_shims
from ..pipeline.component import find_parser
from ..pipeline.pairs import Pair
from ..presets import PRESETS
from ..semgraph import SemGraph
from ..training import runs
from . import common

_STEPS = 30
_DRIFT = 0.1  # in confidence, since a GPU predicts in bfloat16
_ROWS = {
    text: f"plan(first='{first}', second='{second}')"
    for first, second in permutations(["tea", "work", "lunch"], 2)
    for text in (f"{first} before {second}", f"{second} after {first}")
}


def check_gpu_cli(
    gpu_id: common.Gpu = 0,
    preset: Annotated[str, Option(help=f"{', '.join(PRESETS)}.")] = "small",
) -> None:
    """Check that a tiny parser trains on a GPU, parses in threads, and moves to a CPU and back."""
    common.use_gpu(gpu_id)
    device = get_torch_default_device()
    rows = [Pair(text, SemGraph.from_python(gold), "", 0) for text, gold in _ROWS.items()]
    steps = dict.fromkeys(["training.max_steps", "training.eval_frequency"], _STEPS)
    job = runs.Job(rows=rows, dev=[], grammar=None, catalog=None, overrides=steps)
    run = runs.start(job, preset, gpu_id)
    with TemporaryDirectory() as name, ThreadPoolExecutor(1) as thread:
        folder = Path(name)
        # spaCy adds the losses up from one evaluation to the next.
        losses = [sum(info["losses"].values()) for info in run.steps(run.progress(folder))]
        first, last = losses[0], losses[-1] - losses[-2]
        if not last < first / 2:
            raise SemGraphError(f"Training failed: the loss went from {first:.0f} to {last:.0f}.")
        check = partial(_check, expected=_parse(run.nlp))
        check("Training", run.nlp, device)
        thread.submit(check, "Parsing from a second thread", run.nlp, device).result()
        with use_ops("numpy"):
            moved = spacy.load(folder / runs.BEST)
            check("Moving the model to the CPU", moved, torch.device("cpu"))
            moved.to_disk(folder / "moved")
        check("Moving it back", spacy.load(folder / "moved"), device)


def _parse(nlp: Language) -> list[SemGraph]:
    return [doc._.semgraph for doc in nlp.pipe(_ROWS, component_cfg={"semgraph": {"threshold": 0}})]


def _check(what: str, nlp: Language, device: torch.device, expected: list[SemGraph]) -> None:
    for shim in torch_shims(find_parser(nlp).model):
        if shim.device.type != device.type:
            raise SemGraphError(f"{what} failed: weights are on {shim.device}, not on {device}.")
    for text, graph, before in zip(_ROWS, _parse(nlp), expected, strict=True):
        drift = abs((graph.confidence or 0) - (before.confidence or 0))
        if graph != SemGraph.from_python(_ROWS[text]) or drift > _DRIFT:
            raise SemGraphError(f"{what} failed: {text!r} gave {graph!r} at {graph.confidence}.")
    print(f"{what}: passed on {device}.")
