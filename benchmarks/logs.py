"""Learning from logs of chats, each as it is, with the defaults.

    python benchmarks/logs.py [MEASURE]...

The folder that SEMGRAPH_DATA names must hold sgd/ and planner/. generated-travel.jsonl.gz, beside
this script, has the model-written rows that `spacy semgraph generate` gave for travel's tools.
"""

import gzip
import re
import statistics
import time
from dataclasses import replace
from pathlib import Path

from common import DATA, Table, main, parse, percent, share, trained
from spacy.language import Language

from spacy_semgraph.pipeline.pairs import Pair, read_pairs, to_doc
from spacy_semgraph.program import Kind, Term
from spacy_semgraph.report import Outcome, at_precision, choose_threshold

PRECISION = 0.95
SGD, KINDS = DATA / "sgd", ("first", "follow-up", "no call")


def turns(path: Path) -> list[Pair]:
    pairs = read_pairs(path)
    assert not pairs.problems and not pairs.notes, "every turn must be scored"
    return pairs.rows


def sgd_model(name: str) -> Language:
    folder = SGD / name
    return trained(f"sgd-{name}", folder / "train.jsonl.gz", "--grammar", folder / "tools.json")


def generated_model() -> Language:
    rows = Path(__file__).with_name("generated-travel.jsonl.gz")
    return trained("generated-travel", rows, "--grammar", SGD / "travel" / "tools.json")


def planner_model() -> Language:
    folder = DATA / "planner"
    return trained("planner", folder / "train.jsonl", "--grammar", folder / "tools.json")


def chats() -> Table:
    start = generated_model()
    lines = gzip.decompress((SGD / "travel" / "train.jsonl.gz").read_bytes()).splitlines(True)
    (real := Path("training", "travel-50-real.jsonl")).write_bytes(b"".join(lines[:50]))
    further = trained("generated-travel-50", real, "--from", start.path)
    yield ["Trained on", "First turns", "Follow-ups", "Turns with no call"]
    for label, name, nlp in [
        *((f"SGD `{name}`, 400 chats", name, sgd_model(name)) for name in ("travel", "town")),
        ("`travel`'s tools alone: 646 generated chats", "travel", start),
        ("The same, and then 50 of `travel`'s real chats", "travel", further),
    ]:
        found = parse(nlp, turns(SGD / name / "test.jsonl.gz"))
        yield [label, *(percent([o.right for o in found if o.kind == kind]) for kind in KINDS)]


def served() -> Table:
    yield ["Chats", "Threshold", "Turns with a call that are answered rightly", "Precision"]
    for name in ("travel", "town"):
        nlp = sgd_model(name)
        dev, test = (parse(nlp, turns(SGD / name / f"{part}.jsonl.gz")) for part in ("dev", "test"))
        for how, choose in (("As seen on dev", at_precision), ("By the bound", choose_threshold)):
            least = point.threshold if (point := choose(dev, PRECISION)) else 2
            right = [o.right and o.confidence >= least for o in test if o.gold]
            answers = [o.predicted == o.gold for o in test if o.predicted and o.confidence >= least]
            yield [f"`{name}`", how, percent(right), percent(answers)]


def _loose(term: Term) -> Term:
    """The planner's rule: the case of free text and a leading "the" or "my" do not count."""
    name = re.sub(r"^(the|my) ", "", term.name.lower()) if term.kind is Kind.STRING else term.name
    return replace(term, name=name, args=tuple(map(_loose, term.args)))


def _is_right(own: Outcome) -> bool:
    if not own.gold:
        return not own.answered
    return bool(own.predicted) and _loose(own.predicted.term) == _loose(own.gold.term)


def planner() -> Table:
    nlp, every = planner_model(), turns(DATA / "planner" / "test.jsonl")
    found = parse(nlp, list({row.line: row for row in every}.values()))
    yield ["Measure", "Result"]
    yield ["Last turns whose best program is right", share(list(map(_is_right, found)))]
    right = [_is_right(o) and (o.answered or not o.gold) for o in found]
    yield ["Those that are served rightly", share(right)]
    for file in ("planner-test.jsonl", "planner-dev.jsonl"):
        probes = parse(nlp, read_pairs(Path(__file__).with_name(file)).rows)
        refused = [not o.answered for o in probes if not o.gold]
        yield [f"`{file}`: negated commands and questions that get no call", share(refused)]
        plain = [_is_right(o) and o.answered for o in probes if o.gold]
        yield [f"`{file}`: plain commands that are answered rightly", share(plain)]


def turn_times() -> Table:
    nlp = sgd_model("travel")
    nlp.get_pipe("semgraph").warm_up()
    seconds: dict[str, list[float]] = {kind: [] for kind in KINDS}
    for row in turns(SGD / "travel" / "dev.jsonl.gz"):
        doc, start = to_doc(nlp, row), time.process_time()
        nlp(doc)
        seconds[row.kind].append(time.process_time() - start)
    yield ["A first turn", "A follow-up", "A turn with no call"]
    yield [f"{1000 * statistics.median(own):.0f} ms" for own in seconds.values()]


if __name__ == "__main__":
    main(chats, served, planner, turn_times)
