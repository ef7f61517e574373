"""Each figure is a ratio of two things that are timed in turn, on real scores.

    python benchmarks/speed.py [MEASURE]...

Needs the models that the project's `benchmark` command trains, and an idle machine. The first run
of `generation` fine-tunes t5-small for up to 60 minutes.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable

import full_program
import spacy
import torch
from common import Table, load, main, parse, rows, share
from spacy.language import Language
from timing import HEAD, figure, in_turn, peak_mb, ratio
from transformers import AutoModel, AutoTokenizer

from spacy_semgraph.model.linear import cpu_has_bfloat16
from spacy_semgraph.parsers.graph.decoders import decode_supertags
from spacy_semgraph.parsers.tree.decoding.decoders import decode_cascade, decode_scip
from spacy_semgraph.pipeline.encoding import batch_by_length
from spacy_semgraph.pipeline.pairs import to_example
from spacy_semgraph.training.loop import create_batcher

MODEL, ENCODER = "geoquery-iid", "sentence-transformers/all-MiniLM-L6-v2"
PRECISION = "components.semgraph.model.tok2vec.precision"
PRECISIONS = ("float32", "int8", *["bfloat16"] * cpu_has_bfloat16())
SUITE = ("jobs-iid", "nlmaps-iid", "overnight-calendar", "overnight-housing", "mtop-en")


def texts(name: str = MODEL) -> list[str]:
    return [row.text for row in rows(name, "test")]


def problems(name: str, sample: list[str]) -> list:
    """What the decoder is first given for each of these sentences."""
    nlp, found = load(name), []
    parser = nlp.get_pipe("semgraph")
    decode = parser.methods.decoder

    def record(problem, seconds):
        seen.append(problem)
        return decode(problem, seconds)

    parser._methods[parser.formalism.name] = parser.methods._replace(decoder=record)
    for text in sample:
        seen = []
        nlp(text)
        found += seen[:1]
    return found


def same_optima(ours: list[float], theirs: list[float | None]) -> Table:
    same = [abs(a - b) < 1e-3 for a, b in zip(ours, theirs, strict=True) if b is not None]
    yield ["Solved by the first within 60 s", f"{len(same)} of {len(ours)}"]
    yield ["Of those, with the same optimum", share(same)]


def thesis_program() -> Table:
    yield HEAD
    k = load(MODEL).get_pipe("semgraph").formalism.n_positions
    sample = problems(MODEL, random.Random(0).sample(texts(), 30))
    things = {
        "ours": lambda problem: decode_cascade(problem, 60).score,
        "the thesis's program": lambda problem: full_program.solve(problem, 60),
    }
    items = [full_program.as_in_the_thesis(problem, k) for problem in sample]
    times, results = in_turn(things, items, warm=1)
    yield ratio("GeoQuery `iid`", times, "the thesis's program", "ours")
    yield from same_optima(*results.values())


def tree_decoders() -> Table:
    yield HEAD
    things = {
        "ours": lambda problem: decode_cascade(problem, 60).score,
        "SCIP": lambda problem: decode_scip(problem, 60).score,
    }
    for name in (MODEL, "geoquery-length"):
        times, results = in_turn(things, problems(name, texts(name)), warm=20)
        yield ratio(f"`{name}`", times, "SCIP", "ours")
        yield from same_optima(*results.values())


def supertag_decoders() -> Table:
    yield HEAD
    sample = problems("cogs-gen", random.Random(0).sample(texts("cogs-gen"), 500))
    things = {
        "ours": lambda problem: decode_supertags(problem, 60),
        "SCIP": lambda problem: decode_supertags(problem, 60, shortcuts=False),
    }
    times, results = in_turn(things, sample, warm=20)
    arcs = ([found and set(found.links) for found in own] for own in results.values())
    yield ratio("500 sentences of COGS", times, "SCIP", "ours")
    yield ["With the same arcs", share([a == b for a, b in zip(*arcs, strict=True)])]


def bare_encoder() -> Callable[[list[str]], None]:
    """Hugging Face's tokenizer and model, in the batches that the parser makes."""
    tokenizer, model = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    size = load(MODEL).batch_size

    def encode(sentences: list[str]) -> None:
        for chunk in spacy.util.minibatch(sentences, size):
            for batch in batch_by_length([len(text.split()) for text in chunk]):
                with torch.inference_mode():
                    model(**tokenizer([chunk[i] for i in batch], padding=True, return_tensors="pt"))

    return encode


def piped(nlp: Language) -> Callable[[list[str]], int]:
    """The docs are let go, as the baselines' outputs are."""
    return lambda sentences: sum(1 for _ in nlp.pipe(sentences))


def parsing() -> Table:
    yield HEAD
    nlp, sentences = load(MODEL), texts()
    list(nlp.pipe(sentences))
    peak, bare = peak_mb(), bare_encoder()
    times, _ = in_turn({"ours": piped(nlp), "bare": bare}, [sentences], rounds=8, warm=1)
    yield ratio(f"`nlp.pipe` on {len(sentences)} sentences", times, "bare", "ours")
    times, _ = in_turn({"ours": nlp, "bare": lambda text: bare([text])}, sentences, 3, warm=280)
    yield ratio("`nlp(text)`", times, "ours", "bare")
    yield ["Peak memory of the parser alone", f"{peak} MB"]


def generation() -> Table:
    """On Jobs, for which the results page has the accuracy of both."""
    import t5

    yield HEAD
    nlp, generate, sentences = load("jobs-iid"), t5.load("jobs-iid"), texts("jobs-iid")
    times, _ = in_turn({"ours": piped(nlp), "t5": generate}, [sentences], rounds=3, warm=1)
    yield ratio(f"{len(sentences)} sentences in batches", times, "t5", "ours")
    times, _ = in_turn({"ours": nlp, "t5": lambda text: generate([text])}, sentences, warm=20)
    yield ratio("One sentence", times, "t5", "ours")


def in_precision(name: str, precision: str) -> Language:
    return spacy.load(f"training/{name}/model-best", config={PRECISION: precision})


def serving() -> Table:
    models, bare = {name: in_precision(MODEL, name) for name in PRECISIONS}, bare_encoder()
    pipes = {name: piped(nlp) for name, nlp in models.items()}
    batches, _ = in_turn(pipes | {"bare": bare}, [texts()], 6, warm=1)
    alone, _ = in_turn(models | {"bare": lambda text: bare([text])}, texts(), warm=50)
    yield ["", "`nlp.pipe`, ms a sentence", "Of the bare encoder's throughput", "`nlp(text)`, p50"]
    for name, own in batches.items():
        gain = batches["bare"].sum() / own.sum()
        numbers = 1e3 * own.mean() / len(texts()), gain, 1e3 * statistics.median(alone[name])
        yield [name, *map(figure, numbers)]


def precisions() -> Table:
    yield ["Exact match", *PRECISIONS]
    marks: dict[str, list[float]] = {name: [] for name in PRECISIONS}
    for run in SUITE:
        for name, own in marks.items():
            outcomes = parse(in_precision(run, name), rows(run, "test"))
            own.append(100 * statistics.mean(outcome.right for outcome in outcomes))
        yield [f"`{run}`", *(f"{own[-1]:.1f}" for own in marks.values())]
    yield ["Mean", *(f"{statistics.mean(own):.1f}" for own in marks.values())]


def training() -> Table:
    """The bare encoder has the same rows, but not the longer ones that recombination makes."""
    yield HEAD
    nlp, tokenizer = load(MODEL), AutoTokenizer.from_pretrained(ENCODER)
    examples = [to_example(nlp, row) for row in rows(MODEL, "train")]
    batches = list(create_batcher(16, 6)(random.Random(0).sample(examples, len(examples))))
    model = AutoModel.from_pretrained(ENCODER, attention_probs_dropout_prob=0.0).train()  # as ours
    optimizer = nlp.resume_training()
    optimizer.learn_rate = 1e-5
    model.get_input_embeddings().requires_grad_(False)
    adam = torch.optim.AdamW([w for w in model.parameters() if w.requires_grad], 1e-6, fused=True)

    def bare(batch: list, half: bool) -> None:
        inputs = tokenizer([eg.text for eg in batch], padding=True, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16, enabled=half):
            hidden = model(**inputs).last_hidden_state
        hidden.float().square().mean().backward()
        adam.step()
        adam.zero_grad()

    things = {
        "ours": lambda batch: nlp.update(batch, sgd=optimizer, drop=0.1),
        "bare": lambda batch: bare(batch, False),
    }
    if cpu_has_bfloat16():
        things["bare in bfloat16"] = lambda batch: bare(batch, True)
    for batch in batches * 2:  # recombination starts from each row's third visit
        things["ours"](batch)
    times, _ = in_turn(things, batches, warm=len(batches))
    yield from (ratio("A step of 16 rows", times, name, "ours") for name in list(things)[1:])


def start_up() -> Table:
    def seconds(setup: str, timed: str, **env: str) -> float:
        code = f"import time; {setup}; t = time.perf_counter(); {timed}; "
        command = [sys.executable, "-c", code + "print(time.perf_counter() - t)"]
        return float(subprocess.check_output(command, env=os.environ | env))

    others = "import spacy, spacy_transformers"
    loaded = f"{others}, spacy_semgraph"
    blank = [[seconds(s, "spacy.blank('en')") for s in (others, loaded)] for _ in range(3)]
    added = statistics.median(cold - warm for cold, warm in blank)
    yield ["Measure", "Seconds"]
    yield ["Added to `spacy.blank` by this plugin, beyond spacy-transformers", f"{added:.2f}"]
    setup = f"import spacy; nlp = spacy.load('training/{MODEL}/model-best')"
    warm_up, first = "nlp.get_pipe('semgraph').warm_up()", f"nlp({texts()[0]!r})"
    with tempfile.TemporaryDirectory() as folder:
        for label, before, timed in [
            ("`warm_up()`, with nothing compiled", setup, warm_up),
            ("`warm_up()` in a later process", setup, warm_up),
            ("The first parse after it", f"{setup}; {warm_up}", first),
        ]:
            yield [label, f"{seconds(before, timed, NUMBA_CACHE_DIR=folder):.2f}"]


if __name__ == "__main__":
    decoders = thesis_program, tree_decoders, supertag_decoders
    main(*decoders, parsing, generation, serving, precisions, training, start_up)
