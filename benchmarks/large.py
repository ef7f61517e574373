"""Train and time a made-up application of many tools, beside one of ten.

    python benchmarks/large.py [--tools 300] [--names shared] [--steps 800] [--preset small]

Each tool has 12 parameters: six of text, three numbers, two choices and a list. With
``--names own`` no two tools share a parameter's name, and with ``shared`` those of one noun do.
Models are kept in ``training/``, and are trained only if they are not there. With ``--steps 0``
the network is untrained, and searches all the same. Times are the processor's. ``--only``
names some of the measures: latency, agreement, longest and confused.
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice, product
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import spacy
import torch
from spacy.language import Language
from timing import peak_mb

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


def train(tools: list[Tool], preset: str, steps: int, path: Path) -> None:
    spacy.util.fix_random_seed(0)
    rng, config = random.Random(0), spacy.util.load_config(preset_path(preset))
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
    each = (time.process_time() - ready) / max(1, steps)
    print(
        f"{len(tools)} tools, {len(pairs)} rows: {ready - start:.0f} s to initialise, "
        f"{each:.2f} s for each of {steps} steps, {peak_mb()} MB at the peak",
        flush=True,
    )
    nlp.get_pipe("semgraph").cfg["steps"] = max(steps, 10)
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


def latency(parsers: list[tuple[list[Tool], Language]]) -> None:
    """The parsers take turns."""
    pairs = [requests(tools, 200) for tools, _ in parsers]
    runs = [
        [timed(partial(nlp, text)) for (_, nlp), (text, _) in zip(parsers, turn, strict=True)]
        for turn in zip(*pairs, strict=True)
    ]
    times = 1e3 * np.percentile([[own[0] for own in turn] for turn in runs], [50, 99], axis=0)
    for i, (tools, _) in enumerate(parsers):
        graphs = [turn[i][1]._.semgraph for turn in runs]
        golds = (SemGraph.from_text(program) for _, program in pairs[i])
        right = sum(graph == gold for graph, gold in zip(graphs, golds, strict=True))
        print(
            f"{len(tools)} tools, {WORDS} words: p50 {times[0, i]:.1f} ms, p99 {times[1, i]:.1f}; "
            f"{right} of {len(graphs)} right; {dict(Counter(own.status for own in graphs))}"
        )
    print("Ratio: {:.2f} at p50, {:.2f} at p99".format(*times[:, 0] / times[:, 1]), flush=True)


def long_texts(tools: list[Tool]) -> dict[str, list[str]]:
    rng = random.Random(2)
    known = [*VERBS, *NOUNS, *VALUES, *PEOPLE, *PLACES, *THINGS, "and", "with", "7"]
    kinds: dict[str, Callable[[], list[str]]] = {
        "requests": lambda: " and ".join(
            rng.choice(tools).pair(rng, 4)[0] for _ in range(9)
        ).split(),
        "a long list": lambda: [
            "find",
            "my",
            "album",
            "with",
            "tags",
            *rng.choices(THINGS, k=LONGEST),
        ],
        "known words": lambda: rng.choices(known, k=LONGEST),
        "other words": lambda: rng.choices(OTHERS, k=LONGEST),
        "numbers": lambda: [str(rng.choice(NUMBERS)) for _ in range(LONGEST)],
        "one word": lambda: [rng.choice(known)] * LONGEST,
    }
    return {name: [" ".join(own()[:LONGEST]) for _ in range(3)] for name, own in kinds.items()}


def longest(tools: list[Tool], nlp: Language) -> None:
    parser = nlp.get_pipe("semgraph")
    parser.time_budget, encoder = BUDGET, parser.model.get_ref("tok2vec")
    print(f"{LONGEST} tokens, on a budget of {BUDGET} s. The most seconds beyond the encoder's:")
    for name, texts in long_texts(tools).items():
        runs = [timed(partial(nlp, text)) for text in texts]
        alone = [timed(partial(encoder.predict, [nlp.make_doc(text)]))[0] for text in texts]
        most = max(own - less for (own, _), less in zip(runs, alone, strict=True))
        statuses = sorted({doc._.semgraph.status for _, doc in runs})
        n_nodes = max(len(doc._.semgraph.nodes) for _, doc in runs)
        print(f"  {name}: {most:.2f}; {statuses}; up to {n_nodes} nodes", flush=True)
    list(nlp.pipe(text for own in long_texts(tools).values() for text in own))
    print(f"  {peak_mb()} MB at the peak, with all of them in one batch too", flush=True)


def confused(tools: list[Tool], nlp: Language) -> None:
    """The same with noise in the heads, which want a node on each position, and many calls."""
    parser = nlp.get_pipe("semgraph")
    heads = heads_of(parser.model)
    torch.manual_seed(0)
    noisy = {name: own + 0.03 * torch.randn_like(own) for name, own in heads.state_dict().items()}
    joins = [tag.kind is Kind.SEQUENCE for tag in parser.formalism.rules.tags]
    noisy["concepts.bias"] += 20 + 20 * torch.tensor(joins)
    heads.load_state_dict(noisy)
    print("With a confused network:")
    longest(tools, nlp)


def agreement(tools: list[Tool], nlp: Language) -> None:
    """Against the same parser with nothing narrowed away."""
    counts: Counter[tuple[str, str]] = Counter()
    for text, _ in requests(tools, 50):
        graph = nlp(text)._.semgraph
        with patch.object(narrowing, "NARROWING", replace(narrowing.NARROWING, whole=10**9)):
            counts[graph.status, "same" if graph == nlp(text)._.semgraph else "other"] += 1
    print(f"Against the whole grammar: {dict(counts)}")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--tools", type=int, default=300)
    options.add_argument("--names", choices=["own", "shared"], default="shared")
    options.add_argument("--steps", type=int, default=800)
    options.add_argument("--preset", default="small")
    options.add_argument(
        "--only", nargs="+", default=["latency", "agreement", "longest", "confused"]
    )
    args = options.parse_args()
    apps = {}
    for n_tools, steps in (args.tools, args.steps), (10, min(args.steps, 120)):
        path = Path("training", f"large-{n_tools}-{args.names}-{args.preset}-{steps}")
        apps[path] = application(n_tools, args.names)
        if not (path / "model").exists():  # in a process of its own, for its peak of memory
            job = get_context("spawn").Process(
                target=train, args=(apps[path], args.preset, steps, path)
            )
            job.start()
            job.join()
    parsers = [(tools, load(path)) for path, tools in apps.items()]
    if "latency" in args.only:
        latency(parsers)
    for measure in agreement, longest, confused:
        if measure.__name__ in args.only:
            measure(*parsers[0])


if __name__ == "__main__":
    main()
