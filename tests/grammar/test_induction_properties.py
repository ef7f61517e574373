"""Whatever the programs, an induced grammar accepts them and survives as text."""

import os
import random
import subprocess
import sys
from dataclasses import replace

import pytest

from spacy_semgraph.grammar import Grammar
from spacy_semgraph.program import CONTAINER_NAMES, MAX_DEPTH, Kind, Term

NAMES = [
    *("f", "g", "root", "wrap", "text", "number", "symbol", "version", "lexicon", "unordered"),
    *("IN:GET", "a:", "5:30", "12", "-1", "1e5", "1e", "a->b", "a-", ">", "a b", "it's", "`", "\\"),
    *("#", "[]", "{}", ";", "_", "", "a\nb", "\r", "\u2028", "\ufeff", "天気", "ßİ", "مدينة", "🙂"),
]
NUMBERS = ["1", "1.0", "-2", "+3", ".5", "5.", "007", "1e-3", "+12345678901234567891", "9" * 150]


def random_pairs(rng):
    names, words = rng.sample(NAMES, rng.randint(1, 5)), rng.sample(NAMES, rng.randint(1, 8))
    numbers, keywords = rng.sample(NUMBERS, rng.randint(1, 2)), rng.sample(NAMES, 2)
    free = {name: rng.choice([0, 0, 0.5, 1]) for name in names}

    def term(depth):
        kind = rng.choice([Kind.CALL] * 4 + [Kind.LIST, Kind.RECORD]) if depth else None
        if kind is None or rng.random() < 0.25:
            kind = rng.choice([Kind.STRING, Kind.SYMBOL, Kind.NUMBER])
            return Term(kind, rng.choice(numbers if kind is Kind.NUMBER else words))
        args = [] if kind is Kind.RECORD else [term(depth - 1) for _ in range(rng.randint(0, 3))]
        if kind is not Kind.LIST:
            args += [replace(term(depth - 1), keyword=k) for k in keywords if rng.random() < 0.3]
        name = CONTAINER_NAMES.get(kind) or rng.choice(names)
        return Term(kind, name, tuple(args), unordered=rng.random() < free.get(name, 0))

    def program():
        if rng.random() < 0.15:
            return Term(Kind.SEQUENCE, ";", tuple(term(1) for _ in range(rng.randint(2, 3))))
        return term(rng.randint(1, 3))

    # Rows come back many times, so that habits and defaults form.
    programs = [program() for _ in range(rng.choice([1, 2, 3, 8]))]
    if rng.random() < 0.2:
        programs = [Term(Kind.CALL, names[0], (body,)) for body in programs]
    spoken = rng.choice([0, 0.5, 1])
    return [
        (" ".join(t.name for t in body.walk() if rng.random() < spoken), body)
        for body in programs
        for _ in range(rng.choice([1, 1, 6, 31]))
    ]


@pytest.mark.parametrize("batch", range(4))
def test_the_stored_grammar_accepts_every_program(batch):
    for seed in range(batch * 50, batch * 50 + 50):
        pairs = random_pairs(random.Random(seed))
        induced = Grammar.induce(pairs)
        text = induced.to_text()
        stored = Grammar.from_text(text)
        assert stored.to_text() == text, seed
        assert (stored.signatures, stored.root) == (induced.signatures, induced.root), seed
        for program in {id(program): program for _, program in pairs}.values():
            stored.derive(program)


@pytest.mark.parametrize("copies", [1, 5])
def test_the_deepest_programs(copies):
    deep = Term(Kind.SYMBOL, "x")
    for level in range(MAX_DEPTH):
        deep = Term(Kind.CALL, f"f{level % 60}", (deep,))
    pairs = [("", deep), ("", Term(Kind.CALL, "other"))] * copies
    stored = Grammar.from_text(Grammar.induce(pairs).to_text())
    assert stored.derive(deep).signature.name == deep.name


def test_signatures_do_not_depend_on_hash_order():
    # A bare stand-in for the package spares each process the import of spaCy.
    script = f"""
import random, runpy, sys, types
package = sys.modules["spacy_semgraph"] = types.ModuleType("spacy_semgraph")
package.__path__ = {list(sys.modules["spacy_semgraph"].__path__)!r}
test = runpy.run_path({__file__!r})
for seed in range(20):
    print(ascii(test["Grammar"].induce(test["random_pairs"](random.Random(seed))).to_text()))
"""
    environment = {**os.environ, "PYTHONHASHSEED": "1"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    here = [ascii(Grammar.induce(random_pairs(random.Random(n))).to_text()) for n in range(20)]
    assert printed.splitlines() == here
