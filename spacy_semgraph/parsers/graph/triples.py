"""Triples, as SPARQL has them, to and from a graph that follows the words (thesis §3.5.5)."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import pairwise

from ...notations.sparql import SELECTED
from ...program import Kind, Net
from ...text import Sentence, hashed, match_key
from .sketch import Arc, Vertex, keep

_GROUP, _RELATION, _PROPERTY = "group", "relation", "property"


def is_predicate(sort: str) -> bool:
    return sort.startswith((_RELATION, _PROPERTY))


def learn_conjunctions(rows: Iterable[tuple[Sentence, Net]]) -> frozenset[str]:
    """By hash, the words that mostly join two constants of one role, when they part two."""
    votes: Counter[str] = Counter()
    for sentence, net in rows:
        named = {match_key(n.concept): i for i, n in enumerate(net.nodes) if n.literal is not None}
        roles: dict[int, set[tuple[str, int | None, int | None]]] = defaultdict(set)
        for edge in net.edges:
            roles[edge.head].add((edge.label, None, edge.child))
            roles[edge.child].add((edge.label, edge.head, None))
        keys = sentence.keys
        for left, word, right in zip(keys, keys[1:], keys[2:], strict=False):
            if left in named and right in named:
                votes[word] += 1 if roles[named[left]] & roles[named[right]] else -1
    return frozenset(hashed(word) for word in votes if votes[word] > 0)


def _list_numbers(
    vertices: list[Vertex], sentence: Sentence, conjunctions: Collection[str]
) -> list[int]:
    """A number for each vertex, which the constants that the sentence lists together share."""
    named = {match_key(v.concept): i for i, v in enumerate(vertices) if not v.is_variable}
    numbers = list(range(len(vertices)))
    for left, right in pairwise(key for key in sentence.keys if hashed(key) not in conjunctions):
        if left in named and right in named:
            numbers[named[right]] = numbers[named[left]]
    return numbers


def group_triples(
    vertices: list[Vertex], triples: list[Arc], sentence: Sentence, conjunctions: Collection[str]
) -> tuple[list[Vertex], list[Arc]]:
    """Make predicates into vertices, and coordinated terms into groups.

    The thesis merges all triples that share a predicate and an argument. Here they merge only
    if their other arguments are listed together, so a verb that is said twice has two vertices.
    An object that the sentence does not name, such as a type, becomes part of its predicate.
    """
    heads = {triple.head for triple in triples}
    unnamed = {
        i
        for i, vertex in enumerate(vertices)
        if not (vertex.is_variable or i in heads or match_key(vertex.concept) in sentence.keys)
    }
    lists = _list_numbers(vertices, sentence, conjunctions)
    objects: dict[tuple[Vertex, int, int], list[int]] = defaultdict(list)
    for head, child, label in triples:
        if child in unnamed:
            sort, name = vertices[child][:2]
            objects[Vertex(f"{_PROPERTY} {sort}", f"{label} {name}"), head, child] = []
        else:
            objects[Vertex(_RELATION, label), head, lists[child]].append(child)
    subjects: dict[tuple[Vertex, frozenset[int], int], list[int]] = defaultdict(list)
    for (predicate, head, _), children in objects.items():
        subjects[predicate, frozenset(children), lists[head]].append(head)
    arcs: list[Arc] = []
    groups: dict[frozenset[int], int] = {}

    def term(members: frozenset[int]) -> int:
        if len(members) == 1:
            return min(members)
        if members not in groups:
            groups[members] = len(vertices)
            arcs.extend(Arc(len(vertices), member, "member") for member in sorted(members))
            vertices.append(Vertex(_GROUP, ""))
        return groups[members]

    for (predicate, themes, _), agents in subjects.items():
        vertices.append(predicate)
        head = len(vertices) - 1
        arcs.append(Arc(head, term(frozenset(agents)), "agent"))
        if themes:
            arcs.append(Arc(head, term(themes), "theme"))
    return keep(vertices, arcs, set(range(len(vertices))) - unnamed)


def multiply_triples(vertices: list[Vertex], arcs: list[Arc]) -> tuple[list[Vertex], list[Arc]]:
    terms: dict[object, int] = {}
    found: list[Vertex] = []

    def place(vertex: Vertex, index: int = -1) -> int:
        """A constant, or the selected variable, is one node however often it is named."""
        own = vertex.is_variable and vertex.concept != SELECTED
        key = index if own else vertex[:2]
        if key not in terms:
            terms[key] = len(found)
            found.append(vertex)
        return terms[key]

    def arguments(head: int, label: str) -> list[int]:
        children = [c for h, c, own in arcs if (h, own) == (head, label)]
        members = [c for h, c, _ in arcs if h in children and vertices[h].sort == _GROUP]
        plain = (i for i in sorted(children + members) if vertices[i].sort in set(Kind))
        return [place(vertices[i], i) for i in plain]

    triples: list[Arc] = []
    for index, vertex in enumerate(vertices):
        if vertex.sort == _RELATION:
            label, themes = vertex.concept, arguments(index, "theme")
        elif vertex.sort.startswith(_PROPERTY):
            label, name = vertex.concept.split(" ", 1)
            themes = [place(vertex._replace(sort=vertex.sort.split(" ")[1], concept=name))]
        else:
            continue
        triples += [Arc(h, c, label) for h in arguments(index, "agent") for c in themes]
    return keep(found, dict.fromkeys(triples), {i for triple in triples for i in triple[:2]})
