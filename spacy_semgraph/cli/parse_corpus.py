"""``spacy semgraph parse-corpus``."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import SemGraphError
from . import common, outputs


def parse_corpus_cli(
    model: common.ModelName,
    source: Annotated[
        Path, Argument(metavar="INPUT", help="A JSON Lines or Parquet file, or a folder of them.")
    ],
    output: Annotated[Path, Option(help="A new or empty folder.", show_default=False)],
    text_column: Annotated[str, Option(help="The name of the sentences' column.")] = "text",
    workers: Annotated[
        int | None, Option(help="How many processes parse. By default, all that fit.", min=1)
    ] = None,
    threads: Annotated[int, Option(help="CPUs and PyTorch threads for each worker.", min=1)] = 1,
    batch_size: Annotated[int, Option(help="Rows in each task and output file.", min=1)] = 1000,
    threshold: common.Threshold = None,
    address: Annotated[
        str | None, Option(help="A Ray cluster. By default RAY_ADDRESS, or else a new local one.")
    ] = None,
) -> None:
    """Parse a large corpus on Ray, and write each row with its program or its error."""
    from ..scale.distributed import parse_corpus
    from ..scale.folders import find_files

    outputs.check_place(output)
    files, others = find_files(source)
    common.say(*(f"Note: {path} is passed over: {cause}." for path, cause in others.items()))
    model = str(Path(model).absolute()) if Path(model).exists() else model
    counts = parse_corpus(
        partial(common.load, model, None, -1, threshold),
        files,
        output,
        text_column=text_column,
        workers=workers,
        threads=threads,
        batch_size=batch_size,
        address=address,
    )
    statuses = "".join(f", {count:,} {status}" for status, count in counts.most_common())
    common.say(f"Wrote {common.plural(counts.total(), 'row')} to {output}{statuses}.")
    if set(counts) == {"error"}:
        raise SemGraphError(
            f"Every row is bad: see the column 'error' in {output}. Is --text-column right?"
        )
