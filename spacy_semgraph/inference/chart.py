"""From the scores of a sentence to a decoding problem, and from its solution to a program."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..grammar import Order, Param, Signature
from ..graph import Anchor, Term
from ..values import Sentence
from .decoding import ROOT, Candidates, Choice, TreeProblem
from .inventory import Inventory
from .readings import Readings, list_readings
from .scores import Scores


class Chart:
    """The candidates of one sentence: each variant on each position, with each of its readings."""

    def __init__(self, scores: Scores, sentence: Sentence, inventory: Inventory) -> None:
        self._sentence = sentence
        self._inventory = inventory
        self._readings: dict[int, Readings] = {}
        rules, k, n = inventory.rules, inventory.n_positions, len(scores.concepts)
        plain = np.flatnonzero(rules.tag_slots[rules.variant_tags] < 0)
        nothing = np.zeros(n * len(plain), dtype=np.int64)
        parts = [
            (
                np.arange(n).repeat(len(plain)),
                np.tile(plain, n),
                0.0 * nothing,
                nothing,
                nothing,
                nothing,
            )
        ]
        known: dict[tuple[str, Param], Readings] = {}
        names = list(rules.slots)
        for index, variant in enumerate(rules.variants):
            if variant.literal is None:
                continue
            key = names[rules.tag_slots[variant.tag]], variant.literal
            if key not in known:
                known[key] = list_readings(scores, sentence, inventory, *key)
            found = self._readings[index] = known[key]
            usable = (found.anywhere[:, None] | (np.arange(k) == 0)) & (found.scores > -np.inf)[
                :, None
            ]
            rows, offsets = np.nonzero(usable)
            starts = found.firsts[rows]
            ends = np.where(found.exclusive[rows], found.lasts[rows] + 1, starts)
            positions = found.words[rows] * k + offsets
            parts.append(
                (positions, np.full(len(rows), index), found.scores[rows], starts, ends, rows)
            )
        positions, variants, weights, starts, ends, self._rows = map(
            np.concatenate, zip(*parts, strict=True)
        )
        weights += scores.concepts[positions, rules.variant_tags[variants]]
        candidates = Candidates(positions, variants, weights, starts, ends)
        self.problem = TreeProblem(rules.valency, candidates, scores.arcs)

    def program(self, tree: Sequence[Choice]) -> Term:
        """The program that a well-formed tree stands for, with its anchors."""
        children = defaultdict(list)
        for choice in tree:
            children[choice.head].append(choice)
        return self._inventory.grammar.wrap(self._term(children[ROOT][0].candidate, children))

    def _term(self, candidate: int, children: dict[int, list[Choice]]) -> Term:
        position = int(self.problem.candidates.positions[candidate])
        index = int(self.problem.candidates.variants[candidate])
        variant = self._inventory.rules.variants[index]
        word = position // self._inventory.n_positions
        anchor = self._sentence.anchor((word, word))
        args: dict[int, list[Term]] = defaultdict(list)
        if variant.literal is not None:
            found, row = self._readings[index], self._rows[candidate]
            anchor = self._sentence.anchor((found.firsts[row], found.lasts[row]))
            args[0].append(replace(found.value(row), anchor=anchor))
        if variant.signature is None:
            return args[0][0]
        for child in children[position]:
            args[variant.params[child.role]].append(self._term(child.candidate, children))
        return self._call(variant.signature, args, anchor)

    def _call(self, signature: Signature, args: dict[int, list[Term]], anchor: Anchor) -> Term:
        order = self._inventory.orders.get(signature.name, Order())
        groups = []
        for index, param in enumerate(signature.params):
            if not args[index] and param.default is not None:
                args[index].append(_anchored(param.default, anchor))
            groups.append([replace(arg, keyword=param.keyword) for arg in order.sort(args[index])])
        if signature.name in self._inventory.interleaved:
            repeated = slice(signature.n_fixed, signature.n_positional)
            groups[repeated] = [order.sort(arg for group in groups[repeated] for arg in group)]
        ordered = tuple(arg for group in groups for arg in group)
        return Term(signature.kind, signature.name, ordered, None, signature.unordered, anchor)


def _anchored(term: Term, anchor: Anchor) -> Term:
    return replace(term, args=tuple(_anchored(arg, anchor) for arg in term.args), anchor=anchor)
