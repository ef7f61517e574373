"""How well the parser knows when it is wrong.

    python benchmarks/refusal.py [MEASURE]...

Needs the runs that it names. The folder that SEMGRAPH_DATA names must hold tracker/hard.tsv,
clinc/ and amr/massive-amr.
"""

import json
import random
import tempfile
from pathlib import Path

import numpy as np
from common import DATA, Table, load, main, parse, percent, rows, share, trained
from spacy.language import Language

from spacy_semgraph import SemGraph
from spacy_semgraph.datafiles import ReadOptions
from spacy_semgraph.pipeline.annotations import OUT_OF_SCOPE
from spacy_semgraph.pipeline.pairs import Pair, json_lines, read_pairs
from spacy_semgraph.report import Outcome, at_precision, auroc, choose_threshold
from spacy_semgraph.training.review import apply_grammar

ROOT = Path(__file__).parents[1]
SURE, PRECISION = 0.8, 0.95
DEFAULTS = ["demo-iid", "demo-plain", "geoquery-iid", "jobs-iid", "nlmaps-iid", "mtop-en"]
WITH_DEV = ["demo-iid", "geoquery-iid", "snips-iid", "top-weather_500"]
OVERLAPPING = {"snips-iid", "top-weather_500"}  # both have questions about the weather


def passes(outcome: Outcome, threshold: float) -> bool:
    return bool(outcome.predicted) and outcome.confidence >= threshold


def keeping_most(found: list[Outcome]) -> float:
    """The highest threshold that keeps 95% of the right parses."""
    right = [outcome.confidence for outcome in found if outcome.gold and outcome.right]
    return float(np.quantile(right, 0.05, method="lower"))


def defaults() -> Table:
    """What is answered with no setting changed. The tutorial's test sentences are model-written."""
    yield [
        *("Model", "AUROC", "Test rows answered", "Answers that are right"),
        *("Right parses that are answered", "General questions answered"),
    ]
    trained("tutorial", ROOT / "docs" / "tutorial" / "home.csv")
    tests = {name: rows(name, "test") for name in [*DEFAULTS, "top-weather_25"]}
    tests["tutorial"] = read_pairs(ROOT / "benchmarks" / "tutorial-test.tsv").rows
    lines = (DATA / "amr" / "massive-amr" / "massive_amr.jsonl").read_bytes().splitlines()
    for name, test in tests.items():
        area = auroc(found := parse(nlp := load(name), test))
        flags = [
            [own.answered for own in found],
            [own.right for own in found if own.answered],
            [own.answered for own in found if own.right],
            [bool(doc._.semgraph) for doc in nlp.pipe(json.loads(x)["utt"] for x in lines)],
        ]
        yield [f"`{name}`", "" if area is None else f"{area:.2f}", *map(percent, flags)]


def dev_thresholds() -> Table:
    """Other corpora give 100 test sentences each."""
    yield [
        *("Model", "Answered at 98% precision on dev", "Of those, right"),
        *("Other corpora rejected, keeping 95% on dev", "Right test parses kept"),
    ]
    for name in WITH_DEV:
        nlp = load(name)
        dev, test = (parse(nlp, rows(name, part)) for part in ("whole-dev", "test"))
        high = point.threshold if (point := at_precision(dev, 0.98)) else 2
        others = [own for own in [*WITH_DEV, "pizza-iid", "top-reminder_25"] if own != name]
        others = [own for own in others if not {own, name} <= OVERLAPPING]
        sample = [row for own in others for row in random.Random(0).sample(rows(own, "test"), 100)]
        low = keeping_most(dev)
        flags = [
            [passes(own, high) for own in test],
            [own.right for own in test if passes(own, high)],
            [not passes(own, low) for own in parse(nlp, sample)],
            [passes(own, low) for own in test if own.right],
        ]
        yield [f"`{name}`", *map(percent, flags)]


def hard() -> Table:
    """A program for a sentence that is out of scope is an error."""
    yield [
        *("Model", "In scope and right", f"Wrong above {SURE}", f"Right parses above {SURE}"),
        f"Answered at {PRECISION:.0%} precision, set on these rows",
    ]
    options = ReadOptions(text_column="2", program_column="3", empty_is_out_of_scope=True)
    for name in ("demo-plain", "demo-iid"):
        nlp, pairs = load(name), read_pairs(DATA / "tracker" / "hard.tsv", options)
        pairs = apply_grammar(pairs, nlp.get_pipe("semgraph").grammar)
        assert not pairs.problems
        found = parse(nlp, pairs.rows)
        in_scope, point = [o for o in found if o.gold], at_precision(found, PRECISION)
        yield [
            f"`{name}`",
            percent([o.right for o in in_scope]),
            str(sum(o.confidence > SURE and o.predicted != o.gold for o in found)),
            percent([o.confidence > SURE for o in in_scope if o.right]),
            percent([o.right and passes(o, point.threshold if point else 2) for o in in_scope]),
        ]


def clinc_rows(domain: str, part: str) -> list[Pair]:
    """Every third intent is out of scope."""
    files = (DATA / "clinc" / name for name in ("data_small.json", "domains.json"))
    data, intents = (json.loads(file.read_bytes()) for file in files)
    left_out = sorted(intents[domain])[2::3]
    return [
        Pair(text, OUT_OF_SCOPE if own in left_out else SemGraph.from_funql(f"{own}()"), "", 0)
        for text, own in data[part]
        if own in intents[domain]
    ]


def clinc_model(domain: str) -> Language:
    """It has no rows to refuse, in training or among its dev rows."""
    with tempfile.TemporaryDirectory() as folder:
        train, dev = (Path(folder, f"{part}.jsonl") for part in ("train", "val"))
        for path in (train, dev):
            path.write_text(json_lines(row for row in clinc_rows(domain, path.stem) if row.graph))
        return trained(f"clinc-{domain}", train, "--dev", dev)


def clinc() -> Table:
    yield [
        *("Domain", "Right", "Left-out requests rejected, keeping 95% of right parses"),
        "And at the default threshold",
    ]
    for domain in ("banking", "credit_cards", "travel"):
        found = parse(clinc_model(domain), clinc_rows(domain, "test"))
        least, others = keeping_most(found), [o for o in found if not o.gold]
        flags = [
            [o.right for o in found if o.gold],
            [not passes(o, least) for o in others],
            [not o.answered for o in others],
        ]
        yield [f"`{domain}`", *map(percent, flags)]


def thresholds() -> Table:
    """Cut one large set in two, 100 times. Choose on one half, and check on the other."""
    found = parse(load("top-weather_25"), rows("top-weather_25", "test"))
    rng, precise, kept = random.Random(0), [], []
    for _ in range(100):
        rng.shuffle(found)
        dev, test = found[::2], found[1::2]
        point, best = choose_threshold(dev, PRECISION), at_precision(test, PRECISION)
        answers = [o.right for o in test if point and passes(o, point.threshold)]
        precise.append(not answers or np.mean(answers) >= PRECISION)
        enough = best is not None and 2 * len(answers) >= best.coverage * len(test)
        kept.append(precise[-1] and enough)
    yield ["On the other half", "Cuts"]
    yield ["The precision is no lower than was asked for", share(precise)]
    yield ["And it answers at least half as much as the best threshold", share(kept)]


if __name__ == "__main__":
    main(defaults, dev_thresholds, hard, clinc, thresholds)
