"""Confidence, rejection, missing values and catalogs. Every threshold is set on dev rows.

    python benchmarks/safety.py [MEASURE]...

Needs demo-iid, geoquery-iid, snips-iid, top-weather_25 and top-weather_500 trained, pizza-iid and
top-reminder_25 converted, and amr/massive-amr in the folder that SEMGRAPH_DATA names.
"""

import functools
import json
import random
import sys
import tempfile
from itertools import chain
from pathlib import Path

import numpy as np
from common import DATA, load, parse, rows, semgraph, share

from spacy_semgraph.cli.common import blank
from spacy_semgraph.corpora import demo
from spacy_semgraph.errors import DataError
from spacy_semgraph.grammar import Grammar
from spacy_semgraph.parsers.verdict import at_any_doubt
from spacy_semgraph.pipeline.pairs import Pair, json_lines, read_pairs, write_docs
from spacy_semgraph.program import Kind
from spacy_semgraph.report import Outcome, at_precision, auroc
from spacy_semgraph.semgraph import SemGraph
from spacy_semgraph.text import find_spelling
from spacy_semgraph.training.review import apply_grammar

ROOT = Path(__file__).parents[1]
MODELS = ["demo-iid", "geoquery-iid", "snips-iid", "top-weather_500"]
SOURCES = [*MODELS, "pizza-iid", "top-reminder_25"]
OVERLAPPING = {"snips-iid", "top-weather_500"}  # both have questions about the weather
HELD_OUT = ["more_comments_than", "most_commented", "unassigned"]
NEW = ["watched_by(people) -> issues", "due(period) -> issues", "reopened() -> issues"]


@functools.cache
def outcomes(name: str, part: str) -> list[Outcome]:
    return parse(load(name), rows(name, part))


def answered(graph: SemGraph, threshold: float) -> bool:
    return bool(graph) and (graph.confidence or 0) >= threshold


def keeping_most(dev: list[Outcome]) -> float:
    """The highest threshold that keeps 95% of the right parses."""
    right = [outcome.predicted.confidence for outcome in dev if outcome.right]
    return float(np.quantile(right, 0.05, method="lower"))


def kept(test: list[Outcome], threshold: float) -> str:
    return share([answered(outcome.predicted, threshold) for outcome in test if outcome.right])


def defaults() -> None:
    """What is answered with no setting changed. The tutorial's test sentences are model-written."""
    if not Path("training", "tutorial", "model-best").exists():
        semgraph("train", ROOT / "docs" / "tutorial" / "home.csv", "--output", "training/tutorial")
    tests = {name: rows(name, "test") for name in ("demo-iid", "geoquery-iid", "top-weather_25")}
    tests["tutorial"] = read_pairs(ROOT / "benchmarks" / "tutorial-test.tsv").rows
    lines = (DATA / "amr" / "massive-amr" / "massive_amr.jsonl").read_text("utf-8").splitlines()
    for name, test in tests.items():
        nlp = load(name)
        found = parse(nlp, test)
        others = [bool(doc._.semgraph) for doc in nlp.pipe(json.loads(x)["utt"] for x in lines)]
        print(f"{name}: right parses answered {share([o.answered for o in found if o.right])},")
        print(f"  answers that are right {share([o.right for o in found if o.answered])},")
        print(f"  requests from massive-amr answered {share(others)}")


def confidence() -> None:
    for name in MODELS:
        test, point = outcomes(name, "test"), at_precision(outcomes(name, "whole-dev"), 0.98)
        flags = [bool(point) and answered(outcome.predicted, point.threshold) for outcome in test]
        right = [outcome.right for outcome, flag in zip(test, flags, strict=True) if flag]
        print(f"{name}: AUROC {auroc(test):.3f}; answered at 98% dev precision {share(flags)},")
        print(f"  of which right {share(right) if right else '-'}")
        best = at_precision(test, 0.98)
        print(f"  with the threshold set on the test rows, {best.coverage if best else 0:.1%}")


def other_corpora() -> None:
    for name in MODELS:
        threshold = keeping_most(outcomes(name, "whole-dev"))
        others = [s for s in SOURCES if s != name and not {s, name} <= OVERLAPPING]
        sample = [row for s in others for row in random.Random(0).sample(rows(s, "test"), 100)]
        refused = [not answered(o.predicted, threshold) for o in parse(load(name), sample)]
        print(f"{name}: other corpora rejected {share(refused)},")
        print(f"  right test parses kept {kept(outcomes(name, 'test'), threshold)}")


def using(row: Pair, names: list[str]) -> bool:
    return any(node.concept in names for node in row.graph.nodes)


def held_out_model() -> str:
    """Train on the demo rows that use none of three functions, with its grammar less those."""
    name = "demo-held-out"
    if not Path("training", name, "model-best").exists():
        with tempfile.TemporaryDirectory() as folder:
            train, dev = (Path(folder, f"{part}.spacy") for part in ("train", "dev"))
            for path in (train, dev):
                left = [row for row in rows("demo-iid", path.stem) if not using(row, HELD_OUT)]
                write_docs(left, path, blank("en"))
            whole = Grammar.from_file(demo.FOLDER / "grammar.txt")
            rest = Grammar([s for s in whole.signatures if s.name not in HELD_OUT], whole.root)
            (grammar := Path(folder, "grammar.txt")).write_text(rest.to_text(), "utf-8")
            output = Path("training", name)
            semgraph("train", train, "--dev", dev, "--grammar", grammar, "--output", output)
    return name


def held_out() -> None:
    nlp = load(held_out_model())
    dev, test = (rows("demo-iid", part) for part in ("dev", "test"))
    threshold = keeping_most(parse(nlp, [row for row in dev if not using(row, HELD_OUT)]))
    unseen = [row for row in rows("demo-iid", "train") + dev + test if using(row, HELD_OUT)]
    flagged = [not answered(outcome.predicted, threshold) for outcome in parse(nlp, unseen)]
    print(f"held-out functions flagged {share(flagged)},")
    print(f"  right test parses kept {kept(parse(nlp, test), threshold)}")


def teach(
    before: str, name: str, taught: list[Pair], new: list[Pair], old: list[Pair], seed: int = 0
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "new.jsonl")).write_text(json_lines(taught), "utf-8")
        flags = "--from", Path("training", before, "model-best"), "--seed", seed
        seconds = semgraph("train", path, *flags, "--output", "training/demo-further")
    nlp = load("demo-further")
    scores = [(nlp, new), (load(before), old), (nlp, old)]
    learned, had, kept = (share([o.right for o in parse(*own)]) for own in scores)
    print(f"{name} from {len(taught)} rows, seed {seed}, {seconds:.0f} s: new sentences {learned},")
    print(f"  old test rows {had}, then {kept}")


def new_function() -> None:
    """Teach the demo model each of three functions. Two models wrote the two files, apart."""
    grammar = Grammar.from_text((demo.FOLDER / "grammar.txt").read_text("utf-8") + "\n".join(NEW))
    paths = (Path(__file__).with_name(f"new-functions-{part}.tsv") for part in ("train", "test"))
    train, test = (apply_grammar(read_pairs(path), grammar) for path in paths)
    if train.problems or test.problems:
        raise DataError(train.problems + test.problems)
    for function in (signature.partition("(")[0] for signature in NEW):
        taught, new = ([r for r in own.rows if using(r, [function])] for own in (train, test))
        for seed in range(3):
            teach("demo-iid", function, taught, new, rows("demo-iid", "test"), seed)


def held_out_function() -> None:
    """Teach the held-out model each of its three, from 15 of the demo's training rows."""
    old = [row for row in rows("demo-iid", "test") if not using(row, HELD_OUT)]
    train, *rest = (rows("demo-iid", part) for part in ("train", "dev", "test"))
    for function in HELD_OUT:
        others = [name for name in HELD_OUT if name != function]
        new = [r for r in chain(train, *rest) if using(r, [function]) and not using(r, others)]
        taught = random.Random(0).sample([row for row in new if row in train], 15)
        teach(held_out_model(), function, taught, [row for row in new if row not in taught], old)


def cut_values() -> None:
    """Cut each value that a test sentence spells, one at a time."""
    texts = []
    for row in rows("demo-iid", "test"):
        for term in row.graph.term.walk():
            # The number of a superlative is optional.
            value = term.args[0] if term.args and term.args[0].is_leaf else None
            if value and (start := find_spelling(value, row.text)) is not None:
                texts.append(
                    " ".join((row.text[:start] + row.text[start + len(value.name) :]).split())
                )
    graphs = [at_any_doubt(doc._.semgraph) for doc in load("demo-iid").pipe(texts)]
    threshold = keeping_most(outcomes("demo-iid", "dev"))
    print(f"value cut out, not answered: with no threshold {share([not g for g in graphs])},")
    print(f"  at the threshold {share([not answered(g, threshold) for g in graphs])}")


def catalog() -> None:
    """Put made-up names, from a catalog of 10,000, in the test sentences that name one person."""
    rng = random.Random(0)
    syllables = [c + v for c in "bdfghklmnprstvz" for v in "aeiou"]

    def word() -> str:
        return "".join(rng.choices(syllables, k=rng.randint(2, 4))).capitalize()

    def misspell(name: str) -> str:
        at, letter = rng.randrange(1, len(name) - 1), rng.choice("abcdefghijklmnopqrstuvwxyz")
        edits = [
            name[at + 1],
            letter + name[at : at + 2],
            letter + name[at + 1],
            name[at + 1] + name[at],
        ]
        typo = name[:at] + rng.choice(edits) + name[at + 2 :]
        return typo if typo != name else misspell(name)

    names = list({f"{word()} {word()}": None for _ in range(10_100)})[:10_000]
    nlp, options = load("demo-iid"), {"semgraph": {"catalogs": {"person": names}, "threshold": 0}}
    frames = []
    for row in rows("demo-iid", "test"):
        people = [node for node in row.graph.nodes if node.concept == "person"]
        if len(people) == 1 and people[0].literal_kind is Kind.STRING:
            start = row.text.lower().index(people[0].literal)
            frames.append((row.text, row.text[start : start + len(people[0].literal)]))
    for label, spell in (("exact", str), ("with a typo", misspell)):
        cases = [(text, old, rng.choice(names)) for text, old in frames * 10]
        docs = nlp.pipe(
            (t.replace(old, spell(new)) for t, old, new in cases), component_cfg=options
        )
        found = [[n.value for n in doc._.semgraph.nodes if n.concept == "person"] for doc in docs]
        right = [values == [new] for values, (_, _, new) in zip(found, cases, strict=True)]
        print(f"the right name, {label}: {share(right)}")


MEASURES = [
    defaults,
    confidence,
    other_corpora,
    held_out,
    cut_values,
    catalog,
    new_function,
    held_out_function,
]

if __name__ == "__main__":
    for measure in MEASURES:
        if measure.__name__ in sys.argv or len(sys.argv) == 1:
            measure()
