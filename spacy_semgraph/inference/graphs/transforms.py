"""Reversible transforms between a program and the graph that is learned."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...graph import Anchor, Edge, Kind, Net, Node
from ...values import Sentence, match_key
from .sketch import Arc, Sketch, Vertex

_TOP, _GROUP, _RELATION, _PROPERTY = "top", "group", "relation", "property"
_BINDER = "LAMBDA"
_UNEQUAL = "!="
_SELECTED = "select"


@dataclass(frozen=True)
class Transform:
    """The transform of a notation.

    unequal: In SPARQL, the predicates that always come with a filter on their two ends.
    """

    notation: str
    unequal: frozenset[str] = frozenset()

    @classmethod
    def learn(cls, notation: str, nets: Iterable[Net]) -> Transform:
        always: dict[str, bool] = {}
        for net in nets if notation == "sparql" else ():
            apart = {(e.head, e.child) for e in net.edges if e.label == _UNEQUAL}
            for e in (e for e in net.edges if e.label != _UNEQUAL):
                always[e.label] = always.get(e.label, True) and (e.head, e.child) in apart
        return cls(notation, frozenset(label for label in always if always[label]))

    def forward(self, net: Net, sentence: Sentence) -> Sketch:
        vertices = [_to_vertex(node, sentence) for node in net.nodes]
        arcs = [Arc(edge.head, edge.child, edge.label) for edge in net.edges]
        if self.notation == "sparql":
            vertices, arcs = _group_triples(vertices, self._unfiltered(arcs), sentence)
        elif self.notation == "cogs":
            vertices, arcs = _fold_binders(vertices, arcs)
        elif net.top is not None and _sources(len(vertices), arcs) != [net.top]:
            arcs.append(Arc(len(vertices), net.top, _TOP))
            vertices.append(Vertex(_TOP, ""))
        # Parallel arcs become one with a joint label, so only those seen can be predicted.
        labels = defaultdict(list)
        for head, child, label in arcs:
            labels[head, child].append(label)
        joint = (Arc(*pair, " ".join(sorted(own))) for pair, own in labels.items())
        return Sketch(tuple(vertices), tuple(joint))

    def backward(self, sketch: Sketch, sentence: Sentence) -> Net:
        """Each node's confidence is its vertex's doubt."""
        vertices, top = list(sketch.vertices), None
        arcs = [Arc(h, c, label) for h, c, joint in sketch.arcs for label in joint.split(" ")]
        if self.notation == "sparql":
            vertices, arcs = _multiply_triples(vertices, arcs)
            arcs += [arc._replace(label=_UNEQUAL) for arc in arcs if arc.label in self.unequal]
        elif self.notation == "cogs":
            vertices, arcs = _unfold_binders(vertices, arcs)
        else:
            vertices, arcs, top = _find_top(vertices, arcs)
        nodes = tuple(_to_node(vertex, sentence) for vertex in vertices)
        return Net(nodes, tuple(Edge(*arc) for arc in arcs), top)

    def _unfiltered(self, arcs: list[Arc]) -> list[Arc]:
        implied = Counter(arc._replace(label=_UNEQUAL) for arc in arcs if arc.label in self.unequal)
        return list((Counter(arcs) - implied).elements())


def _to_vertex(node: Node, sentence: Sentence) -> Vertex:
    if node.start_char is None or node.end_char is None:
        return Vertex(node.kind.value, node.concept)
    words = sentence.covering(Anchor(node.start_char, node.end_char))
    return Vertex(node.kind.value, node.concept, words[0] if words else None)


def _to_node(vertex: Vertex, sentence: Sentence) -> Node:
    kind, word = Kind(vertex.sort), vertex.word
    return Node(
        concept=vertex.concept,
        kind=kind,
        literal=None if vertex.is_variable else vertex.concept,
        literal_kind=None if vertex.is_variable else kind,
        confidence=vertex.doubt,
        **({} if word is None else sentence.anchor((word, word))._asdict()),
    )


def _keep(
    vertices: Sequence[Vertex], arcs: Iterable[Arc], kept: Iterable[int]
) -> tuple[list[Vertex], list[Arc]]:
    places = {old: new for new, old in enumerate(sorted(kept))}
    inner = (arc for arc in arcs if arc.head in places and arc.child in places)
    return [vertices[i] for i in places], [Arc(places[h], places[c], x) for h, c, x in inner]


def _sources(n_vertices: int, arcs: Sequence[Arc]) -> list[int]:
    return sorted(set(range(n_vertices)) - {arc.child for arc in arcs})


def _find_top(vertices: list[Vertex], arcs: list[Arc]) -> tuple[list[Vertex], list[Arc], int]:
    """The variable that a marker points at, or else the first without a head."""
    kept = [i for i, vertex in enumerate(vertices) if vertex.sort != _TOP]
    marked = [kept.index(c) for h, c, _ in arcs if h not in kept and c in kept]
    vertices, arcs = _keep(vertices, arcs, kept)
    options = [*marked, *_sources(len(kept), arcs), *range(len(kept))]
    return vertices, arcs, next((i for i in options if vertices[i].is_variable), 0)


def _fold_binders(vertices: list[Vertex], arcs: list[Arc]) -> tuple[list[Vertex], list[Arc]]:
    """The arguments of a lambda are open sites with no word: they go into their head's sort."""
    binders = {i for i, vertex in enumerate(vertices) if vertex.concept.startswith(_BINDER)}
    for head, child, label in sorted(arc for arc in arcs if arc.child in binders):
        sort = f"{vertices[head].sort} {label}={vertices[child].concept}"
        vertices[head] = vertices[head]._replace(sort=sort)
    return _keep(vertices, arcs, set(range(len(vertices))) - binders)


def _unfold_binders(vertices: list[Vertex], arcs: list[Arc]) -> tuple[list[Vertex], list[Arc]]:
    for head, vertex in enumerate(tuple(vertices)):
        sort, *sites = vertex.sort.split(" ")
        vertices[head] = vertex._replace(sort=sort)
        for label, binder in (site.split("=") for site in sites):
            arcs.append(Arc(head, len(vertices), label))
            vertices.append(Vertex(Kind.SYMBOL.value, binder, None, vertex.doubt))
    return vertices, arcs


def _group_triples(
    vertices: list[Vertex], triples: list[Arc], sentence: Sentence
) -> tuple[list[Vertex], list[Arc]]:
    """Make predicates into vertices, and coordinated terms into groups (thesis §3.5.5).

    An object that the sentence does not name, such as a type, becomes part of its predicate.
    """
    heads = {triple.head for triple in triples}
    unnamed = {
        i
        for i, vertex in enumerate(vertices)
        if not (vertex.is_variable or i in heads or match_key(vertex.concept) in sentence.keys)
    }
    objects: dict[tuple[Vertex, int], list[int]] = defaultdict(list)
    for head, child, label in triples:
        if child in unnamed:
            sort, name = vertices[child][:2]
            objects[Vertex(f"{_PROPERTY} {sort}", f"{label} {name}"), head] = []
        else:
            objects[Vertex(_RELATION, label), head].append(child)
    subjects: dict[tuple[Vertex, frozenset[int]], list[int]] = defaultdict(list)
    for (predicate, head), children in objects.items():
        subjects[predicate, frozenset(children)].append(head)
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

    for (predicate, themes), agents in subjects.items():
        vertices.append(predicate)
        head = len(vertices) - 1
        arcs.append(Arc(head, term(frozenset(agents)), "agent"))
        if themes:
            arcs.append(Arc(head, term(themes), "theme"))
    return _keep(vertices, arcs, set(range(len(vertices))) - unnamed)


def _multiply_triples(vertices: list[Vertex], arcs: list[Arc]) -> tuple[list[Vertex], list[Arc]]:
    terms: dict[object, int] = {}
    found: list[Vertex] = []

    def place(vertex: Vertex, index: int = -1) -> int:
        """A constant, or the selected variable, is one node however often it is named."""
        own = vertex.is_variable and vertex.concept != _SELECTED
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
    return _keep(found, dict.fromkeys(triples), {i for triple in triples for i in triple[:2]})
