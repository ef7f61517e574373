"""The project's commands, on the user's own files or else on a corpus.

project.yml has no conditions, so it passes every variable on, and one that is not set is empty.
"""

from pathlib import Path

import typer
from spacy.cli.package import package as build_package

from ..cli import semgraph_cli
from ..errors import SemGraphError
from . import steps

OWN_NAME = "parser"


def train(
    name: str,
    corpus: str,
    split: str,
    data: Path,
    rows: str = "",
    dev: str = "",
    test: str = "",
    grammar: str = "",
    catalog: str = "",
    lang: str = "",
    preset: str = "",
    seed: int = 0,
    max_steps: int = 0,
    gpu_id: int = -1,
) -> None:
    """Train a parser, and score it on the test rows if there are any."""
    own = {"dev": dev, "grammar": grammar, "catalog": catalog, "lang": lang}
    shared = _flags({"gpu-id": gpu_id, "training.max_steps": max_steps or ""})
    output = Path("training", _name(name, corpus, split, rows))
    if rows:
        if test and not Path(test).is_file():
            raise SemGraphError(f"There is no file {test} for --vars.test.")
        flags = _flags(own | {"output": output, "preset": preset, "seed": seed})
        _semgraph("train", rows, *flags, *shared)
    elif given := [key for key, value in (own | {"test": test}).items() if value]:
        raise SemGraphError(f"--vars.{given[0]} goes with your own rows: give --vars.train too.")
    else:
        folder = Path("corpus", f"{corpus}-{split}")
        steps.convert(corpus, split, data, folder)
        steps.train(folder, output, preset or None, seed, shared)
    if test or not rows:
        evaluate(name, corpus, split, rows, test, gpu_id)


def evaluate(
    name: str, corpus: str, split: str, rows: str = "", test: str = "", gpu_id: int = -1
) -> None:
    """Score the trained parser on the test rows."""
    name = _name(name, corpus, split, rows or test)
    model, scores = _trained(name), Path("metrics", f"{name}.json")
    if test:
        flags = {"output": scores, "report": scores.with_suffix(".html"), "gpu-id": gpu_id}
        _semgraph("evaluate", str(model), test, *_flags(flags))
    elif rows:
        raise SemGraphError("There are no test rows: give their file as --vars.test.")
    else:
        steps.score(Path("corpus", f"{corpus}-{split}"), model, scores, gpu_id, {})


def package(name: str, corpus: str, split: str, version: str, rows: str = "") -> None:
    """Build the trained parser into a wheel."""
    name = _name(name, corpus, split, rows)
    build_package(
        _trained(name),
        Path("packages"),
        name=name.replace("-", "_"),
        version=version,
        create_sdist=False,
        create_wheel=True,
        force=True,
        silent=False,
    )


def _name(name: str, corpus: str, split: str, own_file: str) -> str:
    if name and not (name.isascii() and name.replace("-", "_").isidentifier()):
        raise SemGraphError(f"--vars.name {name!r} cannot name a package: try `my_parser`.")
    return name or (OWN_NAME if own_file else f"{corpus}-{split}")


def _trained(name: str) -> Path:
    if not (model := Path("training", name, "model-best")).is_dir():
        raise SemGraphError(f"There is no {model}: run `train` first, with the same variables.")
    return model


def _flags(values: dict[str, object]) -> list[str]:
    return [x for key, value in values.items() if value != "" for x in (f"--{key}", str(value))]


def _semgraph(*args: str) -> None:
    if code := semgraph_cli(args, standalone_mode=False):
        raise typer.Exit(code)
