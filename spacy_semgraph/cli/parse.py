"""``spacy semgraph parse``."""

import json
import os
import sys
from collections.abc import Iterator
from typing import Annotated

from spacy.language import Language
from typer import Argument, Option

from ..errors import SemGraphError
from ..formats import NOTATIONS
from ..semgraph import SemGraph
from . import common


def parse_cli(
    model: common.ModelName,
    texts: Annotated[
        list[str] | None, Argument(help="Sentences. By default, the lines of standard input.")
    ] = None,
    form: Annotated[
        str | None,
        Option("--format", help=f"{', '.join(NOTATIONS)} or dict. By default, as trained."),
    ] = None,
    catalog: common.CatalogFile = None,
    gpu_id: common.Gpu = -1,
) -> None:
    """Print a line for each sentence: its program, or nothing, with the reason on stderr."""
    common.check_notation(form, ["dict"])
    nlp = common.load(model, catalog, gpu_id)
    lines = map(os.fsencode, texts) if texts else _input_lines()
    for number, line in enumerate(lines, 1):
        try:
            graph = _parse(nlp, line)
            program = graph.to_text(None if form == "dict" else form)
            print(json.dumps(graph.to_dict()) if form == "dict" else program, flush=True)
        except SemGraphError as error:
            common.say(f"Line {number}: {error}")
            print(flush=True)


def _input_lines() -> Iterator[bytes]:
    return (line.rstrip(b"\r\n") for line in sys.stdin.buffer)


def _parse(nlp: Language, line: bytes) -> SemGraph:
    try:
        text = line.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise SemGraphError("The text is not UTF-8.") from None
    if len(text) > nlp.max_length:
        return SemGraph(None, status="too_long")
    graph: SemGraph = nlp(text)._.semgraph
    return graph
