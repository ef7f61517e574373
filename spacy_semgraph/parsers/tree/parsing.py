"""From the scores of a sentence to the trees that may be its program."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...program import Term
from ...text import hashed, match_key
from ..confidence import Doubts, Evidence
from ..formalism import Methods, Scored
from ..known_words import end_of_lead_in, read_signs
from ..settings import FITTING, PRESENCE
from ..trust import SecondScorer
from ..verdict import Candidate, Proposal
from .candidates.assembly import assemble, fillings_of
from .candidates.chart import Chart
from .candidates.names import PART, TYPO, Filling
from .candidates.values import Source
from .decoding.k_best import Meanings, best_distinct
from .decoding.problem import Choice
from .learned.gold import words_of
from .learned.idioms import parts_of, public_slot
from .learned.inventory import Inventory
from .learned.words import concept_name
from .ranking import Ranked, is_new, rescore, rivalry, softened, unranked
from .rewriting.follow_ups import EDIT
from .rewriting.moments import DAY
from .settings import RANKING


@dataclass(frozen=True)
class Parser:
    """Everything that decoding needs besides a request and its scores."""

    inventory: Inventory
    methods: Methods
    seconds: float
    second: SecondScorer | None = None

    def propose(self, batch: Sequence[Scored]) -> list[Proposal | None]:
        """Each stage takes the whole batch, which keeps its code in the CPU's caches."""
        charts = {
            i: Chart(self._with_presence(own), own.request, self.inventory)
            for i, own in enumerate(batch)
            if own.request.exclude.isdisjoint(self.inventory.grammar.wrappers)
        }
        lists = {i: found for i, chart in charts.items() if (found := self._search(chart))}
        if self.second and lists:
            own = [charts[i] for i in lists], [*lists.values()], [batch[i][2] for i in lists]
            rescored = rescore(*own, self.second.weights, self.methods.anchorer, self.seconds)
            lists = dict(zip(lists, rescored, strict=True))
        proposals = {i: self._propose(charts[i], own, batch[i][2]) for i, own in lists.items()}
        return [proposals.get(i) for i in range(len(batch))]

    def _with_presence(self, scored: Scored) -> Any:
        """An unlikely concept loses on every word, and none gains, or it would be given twice.

        In a long sentence the mean hides a single word, so a concept that one says is spared.
        """
        if scored.presence is None:
            return scored.scores
        costs = PRESENCE.weight * np.minimum(scored.presence, 0)
        table = self.inventory.tag_affinities
        for tags, affinities in (table[w] for w in scored.request.sentence.hashes if w in table):
            costs[np.compress(np.greater_equal(affinities, PRESENCE.said), tags)] = 0
        return scored.scores._replace(concepts=scored.scores.concepts + costs)

    def _search(self, chart: Chart) -> list[Ranked]:
        """The first scorer's best program, and for a second scorer those that come near it."""
        from .decoding.search import search_k_best

        began = time.monotonic()
        solution = self.methods.decoder(chart.problem, max(0.0, self.seconds - chart.spent))
        chart.spent += 0.0 if solution.optimal else time.monotonic() - began
        if solution.tree is None:
            return []
        trees, exact, floor = list[list[Choice]](), True, solution.score
        if self.second:
            limits = RANKING.searched, RANKING.margin, RANKING.work
            trees, exact = search_k_best(chart.problem, chart.meanings(), *limits)
            floor -= RANKING.margin
            if exact and len(trees) == RANKING.searched:
                floor = chart.problem.score(trees[-1])
        proved = solution.optimal and chart.outside < floor  # or it might have made the list
        others = trees[1:] if trees[:1] == [solution.tree] else trees
        best = unranked(chart, solution.tree, proved)
        return [best, *(unranked(chart, tree, proved and exact) for tree in others)]

    def _trust(self, chart: Chart, best: Ranked) -> float:
        """The second scorer has no say on a concept that only a word's name or lexicon found."""
        rare = self.inventory.rare_concepts
        called = {concept.tag for key in chart.sentence.keys for concept in rare.get(key, ())}
        guessed = any(chart.tags[choice.candidate] in called for choice in best.tree)
        return self.second.trust if self.second and not guessed else 0.0

    def _propose(self, chart: Chart, found: list[Ranked], vectors: np.ndarray) -> Proposal | None:
        """The best program is found with nothing excluded, to tell what the text asks for."""
        trust = self._trust(chart, found[0])
        found = found if trust else found[:1]
        if chart.sentence.background.previous:
            # An edit may name a parameter of another function than that of the call before.
            found = [own for own in found if own.restored.program] or found
        rivals = [
            (own.meaning, own.first - own.cost, second - own.cost)
            for own, second in zip(found, softened(found), strict=True)
        ]
        mixed = np.array([(1 - trust) * first + trust * second for _, first, second in rivals])
        field = [(program, score) for (program, *_), score in zip(rivals, mixed, strict=True)]
        best = self._candidate(chart, found[mixed.argmax()], trust, vectors, field)
        if _left_over(best) and len(found) > 1:  # which a close rival may have a place for
            judged = [self._candidate(chart, own, trust, vectors, field) for own in found]
            mixed -= RANKING.left_over * np.minimum(list(map(_left_over, judged)), _left_over(best))
            field = [(program, score) for (program, _), score in zip(field, mixed, strict=True)]
            best = self._candidate(chart, found[mixed.argmax()], trust, vectors, field)
        found = [found[i] for i in np.argsort(-mixed, kind="stable")]
        odds = np.sort(mixed)[::-1] - mixed.max() + RANKING.missing
        for own, lacking in zip(found, odds[odds > 0].tolist(), strict=False):
            if _lacks_value(chart, own) and not (own.spare or best.missing):
                rival = self._candidate(chart, own, trust, vectors, field)
                if _left_over(rival) <= _left_over(best):
                    best = replace(best, evidence=best.evidence._replace(lacking=lacking))
                    break
        excluded = chart.is_excluded(found[0].tree)
        if chart.request.k == 1 and not (excluded or best.missing):
            return Proposal(best, [] if best.barred else [best], rivals)
        others = [
            best if own is found[0] else self._candidate(chart, own, trust, vectors, field)
            for own in self._allowed(chart, found)
        ]
        others = [other for other in others if not other.missing]
        if excluded and not others:
            return None
        if best.missing and not excluded:  # a program with other concepts is no completion
            others = [other for other in others if _concepts(best) <= _concepts(other)]
            if others and _left_over(others[0]) < _left_over(best):
                best = others[0]  # no value is missing that a number or a name left over supplies
        return Proposal(best, [other for other in others if not other.barred], rivals)

    def _allowed(self, chart: Chart, found: list[Ranked]) -> list[Ranked]:
        """The k best programs that lack no value and have no excluded concept.

        Those that both scorers have judged come first, and the first scorer fills the list.
        """
        problem, k = chart.allowed_problem(), chart.request.k
        proved = any(own.proved for own in found)
        allowed: dict[Term, Ranked] = {}
        for own in (own for own in found if problem.score(own.tree) > -np.inf):
            allowed.setdefault(own.meaning, own)
        if len(allowed) >= k:
            return list(allowed.values())[:k]
        first = max((own.tree for own in allowed.values()), key=problem.score, default=None)
        if first is None or not any(own.proved for own in allowed.values()):
            seconds = self.seconds if k > 1 else max(0.0, self.seconds - chart.spent)
            first = self.methods.decoder(problem, seconds).tree
        if first is not None:
            trees, exact = best_distinct(problem, first, _meanings(chart), k, self.seconds)
            for i, tree in enumerate(trees):
                inside = problem.score(tree) > chart.outside
                own = unranked(chart, tree, proved and inside and (exact or not i))
                allowed.setdefault(own.meaning, own)
        return list(allowed.values())[:k]

    def _candidate(
        self,
        chart: Chart,
        ranked: Ranked,
        trust: float,
        vectors: np.ndarray,
        field: Sequence[tuple[Term, float]],
    ) -> Candidate:
        """field: The programs that were ranked, with their scores."""
        tree, sentence, doubts = ranked.tree, chart.sentence, chart.doubts(ranked.tree)
        program, unresolvable, read = ranked.restored
        if ranked.doubts is not None:
            nodes = (1 - trust) * doubts.nodes + trust * ranked.doubts.nodes
            total = (1 - trust) * doubts.total + trust * ranked.doubts.total
            doubts = Doubts(total, nodes, doubts.split)
        tags = [chart.tag(choice.candidate) for choice in tree]
        words = [chart.words(choice.candidate) for choice in tree]
        fillings = fillings_of(chart, tree)
        valued, used, copied = set(read), set(read), set(read)
        for own, filling, doubt in zip(words, fillings, doubts.nodes, strict=True):
            valued.update(own if filling else ())
            used.update(own if filling or doubt < FITTING.sure else ())
            if filling and filling.source in (Source.SPAN, Source.CATALOG):
                copied.update(own)
        signs, unused = read_signs(
            sentence,
            set(map(concept_name, tags)),
            self.inventory.known_words,
            used=used,
            valued=valued,
            copied=copied,
            anchors={own.start for own in words},
        )
        values = list(filter(None, fillings))
        numbers = chart.tags[[choice.candidate for choice in tree]].tolist()
        strengths = chart.scores.concepts[:, numbers]
        listed = {w for own in values if own.source is Source.CATALOG for w in words_of(own.span)}
        new = [own for own in values if not _is_known(chart, own)]
        if listed or read or len(new) < len(values):
            signs["no_support"] = 0.0  # a listed name, a date or a value of the rows tells as much
        names = (own for own in new if own.source is Source.SPAN and own.span[0] not in read)
        signs["new_values"] = sum(chart.inventory.slots.surprises[own.slot] for own in names)
        signs["repeats"] = float(program is not None and program == sentence.background.previous)
        signs["weakness"] = -float(strengths.max(axis=0).min())
        signs |= {sign: float(sum(own.guess == sign for own in values)) for sign in (TYPO, PART)}
        if ranked.doubts is not None:
            signs["rivalry"] = rivalry(program, field)
            outlines = self.inventory.outlines
            is_novel = ranked.cost > 0 if outlines.cost else is_new(chart, tree)
            signs["new_outline"] = outlines.surprise * is_novel
        unsaid = (public_slot(own.slot) for own in values if own.source is Source.NOWHERE)
        missing = (*(slot.removesuffix(DAY) for slot in unsaid), *unresolvable)
        missing = tuple(dict.fromkeys(missing)) if unresolvable else missing
        broken = program is None or (not missing and self.inventory.grammar.breaches(program))
        edited = program is not None and program.name in chart.request.exclude

        def build(sureness: Sequence[float]) -> Term:
            return _restored(chart, assemble(chart, tree, sureness, listed=True).program)

        return Candidate(
            build=build,
            evidence=Evidence(
                doubts, signs, vectors, copied, end_of_lead_in(sentence, used), listed, tags=numbers
            ),
            parts=[
                (_public_name(chart, choice), f.value if f and read.isdisjoint(own) else None)
                for choice, f, own in zip(tree, fillings, words, strict=True)
            ],
            proved=ranked.proved,
            unused_spans=unused,
            missing=missing,
            unresolved=tuple(chart.names.unresolved(values)),
            barred=chart.is_excluded(tree) or edited or bool(broken),
        )


def _concepts(candidate: Candidate) -> set[str]:
    return {name for name, _ in candidate.parts if name is not None}


def _is_known(chart: Chart, filling: Filling) -> bool:
    seen = chart.inventory.slots.by_name[filling.slot].seen
    return hashed(match_key(chart.sentence.surface(filling.span))) in seen


def _lacks_value(chart: Chart, ranked: Ranked) -> bool:
    fillings = filter(None, (chart.filling(own.candidate) for own in ranked.tree))
    return any(own.source is Source.NOWHERE for own in fillings)


def _left_over(candidate: Candidate) -> float:
    return sum(candidate.evidence.signs[name] for name in ("unseen_numbers", "unseen_names"))


def _meanings(chart: Chart) -> Meanings:
    def of_node(candidate: int) -> tuple[int, Term | None]:
        filling = chart.filling(candidate)
        return int(chart.tags[candidate]), filling and filling.value

    def of_tree(tree: Sequence[Choice]) -> Term:
        return _restored(chart, assemble(chart, tree).program)

    return Meanings(of_tree, of_node, chart.meanings())


def _restored(chart: Chart, learned: Term) -> Term:
    return chart.inventory.chain.backward(chart.sentence, learned).program or learned


def _public_name(chart: Chart, choice: Choice) -> str | None:
    """That of the node's concept, or of the top of its idiom."""
    variant = chart.variant(choice.candidate)
    name = parts_of(variant.signature)[0].name if variant.signature else None
    return None if name == EDIT else name
