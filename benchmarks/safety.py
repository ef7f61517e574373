"""The demo's model, where a request lacks a value, needs a new function or has a new name.

    python benchmarks/safety.py [MEASURE]...

Needs demo-iid trained.
"""

import random
import tempfile
from pathlib import Path

from common import Table, load, main, parse, rows, semgraph, share, trained
from refusal import keeping_most, passes
from spacy.language import Language

from spacy_semgraph.cli.common import blank
from spacy_semgraph.corpora import demo
from spacy_semgraph.errors import DataError
from spacy_semgraph.grammar import Grammar
from spacy_semgraph.pipeline.annotations import OUT_OF_SCOPE
from spacy_semgraph.pipeline.pairs import Pair, json_lines, read_pairs, write_docs
from spacy_semgraph.program import Kind
from spacy_semgraph.text import find_spelling
from spacy_semgraph.training.review import apply_grammar

HELD_OUT = ["more_comments_than", "most_commented", "unassigned"]
NEW = ["watched_by(people) -> issues", "due(period) -> issues", "reopened() -> issues"]


def using(row: Pair, names: list[str]) -> bool:
    return any(node.concept in names for node in row.graph.nodes)


def held_out_model() -> Language:
    """Trained on the demo rows that use none of three functions, with its grammar less those."""
    with tempfile.TemporaryDirectory() as folder:
        train, dev = (Path(folder, f"{part}.spacy") for part in ("train", "dev"))
        for path in (train, dev):
            left = [row for row in rows("demo-iid", path.stem) if not using(row, HELD_OUT)]
            write_docs(left, path, blank("en"))
        whole = Grammar.from_file(demo.FOLDER / "grammar.txt")
        rest = Grammar([s for s in whole.signatures if s.name not in HELD_OUT], whole.root)
        (grammar := Path(folder, "grammar.txt")).write_text(rest.to_text(), "utf-8")
        return trained("demo-held-out", train, "--dev", dev, "--grammar", grammar)


def cut_values() -> list[Pair]:
    """Cut each value that a test sentence spells, one at a time."""
    found = []
    for row in rows("demo-iid", "test"):
        for term in row.graph.term.walk():
            # The number of a superlative is optional.
            value = term.args[0] if term.args and term.args[0].is_leaf else None
            if value and (start := find_spelling(value, row.text)) is not None:
                left = row.text[:start] + row.text[start + len(value.name) :]
                found.append(Pair(" ".join(left.split()), OUT_OF_SCOPE, "", 0))
    return found


def unanswerable() -> Table:
    yield [
        *("Sentences that get no answer", "With no threshold", "At the default one"),
        "At the one that keeps 95% of right dev parses",
    ]
    every = (row for part in ("train", "dev", "test") for row in rows("demo-iid", part))
    unseen = [row for row in every if using(row, HELD_OUT)]
    for label, nlp, sample in [
        ("Test sentences with a value cut out", load("demo-iid"), cut_values()),
        ("Those that need one of three functions held out of training", held_out_model(), unseen),
    ]:
        least, found = keeping_most(parse(nlp, rows("demo-iid", "dev"))), parse(nlp, sample)
        flags = [
            [not own.predicted for own in found],
            [not own.answered for own in found],
            [not passes(own, least) for own in found],
        ]
        yield [label, *map(share, flags)]


def new_function() -> Table:
    """Teach the demo model each of three functions. Two models wrote the two files, apart."""
    grammar = Grammar.from_text((demo.FOLDER / "grammar.txt").read_text("utf-8") + "\n".join(NEW))
    paths = (Path(__file__).with_name(f"new-functions-{part}.tsv") for part in ("train", "test"))
    train, test = (apply_grammar(read_pairs(path), grammar) for path in paths)
    if train.problems or test.problems:
        raise DataError(train.problems + test.problems)

    def exact(name: str, pairs: list[Pair]) -> float:
        return 100 * sum(own.right for own in parse(load(name), pairs)) / len(pairs)

    def spread(own: tuple[float, ...]) -> str:
        return f"{sum(own) / len(own):.1f} ({min(own):.1f}–{max(own):.1f})"

    old = rows("demo-iid", "test")
    before = f"The old test rows, {exact('demo-iid', old):.1f} before"
    yield ["Function", "40 new sentences, written apart", before, "Seconds"]
    for function in (signature.partition("(")[0] for signature in NEW):
        taught, new = ([r for r in own.rows if using(r, [function])] for own in (train, test))
        (path := Path("training", "new-function.jsonl")).write_text(json_lines(taught), "utf-8")
        flags, marks = ["--from", "training/demo-iid/model-best", "-o", "training/demo-further"], []
        for seed in range(3):
            seconds = semgraph("train", path, *flags, "--seed", seed)
            marks.append((exact("demo-further", new), exact("demo-further", old), seconds))
        learned, kept, times = zip(*marks, strict=True)
        yield [f"`{function}`", spread(learned), spread(kept), f"{max(times):.0f}"]


def catalog() -> Table:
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
    yield ["A name from an unseen catalog of 10,000", "Found rightly"]
    for label, spell in (("As it is listed", str), ("With one typo", misspell)):
        cases = [(text, old, rng.choice(names)) for text, old in frames * 10]
        docs = nlp.pipe(
            (t.replace(old, spell(new)) for t, old, new in cases), component_cfg=options
        )
        found = [[n.value for n in doc._.semgraph.nodes if n.concept == "person"] for doc in docs]
        right = [values == [new] for values, (_, _, new) in zip(found, cases, strict=True)]
        yield [label, share(right)]


if __name__ == "__main__":
    main(unanswerable, catalog, new_function)
