"""Convert a split, train on it and score it."""

import csv
import hashlib
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Mapping
from itertools import compress
from pathlib import Path
from typing import Any

import typer
import yaml

from ..cli import evaluate, outputs
from ..cli.common import blank, load, say
from ..errors import SemGraphError
from ..parsers.verdict import at_any_doubt
from ..pipeline.annotations import OUT_OF_SCOPE
from ..pipeline.pairs import Pair, read_pairs, write_docs
from ..presets import preset_for
from ..report import render_report
from ..semgraph import SemGraph
from ..training.planning import MAX_DEV_ROWS
from ..training.scoring import parse_pairs, parse_rows
from . import amr, load_corpus
from .origin import origin
from .scoring import KEY_FILE, AnswerKey
from .supertags import score_supertags

_OPTIONAL = {"--dev": "dev.spacy", "--grammar": "grammar.txt", "--catalog": "catalog.csv"}
WHOLE_DEV = "whole-dev.spacy"  # for thresholds, which a sample sets poorly
RECORD = "run.json"  # beside model-best
_UNREPORTED = {"slog"}  # a report would hold rows that must not be published


def convert(name: str, split: str, data: Path, folder: Path) -> None:
    """Write a split as .spacy files, with its grammar and catalog if it has them."""
    _check_downloads(data / name)
    corpus = load_corpus(name, split, data)
    nlp = blank(corpus.lang)
    folder.mkdir(parents=True, exist_ok=True)
    for file in (*_OPTIONAL.values(), WHOLE_DEV):
        (folder / file).unlink(missing_ok=True)
    say(*(f"Note: {note}" for note in corpus.test.notes))
    for part in (corpus.train, corpus.dev):
        say(*(f"Left out: {problem}" for problem in (part.problems if part else ())))
    say(*(f"Counts as wrong: {problem}" for problem in corpus.test.problems))
    unread = [Pair("", SemGraph(None, status="no_parse"), "", 0) for _ in corpus.test.problems]
    write_docs(corpus.train.rows, folder / "train.spacy", nlp, origins=True)
    write_docs(corpus.test.rows + unread, folder / "test.spacy", nlp, origins=True)
    if corpus.dev is not None:
        rows = corpus.dev.rows
        write_docs(rows, folder / WHOLE_DEV, nlp, origins=True)
        if len(rows) > MAX_DEV_ROWS:
            say(f"Checkpoints are chosen on {MAX_DEV_ROWS} of the {len(rows)} dev rows.")
            rows = random.Random(0).sample(rows, MAX_DEV_ROWS)
        write_docs(rows, folder / _OPTIONAL["--dev"], nlp, origins=True)
    if corpus.grammar is not None:
        (folder / _OPTIONAL["--grammar"]).write_text(corpus.grammar.to_text(), "utf-8")
    if corpus.catalog:
        with (folder / _OPTIONAL["--catalog"]).open("w", encoding="utf-8", newline="") as target:
            csv.writer(target).writerows([("slot", "phrase", "value"), *corpus.catalog])
    (folder / "lang.txt").write_text(corpus.lang, "utf-8")
    AnswerKey.from_corpus(name, split, corpus).to_disk(folder)


def is_converted(folder: Path) -> bool:
    return (folder / KEY_FILE).exists()


def _check_downloads(folder: Path) -> None:
    """`spacy project assets` leaves a file with a wrong checksum in place, and succeeds."""
    project = Path("project.yml")
    for asset in yaml.safe_load(project.read_bytes()).get("assets", []) if project.exists() else []:
        path = Path(asset["dest"])
        ours = path.exists() and path.resolve().is_relative_to(folder.resolve())
        if not ours or "checksum" not in asset:
            continue
        if hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest() != asset["checksum"]:
            raise SemGraphError(f"{path} has the wrong checksum: delete it, and download it again.")


def train(folder: Path, output: Path, preset: str | None, seed: int, flags: list[str]) -> None:
    """Run `spacy semgraph train` on a converted split, passing other arguments on."""
    command = [sys.executable, "-m", "spacy", "semgraph", "train", str(folder / "train.spacy")]
    lang = (folder / "lang.txt").read_text("utf-8")
    command += ["--lang", lang]
    command += ["--output", str(output), "--seed", str(seed), "--skip-bad-rows"]
    command += ["--preset", preset] if preset else []
    for flag, file in _OPTIONAL.items():
        if (folder / file).exists():
            command += [flag, str(folder / file)]
    resumed = (output / "model-last").exists()
    before, made_with, start = _saved_at(output), origin(), time.monotonic()
    code, peak = _run([*command, *flags])
    if code:
        if _saved_at(output) != before:  # the record is of a model that is gone
            (output / RECORD).unlink(missing_ok=True)
        raise typer.Exit(code)
    run = {
        "seed": seed,
        "preset": preset or preset_for(lang),
        "arguments": flags,
        "training_seconds": round(time.monotonic() - start, 1),
        "resumed": resumed,
        "peak_memory_mb": peak,
        "trained_with": made_with,
    }
    outputs.write_file(output / RECORD, json.dumps(run, indent=2) + "\n")


def _saved_at(output: Path) -> int | None:
    best = output / "model-best"
    return best.stat().st_mtime_ns if best.exists() else None


def _run(command: list[str]) -> tuple[int, int | None]:
    """The exit code of a command, and the most memory that it held, in MiB."""
    if sys.platform == "win32":
        return subprocess.call(command), None
    with subprocess.Popen(command) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    return process.returncode, usage.ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)


def score(
    folder: Path, model: Path, output: Path, gpu_id: int, overrides: Mapping[str, Any]
) -> None:
    """Score a model on the test rows of a converted split. The report goes beside the scores."""
    outputs.check_scores(output, [])
    outputs.check_report(output.with_suffix(".html"), [])
    key = AnswerKey.from_disk(folder)
    nlp = load(str(model), None, gpu_id, overrides=overrides)
    say(*(f"Note: {note}" for note in key.notes))
    pairs = read_pairs(folder / "test.spacy")
    outcomes = parse_rows(nlp, pairs)
    scores = evaluate.score_outcomes(outcomes, evaluate.PRECISION, nlp)
    more = key.score(outcomes)
    if key.questions:
        graphs = parse_pairs(nlp, [Pair(text, OUT_OF_SCOPE, "", 0) for text, _ in key.questions])
        more["answers_only"] = key.score_questions(list(map(at_any_doubt, graphs)))
    if key.groups and not overrides and any(row.graph.net for row in pairs.rows):
        grouped = {case for cases in key.groups.values() for case in cases}
        more["supertags"] = {
            case: score_supertags(nlp, list(compress(pairs.rows, (c == case for c in key.cases))))
            for case in sorted(more["cases"].keys() - grouped)
        }
    if key.corpus == "amr":
        more |= amr.score(outcomes, read_pairs(folder / "train.spacy").rows)
    _show(more)
    record = (model if (model / "model-best").is_dir() else model.parent) / RECORD
    run = json.loads(record.read_bytes()) if record.is_file() else {}
    about = {"corpus": key.corpus, "split": key.split, "notes": key.notes, "overrides": overrides}
    about |= {"scored_with": origin()}
    outputs.write_file(output, json.dumps(scores | more | about | run, indent=2) + "\n")
    if key.corpus not in _UNREPORTED:
        page = render_report(outcomes, scores, f"{model.name} on {key.corpus}-{key.split}")
        outputs.write_file(output.with_suffix(".html"), page)


def _show(scores: dict[str, Any]) -> None:
    if "denotation" in scores:
        print(f"Denotation accuracy: {scores['denotation']:.1%}.")
    if "smatch" in scores:
        copying = f"Copying the nearest training graph: {scores['smatch_of_nearest']:.1%}."
        print(f"Smatch: {scores['smatch']:.1%}. {copying}")
    parts = scores.get("cases", {}) | scores.get("groups", {})
    if "answers_only" in scores:
        parts["answers_only"] = scores["answers_only"]
    for name, own in parts.items():
        shares = (f"{kind} {own[kind]:>6.1%}" for kind in ("exact", "denotation") if kind in own)
        print(f"    {name:<{max(map(len, parts))}} {own['rows']:>7,} rows", *shares, sep="   ")
