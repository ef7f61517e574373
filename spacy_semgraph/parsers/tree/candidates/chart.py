"""From the scores of a sentence to a decoding problem, and from its solution to a program."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....grammar import Order, Signature
from ....program import Anchor, Kind, Term
from ....text import Span
from ...confidence import Doubts
from ...request import Request
from ..decoding.k_best import Meanings
from ..decoding.problem import ROOT, Candidates, Choice, TreeProblem
from ..learned.inventory import Inventory
from ..learned.rules import Tag, Variant
from ..scores import Scores
from .lexical_bias import with_lexical_bias
from .priors import with_priors
from .values import Source, ValueCandidates

_Marks = tuple[Anchor, float | None]  # of a term: its anchor and its confidence
_BY_PLACE = Order()


class Filling(NamedTuple):
    """The value of a candidate."""

    slot: str
    span: Span
    value: Term
    source: Source


class Chart:
    """The candidates of one sentence: each variant on each position, with each of its values."""

    def __init__(self, scores: Scores, request: Request, inventory: Inventory) -> None:
        self.request, self._inventory = request, inventory
        self.sentence = sentence = request.sentence
        self.names = names = request.names.matches(sentence)
        overridden = {(match.slot, match.span) for match in names if match.exact}
        stored = inventory.catalog.matches(sentence)
        matches = names + [m for m in stored if (m.slot, m.span) not in overridden]
        self.scores = scores = with_lexical_bias(scores, sentence, inventory, matches, names=names)
        rules, table, k = inventory.rules, inventory.slot_table, inventory.n_positions
        plain, carrying = table.plain, table.carrying
        self._excluded = (
            [i for i, v in enumerate(rules.variants) if _uses(v, request.exclude)]
            if request.exclude
            else []
        )
        self._values = found = ValueCandidates(scores, sentence, inventory, matches, names)
        openings = table.opening_of[carrying]
        usable = (found.scores[openings] > -np.inf)[:, :, None].repeat(k, axis=2)
        usable[table.exclusive[openings], : found.n_spans, 1:] = False
        rows, columns, offsets = np.nonzero(usable)
        openings, starts = openings[rows], found.firsts[columns]
        exclusive = table.exclusive[openings] & ~found.is_code(columns)
        ends = np.where(exclusive, found.lasts[openings, columns] + 1, starts)
        # The candidates with a value come first, in the order of these two.
        self._openings, self._columns = openings, columns
        places, kinds = np.divmod(np.arange(len(scores.concepts) * len(plain)), max(1, len(plain)))
        zeros = np.zeros_like(places)
        candidates = Candidates(
            np.concatenate([found.words[columns] * k + offsets, places]),
            np.concatenate([carrying[rows], plain[kinds]]),
            np.concatenate([found.scores[openings, columns], zeros]),
            np.concatenate([starts, zeros]),
            np.concatenate([ends, zeros]),
        )
        self.tags = rules.variant_tags[candidates.variants]
        scores = with_priors(scores, sentence, inventory)
        candidates.scores[:] += scores.concepts[candidates.positions, self.tags]
        prices = scores.inside[:, table.priced].max(axis=1, initial=0)
        self.problem = TreeProblem(rules.valency, candidates, scores.arcs, prices)
        self._fillings: dict[int, Filling] = {}

    def is_excluded(self, tree: Sequence[Choice]) -> bool:
        variants = self.problem.candidates.variants
        return any(variants[choice.candidate] in self._excluded for choice in tree)

    def allowed_problem(self) -> TreeProblem:
        """The problem in which no value may be missing, and no excluded concept used."""
        candidates = self.problem.candidates
        scores = candidates.scores.copy()
        scores[np.flatnonzero(self._values.missing()[self._openings, self._columns])] = -np.inf
        scores[np.isin(candidates.variants, self._excluded)] = -np.inf
        return replace(self.problem, candidates=candidates._replace(scores=scores))

    def tag(self, candidate: int) -> Tag:
        return self._inventory.slot_table.tags[self.tags[candidate]]

    def filling(self, candidate: int) -> Filling | None:
        if candidate >= len(self._openings):
            return None
        if candidate not in self._fillings:
            self._fillings[candidate] = self._fill(candidate)
        return self._fillings[candidate]

    def _fill(self, candidate: int) -> Filling:
        found, opening, column = self._values, self._openings[candidate], self._columns[candidate]
        slot, literal = self._inventory.slot_table.openings[opening]
        span = int(found.firsts[column]), int(found.lasts[opening, column])
        value, source = found.value(opening, column)
        if value.name == self._digits(slot, value, span) and source is not Source.CATALOG:
            # The network may pick out a part of a number, but a value is all that was said.
            span = self.sentence.whole_number(span, self._inventory.known_words)
            value = Term(value.kind, self.sentence.numbers[span])
            source = source if literal.admits(value) else Source.NOWHERE
        typed = [m for m in self.names if (m.slot, m.span) == (slot, span)]
        if slot in self.request.closed and not (typed and source is Source.CATALOG):
            # A code, or an entry of the stored catalog, goes through the call's catalog too.
            entry = self.request.names.look_up(slot, value.name)
            named = entry and self._inventory.entry_value(slot, literal, *entry)
            if named:
                value, source = named, Source.CATALOG
            elif source is not Source.NOWHERE:
                source = Source.UNLISTED
        if value.kind is Kind.SYMBOL and source is not Source.CODE and value not in literal.values:
            value = replace(value, copied=True)
        return Filling(slot, span, value, source)

    def _digits(self, slot: str, value: Term, span: Span) -> str | None:
        """The number that a span says, if the value is one."""
        numeric = value.kind is Kind.NUMBER or self._inventory.slots.by_name[slot].spelling.digits
        return self.sentence.numbers.get(span) if numeric else None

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

    def doubts(self, tree: Sequence[Choice]) -> Doubts:
        """The surprise of the tree under the network's softmaxes.

        A concept counts by how often the network expects it anywhere in the sentence, since
        doubt about its anchor is no doubt about the program.
        """
        from .kernels import add_surprises

        chosen, heads, roles = np.array(tree).T
        positions, labels = self.problem.candidates.positions, self.problem.valency.labels
        nodes = np.array([positions[chosen], self.tags[chosen], heads, labels[roles]])
        within = np.full((len(self.sentence), self._inventory.n_positions), -1)
        for candidate in chosen.tolist():
            words = self.words(candidate)
            within[words.start + 1 : words.stop] = self.tags[candidate]
        doubts, scores = self._value_doubts(chosen), self.scores
        absent, split = add_surprises(scores.concepts, scores.arcs, nodes, within.ravel(), doubts)
        return Doubts(float(doubts.sum()) + absent, doubts, split)

    def _value_doubts(self, chosen: np.ndarray) -> np.ndarray:
        """The surprise of each candidate's value, and of its words being in its slot."""
        doubts, candidates = np.zeros(len(chosen)), self.problem.candidates
        for i, candidate in enumerate(chosen.tolist()):
            if candidate >= len(self._openings):
                continue
            opening, column = self._openings[candidate], self._columns[candidate]
            doubts[i] = self._values.doubts[opening, column]
            if column < self._values.n_spans:
                inside = self.scores.inside[
                    candidates.starts[candidate] : candidates.ends[candidate]
                ]
                totals = np.logaddexp.reduce(inside, axis=1, initial=0)
                doubts[i] += (totals - inside[:, self._inventory.slot_table.slots[opening]]).sum()
        return doubts

    def program(self, tree: Sequence[Choice], confidences: Sequence[float] = ()) -> Term:
        """The program that a well-formed tree stands for, with its anchors."""
        children, candidates = defaultdict(list), self.problem.candidates
        for choice in sorted(tree, key=lambda c: candidates.positions[c.candidate]):
            children[choice.head].append(choice)
        sureness = dict(zip(tree, confidences, strict=False))

        def build(choice: Choice) -> Term:
            variant = self._inventory.rules.variants[candidates.variants[choice.candidate]]
            words = self.words(choice.candidate)
            marks = self.sentence.anchor((words[0], words[-1])), sureness.get(choice)
            args: dict[int, list[Term]] = defaultdict(list)
            if filling := self.filling(choice.candidate):
                args[0].append(_marked(filling.value, marks))
            if variant.signature is None:
                return args[0][0]
            for child in children[candidates.positions[choice.candidate]]:
                args[variant.params[child.role]].append(build(child))
            for i, param in enumerate(variant.signature.params):
                if not args[i] and param.default is not None:
                    args[i].append(_marked(param.default, marks))
            return self._call(variant.signature, args, marks)

        return self._inventory.grammar.wrap(build(children[ROOT][0]))

    def _call(self, signature: Signature, args: dict[int, list[Term]], marks: _Marks) -> Term:
        order, groups = self._inventory.orders.get(signature.name, _BY_PLACE), []
        for index, param in enumerate(signature.params):
            group = order.sort(args[index]) if len(args[index]) > 1 else args[index]
            if param.keyword is not None:
                group = [replace(arg, keyword=param.keyword) for arg in group]
            groups.append(group)
        if signature.name in self._inventory.interleaved:
            repeated = slice(signature.n_fixed, signature.n_positional)
            groups[repeated] = [order.sort(arg for group in groups[repeated] for arg in group)]
        ordered = tuple(arg for group in groups for arg in group)
        return Term(signature.kind, signature.name, ordered, None, signature.unordered, *marks)


def _uses(variant: Variant, concepts: frozenset[str]) -> bool:
    """Whether a variant is one of these concepts, or may bring one in as a default."""
    if variant.signature is None or not concepts:
        return False
    defaults = (param.default for param in variant.signature.params if param.default)
    names = {term.name for default in defaults for term in default.walk() if not term.is_leaf}
    return not concepts.isdisjoint({variant.signature.name, *names})


def _marked(term: Term, marks: _Marks) -> Term:
    args = tuple(_marked(arg, marks) for arg in term.args)
    return Term(
        term.kind, term.name, args, term.keyword, term.unordered, *marks, copied=term.copied
    )
