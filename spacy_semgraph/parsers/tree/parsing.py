"""From the scores of a sentence to the trees that may be its program."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...program import CONTAINER_NAMES, Unresolved
from ...text import hashed, match_key
from ..confidence import Evidence
from ..formalism import Scored
from ..known_words import read_signs
from ..settings import FITTING
from ..verdict import Candidate, Proposal
from .candidates.chart import Chart, Filling
from .candidates.values import Source
from .decoding.k_best import best_distinct
from .decoding.problem import Choice, Decoder
from .learned.inventory import Inventory
from .learned.rules import Tag
from .learned.words import concept_name


@dataclass(frozen=True)
class Parser:
    """Everything that decoding needs besides a request and its scores."""

    inventory: Inventory
    decoder: Decoder
    seconds: float

    def propose(self, batch: Sequence[Scored]) -> list[Proposal | None]:
        """Each stage takes the whole batch, which keeps its code in the CPU's caches."""
        charts = {
            i: Chart(scores, request, self.inventory)
            for i, (request, scores, _) in enumerate(batch)
            if request.exclude.isdisjoint(self.inventory.grammar.wrappers)
        }
        solutions = {i: self.decoder(chart.problem, self.seconds) for i, chart in charts.items()}
        proposals = {
            i: self._propose(charts[i], solution.tree, solution.optimal, batch[i][2])
            for i, solution in solutions.items()
            if solution.tree is not None
        }
        return [proposals.get(i) for i in range(len(batch))]

    def _propose(
        self, chart: Chart, tree: Sequence[Choice], proved: bool, vectors: np.ndarray
    ) -> Proposal | None:
        """The best tree is found with nothing excluded, to tell what the text asks for."""
        best, excluded = self._candidate(chart, tree, proved, vectors), chart.is_excluded(tree)
        if chart.request.k == 1 and not (excluded or best.missing):
            return Proposal(best, [] if best.barred else [best])
        problem = chart.allowed_problem()
        first = self.decoder(problem, self.seconds).tree if excluded or best.missing else tree
        if first is None:
            return None if excluded else Proposal(best, [])
        trees, exact = best_distinct(
            problem, first, chart.meanings(), chart.request.k, self.seconds
        )
        others = [
            best
            if own is tree
            else self._candidate(chart, own, proved and (exact or not i), vectors)
            for i, own in enumerate([first, *trees[1:]])
        ]
        if best.missing and not excluded:  # a program with other concepts is no completion
            others = [other for other in others if _concepts(best) <= _concepts(other)]
            if others and _idle_numbers(others[0]) < _idle_numbers(best):
                best = others[0]  # no value is missing that a number left over supplies
        return Proposal(best, [other for other in others if not other.barred])

    def _candidate(
        self, chart: Chart, tree: Sequence[Choice], proved: bool, vectors: np.ndarray
    ) -> Candidate:
        sentence, doubts = chart.sentence, chart.doubts(tree)
        tags = [chart.tag(choice.candidate) for choice in tree]
        words = [chart.words(choice.candidate) for choice in tree]
        fillings = [chart.filling(choice.candidate) for choice in tree]
        valued, used, copied, n_new = set[int](), set[int](), set[int](), 0
        for own, filling, doubt in zip(words, fillings, doubts.nodes, strict=True):
            valued.update(own if filling else ())
            used.update(own if filling or doubt < FITTING.sure else ())
            if filling and filling.source in (Source.SPAN, Source.CATALOG):
                copied.update(own)
                seen = self.inventory.slots.by_name[filling.slot].seen
                n_new += hashed(match_key(sentence.surface(filling.span))) not in seen
        rarities: dict[int, float] = defaultdict(float)
        for tag, own in zip(tags, words, strict=True):
            rarities[own.start] += self.inventory.rarity(tag.name)
        signs, unused = read_signs(
            sentence,
            set(map(concept_name, tags)),
            self.inventory.known_words,
            used=used,
            valued=valued,
            copied=copied,
            rarities=rarities,
        )
        values = list(filter(None, fillings))
        signs["only_new_values"] = float(n_new == len(values) > 0)
        if any(v.source is Source.CATALOG and v.slot in chart.request.closed for v in values):
            # A name that the caller listed tells as much as a word of the rows does.
            signs |= dict.fromkeys(["only_new_values", "no_known_word", "no_telling_word"], 0.0)
        missing = tuple(value.slot for value in values if value.source is Source.NOWHERE)
        grammar = self.inventory.grammar
        broken = grammar.is_bounded and not missing and grammar.breaches(chart.program(tree))
        return Candidate(
            build=partial(chart.program, tree),
            evidence=Evidence(doubts, signs, vectors, copied, n_new),
            parts=[(_public_name(t), f and f.value) for t, f in zip(tags, fillings, strict=True)],
            proved=proved,
            unused_spans=unused,
            missing=missing,
            unresolved=tuple(self._unresolved(chart, values)),
            barred=chart.is_excluded(tree) or bool(broken),
        )

    def _unresolved(self, chart: Chart, fillings: Iterable[Filling]) -> Iterator[Unresolved]:
        """The values that the call's catalogs lack, or that are a typo for several entries."""
        for slot, span, _, source in fillings:
            text = chart.sentence.surface(span)
            typed = (match for match in chart.names if (match.slot, match.span) == (slot, span))
            options = dict.fromkeys(match.value or match.phrase for match in typed)
            if source is Source.UNLISTED and not options:
                suggested = chart.request.names.suggest(slot, text)
                options = dict.fromkeys(value or phrase for phrase, value in suggested)
            if source is Source.UNLISTED or len(options) > 1:
                yield Unresolved(slot, text, tuple(options))


def _concepts(candidate: Candidate) -> set[str]:
    return {name for name, _ in candidate.parts if name is not None}


def _idle_numbers(candidate: Candidate) -> float:
    return candidate.evidence.signs["unseen_numbers"]


def _public_name(tag: Tag) -> str | None:
    return tag.kind and CONTAINER_NAMES.get(tag.kind, tag.name)
