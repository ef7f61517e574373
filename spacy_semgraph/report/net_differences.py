"""Name the ways in which one general graph differs from another."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import TypeVar

from ..program import Net

_T = TypeVar("_T")
_Triple = tuple[int | None, str, int | None]


def compare_nets(gold: Net, predicted: Net) -> Iterator[tuple[str, str, str]]:
    """Yield the fields of a ``Difference`` for each node, and each edge between the others."""
    images = _align(gold, predicted)
    for one, other in images.items():
        if gold.nodes[one].concept != predicted.nodes[other].concept:
            yield "concept", gold.nodes[one].concept, predicted.nodes[other].concept
    twins = {index: index for index in images.values()}
    for kind, net, known in (("missing", gold, images), ("extra", predicted, twins)):
        yield from ((kind, n.concept, "") for i, n in enumerate(net.nodes) if i not in known)
    ours, theirs = _triples(gold, images), _triples(predicted, twins)
    pair_off(ours, theirs, lambda triple: triple)
    for wanted, given in pair_off(ours, theirs, lambda t: None if None in t else (t[0], t[2])):
        yield "concept", f"the edge {wanted[1]}", given[1]
    for wanted, _ in pair_off(ours, theirs, lambda triple: triple[1]):
        yield "attachment", f"the edge {wanted[1]}", ""
    for kind, triples in (("missing", ours), ("extra", theirs)):
        yield from ((kind, f"the edge {t[1]}", "") for t in triples if None not in t)
    if gold.top in images and images[gold.top] != predicted.top:
        yield "top", "", ""


def _align(gold: Net, predicted: Net) -> dict[int, int]:
    """Give gold nodes their likeliest predicted twins, going from strong evidence to weak."""
    views = [*_views(gold), *_views(predicted)]
    split = len(gold.nodes)
    ours, theirs = list(range(split)), list(range(split, len(views)))
    pairs = []
    for level in range(len(views[0])):
        pairs += pair_off(ours, theirs, [view[level] for view in views].__getitem__)
    return {one: other - split for one, other in pairs}


def _views(net: Net) -> list[tuple[Hashable, ...]]:
    """For each node, the keys by which to find it in another graph."""
    around = [Counter[tuple[bool, str, str]]() for _ in net.nodes]
    for edge in net.edges:
        around[edge.head][True, edge.label, net.nodes[edge.child].concept] += 1
        around[edge.child][False, edge.label, net.nodes[edge.head].concept] += 1
    views: list[tuple[Hashable, ...]] = []
    for node, arcs in zip(net.nodes, around, strict=True):
        place, labels = frozenset(arcs.items()), frozenset(arc[:2] for arc in arcs)
        word = None if node.start is None else (node.concept, node.start)
        own = (node.concept, place), word, (node.concept, labels), node.concept
        views.append((*own, place, labels, node.start))
    return views


def _triples(net: Net, names: dict[int, int]) -> list[_Triple]:
    return [(names.get(edge.head), edge.label, names.get(edge.child)) for edge in net.edges]


def pair_off(
    ours: list[_T], theirs: list[_T], key: Callable[[_T], Hashable]
) -> list[tuple[_T, _T]]:
    """Take out of both lists the items that have the same key, other than None."""
    waiting = defaultdict(list)
    for item in reversed(theirs):
        waiting[key(item)].append(item)
    waiting.pop(None, None)
    pairs = [(item, others.pop()) for item in ours if (others := waiting.get(key(item)))]
    for one, other in pairs:
        ours.remove(one)
        theirs.remove(other)
    return pairs
