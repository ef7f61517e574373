"""The steps of project.yml that know which files a corpus has."""

import csv
import hashlib
import json
import random
import subprocess
import sys
from pathlib import Path

import typer
import yaml

from ..cli.common import blank, reporting_errors, say
from ..errors import SemGraphError
from ..pipeline.pairs import Pair, write_docs
from ..pipeline.planning import MAX_DEV_ROWS
from ..semgraph import SemGraph
from . import load_corpus

app = typer.Typer(add_completion=False)
_OPTIONAL = {"--dev": "dev.spacy", "--grammar": "grammar.txt", "--catalog": "catalog.csv"}


@app.command()
@reporting_errors
def convert(name: str, split: str, data: Path, folder: Path) -> None:
    """Write a split as .spacy files, with its grammar and catalog if it has them."""
    _check_downloads(data / name)
    corpus = load_corpus(name, split, data)
    nlp = blank(corpus.lang)
    folder.mkdir(parents=True, exist_ok=True)
    for file in _OPTIONAL.values():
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
    lines = [row.line for row in corpus.test.rows] + [p.line or 0 for p in corpus.test.problems]
    cases = [corpus.cases[line] for line in lines] if corpus.cases else []
    about = {"corpus": name, "split": split, "notes": corpus.test.notes, "cases": cases}
    (folder / "about.json").write_text(json.dumps(about), "utf-8")


def _check_downloads(folder: Path) -> None:
    """`spacy project assets` leaves a file with a wrong checksum in place, and succeeds."""
    project = Path("project.yml")
    for asset in yaml.safe_load(project.read_bytes()).get("assets", []) if project.exists() else []:
        path = Path(asset["dest"])
        if not path.exists() or not path.resolve().is_relative_to(folder.resolve()):
            continue
        if hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest() != asset["checksum"]:
            raise SemGraphError(f"{path} has the wrong checksum: delete it, and download it again.")


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
@reporting_errors
def train(ctx: typer.Context, folder: Path) -> None:
    """Run `spacy semgraph train` on a converted split, passing other arguments on."""
    command = [sys.executable, "-m", "spacy", "semgraph", "train", str(folder / "train.spacy")]
    command += ["--lang", (folder / "lang.txt").read_text("utf-8")]
    for flag, file in _OPTIONAL.items():
        if (folder / file).exists():
            command += [flag, str(folder / file)]
    raise typer.Exit(subprocess.call([*command, *ctx.args]))


if __name__ == "__main__":
    app()
