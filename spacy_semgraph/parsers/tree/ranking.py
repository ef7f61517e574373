"""Rank whole programs by both scorers: the search's best, and those that the second proposes."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ...program import Term
from ..anchoring.anchorer import Anchorer, AnchoringProblem
from ..confidence import Doubts
from .candidates.assembly import assemble
from .candidates.chart import Chart
from .decoding.problem import ROOT, Choice
from .learned.outlines import outline
from .rewriting.chain import Restored
from .sequence.beam import Finished, Task, search
from .sequence.given import Given, judge
from .sequence.network import SMOOTHING, SequenceNetwork
from .sequence.steps import END, Node, Steps, list_steps
from .settings import RANKING


class Ranked(NamedTuple):
    """A program and its tree, with the score that each scorer gives it.

    restored: The program in the form that the user's rows have.
    proved: Whether it is one of the best that the search has proved.
    doubts: The second scorer's, if it has scored the program.
    cost: For its outline. It counts against both scores.
    spare: Whether it was found only because the call wants alternatives.
    """

    program: Term
    tree: Sequence[Choice]
    restored: Restored
    proved: bool
    first: float
    second: float = 0.0
    doubts: Doubts | None = None
    cost: float = 0.0
    spare: bool = False

    @property
    def meaning(self) -> Term:
        """As a caller would get it. Other words may resolve to the same values."""
        return self.restored.program or self.program


def softened(found: Sequence[Ranked]) -> list[float]:
    """The second scores, from that of the best, with large differences made smaller.

    That scorer is sure and wrong about structures that training lacked.
    """
    top = max(own.second for own in found)
    return [-RANKING.soft * math.log1p((top - own.second) / RANKING.soft) for own in found]


def rivalry(program: Term | None, field: Sequence[tuple[Term, float]]) -> float:
    """The log-odds of the other programs against this one, counted from the search's margin."""
    own = others = -math.inf
    for other, score in field:
        if other == program:
            own = np.logaddexp(own, score)
        else:
            others = np.logaddexp(others, score)
    return float(min(max(others - own + RANKING.margin, 0), 2 * RANKING.margin))


def unranked(chart: Chart, tree: Sequence[Choice], proved: bool, listed: bool = False) -> Ranked:
    """As the first scorer alone has it. listed: As for ``assemble``."""
    program, ordered = assemble(chart, tree, listed=listed)
    restored = chart.inventory.chain.backward(chart.sentence, program)
    return Ranked(program, ordered, restored, proved, chart.problem.score(tree))


def rescore(
    charts: Sequence[Chart],
    lists: Sequence[Sequence[Ranked]],
    vectors: Sequence[np.ndarray],
    weights: Mapping[str, np.ndarray],
    anchorer: Anchorer,
    seconds: float,
) -> list[list[Ranked]]:
    """Give each chart's programs their second score, and add that scorer's own proposals.

    With a lower score than the best from both scorers, a program could only be an alternative.
    So the second does not search where it is sure enough of the first one's best.
    """
    network = SequenceNetwork(weights, vectors)
    stepped = [
        [_steps(chart, own.tree) for own in found]
        for chart, found in zip(charts, lists, strict=True)
    ]
    given = [
        Given(
            {steps: list(map(chart.opening, chosen)) for steps, chosen in own},
            cache(chart.offer),
            len(chart.sentence),
        )
        for chart, own in zip(charts, stepped, strict=True)
    ]
    results, tasks = [], {}
    for i, (chart, judged) in enumerate(zip(charts, judge(network, given), strict=True)):
        ranked = [
            _with_second(chart, one, judged[steps].gains, chosen)
            for one, (steps, chosen) in zip(lists[i], stepped[i], strict=True)
        ]
        results.append(ranked)
        floor = max(own.second for own in ranked) - RANKING.beam_margin
        if chart.request.k == 1 and not ranked[0].cost:
            floor = max(floor, ranked[0].second)
        if judged[stepped[i][0][0]].rival >= floor:
            room = min(chart.problem.n_positions, 2 * len(ranked[0].tree) + RANKING.more_nodes)
            work = max(RANKING.least_beam_work, RANKING.beam_work * (seconds - chart.spent))
            tasks[i] = Task(given[i].offer, given[i].n_words, room, floor, chart.left_out, work)
    if tasks:
        search(network, charts[0].inventory.prefixes, tasks)
    for i, task in tasks.items():
        ranked = [own._replace(proved=False) if task.cut else own for own in results[i]]
        new = (own for own in task.found.values() if own.steps not in given[i].programs)
        proposed = filter(None, (_anchored(charts[i], own, ranked, anchorer) for own in new))
        least = -math.inf if ranked[0].cost else ranked[0].second
        results[i] = [*ranked, *(own._replace(spare=own.second < least) for own in proposed)]
    return results


def is_new(chart: Chart, tree: Sequence[Choice]) -> bool:
    """Whether no training row has its outline."""
    inventory, numbers = chart.inventory, _numbers(chart, tree)
    parts = [
        (chart.tag(c), numbers[head], chart.label(role), filling.value if filling else None)
        for c, head, role in tree
        for filling in [chart.filling(c)]
    ]
    return outline(parts, inventory.rules, inventory.slots) not in inventory.outlines.known


def _numbers(chart: Chart, tree: Sequence[Choice]) -> dict[int, int]:
    """The index of the node on each position."""
    positions = chart.problem.candidates.positions
    return {int(positions[c]): i for i, (c, _, _) in enumerate(tree)} | {ROOT: -1}


def _steps(chart: Chart, tree: Sequence[Choice]) -> tuple[Steps, list[int]]:
    """With the candidate of each step, or -1 for an end."""
    numbers = _numbers(chart, tree)
    nodes = [
        Node(
            int(chart.tags[c]), numbers[head], chart.label(role), chart.words(c)[0], chart.value(c)
        )
        for c, head, role in tree
    ]
    steps, indices = list_steps(
        nodes, chart.inventory.prefixes.most, chart.inventory.rules.unordered_tags
    )
    return tuple(steps), [-1 if i < 0 else tree[i].candidate for i in indices]


def _with_second(
    chart: Chart, ranked: Ranked, gains: Sequence[float], chosen: Sequence[int]
) -> Ranked:
    """Smoothing costs even a sure step a little, which is no doubt."""
    steps = [max(0.0, math.log1p(-SMOOTHING) - gain) for gain in gains]
    by_candidate = dict(zip(chosen, steps, strict=True))
    doubts = Doubts(sum(steps), np.array([by_candidate[own.candidate] for own in ranked.tree]))
    cost = chart.inventory.outlines.cost
    cost = cost if cost and is_new(chart, ranked.tree) else 0.0
    return ranked._replace(second=sum(gains), doubts=doubts, cost=cost)


def _anchored(
    chart: Chart, scored: Finished, searched: Sequence[Ranked], anchorer: Anchorer
) -> Ranked | None:
    """Put a proposal on the words where the first scorer likes it best, if there is room."""
    steps = [step for step in scored.steps if step.tag != END]
    numbers, whole_roles, parents = zip(*scored.typed, strict=True)
    variants = np.searchsorted(chart.part.numbers, list(numbers)).tolist()
    roles = np.searchsorted(chart.part.roles, list(whole_roles)).tolist()
    seats = np.array(list(map(chart.seats, variants, (step.value for step in steps))))
    problem = chart.problem  # which now has the codes that it lacked
    scores = np.where(seats < 0, -np.inf, problem.candidates.scores[seats])
    labels = problem.valency.labels[roles]
    positions = anchorer(AnchoringProblem(np.array(parents), labels, scores, problem.arc_scores))
    if positions is None:
        return None
    heads = [*positions.tolist(), ROOT]
    chosen = seats[np.arange(len(seats)), positions].tolist()
    tree = [Choice(c, heads[p], role) for c, p, role in zip(chosen, parents, roles, strict=True)]
    ranked = unranked(chart, tree, proved=False, listed=True)
    key = ranked.program.orderless_key
    proved = any(own.proved and own.program.orderless_key == key for own in searched)
    left = iter(chosen)
    by_step = [-1 if step.tag == END else next(left) for step in scored.steps]
    return _with_second(chart, ranked._replace(proved=proved), scored.gains, by_step)
