"""From the scores of a sentence to a general graph: concepts, supertags, then arcs."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...program import Kind, Net
from ...semgraph import SemGraph
from ...text import Sentence, read_number
from ..confidence import Doubts, Evidence
from ..known_words import read_signs
from ..request import Request
from ..softmax import log_sum_exp
from ..verdict import Candidate, Proposal, is_printable
from .inventory import GraphInventory, tag_name
from .lemmas import split_sense
from .problem import Choices, GraphDecoder, GraphProblem, GraphSolution
from .scores import GraphScores
from .sketch import Arc, Sketch, Vertex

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
        best = self._search(request, scores, vectors, frozenset())
        if best is None or not best.barred:
            return Proposal(best, [best]) if best else None
        allowed = self._search(request, scores, vectors, request.exclude)
        return Proposal(best, [allowed]) if allowed else None

    def _search(
        self, request: Request, scores: GraphScores, vectors: np.ndarray, exclude: frozenset[str]
    ) -> Candidate | None:
        """If the best concepts make no graph, the least likely ones are given up in turn."""
        concepts = self._possible(request.sentence, scores.concepts, exclude)
        best = concepts.max(axis=1)
        ranked = np.argsort(-best, kind="stable")[: max(1, int((best > 0).sum()))]
        deadline = time.monotonic() + self.seconds
        for count in range(len(ranked), 0, -1) if best.max() > -np.inf else ():
            positions = np.sort(ranked[:count])
            tags = concepts[positions].argmax(axis=1)
            problem = pose(scores, positions, tags, self.inventory)
            solution = self.decoder(problem, deadline - time.monotonic())
            if solution is not None:
                solution = solution._replace(optimal=solution.optimal and count == len(ranked))
                doubts = _doubts(scores, positions, tags, problem, solution)
                if found := self._candidate(request, tags, problem, solution, doubts, vectors):
                    return found
        return None

    def _possible(
        self, sentence: Sentence, concepts: np.ndarray, exclude: frozenset[str]
    ) -> np.ndarray:
        """Rule out the excluded concepts, and numbers on words that are none."""
        inventory = self.inventory
        by_word = concepts.reshape(len(sentence), inventory.n_positions, -1).copy()
        for tag, number in inventory.tags.items():
            numeric = tag.is_open and tag.sort == Kind.NUMBER.value
            for word in range(len(sentence)) if exclude or numeric else ():
                vertex = inventory.vertex(tag, sentence, word)
                odd = numeric and read_number(vertex.concept, sentence.lang) != vertex.concept
                if odd or _is_among(vertex, exclude):
                    by_word[word, :, number] = -np.inf
        return by_word.reshape(concepts.shape)

    def _candidate(
        self,
        request: Request,
        tags: np.ndarray,
        problem: GraphProblem,
        solution: GraphSolution,
        doubts: Doubts,
        vectors: np.ndarray,
    ) -> Candidate | None:
        inventory, sentence, words = self.inventory, request.sentence, problem.words.tolist()
        chosen, labels = [inventory.tag_list[tag] for tag in tags], list(inventory.labels)
        vertices = tuple(
            inventory.vertex(tag, sentence, word)._replace(doubt=doubt)
            for tag, word, doubt in zip(chosen, words, doubts.nodes.tolist(), strict=True)
        )
        arcs = tuple(Arc(head, child, labels[label]) for head, child, label in solution.links)
        net = inventory.transform.backward(Sketch(vertices, arcs), sentence)
        if not net.nodes or not is_printable(SemGraph(None, inventory.style, net=net)):
            return None
        copied = {w: v for w, v, tag in zip(words, vertices, chosen, strict=True) if tag.is_open}
        signs, unused = read_signs(
            sentence,
            set(map(tag_name, chosen)),
            inventory.known_words,
            used=words,
            valued=words,
            copied=copied,
        )
        n_new = sum(not inventory.knows(vertex.concept) for vertex in copied.values())
        doubts = doubts._replace(nodes=np.array([node.confidence for node in net.nodes]))
        signs = {name: signs[name] for name in _SIGNS}
        signs["new_concepts"] = sum(vertex.copied and vertex.is_variable for vertex in vertices)
        return Candidate(
            build=partial(_with_confidence, net),
            evidence=Evidence(doubts, signs, vectors, copied.keys(), n_new),
            parts=[(node.concept, None) for node in net.nodes],
            proved=solution.optimal,
            unused_spans=unused,
            barred=any(_is_among(vertex, request.exclude) for vertex in vertices),
        )


def _is_among(vertex: Vertex, concepts: frozenset[str]) -> bool:
    name = vertex.concept
    return not concepts.isdisjoint([name, split_sense(vertex)[0], *name.split(" ")])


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
        arcs[np.diag_indices(len(positions))] = -np.inf
    return GraphProblem(sites, roots, arcs, positions // inventory.n_positions, inventory.shape)


def _doubts(
    scores: GraphScores,
    positions: np.ndarray,
    tags: np.ndarray,
    problem: GraphProblem,
    solution: GraphSolution,
) -> Doubts:
    """The surprise of each choice under its softmax. An arc counts against its child."""
    concepts = np.logaddexp(0, log_sum_exp(scores.concepts))[:, 0]
    concepts[positions] -= scores.concepts[positions, tags]
    nodes = concepts[positions] + np.logaddexp(0, log_sum_exp(problem.arcs)).sum(axis=(0, 2))
    for head, child, label in solution.links:
        nodes[child] -= problem.arcs[head, child, label]
    for side, bags in zip((problem.sites, problem.roots), solution.supertags, strict=True):
        nodes += log_sum_exp(side.scores)[:, 0] - side.scores[np.arange(len(bags)), bags]
    return Doubts(float(nodes.sum() + np.delete(concepts, positions).sum()), nodes)


def _with_confidence(net: Net, confidences: Sequence[float]) -> Net:
    pairs = zip(net.nodes, confidences, strict=True)
    return replace(net, nodes=tuple(replace(node, confidence=p) for node, p in pairs))
