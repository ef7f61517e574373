"""How well the parser knows when it is wrong.

    python benchmarks/refusal.py [MEASURE [NAME]...]

`hard` needs demo-plain and demo-iid trained, and `ranking` and `thresholds` their runs.
The folder that SEMGRAPH_DATA names must hold tracker/hard.tsv and clinc/.
"""

import json
import random
import tempfile
from pathlib import Path

import numpy as np
from common import DATA, load, main, parse, rows, share, trained
from spacy.language import Language

from spacy_semgraph import SemGraph
from spacy_semgraph.datafiles import ReadOptions
from spacy_semgraph.pipeline.annotations import OUT_OF_SCOPE
from spacy_semgraph.pipeline.pairs import Pair, json_lines, read_pairs
from spacy_semgraph.report import Outcome, at_precision, auroc, choose_threshold
from spacy_semgraph.training.review import apply_grammar

SURE, PRECISION = 0.8, 0.95


def _sure(outcomes: list[Outcome]) -> str:
    return share([o.confidence > SURE for o in outcomes if o.gold and o.right])


def hard(*names: str) -> None:
    """A program for a sentence that is out of scope is an error."""
    options = ReadOptions(text_column="2", program_column="3", empty_is_out_of_scope=True)
    for name in names or ("demo-plain", "demo-iid"):
        nlp, pairs = load(name), read_pairs(DATA / "tracker" / "hard.tsv", options)
        pairs = apply_grammar(pairs, nlp.get_pipe("semgraph").grammar)
        assert not pairs.problems
        found = parse(nlp, pairs.rows)
        in_scope, point = [o for o in found if o.gold], at_precision(found, PRECISION)
        wrong = sum(o.confidence > SURE and o.predicted != o.gold for o in found)
        least = point.threshold if point else 2
        print(f"{name}: in scope and right {share([o.right for o in in_scope])},")
        print(f"  wrong above {SURE}: {wrong}; right parses above it {_sure(found)},")
        answered = share([o.right and o.confidence >= least for o in in_scope])
        print(f"  answered at {PRECISION:.0%} precision, set on these rows, {answered}")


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


def clinc(*domains: str) -> None:
    for domain in domains or ("banking", "credit_cards", "travel"):
        found = parse(clinc_model(domain), clinc_rows(domain, "test"))
        right = [o.confidence for o in found if o.gold and o.right]
        least, others = np.quantile(right, 0.05, method="lower"), [o for o in found if not o.gold]
        print(f"{domain}: right {share([o.right for o in found if o.gold])}; of the left-out,")
        rejected = share([o.confidence < least for o in others])
        print(f"  rejected where 95% of those are kept {rejected},")
        print(f"  and by default {share([not o.answered for o in others])}; sure {_sure(found)}")


def ranking(*names: str) -> None:
    for name in names or ("jobs-iid", "nlmaps-iid", "mtop-en", "top-weather_25"):
        found = parse(load(name), rows(name, "test"))
        print(f"{name}: AUROC {auroc(found):.3f}; right parses above {SURE} {_sure(found)}")


def thresholds(name: str = "top-weather_25") -> None:
    """Cut one large set in two, 100 times. Choose on one half, and check on the other."""
    found, rng, precise, kept = parse(load(name), rows(name, "test")), random.Random(0), [], []
    for _ in range(100):
        rng.shuffle(found)
        dev, test = found[::2], found[1::2]
        point, best = choose_threshold(dev, PRECISION), at_precision(test, PRECISION)
        answers = [
            o.right for o in test if point and o.predicted and o.confidence >= point.threshold
        ]
        precise.append(not answers or np.mean(answers) >= PRECISION)
        enough = best is not None and 2 * len(answers) >= best.coverage * len(test)
        kept.append(precise[-1] and enough)
    print(f"{name}: no lower precision than was asked for {share(precise)},")
    print(f"  and with half of what the best threshold answers {share(kept)}")


if __name__ == "__main__":
    main([hard, clinc, ranking, thresholds])
