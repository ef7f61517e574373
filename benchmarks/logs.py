"""Learning from logs of chats, each as it is, with the defaults.

    python benchmarks/logs.py [MEASURE [NAME]...]

The folder that SEMGRAPH_DATA names must hold sgd/ and planner/. `generated` reads
generated-NAME.jsonl.gz beside this script: model-written rows that `spacy semgraph generate` gave
for sgd/NAME/tools.json. Those for travel are kept here.
"""

import gzip
import re
import statistics
import time
from dataclasses import replace
from pathlib import Path

from common import DATA, main, parse, share, trained
from spacy.language import Language

from spacy_semgraph.pipeline.pairs import Pair, read_pairs, to_doc
from spacy_semgraph.program import Kind, Term
from spacy_semgraph.report import Outcome, at_precision, choose_threshold

PRECISION = 0.95
SGD = ("travel", "town")


def turns(path: Path) -> list[Pair]:
    pairs = read_pairs(path)
    assert not pairs.problems and not pairs.notes, "every turn must be scored"
    return pairs.rows


def _by_kind(name: str, found: list[Outcome]) -> None:
    for kind in ("first", "follow-up", "no call"):
        print(f"{name}, {kind}: {share([o.right for o in found if o.kind == kind])}")


def _model(name: str, folder: Path, log: str) -> Language:
    return trained(name, folder / log, "--grammar", folder / "tools.json")


def sgd(*names: str) -> None:
    for name in names or SGD:
        nlp = _model(f"sgd-{name}", folder := DATA / "sgd" / name, "train.jsonl.gz")
        dev, test = (parse(nlp, turns(folder / f"{part}.jsonl.gz")) for part in ("dev", "test"))
        _by_kind(name, test)
        for how, choose in (("seen", at_precision), ("shown by the bound", choose_threshold)):
            least = point.threshold if (point := choose(dev, PRECISION)) else 2
            answers = [o.predicted == o.gold for o in test if o.predicted and o.confidence >= least]
            served = share([o.right and o.confidence >= least for o in test if o.gold])
            print(
                f"  at {PRECISION:.0%} on dev, {how}: turns with a call answered rightly {served}"
            )
            print(f"    precision {share(answers) if answers else '-'}")


def _loose(term: Term) -> Term:
    """The planner's rule: the case of free text and a leading "the" or "my" do not count."""
    name = re.sub(r"^(the|my) ", "", term.name.lower()) if term.kind is Kind.STRING else term.name
    return replace(term, name=name, args=tuple(map(_loose, term.args)))


def _is_right(own: Outcome) -> bool:
    if not own.gold:
        return not own.answered
    return bool(own.predicted) and _loose(own.predicted.term) == _loose(own.gold.term)


def planner() -> None:
    nlp = _model("planner", folder := DATA / "planner", "train.jsonl")
    last = list({row.line: row for row in turns(folder / "test.jsonl")}.values())
    found = parse(nlp, last)
    print(f"planner: last turns right, by the best program {share(list(map(_is_right, found)))},")
    served = [_is_right(o) and (o.answered or not o.gold) for o in found]
    print(f"  and at the default threshold {share(served)}")
    for part in ("dev", "test"):
        probes = parse(nlp, read_pairs(Path(__file__).with_name(f"planner-{part}.jsonl")).rows)
        refused = [not o.answered for o in probes if not o.gold]
        print(f"  {part}: negated commands and questions that get no call {share(refused)},")
        plain = [_is_right(o) and o.answered for o in probes if o.gold]
        print(f"    plain commands answered rightly {share(plain)}")


def latency(name: str = "travel") -> None:
    nlp = _model(f"sgd-{name}", folder := DATA / "sgd" / name, "train.jsonl.gz")
    nlp.get_pipe("semgraph").warm_up()
    seconds: dict[str, list[float]] = {"first": [], "follow-up": [], "no call": []}
    for row in turns(folder / "dev.jsonl.gz"):
        doc, start = to_doc(nlp, row), time.process_time()
        nlp(doc)
        seconds[row.kind].append(time.process_time() - start)
    print(
        *(f"{kind}: median {1000 * statistics.median(own):.1f} ms" for kind, own in seconds.items())
    )


def generated(name: str = "travel", n_real: str = "0") -> None:
    """From the schemas alone, or with so many real chats added."""
    folder, rows = DATA / "sgd" / name, Path(__file__).with_name(f"generated-{name}.jsonl.gz")
    nlp = trained(f"generated-{name}", rows, "--grammar", folder / "tools.json")
    if count := int(n_real):
        chats = gzip.decompress((folder / "train.jsonl.gz").read_bytes()).splitlines(keepends=True)
        (real := Path("training", f"{name}-{count}-real.jsonl")).write_bytes(
            b"".join(chats[:count])
        )
        nlp = trained(f"generated-{name}-{count}", real, "--from", nlp.path)
    _by_kind(f"{name} with {count} real chats", parse(nlp, turns(folder / "test.jsonl.gz")))


if __name__ == "__main__":
    main([sgd, planner, latency, generated])
