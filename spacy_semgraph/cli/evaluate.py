"""``spacy semgraph evaluate``."""

import json
from pathlib import Path
from typing import Annotated

from spacy.training import Example
from tqdm import tqdm
from typer import Option

from ..pipeline.annotations import get_graph
from ..pipeline.pairs import to_example
from ..pipeline.scorer import score_graphs
from ..tables import ReadOptions
from . import common


def evaluate_cli(
    model: common.ModelName,
    file: common.File,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A JSON file for the scores.")
    ] = None,
    errors: Annotated[bool, Option("--errors", help="Print each wrong parse.")] = False,
    catalog: common.CatalogFile = None,
    gpu_id: common.Gpu = -1,
    text_column: common.TextColumn = None,
    program_column: common.ProgramColumn = None,
    delimiter: common.Delimiter = None,
    encoding: common.Encoding = None,
    sheet: common.Sheet = None,
    programs: common.Programs = None,
    notation: common.Notation = None,
) -> None:
    """Score a parser. Every row counts: one that cannot be read is named, and is wrong."""
    common.refuse_overwrite(output, file, programs, catalog)
    options = ReadOptions(text_column, program_column, delimiter, encoding, sheet, programs)
    pairs = common.read(file, options, notation)
    common.say(*(f"{problem}\n    This row counts as wrong." for problem in pairs.problems))
    nlp = common.load(model, catalog, gpu_id)
    examples = [to_example(nlp, row) for row in pairs.rows]
    docs = nlp.pipe(example.predicted for example in examples)
    docs = tqdm(docs, total=len(examples), unit="row", leave=False, delay=2)
    examples = [Example(doc, eg.reference) for doc, eg in zip(docs, examples, strict=True)]
    right = 0
    for row, example in zip(pairs.rows, examples, strict=True):
        graph = get_graph(example.predicted)
        right += graph == row.graph
        if errors and graph is not None and graph != row.graph:
            print(
                row.problem(f"{row.text}\n    gold: {row.graph}\n    got:  {graph or graph.status}")
            )
    total = len(pairs.rows) + len(pairs.problems)
    scores = score_graphs(examples) | {
        "semgraph_exact": right / total,
        "rows": total,
        "right": right,
    }
    print(
        f"Exact match (semgraph_exact): {right / total:.1%}, {right:,} of {common.plural(total, 'row')}."
    )
    if output is not None:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(json.dumps(scores, indent=2) + "\n", "utf-8")
