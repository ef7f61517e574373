"""Time training and parsing against another commit, in one run on one thread.

    python benchmarks/against.py COMMIT FILE

Each trains with its defaults on the first 500 rows of a file of tab-separated pairs, and both
then parse the last 100 in turn. The times are the processor's.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from common import report
from timing import figure

ROOT = Path(__file__).parents[1]
PARSE = """
import sys, time, spacy
nlp = spacy.load(sys.argv[1])
for line in sys.stdin:
    start = time.process_time()
    nlp(line.strip())
    print(time.process_time() - start, flush=True)
"""


def main(commit: str, file: str) -> None:
    lines = Path(file).read_text("utf-8").splitlines()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source = f"git+{ROOT.resolve().as_uri()}@{commit}"
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
        subprocess.run([*pip, "--target", folder / "old", source], check=True)
        (folder / "rows.tsv").write_text("\n".join(lines[:500]), "utf-8")
        base, parsers, training = os.environ | {"OMP_NUM_THREADS": "1"}, {}, {}
        for own, env in {commit: base | {"PYTHONPATH": str(folder / "old")}, "now": base}.items():
            train = [sys.executable, "-m", "spacy", "semgraph", "train", "rows.tsv", "-o"]
            options = {"cwd": folder, "env": env}
            # The first run compiles the kernels.
            for command in [f"{own}-first", "--training.max_steps", "12"], [own]:
                before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
                subprocess.run([*train, *command], check=True, capture_output=True, **options)
                training[own] = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            parse = [sys.executable, "-c", PARSE, f"{own}/model-best"]
            parsers[own] = subprocess.Popen(parse, **pipes, **options)
        parsing = dict.fromkeys(parsers, 0.0)
        for turn, line in enumerate(lines[-100:] * 4):
            for own, parser in parsers.items():
                print(line.split("\t")[0], file=parser.stdin, flush=True)
                parsing[own] += float(parser.stdout.readline()) * (turn >= 100) / 0.3
        for parser in parsers.values():
            parser.communicate()
    table = [["Measure", "Now", f"`{commit}`", "Ratio"]]
    for label, own in ("Training, in seconds", training), ("`nlp(text)`, in ms", parsing):
        table.append([label, *map(figure, [own["now"], own[commit], own["now"] / own[commit]])])
    report("against", table)


if __name__ == "__main__":
    main(*sys.argv[1:])
