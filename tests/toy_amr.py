"""A small model-written language in the manner of AMR, whose verbs have many sets of roles."""

import random

NAMES = {
    "city": ["Oslo", "Port Louis", "Lima", "San Luis Potosi", "New Haven", "Quito"],
    "person": ["Ada", "Bruno Diaz", "Chen", "Mary Ann Evans", "Ines Soto", "Omar"],
}
VERBS = {"city": ("visit", "visit-01"), "person": ("call", "call-02")}
MODIFIERS = {
    "today": ":time (t / today)",
    "slowly": ":manner (s / slow)",
    "again": ":mod (a / again)",
    "here": ":location (h / here)",
    "twenty five times": ":frequency 25",
    "three times": ":frequency 3",
    "please": ":polite +",
}


def command(kind, name, *modifiers, value=None):
    word, concept = VERBS[kind]
    parts = " ".join(f':op{n} "{part}"' for n, part in enumerate((value or name).split(), 1))
    return (
        " ".join([word, name, *modifiers]),
        f"(v / {concept} :mode imperative :ARG0 (y / you) "
        f":ARG1 (x / {kind} :name (n / name {parts})) {' '.join(map(MODIFIERS.get, modifiers))})",
    )


def _modifiers(rng):
    left_out = rng.choice(["twenty five times", "three times"])
    return [words for words in MODIFIERS if words != left_out and rng.random() < 0.45]


def _name(rng):
    letters = ["BDFGKLMNPRST", "aeiou", "lmnrst", "aeiou", "nrsz"]
    return " ".join("".join(map(rng.choice, letters)) for _ in range(rng.randint(1, 3)))


_RANDOM = random.Random(0)
_NAMED = [(kind, name) for kind in NAMES for name in NAMES[kind]]
PAIRS = [
    *(command(*named, *_modifiers(_RANDOM)) for named in _NAMED * 4),
    *(command(kind, _name(_RANDOM), *_modifiers(_RANDOM)[:1]) for kind, _ in _NAMED * 5),
    *(command(kind, _name(_RANDOM)) for kind, _ in _NAMED * 2),
]
