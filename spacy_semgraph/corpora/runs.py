"""The runs behind the results page."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ..cli.common import say
from ..errors import SemGraphError
from . import steps

METRICS = Path("metrics")
GEOQUERY, SCAN = ("iid", "template", "length"), ("iid", "right", "around_right")
TOP = ("reminder_25", "weather_25", "reminder_500", "weather_500")


@dataclass(frozen=True)
class Run:
    """A model and its scoring. Its name is that of its model's folder and its metrics file.

    settings: Config overrides, for training, or for scoring if the model is another run's.
    keeps_rows: Whether the model is saved with its rows, for the benchmarks to train it further.
    """

    corpus: str
    split: str
    preset: str = "small"
    seed: int = 0
    suffix: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    source: "Run | None" = None
    keeps_rows: bool = False

    @property
    def name(self) -> str:
        return "-".join(filter(None, [self.corpus, self.split, self.suffix]))

    def varied(self, suffix: str, *, retrain: bool = True, **settings: Any) -> "Run":
        """The same run with some settings of the component changed."""
        own = {f"components.semgraph.{key}": value for key, value in settings.items()}
        if retrain:
            return replace(self, suffix=suffix, settings={**self.settings, **own})
        return replace(self, suffix=suffix, settings=own, source=self)

    def seeds(self) -> list["Run"]:
        suffixes = {seed: f"{self.suffix}-seed{seed}".lstrip("-") for seed in (1, 2)}
        return [self, *(replace(self, seed=seed, suffix=own) for seed, own in suffixes.items())]


def _function(name: str, **arguments: Any) -> dict[str, Any]:
    return {"@misc": f"spacy-semgraph.{name}.v1", **arguments}


def _list_runs() -> list[Run]:
    found = []
    relaxed, free = _function("FrankWolfeDecoder"), _function("UnconstrainedDecoder")
    for run in (Run("geoquery", split) for split in GEOQUERY):
        found += [*run.seeds(), replace(run, preset="bilstm", suffix="bilstm")]
        found.append(run.varied("first_scorer", retrain=False, thesis_only=True))
        found.append(run.varied("no_scip", retrain=False, decoder=relaxed, thesis_only=True))
        found.append(run.varied("no_grammar", retrain=False, decoder=free, thesis_only=True))
    tuned = {"components.semgraph.recombination": 0.85, "training.dropout": 0.25}
    found += Run("geoquery", "template", suffix="tuned", settings=tuned).seeds()
    # These languages are tiny, and the number of steps that their rows would call for is waste.
    short = {"training.max_steps": 1200}
    found += [Run("scan", split, "bilstm", settings=short) for split in SCAN]
    clevr = Run("clevr", "iid", "bilstm", suffix="bilstm", settings=short)
    found += [clevr, Run("clevr", "closure", suffix="bilstm", source=clevr)]
    cogs, arcs = Run("cogs", "gen", "bilstm"), _function("IndependentArcDecoder")
    untagged = _function("GraphLoss", supertags=False)
    found += [*cogs.seeds(), cogs.varied("no_freezing", freezing=False)]
    found.append(cogs.varied("no_recombination", recombination=0.0))
    found.append(cogs.varied("auxiliary", retrain=False, graph_decoder=arcs))
    found.append(cogs.varied("no_supertags", graph_decoder=arcs, graph_loss=untagged))
    found += [Run("slog", "rest", "bilstm")]
    for n in (1, 2, 3):
        found += Run("cfq", f"mcd{n}", "bilstm", settings={"training.max_steps": 3000}).seeds()[:2]
    found += [Run("demo", "iid", keeps_rows=True), Run("demo", "plain", keeps_rows=True)]
    found += [Run("geoquery", "iid_bare")]
    found += [Run("geoquery", "german", "multilingual"), *(Run("top", split) for split in TOP)]
    found += [Run("jobs", "iid"), Run("nlmaps", "iid"), *Run("mtop", "en").seeds()]
    found += [*Run("overnight", "calendar").seeds(), Run("overnight", "housing")]
    found += [Run("mtop", lang, "multilingual") for lang in ("de", "hi", "th")]
    found += [Run("amr", "massive"), Run("amr", "qald")]
    return [*found, Run("pizza", "iid"), Run("snips", "iid")]


RUNS = _list_runs()


def select(patterns: Sequence[str]) -> list[Run]:
    for pattern in patterns:
        if not any(fnmatchcase(run.name, pattern) for run in RUNS):
            names = ", ".join(run.name for run in RUNS)
            raise SemGraphError(f"No run is named like {pattern!r}. Choose among: {names}.")
    return [run for run in RUNS if any(fnmatchcase(run.name, p) for p in patterns)]


def complete(run: Run, data: Path, gpu_id: int) -> None:
    """Do what is missing or out of date. A model of other settings in its place stops the run."""
    output = METRICS / f"{run.name}.json"
    overrides = run.settings if run.source else {}
    if output.exists():
        _check(run.source or run, output)
        scores = json.loads(output.read_bytes())
        record = Path("training", (run.source or run).name, steps.RECORD)
        same_model = not record.exists() or scores | json.loads(record.read_bytes()) == scores
        if same_model and scores.get("overrides", {}) == overrides:
            return
    say(f"Run {run.name}")
    model = _trained(run.source or run, data, gpu_id)
    steps.score(_converted(run, data), model, output, gpu_id, overrides)


def _converted(run: Run, data: Path) -> Path:
    folder = Path("corpus", f"{run.corpus}-{run.split}")
    if not steps.is_converted(folder):
        steps.convert(run.corpus, run.split, data, folder)
    return folder


def _flags(run: Run) -> list[str]:
    return [x for key, value in run.settings.items() for x in (f"--{key}", json.dumps(value))]


def _trained(run: Run, data: Path, gpu_id: int) -> Path:
    model = Path("training", run.name)
    if (model / steps.RECORD).exists():
        _check(run, model / steps.RECORD)
    else:
        flags = [*_flags(run), "--gpu-id", str(gpu_id)]
        if not run.keeps_rows:
            flags.append("--no-keep-rows")
        steps.train(_converted(run, data), model, run.preset, run.seed, flags)
    return model


def _check(run: Run, record: Path) -> None:
    """`spacy project run train` writes to the same places, with any preset and seed."""
    found = json.loads(record.read_bytes())
    given = [found.get("preset"), found.get("seed"), *found.get("arguments", [])]
    given = [flag for flag in given if flag != "--no-keep-rows"]
    if "--gpu-id" in given:
        del given[given.index("--gpu-id") : given.index("--gpu-id") + 2]
    if given != (wanted := [run.preset, run.seed, *_flags(run)]):
        raise SemGraphError(f"{record} is of a run with {given}, not {wanted}: move it away.")
