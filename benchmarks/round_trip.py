"""Read and write every gold graph, and count those that come back the same.

    python benchmarks/round_trip.py DATA [CORPUS]...

A row survives if its text is read, printed and read again as an equal graph, and if the stored
form gives an equal graph too. It is identical if the printed text differs only in whitespace.
No row is ever shown: SLOG's authors ask that its generalization set stay in its archive.
"""

import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from spacy_semgraph import ProgramError, SemGraph
from spacy_semgraph.datafiles import read_table
from spacy_semgraph.notations import anchor_cogs, detect

FILES = {
    "cogs": ["cogs/*.tsv*"],
    "slog": ["slog/cogs_LF/*.tsv*", "slog/generalization_sets.zip"],
    "cfq": ["cfq/mcd*/*/*_encode.txt*"],
    "amr": ["amr/*/*.txt", "amr/*/*.jsonl"],
}
COLUMNS = ["rows", "survive", "identical"]


def pairs(path: Path) -> list[tuple[str, str]]:
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            data = archive.read("generalization_sets/gen_cogsLF.tsv", pwd=b"SLOG")
        cells = (line.split("\t") for line in data.decode().splitlines())
        return [(text, program) for text, program, _ in cells]
    table = read_table(path)
    return [(row.text, row.program) for row in table.rows] + [("", "")] * len(table.problems)


def check(text: str, program: str, notation: str) -> Iterator[str]:
    """Yield the columns that a row counts in."""
    yield "rows"
    try:
        graph = SemGraph.from_text(program, notation)
        if notation == "cogs":
            anchor_cogs(graph.net, text)
        printed = graph.to_text()
        if SemGraph.from_text(printed, notation) == graph == SemGraph.from_dict(graph.to_dict()):
            yield "survive"
        if printed.split() == program.split():
            yield "identical"
    except ProgramError:
        return


def main(data: Path, corpora: list[str]) -> int:
    lost = 0
    print("file", "notation", *COLUMNS, sep="\t")
    for corpus in corpora:
        total = Counter()
        checked = {}  # splits share rows
        for path in (path for pattern in FILES[corpus] for path in sorted(data.glob(pattern))):
            rows = pairs(path)
            notation = detect([program for _, program in rows])
            counts = Counter()
            for row in rows:
                if row not in checked:
                    checked[row] = tuple(check(*row, notation))
                counts.update(checked[row])
            print(path.relative_to(data), notation, *(counts[c] for c in COLUMNS), sep="\t")
            total += counts
        if not total:
            sys.exit(f"{data} has no files of {corpus}.")
        print(corpus, "", *(total[column] for column in COLUMNS), sep="\t")
        lost += total["rows"] - total["survive"]
    return int(lost > 0)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:] or list(FILES)))
