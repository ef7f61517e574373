"""Write the tables of a page of the manual from metrics files."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from ..errors import SemGraphError
from .origin import origin
from .results import TABLES, Metrics
from .runs import METRICS, RUNS

_BENCHMARK = "benchmark-"  # how the name of a benchmark's table and of its file begin


def save_table(name: str, rows: Sequence[Sequence[str]], folder: Path = METRICS) -> None:
    """Keep a benchmark's table, whose first row is its head, for ``write_tables``."""
    folder.mkdir(exist_ok=True)
    _write(folder / f"{_BENCHMARK}{name}.json", {**origin(), "table": rows})


def write_tables(page: Path, folder: Path) -> None:
    """Replace the table after each ``<!-- table: NAME -->`` line of a Markdown page.

    The files in ``folder`` are first copied to ``metrics`` beside the page, which holds the
    source of its figures.
    """
    (kept := page.with_name("metrics")).mkdir(exist_ok=True)
    for path in [*(folder / f"{run.name}.json" for run in RUNS), *folder.glob(f"{_BENCHMARK}*")]:
        if path.exists():
            scores = json.loads(path.read_bytes())
            scores.pop("notes", None)  # they name the files of one machine
            _write(kept / path.name, scores)

    def render(marker: re.Match[str]) -> str:
        name = marker[2]
        if name in TABLES:
            head, *rows = TABLES[name](Metrics(kept))
        elif name.startswith(_BENCHMARK) and (path := kept / f"{name}.json").exists():
            head, *rows = json.loads(path.read_bytes())["table"]
        else:
            raise SemGraphError(f"{page} asks for the table {name!r}, which does not exist.")
        rows = [head, ["---"] * len(head), *(row + [""] * (len(head) - len(row)) for row in rows)]
        return marker[1] + "\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)

    pattern = r"(<!-- table: ([\w-]+) -->\n)(\n(?:\|.*\n)+)?"
    text, count = re.subn(pattern, render, page.read_text("utf-8"))
    if not count:
        raise SemGraphError(f"{page} has no `<!-- table: NAME -->` line.")
    page.write_text(text, "utf-8")


def _write(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, indent=2) + "\n", "utf-8")
