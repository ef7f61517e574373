"""A small model-written language of general graphs, in the notation of COGS."""

import itertools

NOUNS = ["robot", "pilot", "llama", "wizard", "tiger"]
VERBS = {"pushed": "push", "kicked": "kick", "lifted": "lift", "saw": "see", "greeted": "greet"}


def transitive(subject, verb, lemma, thing):
    return (
        f"The {subject} {verb} a {thing} .",
        f"* {subject} ( x _ 1 ) ; {lemma} . agent ( x _ 2 , x _ 1 ) AND "
        f"{lemma} . theme ( x _ 2 , x _ 4 ) AND {thing} ( x _ 4 )",
    )


def control(name, lemma):
    return (
        f"{name} tried to {lemma} .",
        f"try . agent ( x _ 1 , {name} ) AND try . xcomp ( x _ 1 , x _ 3 ) AND "
        f"{lemma} . agent ( x _ 3 , {name} )",
    )


PAIRS = [
    *(
        transitive(a, *verb, b)
        for (a, b), verb in zip(itertools.permutations(NOUNS, 2), itertools.cycle(VERBS.items()))
    ),
    *(control(name, lemma) for name in ["Ada", "Bruno", "Chen"] for lemma in VERBS.values()),
]
