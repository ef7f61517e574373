"""From the scores of a sentence to a decoding problem, and from its solution to a program."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..grammar import Order, Param, Signature
from ..graph import Term
from ..values import Sentence, Span
from .decoding import ROOT, Candidates, Choice, Meanings, TreeProblem
from .hints import with_hints
from .inventory import Inventory
from .readings import Readings, Source
from .request import Request
from .rules import Tag, Variant
from .scores import Scores, log_sum_exp


class Filling(NamedTuple):
    """The value of a candidate."""

    slot: str
    span: Span
    value: Term
    source: Source


class Chart:
    """The candidates of one sentence: each variant on each position, with each of its readings."""

    def __init__(
        self, scores: Scores, sentence: Sentence, inventory: Inventory, request: Request
    ) -> None:
        self.sentence, self._inventory, self._request = sentence, inventory, request
        self.names = names = request.names.matches(sentence)
        overridden = {(match.slot, match.span) for match in names if match.exact}
        stored = inventory.catalog.matches(sentence)
        matches = names + [m for m in stored if (m.slot, m.span) not in overridden]
        self.scores = scores = with_hints(scores, sentence, inventory, matches, names=names)
        rules, k, n = inventory.rules, inventory.n_positions, len(scores.concepts)
        allowed = [i for i, v in enumerate(rules.variants) if not _uses(v, request.exclude)]
        plain = np.array([i for i in allowed if rules.variants[i].literal is None], dtype=np.int64)
        positions, variants = np.arange(n).repeat(len(plain)), np.tile(plain, n)
        zeros = np.zeros_like(positions)
        parts = [(positions, variants, zeros.astype(float), zeros, zeros, zeros, zeros)]
        self._readings: dict[int, Readings] = {}
        known: dict[tuple[str, Param], Readings] = {}
        slots = list(rules.slots)
        for index in allowed:
            variant = rules.variants[index]
            if variant.literal is None:
                continue
            key = slots[rules.tag_slots[variant.tag]], variant.literal
            if key not in known:
                known[key] = Readings(scores, sentence, inventory, *key, matches, names)
            found = self._readings[index] = known[key]
            usable = found.anywhere[:, None] | (np.arange(k) == 0)
            rows, offsets = np.nonzero(usable & (found.scores > -np.inf)[:, None])
            positions, variants = found.words[rows] * k + offsets, np.full(len(rows), index)
            starts = found.firsts[rows]
            ends = np.where(found.exclusive[rows], found.lasts[rows] + 1, starts)
            parts.append(
                (positions, variants, found.scores[rows], starts, ends, rows, found.sources[rows])
            )
        *columns, self._rows, self._sources = map(np.concatenate, zip(*parts, strict=True))
        candidates = Candidates(*columns)
        self.tags = rules.variant_tags[candidates.variants]
        candidates.scores[:] += scores.concepts[candidates.positions, self.tags]
        exclusive = [not slot.shared for slot in inventory.slots.by_name.values()]
        prices = scores.inside[:, exclusive].max(axis=1, initial=0)
        self.problem = TreeProblem(rules.valency, candidates, scores.arcs, prices)

    def complete_problem(self) -> TreeProblem:
        """The problem in which no value may be missing."""
        candidates = self.problem.candidates
        scores = np.where(self._sources == Source.NOWHERE, -np.inf, candidates.scores)
        return replace(self.problem, candidates=candidates._replace(scores=scores))

    def tag(self, candidate: int) -> Tag:
        return list(self._inventory.rules.tags)[self.tags[candidate]]

    def filling(self, candidate: int) -> Filling | None:
        found = self._readings.get(int(self.problem.candidates.variants[candidate]))
        if found is None:
            return None
        row = self._rows[candidate]
        span = int(found.firsts[row]), int(found.lasts[row])
        value, source = found.value(row), Source(found.sources[row])
        typed = [m for m in self.names if (m.slot, m.span) == (found.slot, span)]
        if found.slot in self._request.closed and not (typed and source is Source.CATALOG):
            # A code, or an entry of the stored catalog, goes through the call's catalog too.
            entry = self._request.names.look_up(found.slot, value.name)
            named = entry and self._inventory.entry_value(found.slot, found.literal, *entry)
            if named:
                value, source = named, Source.CATALOG
            elif source is not Source.NOWHERE:
                source = Source.UNLISTED
        return Filling(found.slot, span, value, source)

    def words(self, candidate: int) -> range:
        """The words that a candidate stands on."""
        if filling := self.filling(candidate):
            return range(filling.span[0], filling.span[1] + 1)
        word = int(self.problem.candidates.positions[candidate]) // self._inventory.n_positions
        return range(word, word + 1)

    def meanings(self) -> Meanings:
        def of_node(candidate: int) -> tuple[int, Term | None]:
            filling = self.filling(candidate)
            return int(self.tags[candidate]), filling and filling.value

        return Meanings(self.program, of_node)

    def value_doubts(self, chosen: np.ndarray) -> np.ndarray:
        """The surprise of each candidate's value, and of its words being in its slot."""
        inside, doubts = self.scores.inside, np.zeros(len(chosen))
        surprises = np.logaddexp(0, log_sum_exp(inside)) - inside
        for i, candidate in enumerate(chosen):
            _, variant, _, start, end = (column[candidate] for column in self.problem.candidates)
            if variant in self._readings:
                doubts[i] = self._readings[variant].doubts[self._rows[candidate]]
                if self._sources[candidate] == Source.SPAN:
                    slot = self._inventory.rules.tag_slots[self.tags[candidate]]
                    doubts[i] += surprises[start:end, slot].sum()
        return doubts

    def program(self, tree: Sequence[Choice], confidences: Sequence[float] = ()) -> Term:
        """The program that a well-formed tree stands for, with its anchors."""
        children = defaultdict(list)
        for choice in sorted(tree, key=lambda c: self.problem.candidates.positions[c.candidate]):
            children[choice.head].append(choice)
        sureness = dict(zip(tree, confidences, strict=False))

        def build(choice: Choice) -> Term:
            position, index, *_ = (column[choice.candidate] for column in self.problem.candidates)
            variant, words = self._inventory.rules.variants[index], self.words(choice.candidate)
            marks: dict[str, Any] = {
                "anchor": self.sentence.anchor((words[0], words[-1])),
                "confidence": sureness.get(choice),
            }
            args: dict[int, list[Term]] = defaultdict(list)
            if filling := self.filling(choice.candidate):
                args[0].append(_marked(filling.value, marks))
            if variant.signature is None:
                return args[0][0]
            for child in children[position]:
                args[variant.params[child.role]].append(build(child))
            for i, param in enumerate(variant.signature.params):
                if not args[i] and param.default is not None:
                    args[i].append(_marked(param.default, marks))
            return replace(self._call(variant.signature, args), **marks)

        return self._inventory.grammar.wrap(build(children[ROOT][0]))

    def _call(self, signature: Signature, args: dict[int, list[Term]]) -> Term:
        order = self._inventory.orders.get(signature.name, Order())
        groups = [
            [replace(arg, keyword=param.keyword) for arg in order.sort(args[index])]
            for index, param in enumerate(signature.params)
        ]
        if signature.name in self._inventory.interleaved:
            repeated = slice(signature.n_fixed, signature.n_positional)
            groups[repeated] = [order.sort(arg for group in groups[repeated] for arg in group)]
        ordered = tuple(arg for group in groups for arg in group)
        return Term(signature.kind, signature.name, ordered, unordered=signature.unordered)


def _uses(variant: Variant, concepts: frozenset[str]) -> bool:
    """Whether a variant is one of these concepts, or may bring one in as a default."""
    if variant.signature is None or not concepts:
        return False
    defaults = (param.default for param in variant.signature.params if param.default)
    names = {term.name for default in defaults for term in default.walk() if not term.is_leaf}
    return not concepts.isdisjoint({variant.signature.name, *names})


def _marked(term: Term, marks: dict[str, Any]) -> Term:
    return replace(term, args=tuple(_marked(arg, marks) for arg in term.args), **marks)
