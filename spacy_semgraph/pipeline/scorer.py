"""Score predicted graphs against gold ones."""

from collections.abc import Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example

from ..parsers.verdict import at_any_doubt
from ..semgraph import SemGraph
from .annotations import ATTRIBUTE, get_gold, get_graph


def score_graphs(
    examples: Iterable[Example], *, attribute: str = ATTRIBUTE, **kwargs: Any
) -> dict[str, float | None]:
    """Exact match, and the F-score on nodes. Only examples without a gold graph are left out."""
    pairs = ((get_gold(eg, attribute), get_graph(eg.predicted, attribute)) for eg in examples)
    return score_pairs((pair for pair in pairs if pair[0] is not None), attribute)


def score_pairs(
    pairs: Iterable[tuple[SemGraph | None, SemGraph | None]], attribute: str = ATTRIBUTE
) -> dict[str, float | None]:
    """Score (gold, predicted) pairs. None is an unreadable gold graph, and counts as wrong.

    The best program counts, whatever the threshold. A row out of scope is right if it gets none.
    """
    right = total = 0
    nodes = PRFScore()
    for gold, predicted in pairs:
        total += 1
        predicted = at_any_doubt(predicted) if gold and predicted is not None else predicted
        right += gold is not None and gold == predicted
        nodes.score_set(_node_set(predicted), _node_set(gold))
    return {
        f"{attribute}_exact": right / total if total else None,
        f"{attribute}_nodes_f": nodes.fscore if total else None,
    }


def _node_set(graph: SemGraph | None) -> set[tuple[Any, ...]]:
    """Equal nodes are told apart by a count."""
    keys = [(node.concept, node.value) for node in graph.nodes] if graph else []
    return {(*key, keys[:i].count(key)) for i, key in enumerate(keys)}
