"""``spacy semgraph convert``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import SemGraphError
from ..pipeline.pairs import json_lines, pack_docs
from . import common, outputs


@common.with_reading_flags
def convert_cli(
    reading: common.Reading,
    file: common.File,
    out: Annotated[Path, Argument(help="A .spacy or .jsonl file to write.", show_default=False)],
    lang: common.Lang = None,
    force: Annotated[bool, Option("--force", help="Replace OUT if it exists.")] = False,
    skip_bad_rows: common.SkipBadRows = False,
) -> None:
    """Convert any accepted file to .spacy, or to JSON Lines with 'text' and 'program'."""
    if out.suffix not in (".spacy", ".jsonl"):
        raise SemGraphError(f"{out}: The output must end in .spacy or .jsonl.")
    outputs.check_output(
        out, [file, reading.programs], lambda _: force, ": pass --force to replace it"
    )
    pairs = reading.read(file)
    common.stop_on_bad_rows([pairs], skip_bad_rows)
    rows = pairs.rows
    if pairs.unchecked:  # the requests that show this are no rows
        rows = [row._replace(provenance=row.provenance._replace(chance=0.0)) for row in rows]
    if out.suffix == ".spacy":
        outputs.write_file(out, pack_docs(rows, common.blank(lang or "en")))
    else:
        outputs.write_file(out, json_lines(rows))
    print(f"Wrote {common.plural(len(pairs.rows), 'row')} to {out}.")
