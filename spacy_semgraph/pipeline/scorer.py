"""Score predicted graphs against gold ones."""

from collections.abc import Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example

from ..semgraph import SemGraph
from .annotations import get_graph


def score_graphs(examples: Iterable[Example], **kwargs: Any) -> dict[str, float | None]:
    """Exact match, and the F-score on nodes. Only examples without a gold graph are left out."""
    right = total = 0
    nodes = PRFScore()
    for example in examples:
        gold, predicted = get_graph(example.reference), get_graph(example.predicted)
        if gold is not None:
            total += 1
            right += bool(gold) and gold == predicted
            nodes.score_set(_node_set(predicted), _node_set(gold))
    return {
        "semgraph_exact": right / total if total else None,
        "semgraph_nodes_f": nodes.fscore if total else None,
    }


def _node_set(graph: SemGraph | None) -> set[tuple[Any, ...]]:
    """Equal nodes are told apart by a count."""
    keys = [(node.concept, node.value) for node in graph.nodes] if graph else []
    return {(*key, keys[:i].count(key)) for i, key in enumerate(keys)}
