"""From the scores of a sentence to a general graph: concepts, supertags, then arcs."""

from __future__ import annotations

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...graph import Kind, Net
from ...semgraph import SemGraph
from ...values import Sentence, read_number
from ..carriers import unused_spans
from ..confidence import Calibration, Doubts, Evidence
from ..parsing import Parse, is_printable
from ..request import Request
from ..scores import log_sum_exp
from .inventory import GraphInventory, tag_name
from .lemmas import split_sense
from .problem import Choices, GraphDecoder, GraphProblem, GraphSolution
from .scores import GraphScores
from .sketch import Arc, Sketch


@dataclass(frozen=True)
class GraphParser:
    """Everything that decoding needs besides a sentence and its scores."""

    inventory: GraphInventory
    calibration: Calibration
    decoder: GraphDecoder
    seconds: float
    request: Request
    stop_words: Collection[str]

    def refuse(self, status: str) -> SemGraph:
        return SemGraph(None, self.inventory.style, status, confidence=0.0)

    def parse_all(self, batch: Sequence[tuple[Sentence, GraphScores, np.ndarray]]) -> list[Parse]:
        return [self(*item) for item in batch]

    def __call__(self, sentence: Sentence, scores: GraphScores, vectors: np.ndarray) -> Parse:
        """If the best concepts make no graph, the least likely ones are given up in turn."""
        if not all(np.isfinite(array).all() for array in scores):
            return Parse(self.refuse("no_parse"))
        concepts = self._possible(sentence, scores.concepts)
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
                parse = self._parse(sentence, tags, problem, solution, doubts, vectors)
                if parse is not None:
                    return parse
        return Parse(self.refuse("no_parse"))

    def _possible(self, sentence: Sentence, concepts: np.ndarray) -> np.ndarray:
        """Rule out the excluded concepts, and numbers on words that are none."""
        inventory, exclude = self.inventory, self.request.exclude
        by_word = concepts.reshape(len(sentence), inventory.n_positions, -1).copy()
        for tag, number in inventory.tags.items():
            numeric = tag.is_open and tag.sort == Kind.NUMBER.value
            for word in range(len(sentence)) if exclude or numeric else ():
                vertex = inventory.vertex(tag, sentence, word)
                name = vertex.concept
                barred = not exclude.isdisjoint([name, split_sense(vertex)[0], *name.split(" ")])
                if barred or (numeric and read_number(name, sentence.lang) != name):
                    by_word[word, :, number] = -np.inf
        return by_word.reshape(concepts.shape)

    def _parse(
        self,
        sentence: Sentence,
        tags: np.ndarray,
        problem: GraphProblem,
        solution: GraphSolution,
        doubts: Doubts,
        vectors: np.ndarray,
    ) -> Parse | None:
        inventory, words = self.inventory, problem.words.tolist()
        chosen, labels = [inventory.tag_list[tag] for tag in tags], list(inventory.labels)
        vertices = tuple(
            inventory.vertex(tag, sentence, word)._replace(doubt=doubt)
            for tag, word, doubt in zip(chosen, words, doubts.nodes.tolist(), strict=True)
        )
        arcs = tuple(Arc(head, child, labels[label]) for head, child, label in solution.links)
        net = inventory.transform.backward(Sketch(vertices, arcs), sentence)
        if not net.nodes:
            return None
        concepts = set(map(tag_name, chosen))
        n_unused, unused = unused_spans(
            sentence, set(words), concepts, inventory.carriers, self.stop_words
        )
        doubts = doubts._replace(nodes=np.array([node.confidence for node in net.nodes]))
        evidence = Evidence(doubts, n_unused, vectors)
        graph = SemGraph(
            None,
            inventory.style,
            "optimal" if solution.optimal else "feasible",
            net=_with_confidence(net, self.calibration.of_nodes(evidence)),
            confidence=self.calibration.of_graph(evidence),
            unused_spans=unused,
        )
        if not is_printable(graph):
            return None
        if (graph.confidence or 0.0) < self.request.threshold:
            graph = replace(graph, net=None, status="rejected", alternatives=(graph,))
        return Parse(graph, evidence, [(node.concept, None) for node in net.nodes])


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
