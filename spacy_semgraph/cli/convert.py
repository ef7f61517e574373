"""``spacy semgraph convert``."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ..errors import SemGraphError
from ..pipeline.pairs import write_docs, write_json_lines
from ..tables import ReadOptions
from . import common


def convert_cli(
    file: common.File,
    out: Annotated[Path, Argument(help="A .spacy or .jsonl file to write.", show_default=False)],
    lang: common.Lang = None,
    skip_bad_rows: common.SkipBadRows = False,
    text_column: common.TextColumn = None,
    program_column: common.ProgramColumn = None,
    delimiter: common.Delimiter = None,
    encoding: common.Encoding = None,
    sheet: common.Sheet = None,
    programs: common.Programs = None,
    notation: common.Notation = None,
) -> None:
    """Convert any accepted file to .spacy, or to JSON Lines with 'text' and 'program'."""
    if out.suffix not in (".spacy", ".jsonl"):
        raise SemGraphError(f"{out}: The output must end in .spacy or .jsonl.")
    common.refuse_overwrite(out, file, programs)
    options = ReadOptions(text_column, program_column, delimiter, encoding, sheet, programs)
    pairs = common.read(file, options, notation)
    common.stop_on_bad_rows([pairs], skip_bad_rows)
    out.parent.mkdir(parents=True, exist_ok=True)
    if out.suffix == ".spacy":
        write_docs(pairs.rows, out, common.blank(lang or "en"))
    else:
        if others := sum(not row.graph for row in pairs.rows):
            raise SemGraphError(f"{file} has {others} out-of-scope rows, which only .spacy holds.")
        write_json_lines(pairs.rows, out)
    print(f"Wrote {common.plural(len(pairs.rows), 'row')} to {out}.")
