"""From the scores of a sentence to general graphs: concepts, supertags, then arcs."""

import heapq
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from ...program import Net
from ...semgraph import SemGraph
from ..confidence import Doubts, Evidence
from ..known_words import read_signs
from ..request import Request
from ..softmax import log_sum_exp
from ..verdict import Candidate, Proposal, is_printable
from .catalogs import Mentions
from .concepts import Reading, Tagging, choose_tags, is_among, possible, read_tags
from .inventory import GraphInventory
from .problem import Choices, GraphDecoder, GraphProblem, GraphSolution, Link
from .scores import GraphScores
from .settings import GRAPHS
from .sketch import TOP_LOOP, Arc, Sketch
from .word_statistics import tag_name

# Most content words are concepts here, and word statistics come from a sample of the rows.
_SIGNS = ("unused", "unseen_stop_words", "unseen_numbers")


@dataclass(frozen=True)
class GraphParser:
    """Everything that decoding needs besides a request and its scores."""

    inventory: GraphInventory
    decoder: GraphDecoder
    seconds: float

    def propose(
        self, request: Request, scores: GraphScores, vectors: np.ndarray
    ) -> Proposal | None:
        """The best graph is found with nothing excluded, to tell what the text asks for."""
        found = _Search(self, request, scores, vectors, frozenset()).candidates()
        if (best := next(found, None)) is None:
            return None
        if best.barred:
            found = _Search(self, request, scores, vectors, request.exclude).candidates()
        first = [] if best.barred or best.unresolved else [best]
        allowed = (other for other in found if not (other.barred or other.unresolved))
        return Proposal(best, [*first, *islice(allowed, request.k - len(first))])


class _Plan(NamedTuple):
    """What to decode: the tags, and the arcs between positions that are ruled out."""

    tagging: Tagging
    banned: frozenset[Link] = frozenset()


class _Found(NamedTuple):
    """arcs, links: The scores of the arcs among its positions, and those that it has."""

    candidate: Candidate
    net: Net
    plan: _Plan
    positions: list[int]
    arcs: np.ndarray
    links: list[Link]


class _Search:
    """The graphs for one request, with some concepts excluded."""

    def __init__(
        self,
        parser: GraphParser,
        request: Request,
        scores: GraphScores,
        vectors: np.ndarray,
        exclude: frozenset[str],
    ) -> None:
        self._inventory = inventory = parser.inventory
        self._decoder, self._request, self._vectors = parser.decoder, request, vectors
        self._mentions = Mentions(request, inventory, scores)
        self._scores = self._mentions.scores
        self._concepts = possible(self._scores.concepts, request.sentence, inventory, exclude)
        for at in self._mentions.phrases:  # a number may be said any way
            self._concepts[at] = self._scores.concepts[at]
        self._deadline = time.monotonic() + parser.seconds

    def candidates(self) -> Iterator[Candidate]:
        """If the best concepts make no graph, some are added, or the least likely given up in turn.

        Those that go for lack of time are ``missing``, and then no other graph follows.
        """
        tags = list(choose_tags(self._concepts, self._inventory).items())
        lost: list[str] = []
        for size in range(len(tags), 0, -1):
            found = self._decode(_Plan(dict(tags[:size])))
            if size == len(tags):
                found = self._with_more(dict(tags), found)
            if found:
                proved = found.candidate.proved and size == len(tags)
                yield replace(found.candidate, proved=proved, missing=tuple(reversed(lost)))
                yield from () if lost else self._others(found)
                return
            if time.monotonic() >= self._deadline:
                at, tag = tags[size - 1]
                word = at // self._inventory.n_positions
                vertex = self._inventory.lexicon.vertex(
                    self._inventory.tag_list[tag], self._request.sentence, word
                )
                lost.append(vertex.concept or self._request.sentence.words[word])

    def _with_more(self, tagging: Tagging, best: _Found | None) -> _Found | None:
        """Where concepts make no graph or a strained one, some that were passed over may help.

        Each round tries the likeliest one by one, and goes on with that which gave the best graph.
        """
        scores = self._concepts.max(axis=1)
        for _ in range(0 if self._inventory.transform.loose else GRAPHS.added):
            if _surprise(best) < GRAPHS.strained or time.monotonic() >= self._deadline:
                break
            free = (at for at in np.argsort(-scores).tolist() if at not in tagging)
            plans = [
                tagging | {at: int(self._concepts[at].argmax())}
                for at in islice(free, GRAPHS.spare)
                if -scores[at] < min(_surprise(best), GRAPHS.least_spare)
            ]
            found = min((self._decode(_Plan(own)) for own in plans), key=_surprise, default=None)
            if found and _surprise(found) < _surprise(best):
                best = found._replace(candidate=replace(found.candidate, proved=False))
                tagging = found.plan.tagging
            elif best or not plans:
                break
            else:
                tagging = plans[0]
        return best

    def _others(self, best: _Found) -> Iterator[Candidate]:
        """A best-first search from the best graph, in steps of one tag or one arc."""
        queue: list[tuple[float, int, _Plan | _Found]] = []
        order, seen, tried = count(), {best.net}, set[object]()
        tries = GRAPHS.tries * self._request.k

        def expand(found: _Found) -> None:
            for cost, plan in self._changes(found):
                total = found.candidate.evidence.doubts.total + cost
                heapq.heappush(queue, (total, next(order), plan))

        expand(best)
        while queue:
            *_, item = heapq.heappop(queue)
            if isinstance(item, _Found):
                if item.net not in seen:
                    seen.add(item.net)
                    yield replace(item.candidate, proved=False)
                expand(item)
            elif len(tried) < tries and time.monotonic() < self._deadline:
                key = frozenset(item.tagging.items()), item.banned
                if key not in tried and (found := self._decode(item)):
                    total = found.candidate.evidence.doubts.total
                    heapq.heappush(queue, (total, next(order), found))
                tried.add(key)

    def _changes(self, found: _Found) -> Iterator[tuple[float, _Plan]]:
        """Each with about what it costs: a position's next best tag or none, or an arc less."""
        tagging, banned = found.plan
        for at, row in enumerate(np.pad(self._concepts, ((0, 0), (0, 1)))):
            none = len(row) - 1
            own = tagging.get(at, none)
            for tag in np.argsort(-row)[: self._request.k + 1].tolist():
                if tag != own and row[tag] > -np.inf and at not in self._mentions.phrases:
                    changed = {p: t for p, t in (tagging | {at: tag}).items() if t != none}
                    yield abs(float(row[own] - row[tag])), _Plan(changed, banned)
        for head, child, label in found.links:
            link = found.positions[head], found.positions[child], label
            yield _margin(found.arcs, (head, child, label)), _Plan(tagging, banned | {link})

    def _decode(self, plan: _Plan) -> _Found | None:
        inventory, sentence = self._inventory, self._request.sentence
        phrases = self._mentions.phrases
        reading = read_tags(plan.tagging, self._concepts, sentence, inventory, phrases)
        if not reading.vertices:
            return None
        positions = reading.positions.tolist()
        problem = pose(self._scores, reading.positions, reading.tags, inventory)
        arcs = problem.arcs.copy()
        for head, child, label in plan.banned:
            if head in positions and child in positions:
                arcs[positions.index(head), positions.index(child), label] = -np.inf
        top = _take_top(arcs, reading, inventory)
        solution = self._decoder(problem._replace(arcs=arcs), self._deadline - time.monotonic())
        if solution is None:
            return None
        solution = solution._replace(links=top + solution.links)
        doubts = _doubts(self._scores.concepts, plan.tagging, reading, problem, solution)
        found = self._candidate(reading, solution, doubts)
        return found and _Found(*found, plan, positions, problem.arcs, solution.links)

    def _candidate(
        self, reading: Reading, solution: GraphSolution, doubts: Doubts
    ) -> tuple[Candidate, Net] | None:
        inventory, request, labels = self._inventory, self._request, list(self._inventory.labels)
        chosen = [inventory.tag_list[tag] for tag in reading.tags]
        arcs = tuple(Arc(head, child, labels[label]) for head, child, label in solution.links)
        vertices, unresolved = self._mentions.resolve(reading.vertices, arcs)
        both = zip(vertices, doubts.nodes.tolist(), strict=True)
        sketch = Sketch(tuple(vertex._replace(doubt=doubt) for vertex, doubt in both), arcs)
        net = inventory.transform.backward(sketch, request.sentence)
        if net.fault() or not is_printable(SemGraph(None, inventory.style, net=net)):
            return None
        opened = [vertex for vertex, tag in zip(vertices, chosen, strict=True) if tag.is_open]
        copied = {word: vertex for vertex in opened for word in vertex.words}
        words = [word for vertex in vertices for word in vertex.words]
        signs, unused = read_signs(
            request.sentence,
            set(map(tag_name, chosen)),
            inventory.known_words,
            used=words,
            valued=words,
            copied=copied,
        )
        doubts = doubts._replace(nodes=np.array([node.confidence for node in net.nodes]))
        signs = {name: signs[name] for name in _SIGNS}
        signs["new_concepts"] = sum(vertex.copied and vertex.is_variable for vertex in vertices)
        return Candidate(
            build=partial(_with_confidence, net),
            evidence=Evidence(doubts, signs, self._vectors, copied.keys()),
            parts=[(node.concept, None) for node in net.nodes],
            proved=solution.optimal,
            unused_spans=unused,
            unresolved=unresolved,
            barred=any(is_among(vertex, request.exclude) for vertex in vertices),
        ), net


def _surprise(found: _Found | None) -> float:
    return found.candidate.evidence.doubts.total if found else np.inf


def pose(
    scores: GraphScores, positions: np.ndarray, tags: np.ndarray, inventory: GraphInventory
) -> GraphProblem:
    """The problem of joining these tags on these positions."""
    sites, roots = (
        Choices(np.where(allowed[tags], own[positions].astype(float), -np.inf), *bounds)
        for own, (allowed, bounds) in zip(scores[2:], inventory.sides, strict=True)
    )
    arcs = scores.arcs[positions[:, None], positions].astype(float)
    if not inventory.shape.loops:
        loops = np.arange(arcs.shape[2]) != inventory.labels.get(TOP_LOOP)
        arcs[np.eye(len(positions), dtype=bool)[:, :, None] & loops] = -np.inf
    words, loose = positions // inventory.n_positions, inventory.transform.loose
    return GraphProblem(sites, roots, arcs, words, inventory.shape, loose)


def _take_top(arcs: np.ndarray, reading: Reading, inventory: GraphInventory) -> list[Link]:
    """In a loose graph, the best loop that marks a top. The others are ruled out."""
    if (label := inventory.labels.get(TOP_LOOP)) is None:
        return []
    variables = [vertex.is_variable for vertex in reading.vertices]
    scores = np.where(variables, arcs[..., label].diagonal(), -np.inf)
    arcs[..., label], top = -np.inf, int(scores.argmax())
    return [(top, top, label)] if scores[top] > -np.inf else []


def _margin(arcs: np.ndarray, link: Link) -> float:
    """About how far an arc leads: no arc, another to its child, or its label to another child."""
    head, child, label = link
    others = arcs.copy()
    others[link] = -np.inf
    rival = max(others[:, child].max(), others[head, :, label].max())
    return float(abs(arcs[link] - max(rival, min(0.0, arcs[link] - 1))))


def _doubts(
    scores: np.ndarray,
    tagging: Tagging,
    reading: Reading,
    problem: GraphProblem,
    solution: GraphSolution,
) -> Doubts:
    """The surprise of each choice under its softmax. An arc counts against its child."""
    positions = reading.positions
    tagged = tagging | dict(zip(positions.tolist(), reading.tags.tolist(), strict=True))
    concepts = np.logaddexp(0, log_sum_exp(scores))[:, 0]
    concepts[list(tagged)] -= scores[list(tagged), list(tagged.values())]
    nodes = concepts[positions] + np.logaddexp(0, log_sum_exp(problem.arcs)).sum(axis=(0, 2))
    for head, child, label in solution.links:
        nodes[child] -= problem.arcs[head, child, label]
    for side, bags in zip((problem.sites, problem.roots), solution.supertags, strict=True):
        nodes += log_sum_exp(side.scores)[:, 0] - side.scores[np.arange(len(bags)), bags]
    return Doubts(float(nodes.sum() + np.delete(concepts, positions).sum()), nodes)


def _with_confidence(net: Net, confidences: Sequence[float]) -> Net:
    pairs = zip(net.nodes, confidences, strict=True)
    return replace(net, nodes=tuple(replace(node, confidence=p) for node, p in pairs))
