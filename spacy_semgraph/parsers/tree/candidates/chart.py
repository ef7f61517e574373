"""From the scores of a sentence to a decoding problem, and what each of its candidates means."""

import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....program import Kind
from ...confidence import Doubts
from ...request import Request
from ..decoding.problem import ROOT, Candidates, Choice, TreeProblem
from ..factors import Factors
from ..learned.inventory import Inventory
from ..learned.rules import Tag, Variant
from ..scores import Scores
from ..sequence.steps import Offer, Value
from .lexical_bias import LexicalBias
from .names import Filling, Names
from .narrowing import bound_left_out, concepts_left_out, narrow
from .priors import Steering
from .values import Source, ValueCandidates, most_for_values


class Chart:
    """The candidates of one sentence: each variant on each position, with each of its values.

    part: The part of the grammar that it has. Its problem goes by that part's numbers.
    left_out: The tags of the concepts that it lacks.
    outside: A score that no tree with one of those exceeds.
    spent: The seconds that count against its budget: those of building it, if it is narrowed,
        and of a search that ran out of time.
    """

    def __init__(self, factors: Factors | Scores, request: Request, inventory: Inventory) -> None:
        self.request, self.inventory, self._factors = request, inventory, factors
        self.sentence = sentence = request.sentence
        began = time.monotonic()
        self.names = Names(request, inventory)
        matches, names = self.names.matches, self.names.of_call
        biased = LexicalBias(factors, sentence, inventory, matches, names=names)
        steering = Steering(sentence, inventory)
        self._concepts = concepts = steering.concepts(biased.concepts)
        excluded = {i for name in request.exclude for i in inventory.rules.holders.get(name, ())}
        self.part = part = narrow(concepts, inventory, excluded)
        self._excluded = (
            [i for i, own in enumerate(part.numbers) if own in excluded] if excluded else []
        )
        table, k = part.table, inventory.n_positions
        plain, carrying = table.plain, table.carrying
        self.scores = scores = biased.scores(table.spanned, part.labels)
        self._values = found = ValueCandidates(scores, sentence, inventory, matches, names, table)
        openings = table.opening_of[carrying]
        usable = (found.scores[openings] > -np.inf)[:, :, None].repeat(k, axis=2)
        usable[table.exclusive[openings], : found.n_spans, 1:] = False
        found.seat_names(usable, openings, part.tags[carrying], factors.concepts)
        rows, columns, offsets = np.nonzero(usable)
        places, kinds = np.divmod(np.arange(len(concepts) * len(plain)), max(1, len(plain)))
        zeros, variants = np.zeros_like(places), plain[kinds]
        own = concepts[places, part.tags[variants]]
        prices = scores.inside[:, table.priced].max(axis=1, initial=0)
        candidates = Candidates(places, variants, own, zeros, zeros)
        self.problem = TreeProblem(
            part.valency, candidates, steering.arcs(scores.arcs, factors), prices
        )
        self._columns = self._numbers = zeros - 1  # of each candidate's value
        self._add(carrying[rows], columns, offsets)
        self._fillings: dict[tuple[int, str], Filling] = {}
        self._seats: dict[tuple[int, Value], np.ndarray] = {}
        self.left_out, self.outside, self.spent = frozenset[int](), -np.inf, 0.0
        if part is not inventory.whole:
            most = most_for_values(scores, sentence, prices, matches, names)
            self.left_out = frozenset(concepts_left_out(part, inventory).tolist())
            self.outside = bound_left_out(self.problem, part, inventory, concepts, most)
            self.spent = time.monotonic() - began

    def _add(self, variants: np.ndarray, columns: np.ndarray, offsets: np.ndarray) -> None:
        """Candidates with a value. offsets: Their positions within their words."""
        found, table = self._values, self.part.table
        openings = table.opening_of[variants]
        positions = found.words[columns] * self.inventory.n_positions + offsets
        scores = found.scores[openings, columns]
        scores += self._concepts[positions, self.part.tags[variants]]
        starts = found.firsts[openings, columns]
        exclusive = table.exclusive[openings] & ~found.is_code(openings, columns)
        ends = np.where(exclusive, found.lasts[openings, columns] + 1, starts)
        new = zip(self.problem.candidates, (positions, variants, scores, starts, ends), strict=True)
        self.problem = replace(self.problem, candidates=Candidates(*map(np.concatenate, new)))
        self.tags = self.part.tags[self.problem.candidates.variants]
        self._openings = table.opening_of[self.problem.candidates.variants]
        self._columns = np.append(self._columns, columns)
        self._numbers = np.append(self._numbers, found.numbers[openings, columns])

    def is_excluded(self, tree: Sequence[Choice]) -> bool:
        variants = self.problem.candidates.variants
        return any(variants[choice.candidate] in self._excluded for choice in tree)

    def allowed_problem(self) -> TreeProblem:
        """The problem in which no value may be missing, and no excluded concept used."""
        candidates = self.problem.candidates
        scores = candidates.scores.copy()
        valued = np.flatnonzero(self._openings >= 0)
        scores[
            valued[self._values.missing[self._openings[valued], self._columns[valued]]]
        ] = -np.inf
        scores[np.isin(candidates.variants, self._excluded)] = -np.inf
        return replace(self.problem, candidates=candidates._replace(scores=scores))

    def tag(self, candidate: int) -> Tag:
        return self.inventory.slot_table.tags[self.tags[candidate]]

    def variant(self, candidate: int) -> Variant:
        return self.part.variants[self.problem.candidates.variants[candidate]]

    def label(self, role: int) -> int:
        """By the whole grammar's numbers."""
        return int(self.part.labels[self.part.valency.labels[role]])

    def filling(self, candidate: int, scope: str = "") -> Filling | None:
        """scope: The ``function.parameter`` that it fills, if that has a catalog."""
        if self._openings[candidate] < 0:
            return None
        if (candidate, scope) not in self._fillings:
            self._fillings[candidate, scope] = self._fill(candidate, scope)
        return self._fillings[candidate, scope]

    def _fill(self, candidate: int, scope: str) -> Filling:
        found, opening, column = self._values, self._openings[candidate], self._columns[candidate]
        slot, literal = self.part.table.openings[opening]
        span = int(found.firsts[opening, column]), int(found.lasts[opening, column])
        own = self.names.settle(Filling(slot, span, *found.value(opening, column)), literal, scope)
        value, source = own.value, own.source
        if value.kind is Kind.SYMBOL and source is not Source.CODE and value not in literal.values:
            value = replace(value, copied=True)
        return own._replace(value=value)

    def words(self, candidate: int) -> range:
        """The words that a candidate stands on."""
        if filling := self.filling(candidate):
            return range(filling.span[0], filling.span[1] + 1)
        word = int(self.problem.candidates.positions[candidate]) // self.inventory.n_positions
        return range(word, word + 1)

    def meanings(self) -> np.ndarray:
        """A number for each candidate, which those share that have the same tag and value."""
        return np.asarray(self._numbers * len(self.inventory.rules.tags) + self.tags)

    def opening(self, candidate: int) -> int:
        """By the whole grammar's numbers, as ``offer`` takes it."""
        opening = self._openings[candidate] if candidate >= 0 else -1
        return int(self.part.table.numbers[opening]) if opening >= 0 else -1

    def value(self, candidate: int) -> Value:
        opening = int(self._openings[candidate])
        return (
            Value() if opening < 0 else self._values.named(opening, int(self._numbers[candidate]))
        )

    def offer(self, opening: int) -> Offer:
        return self._values.offer(int(self.part.table.numbers.searchsorted(opening)))

    def seats(self, variant: int, value: Value) -> np.ndarray:
        """The best candidate with this variant and this value on each position, or -1.

        A code that the first scorer has on few words or on none is first put on all.
        """
        if (variant, value) in self._seats:
            return self._seats[variant, value]
        if value.code >= 0:
            columns = self._values.add_code(self.part.table.opening_of[variant], value.code)
            columns, offsets = np.meshgrid(columns, range(self.inventory.n_positions))
            self._add(np.full(columns.size, variant), columns.ravel(), offsets.ravel())
        candidates, number = self.problem.candidates, value.number(len(self.sentence))
        found = np.flatnonzero((candidates.variants == variant) & (self._numbers == number))
        found = found[np.argsort(candidates.scores[found])]
        self._seats[variant, value] = seats = np.full(self.problem.n_positions, -1)
        seats[candidates.positions[found]] = found
        return seats

    def doubts(self, tree: Sequence[Choice]) -> Doubts:
        """The surprise of the tree under the network's softmaxes.

        A concept counts by how often the network expects it anywhere in the sentence, since
        doubt about its anchor is no doubt about the program.
        """
        from .kernels import add_surprises

        chosen, heads, roles = np.array(tree).T
        positions, labels = self.problem.candidates.positions[chosen], list(map(self.label, roles))
        places = {at: i for i, at in enumerate(positions.tolist())} | {ROOT: ROOT}
        above = [places[head] for head in heads.tolist()]
        nodes = np.array([range(len(tree)), self.tags[chosen], above, labels])
        within = np.full((len(self.sentence), self.inventory.n_positions), -1)
        for candidate in chosen.tolist():
            words = self.words(candidate)
            within[words.start + 1 : words.stop] = self.tags[candidate]
        doubts, arcs = self._value_doubts(chosen), self._factors.arcs_of(positions=positions)
        absent, split = add_surprises(self.scores.concepts, arcs, nodes, within.ravel(), doubts)
        return Doubts(float(doubts.sum()) + absent, doubts, split)

    def _value_doubts(self, chosen: np.ndarray) -> np.ndarray:
        """The surprise of each candidate's value, and of its words being in its slot."""
        doubts, candidates = np.zeros(len(chosen)), self.problem.candidates
        for i, candidate in enumerate(chosen.tolist()):
            if self._openings[candidate] < 0:
                continue
            opening, column = self._openings[candidate], self._columns[candidate]
            doubts[i] = self._values.doubts[opening, column]
            if column < self._values.n_spans:
                inside = self.scores.inside[
                    candidates.starts[candidate] : candidates.ends[candidate]
                ]
                totals = np.logaddexp.reduce(inside, axis=1, initial=0)
                doubts[i] += (totals - inside[:, self.part.table.slots[opening]]).sum()
        return doubts
