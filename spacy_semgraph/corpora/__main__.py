"""The steps of project.yml that know which files a corpus has."""

from pathlib import Path
from typing import Annotated

import typer
from spacy.cli._util import parse_config_overrides

from ..cli.common import OVERRIDES, Gpu, reporting_errors
from . import pages, project, runs, steps

app = typer.Typer(add_completion=False)
app.command("convert")(reporting_errors(steps.convert))
for _command in (project.train, project.evaluate, project.package):
    app.command(f"project-{_command.__name__}")(reporting_errors(_command))


@app.command(context_settings=OVERRIDES)
@reporting_errors
def train(
    ctx: typer.Context,
    folder: Path,
    output: Annotated[Path, typer.Option("--output", "-o")],
    preset: str | None = None,
    seed: int = 0,
) -> None:
    """Run `spacy semgraph train` on a converted split, passing other arguments on."""
    steps.train(folder, output, preset, seed, ctx.args)


@app.command(context_settings=OVERRIDES)
@reporting_errors
def score(
    ctx: typer.Context,
    folder: Path,
    model: Annotated[Path, typer.Argument(help="model-best, or the folder that holds it.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A JSON file for the scores.")],
    gpu_id: Gpu = -1,
) -> None:
    """Score a model on the test rows of a converted split. Config overrides are passed on."""
    steps.score(folder, model, output, gpu_id, parse_config_overrides(ctx.args))


@app.command()
@reporting_errors
def reproduce(
    data: Path,
    names: Annotated[list[str] | None, typer.Argument(help="Runs, such as 'cogs-*'.")] = None,
    gpu_id: Gpu = -1,
) -> None:
    """Train and score each run of the results page that has no metrics file yet."""
    for run in runs.select(names or ["*"]):
        runs.complete(run, data, gpu_id)


@app.command()
@reporting_errors
def tables(page: Path) -> None:
    """Write the tables of a page of the manual from the metrics files."""
    pages.write_tables(page, runs.METRICS)


if __name__ == "__main__":
    app()
