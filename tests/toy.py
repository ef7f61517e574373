"""A small model-written language, and a network small enough to learn it in seconds."""

import itertools
import random

import spacy

from spacy_semgraph import make_example

DEVICES = ["lamp", "desk lamp", "fan", "kitchen light", "heater", "radio", "porch light", "tv"]
NAMES = ["morning", "late dinner", "focus", "rainy day", "party", "quiet time"]
KINDS = [("activate", "scene"), ("play", "playlist")]
NUMBERS = {"5": 5, "ten": 10, "20": 20, "forty five": 45, "3": 3, "sixty": 60}

PAIRS = [
    *((f"{verb} the {d}", f"switch(device='{d}', on={on})")
      for verb, on in [("turn on", True), ("start", True), ("turn off", False), ("stop", False)]
      for d in DEVICES),
    *((f"dim the {d} to {words}", f"dim(device='{d}', level={n})")
      for d, (words, n) in zip(DEVICES * 2, itertools.cycle(NUMBERS.items()))),
    *((f"{start} for {words} minutes", f"set_timer(minutes={n})")
      for start in ("set a timer", "i need a timer") for words, n in NUMBERS.items()),
    *((f"put on {name}", f"{function}({slot}='{name}')")
      for name, (function, slot) in zip(NAMES, itertools.cycle(KINDS))),
    *((f"put on the {name} scene", f"activate(scene='{name}')") for name in NAMES),
    *((f"put on the {name} playlist", f"play(playlist='{name}')") for name in NAMES),
    *((text, "unlock(door())") for text in ["unlock the door", "open the door", "let me in"]),
    *((text, "lock(door())") for text in ["lock the door", "secure the door", "don't let them in"]),
]  # fmt: skip

EMBED = {
    "@architectures": "spacy.MultiHashEmbed.v2",
    "width": 32,
    "attrs": ["NORM", "SHAPE"],
    "rows": [200, 20],
    "include_static_vectors": False,
}
ENCODE = {
    "@architectures": "spacy-semgraph.BiLSTMEncoder.v1",
    "width": 32,
    "depth": 1,
    "dropout": 0.0,
}
TOK2VEC = {"@architectures": "spacy.Tok2Vec.v2", "embed": EMBED, "encode": ENCODE}

# The same network for `spacy semgraph train`.
FLAGS = [
    *("--preset", "bilstm"),
    *("--components.semgraph.model.hidden_width", "32"),
    *("--components.semgraph.model.tok2vec.embed.width", "32"),
    *("--components.semgraph.model.tok2vec.embed.rows", "[200,50,50,20]"),
    *("--components.semgraph.model.tok2vec.encode.width", "32"),
    *("--components.semgraph.model.tok2vec.encode.depth", "1"),
    *("--components.semgraph.model.tok2vec.encode.dropout", "0.0"),
    *("--training.optimizer.learn_rate", "0.015"),
]


def config(tok2vec=TOK2VEC, **settings):
    model = {"@architectures": "spacy-semgraph.Parser.v1", "tok2vec": tok2vec, "hidden_width": 32}
    return {"model": model, **settings}


def fit(nlp, examples, steps, optimizer=None, **options):
    optimizer = optimizer or nlp.initialize(lambda: examples)
    rng = random.Random(0)
    for step in range(steps):
        optimizer.learn_rate = 0.015 * (1 - step / steps)
        nlp.update(rng.sample(examples, min(12, len(examples))), sgd=optimizer, **options)
    return nlp


def train(pairs=PAIRS, steps=200, nlp=None, initialize=None, **settings):
    spacy.util.fix_random_seed(0)
    nlp = nlp or spacy.blank("en")
    nlp.add_pipe("semgraph", config=config(**settings))
    nlp.config["initialize"]["components"]["semgraph"] = initialize or {}
    return fit(nlp, [make_example(nlp, *pair) for pair in pairs], steps)


def write_pairs(path, pairs=PAIRS):
    path.write_text("".join(f"{text}\t{program}\n" for text, program in pairs), "utf-8")
    return path
