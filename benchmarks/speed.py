"""Each figure is a ratio of two things that are timed in turn, on real scores.

    python benchmarks/speed.py [MEASURE]...

Needs geoquery-iid, geoquery-length and cogs-gen trained, and an idle machine. The first run of
`generation` fine-tunes t5-small for up to 60 minutes.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress

import full_program
import spacy
import torch
from common import load, parse, rows, share
from timing import in_turn, peak_mb, ratio
from transformers import AutoModel, AutoTokenizer

from spacy_semgraph import ProgramError, SemGraph
from spacy_semgraph.model.linear import cpu_has_bfloat16
from spacy_semgraph.parsers.graph.decoders import decode_supertags
from spacy_semgraph.parsers.tree.decoding.decoders import decode_cascade, decode_scip
from spacy_semgraph.pipeline.encoding import batch_by_length
from spacy_semgraph.pipeline.pairs import to_example
from spacy_semgraph.training.loop import create_batcher

MODEL, ENCODER = "geoquery-iid", "sentence-transformers/all-MiniLM-L6-v2"
PRECISION = "components.semgraph.model.tok2vec.precision"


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


def same_optima(ours: list[float], theirs: list[float | None]) -> None:
    same = [abs(a - b) < 1e-3 for a, b in zip(ours, theirs, strict=True) if b is not None]
    print(f"  finished {len(same)} of {len(ours)}; same optimum {share(same)}")


def thesis_program() -> None:
    k = load(MODEL).get_pipe("semgraph").formalism.n_positions
    sample = problems(MODEL, random.Random(0).sample(texts(), 30))
    things = {
        "cascade": lambda problem: decode_cascade(problem, 60).score,
        "thesis": lambda problem: full_program.solve(problem, 60),
    }
    items = [full_program.as_in_the_thesis(problem, k) for problem in sample]
    times, results = in_turn(things, items, warm=1)
    same_optima(*results.values())
    ratio("The thesis's program over the cascade", times, "thesis", "cascade")


def tree_decoders() -> None:
    things = {
        "cascade": lambda problem: decode_cascade(problem, 60).score,
        "scip": lambda problem: decode_scip(problem, 60).score,
    }
    for name in (MODEL, "geoquery-length"):
        times, results = in_turn(things, problems(name, texts(name)), warm=20)
        same_optima(*results.values())
        ratio(f"SCIP over the cascade, {name}", times, "scip", "cascade")


def supertag_decoders() -> None:
    sample = problems("cogs-gen", random.Random(0).sample(texts("cogs-gen"), 500))
    things = {
        "ours": lambda problem: decode_supertags(problem, 60),
        "scip": lambda problem: decode_supertags(problem, 60, shortcuts=False),
    }
    times, results = in_turn(things, sample, warm=20)
    arcs = ([found and set(found.links) for found in own] for own in results.values())
    print(f"  same arcs {share([a == b for a, b in zip(*arcs, strict=True)])}")
    ratio("SCIP on every sentence over ours", times, "scip", "ours")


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


def parsing() -> None:
    nlp, sentences = load(MODEL), texts()
    list(nlp.pipe(sentences))
    print(f"  peak memory of the parser alone: {peak_mb()} MB")
    bare = bare_encoder()
    things = {"ours": lambda own: list(nlp.pipe(own)), "bare": bare}
    times, _ = in_turn(things, [sentences], rounds=8, warm=1)
    ratio(f"Throughput over the bare encoder's, {len(sentences)} rows", times, "bare", "ours")
    times, _ = in_turn({"ours": nlp, "bare": lambda text: bare([text])}, sentences, warm=280)
    ratio("Latency over the bare encoder's", times, "ours", "bare")


def generation() -> None:
    import t5

    nlp, generate, test = load(MODEL), t5.load(MODEL), rows(MODEL, "test")
    things = {"ours": lambda own: list(nlp.pipe(own)), "t5": generate}
    times, results = in_turn(things, [texts()], rounds=2, warm=1)
    right = [False] * len(test)
    for i, program in enumerate(results["t5"][0]):
        with suppress(ProgramError):
            right[i] = SemGraph.from_funql(program) == test[i].graph
    print(f"  exact match: t5 {share(right)}, ours {share([o.right for o in parse(nlp, test)])}")
    ratio("Throughput over t5-small's", times, "t5", "ours")
    sample = random.Random(0).sample(texts(), 100)
    times, _ = in_turn({"ours": nlp, "t5": lambda text: generate([text])}, sample, warm=20)
    ratio("t5-small's latency over ours", times, "t5", "ours")


def serving() -> None:
    path, test = f"training/{MODEL}/model-best", rows(MODEL, "test")
    cheaper = ["int8", *["bfloat16"] * cpu_has_bfloat16()]
    models = {name: spacy.load(path, config={PRECISION: name}) for name in (*cheaper, "float32")}
    docs = [models["int8"].make_doc(text) for text in texts()]
    batches = [[docs[i] for i in own] for own in batch_by_length(list(map(len, docs)))]
    layers = {n: nlp.get_pipe("semgraph").model.get_ref("tok2vec") for n, nlp in models.items()}
    encoders = {name: lambda own, f=f: len(f.predict(own)) for name, f in layers.items()}
    pipes = {name: lambda own, nlp=nlp: list(nlp.pipe(own)) for name, nlp in models.items()}
    timed = {
        "The encoder in batches": in_turn(encoders, batches, 8, warm=99)[0],
        "nlp.pipe": in_turn(pipes | {"bare": bare_encoder()}, [texts()], 5, warm=1)[0],
        "nlp(text)": in_turn(models, texts(), warm=280)[0],
    }
    for name in cheaper:
        for label, times in timed.items():
            ratio(f"{label}, float32 over {name}", times, "float32", name)
        ratio(f"Throughput in {name} over the bare encoder's", timed["nlp.pipe"], "bare", name)
    for name, nlp in models.items():
        print(f"  exact match, {name}: {share([o.right for o in parse(nlp, test)])}")


def training() -> None:
    """The bare encoder has the same rows, but not the longer ones that recombination makes."""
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
    ratio("Training throughput over the bare encoder's", times, "bare", "ours")
    if cpu_has_bfloat16():
        ratio("The same over its autocast to bfloat16", times, "bare in bfloat16", "ours")


def start_up() -> None:
    def seconds(setup: str, timed: str, **env: str) -> float:
        code = f"import time; {setup}; t = time.perf_counter(); {timed}; "
        command = [sys.executable, "-c", code + "print(time.perf_counter() - t)"]
        return float(subprocess.check_output(command, env=os.environ | env))

    others = "import spacy, spacy_transformers"
    loaded = f"{others}, spacy_semgraph"
    blank = [[seconds(s, "spacy.blank('en')") for s in (others, loaded)] for _ in range(3)]
    added = statistics.median(cold - warm for cold, warm in blank)
    print(f"Added to spacy.blank by this plugin, beyond spacy-transformers: {added:.3f} s")
    setup = f"import spacy; nlp = spacy.load('training/{MODEL}/model-best')"
    with tempfile.TemporaryDirectory() as folder:
        for label in ("not yet compiled", "cached"):
            first = seconds(setup, f"nlp({texts()[0]!r})", NUMBA_CACHE_DIR=folder)
            print(f"First parse, kernels {label}: {first:.2f} s")


MEASURES = [
    *(thesis_program, tree_decoders, supertag_decoders, parsing, generation),
    *(serving, training, start_up),
]

if __name__ == "__main__":
    by_name = {measure.__name__: measure for measure in MEASURES}
    if unknown := set(sys.argv[1:]) - by_name.keys():
        sys.exit(f"No measure is named {', '.join(unknown)}. Choose among: {', '.join(by_name)}.")
    if len(sys.argv) == 2:
        by_name[sys.argv[1]]()
    else:  # a process each, so that peak memory is each one's own
        for name in sys.argv[1:] or by_name:
            subprocess.run([sys.executable, __file__, name], check=True)
