"""Train and time a made-up application of many tools, beside one of ten.

    python benchmarks/large.py [many_tools|many_slots]

Each tool has 12 parameters: six of text, three numbers, two choices and a list. Models are kept in
``training/``, and are trained only if they are not there. Times are the processor's.
"""

import json
import random
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice, product
from multiprocessing import get_context
from operator import eq
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import spacy
import torch
from common import Table, main, share
from spacy.language import Language
from timing import figure, peak_mb

from spacy_semgraph import Grammar, SemGraph, make_example
from spacy_semgraph.model.parser import heads_of
from spacy_semgraph.parsers.tree.candidates import narrowing
from spacy_semgraph.presets import preset_path
from spacy_semgraph.program import Kind

VERBS, NOUNS, PEOPLE, PLACES, THINGS, OTHERS = map(str.split, [
    "create cancel find copy share",
    """account album alarm article badge booking budget campaign card class contract coupon course
    dashboard deal device document driver event flight folder form gift group hotel invoice job
    lease lesson loan map meal meeting note offer order package payment permit photo plan playlist
    policy project quote recipe refund report review room route server shift survey task team
    ticket trip video voucher""",
    "Anna Boris Carla Dev Elena Farid Grace Hugo Ines Jonas Keiko Liam Maya Noah",
    "Oslo Lima Cairo Paris Tokyo Denver Madrid Perth Dublin Quito Seoul Vienna",
    "apples winter garden piano coffee river silver tennis marble sunset cotton lemon",
    "it was a dark night , so we all went home .",
])  # fmt: skip
NUMBERS = range(2, 100)
VALUES: dict[str, Any] = {
    "owner": PEOPLE, "contact": PEOPLE, "city": PLACES, "region": PLACES, "title": THINGS,
    "topic": THINGS, "size": NUMBERS, "price": NUMBERS, "limit": NUMBERS,
    "priority": ["low", "normal", "urgent"], "color": ["red", "green", "blue"], "tags": THINGS,
}  # fmt: skip
ROWS_PER_TOOL, BATCH, WORDS, LONGEST, BUDGET = 30, 16, 15, 128, 0.1


class Tool(NamedTuple):
    verb: str
    noun: str
    prefix: str  # of its parameters' names

    def schema(self) -> dict[str, Any]:
        def kind(name: str) -> dict[str, Any]:
            if name == "tags":
                return {"type": "array", "items": {"type": "string"}}
            if name in ("priority", "color"):
                return {"enum": VALUES[name]}
            return {"type": "integer" if VALUES[name] is NUMBERS else "string"}

        properties = {self.prefix + name: kind(name) for name in VALUES}
        return {"name": f"{self.verb}_{self.noun}", "parameters": {"properties": properties}}

    def pair(self, rng: random.Random, n_arguments: int) -> tuple[str, str]:
        """With four arguments, it has 15 words."""
        values = {name: rng.choice(VALUES[name]) for name in rng.sample([*VALUES], n_arguments)}
        said = " and ".join(f"{name} {value}" for name, value in values.items())
        arguments = ", ".join(
            f"{self.prefix}{name}={[values[name]] if name == 'tags' else values[name]!r}"
            for name in VALUES
            if name in values
        )
        text = f"{self.verb} {rng.choice(['the', 'my', 'that'])} {self.noun} with {said}"
        return text, f"{self.verb}_{self.noun}({arguments})"


def application(n_tools: int, names: str) -> list[Tool]:
    return [
        Tool(verb, noun, f"{verb}_{noun}_" if names == "own" else f"{noun}_")
        for noun, verb in islice(product(NOUNS, VERBS), n_tools)
    ]


def train(tools: list[Tool], steps: int, path: Path) -> None:
    spacy.util.fix_random_seed(0)
    rng, config = random.Random(0), spacy.util.load_config(preset_path("small"))
    path.mkdir(parents=True, exist_ok=True)
    grammar = Grammar.from_json_schema([tool.schema() for tool in tools])
    (path / "grammar.txt").write_text(grammar.to_text(), "utf-8")
    config["paths"]["grammar"] = str(path / "grammar.txt")
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    pairs = [tool.pair(rng, rng.randint(1, 6)) for tool in tools * ROWS_PER_TOOL]
    examples, start = [make_example(nlp, *pair) for pair in pairs], time.process_time()
    optimizer, ready = nlp.initialize(lambda: examples), time.process_time()
    rate = optimizer.learn_rate
    for step in range(steps):
        optimizer.learn_rate = rate * min((step + 1) / 30, 1 - step / steps)
        nlp.update(rng.sample(examples, BATCH), sgd=optimizer, drop=0.1)
    each = (time.process_time() - ready) / steps
    costs = [f"{ready - start:.0f} s", f"{each:.2f} s", f"{peak_mb():,} MB"]
    (path / "costs.json").write_text(json.dumps(costs), "utf-8")
    nlp.to_disk(path / "model")


def load(path: Path) -> Language:
    nlp = spacy.load(path / "model", config={"components.semgraph.threshold": 0.0})
    nlp.get_pipe("semgraph").warm_up()
    return nlp


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    """The processor's seconds, and the result. A busy machine does not shorten the search."""
    with patch("time.monotonic", time.process_time):
        start, result = time.process_time(), call()
        return time.process_time() - start, result


def requests(tools: list[Tool], count: int) -> list[tuple[str, str]]:
    rng = random.Random(1)
    return [rng.choice(tools).pair(rng, 4) for _ in range(count)]


def latency(parsers: list[tuple[list[Tool], Language]]) -> Table:
    """The parsers take turns."""
    pairs = [requests(tools, 200) for tools, _ in parsers]
    runs = [
        [timed(partial(nlp, text)) for (_, nlp), (text, _) in zip(parsers, turn, strict=True)]
        for turn in zip(*pairs, strict=True)
    ]
    times = 1e3 * np.percentile([[own[0] for own in turn] for turn in runs], [50, 99], axis=0)
    columns = [" / ".join(map(figure, own)) for own in times.T]
    yield [f"A request of {WORDS} words, p50 / p99 in ms", *columns]
    yield ["Ratio", " / ".join(map(figure, times[:, 0] / times[:, 1]))]
    graphs = [[doc._.semgraph for _, doc in own] for own in zip(*runs, strict=True)]
    golds = [[SemGraph.from_text(program) for _, program in own] for own in pairs]
    yield ["Right", *(share(list(map(eq, *own))) for own in zip(graphs, golds, strict=True))]
    yield ['`"optimal"`', *(share([graph.status == "optimal" for graph in own]) for own in graphs)]


def long_texts(tools: list[Tool]) -> dict[str, list[str]]:
    rng = random.Random(2)
    known = [*VERBS, *NOUNS, *VALUES, *PEOPLE, *PLACES, *THINGS, "and", "with", "7"]
    kinds: dict[str, Callable[[], list[str]]] = {
        "requests": lambda: " and ".join(
            rng.choice(tools).pair(rng, 4)[0] for _ in range(9)
        ).split(),
        "a long list": lambda: ["find", "my", "album", "tags", *rng.choices(THINGS, k=LONGEST)],
        "known words": lambda: rng.choices(known, k=LONGEST),
        "other words": lambda: rng.choices(OTHERS, k=LONGEST),
        "numbers": lambda: [str(rng.choice(NUMBERS)) for _ in range(LONGEST)],
        "one word": lambda: [rng.choice(known)] * LONGEST,
    }
    return {name: [" ".join(own()[:LONGEST]) for _ in range(3)] for name, own in kinds.items()}


def longest(tools: list[Tool], nlp: Language) -> str:
    """The most seconds beyond the encoder's. The texts are then parsed as one batch too."""
    parser = nlp.get_pipe("semgraph")
    parser.time_budget, encoder = BUDGET, parser.model.get_ref("tok2vec")
    texts = [text for own in long_texts(tools).values() for text in own]
    most = max(
        timed(partial(nlp, text))[0] - timed(partial(encoder.predict, [nlp.make_doc(text)]))[0]
        for text in texts
    )
    list(nlp.pipe(texts))
    return f"{most:.2f} s"


def confuse(nlp: Language) -> Language:
    """Put noise in the heads, so that they want a node on each position, and many calls."""
    parser = nlp.get_pipe("semgraph")
    heads = heads_of(parser.model)
    torch.manual_seed(0)
    noisy = {name: own + 0.03 * torch.randn_like(own) for name, own in heads.state_dict().items()}
    joins = [tag.kind is Kind.SEQUENCE for tag in parser.formalism.rules.tags]
    noisy["concepts.bias"] += 20 + 20 * torch.tensor(joins)
    heads.load_state_dict(noisy)
    return nlp


def agreement(tools: list[Tool], nlp: Language) -> str:
    """Against the same parser with nothing narrowed away."""
    texts = [text for text, _ in requests(tools, 50)]
    graphs = [nlp(text)._.semgraph for text in texts]
    with patch.object(narrowing, "NARROWING", replace(narrowing.NARROWING, whole=10**9)):
        return share([nlp(text)._.semgraph == own for text, own in zip(texts, graphs, strict=True)])


def table(names: str, most_steps: int) -> Table:
    apps = {}
    for n_tools, steps in (300, most_steps), (10, min(most_steps, 120)):
        path = Path("training", f"large-{n_tools}-{names}")
        apps[path] = application(n_tools, names)
        if not (path / "model").exists():  # in a process of its own, for its peak of memory
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                pool.submit(train, apps[path], steps, path).result()
    yield ["Measure", *(f"{len(tools)} tools" for tools in apps.values())]
    costs = (json.loads((path / "costs.json").read_bytes()) for path in apps)
    labels = ["Initialising", f"A step of {BATCH} rows", "Peak memory in training"]
    yield from map(list, zip(labels, *costs, strict=True))
    parsers = [(tools, load(path)) for path, tools in apps.items()]
    yield from latency(parsers)
    tools, nlp = parsers[0]
    if names == "shared":  # with names of their own, the whole grammar takes gigabytes
        yield ["The same program as without narrowing", agreement(tools, nlp)]
    label = f"{LONGEST} tokens on a budget of {BUDGET} s: the most time beyond the encoder's"
    yield [label, longest(tools, nlp)]
    yield ["The same with a network that wants a node everywhere", longest(tools, confuse(nlp))]
    yield ["Peak memory, with both models and those texts in one batch", f"{peak_mb():,} MB"]


def many_tools() -> Table:
    """The five tools of a noun share their parameters' names."""
    return table("shared", 800)


def many_slots() -> Table:
    """No two tools share a parameter's name, and the network is hardly trained."""
    return table("own", 12)


if __name__ == "__main__":
    main(many_tools, many_slots)
