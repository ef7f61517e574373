"""How many date and time values of TOPv2 reminder are resolved rightly.

    python benchmarks/dates.py [--seed 0|1] [--show]

The folder that SEMGRAPH_DATA names must hold top/reminder_eval.tsv. --show prints the drawn values
for labelling, and resolves nothing. docs/value-types.md gives the method.
"""

import argparse
import random
import re
from collections import Counter
from datetime import date, datetime
from pathlib import Path

from common import DATA, Table, report

from spacy_semgraph.value_types import Context, Period, ResolutionError, resolve

SIZE = 200
CONTEXT = Context(now=datetime(2018, 8, 8, 10, 20), timezone="America/New_York", prefer="future")
LABELS = Path(__file__).with_name("dates-labels.tsv")
TYPES = ("datetime", "date", "period")
UNRESOLVABLE = "unresolvable"
OUTCOMES = {
    "right": "Resolved to the labelled value",
    "refused": "Labelled unresolvable, and refused as a date, a datetime and a period",
    "missed": "Refused, though it has a value",
    "wrong": "Resolved wrongly",
}


def draw(seed: int) -> dict[tuple[int, int], str]:
    """The words of the sample, by line of the file and place among the line's values."""
    lines = (DATA / "top" / "reminder_eval.tsv").read_text("utf-8").split("\n")
    values = {
        (row, place): words
        for row, line in enumerate(lines, 1)
        for place, words in enumerate(re.findall(r"\[SL:DATE_TIME ([^\[\]]*) \]", line), 1)
    }
    return {key: values[key] for key in sorted(random.Random(seed).sample(list(values), SIZE))}


def write(value: Period | date | None) -> str:
    """A value as the label file spells it."""
    if isinstance(value, Period):
        return f"{write(value.start)}/{write(value.end)}"
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%dT%H:%M}"
    return "" if value is None else value.isoformat()


def answer(words: str, type_names: tuple[str, ...]) -> str:
    for type_name in type_names:
        try:
            return write(resolve(type_name, words, CONTEXT))
        except ResolutionError:
            continue
    return UNRESOLVABLE


def measure(sample: dict[tuple[int, int], str], seed: int) -> Table:
    counts: Counter[str] = Counter()
    for line in LABELS.read_text("utf-8").splitlines()[1:]:
        drawn_with, row, place, type_name, label = line.split("\t")
        if int(drawn_with) != seed:
            continue
        words = sample[int(row), int(place)]
        found = answer(words, TYPES if label == UNRESOLVABLE else (type_name,))
        if found == label:
            counts["refused" if label == UNRESOLVABLE else "right"] += 1
            continue
        outcome = "missed" if found == UNRESOLVABLE else "wrong"
        counts[outcome] += 1
        print(f"{outcome}: line {row}, {words!r}: expected {label}, got {found}")
    yield ["Outcome", "Values", "Share"]
    for outcome, label in OUTCOMES.items():
        yield [label, str(counts[outcome]), f"{counts[outcome] / counts.total():.1%}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, choices=(0, 1), default=1)
    parser.add_argument("--show", action="store_true")
    arguments = parser.parse_args()
    drawn = draw(arguments.seed)
    if arguments.show:
        for (row, place), words in drawn.items():
            print(row, place, words, sep="\t")
    else:
        report(f"dates-{arguments.seed}", measure(drawn, arguments.seed))
