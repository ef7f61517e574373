"""The tables of the results page: ours from the metrics files, beside the published figures."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from .runs import GEOQUERY, SCAN

_EXACT, _DENOTATION = ["semgraph_exact"], ["denotation"]
_STRUCTURAL = ("obj_pp_to_subj_pp", "pp_recursion", "cp_recursion")
_COGS = [
    *(["cases", case, "exact"] for case in _STRUCTURAL),
    ["groups", "lexical", "exact"],
    _EXACT,
]
_HEADS = ["Object to subject PP", "PP recursion", "CP recursion"]
_ABOUT = ["Preset", "How many seeds", "Minutes"]
_ABSENT = "not run"

_Rows = list[list[str]]


class Metrics:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def seeds(self, name: str) -> list[dict[str, Any]]:
        paths = [self._folder / f"{name}.json", *sorted(self._folder.glob(f"{name}-seed*.json"))]
        return [json.loads(path.read_bytes()) for path in paths if path.exists()]

    def figure(self, name: str, keys: Sequence[str], first_only: bool = False) -> str:
        """A percentage. For several seeds, their mean with the lowest and the highest."""
        values = []
        for found in self.seeds(name)[: 1 if first_only else None]:
            value: Any = found
            for key in keys:
                value = value[key]
            values.append(100 * value)
        spread = f" ({min(values):.1f}–{max(values):.1f})" if len(set(values)) > 1 else ""
        return f"{mean(values):.1f}{spread}" if values else _ABSENT

    def row(self, label: str, cells: Iterable[tuple[str, Sequence[str]]]) -> list[str]:
        return [label, *self.cells(*cells)]

    def cells(self, *cells: tuple[str, Sequence[str]]) -> list[str]:
        """Figures, and then the preset, how many seeds each has, and the longest training."""
        runs = [found for name, _ in cells for found in self.seeds(name)]
        figures = [self.figure(name, keys) for name, keys in cells]
        if not runs:
            return figures
        presets = sorted({run["preset"] for run in runs})
        counts = [str(len(self.seeds(name))) for name, _ in cells]
        seeds = " / ".join(counts) if len(set(counts)) > 1 else counts[0]
        minutes = max(run["training_seconds"] for run in runs) / 60
        time = f"{'over ' * any(run.get('resumed') for run in runs)}{minutes:.0f}"
        return [*figures, ", ".join(presets), seeds, time]


def _scan(metrics: Metrics) -> _Rows:
    return [
        ["Denotation", *(f"`{split}`" for split in SCAN), *_ABOUT],
        metrics.row("Ours", ((f"scan-{split}", _DENOTATION) for split in SCAN)),
        ["Thesis", "100", "100", "100"],
    ]


def _clevr(metrics: Metrics) -> _Rows:
    cells = [(f"clevr-{split}-bilstm", _DENOTATION) for split in ("iid", "closure")]
    cells.append(("clevr-iid-bilstm", ["answers_only", "denotation"]))
    return [
        ["Denotation", "`iid`", "`closure`", "2,000 official questions", *_ABOUT],
        metrics.row("Ours, trained on stand-ins: not comparable", cells),
        ["Thesis, on the official sets", "100", "99.6"],
    ]


def _geoquery(metrics: Metrics) -> _Rows:
    def row(label: str, suffix: str, keys: Sequence[str] = _EXACT) -> list[str]:
        return metrics.row(label, ((f"geoquery-{split}{suffix}", keys) for split in GEOQUERY))

    tuned = metrics.cells(("geoquery-template-tuned", _EXACT))
    first = (metrics.figure(f"geoquery-{split}", _EXACT, first_only=True) for split in GEOQUERY)
    return [
        ["", *(f"`{split}`" for split in GEOQUERY), *_ABOUT],
        row("**Ours, exact match**", ""),
        ["Thesis, exact match", "90.7", "86.2", "69.3"],
        row("**Ours, denotation**", "", _DENOTATION),
        ["Thesis, denotation", "92.9", "89.9", "74.9"],
        ["Ours tuned on `template_hard`", "", *tuned[:1], "", *tuned[1:]],
        row("Ours with a BiLSTM, as the thesis has", "-bilstm"),
        ["Ours with seed 0, which the rows below decode in other ways", *first],
        row("Without the second scorer", "-first_scorer"),
        row("Without that, and without SCIP", "-no_scip"),
        ["Thesis, without CPLEX", "90.0", "83.0", "67.5"],
        row("Without the second scorer, and without grammar constraints", "-no_grammar"),
    ]


def _cogs(metrics: Metrics) -> _Rows:
    def row(label: str, suffix: str) -> list[str]:
        return metrics.row(label, ((f"cogs-gen{suffix}", keys) for keys in _COGS))

    return [
        ["Exact match", *_HEADS, "Lexical", "Overall", *_ABOUT],
        row("**Ours**", ""),
        ["Thesis", "75.0", "100", "100", "99.1", "98.1"],
        row("No recombination", "-no_recombination"),
        row("No freezing", "-no_freezing"),
        ["Thesis, no freezing", "51.1", "100", "100", "98.9", "96.7"],
        row("Supertags only as an auxiliary loss", "-auxiliary"),
        ["Thesis, the same", "11.6", "0", "0", "97.4", "84.1"],
        row("No supertags", "-no_supertags"),
        ["Thesis, no supertags and no freezing", "9.8", "0", "0", "97.5", "84.1"],
    ]


def _supertags(metrics: Metrics) -> _Rows:
    rows = [["Supertag accuracy", *_HEADS, "Thesis"]]
    for label, key, published in [
        ("By word, with the integer program", "word_program", "90.2, 100, 100"),
        ("By word, without", "word_argmax", "71.6, 99.9, 100"),
        ("By sentence, with", "sentence_program", "75.0, 100, 100"),
        ("By sentence, without", "sentence_argmax", "9.0, 99.6, 100"),
    ]:
        for name, note in (("cogs-gen", ""), ("cogs-gen-no_recombination", "; no recombination")):
            figures = (metrics.figure(name, ["supertags", case, key]) for case in _STRUCTURAL)
            rows.append([label + note, *figures, published if note else ""])
    return rows


def _cfq(metrics: Metrics) -> _Rows:
    return [
        ["Exact match", "MCD1", "MCD2", "MCD3", *_ABOUT],
        metrics.row("**Ours**", ((f"cfq-mcd{n}", _EXACT) for n in (1, 2, 3))),
        ["Thesis", "81.7", "61.3", "54.1"],
        ["LeAR (Liu et al. 2021), with a lexicon", "91.7", "89.2", "91.7"],
    ]


def _slog(metrics: Metrics) -> _Rows:
    """The first release's file is kept beside the page: no run of this code can make it."""
    names = "slog-rest-52e7bc0", "slog-rest"
    cases = [case for found in metrics.seeds(names[1])[:1] for case in found["cases"]]
    first, ours = metrics.figure(names[0], _EXACT), metrics.cells((names[1], _EXACT))
    return [
        ["Case", "The first release", "Exact match", *_ABOUT],
        ["**All**", first, *ours],
        *(
            [f"`{case}`", *(metrics.figure(name, ["cases", case, "exact"]) for name in names)]
            for case in cases
        ),
    ]


def _applications(metrics: Metrics) -> _Rows:
    rows = [["Run", "Training rows, and what else is given", "Published", "Exact match", *_ABOUT]]
    for name, given, published in [
        ("demo-iid", "960, and 397 to refuse; its grammar", ""),
        ("geoquery-iid_bare", "540", ""),
        ("geoquery-german", "539", ""),
        ("top-reminder_25", "493", "BART 55.7"),
        ("top-weather_25", "176", "BART 71.6"),
        ("top-reminder_500", "4,788", "BART 71.9"),
        ("top-weather_500", "2,372", "BART 84.9"),
        ("pizza-iid", "348, a tenth held out; its catalogs", "A hand-written grammar 68.0"),
        ("snips-iid", "13,084", "BERT + CRF 93.6"),
    ]:
        rows.append([f"`{name}`", given, published, *metrics.cells((name, _EXACT))])
    return rows


def _suite(metrics: Metrics) -> _Rows:
    rows = [["Run", "Training rows", "Exact match", *_ABOUT]]
    sizes = {"jobs-iid": "500", "nlmaps-iid": "1,500"}
    sizes |= {"overnight-calendar": "669", "overnight-housing": "752"}
    sizes |= {f"mtop-{lang}": "1,237" for lang in ("en", "de", "hi", "th")}
    return rows + [
        [f"`{name}`", size, *metrics.cells((name, _EXACT))] for name, size in sizes.items()
    ]


def _amr(metrics: Metrics) -> _Rows:
    rows = [["Run", "Training rows", "Smatch", "Copying the nearest", "Exact match", *_ABOUT]]
    for name, size in (("amr-massive", "1,183"), ("amr-qald", "408")):
        cells = ((name, keys) for keys in (["smatch"], ["smatch_of_nearest"], _EXACT))
        rows.append([f"`{name}`", size, *metrics.cells(*cells)])
    return rows


TABLES: dict[str, Callable[[Metrics], _Rows]] = {
    table.__name__.lstrip("_"): table
    for table in (
        *(_scan, _clevr, _geoquery, _cogs, _supertags, _cfq, _slog, _amr),
        *(_applications, _suite),
    )
}
