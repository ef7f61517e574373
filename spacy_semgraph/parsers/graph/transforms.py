"""Reversible transforms between a program and the graph that is learned."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...program import INEQUALITY, Anchor, Edge, Kind, Net, Node
from ...text import Catalog, Sentence
from .settings import GRAPHS
from .sketch import MORE, TOP, TOP_LOOP, Arc, Sketch, Vertex, keep
from .supertags import list_bags
from .triples import group_triples, is_predicate, learn_conjunctions, multiply_triples
from .values import fold_names, learn_names, place_values, unfold_names

_BINDER = "LAMBDA"


@dataclass(frozen=True)
class Transform:
    """The transform of a notation.

    unequal: In SPARQL, the predicates that always come with a filter on their two ends.
    conjunctions: In SPARQL, the hashes of the words that join the constants of a list.
    spans: Whether a constant may have several words, as it may in PENMAN.
    names: The sorts of vertex that stand for a variable and its strings.
    loose: Whether the nodes have too many sets of roles for supertags to list, as in real text.
    """

    notation: str
    unequal: frozenset[str] = frozenset()
    conjunctions: frozenset[str] = frozenset()
    spans: bool = False
    names: frozenset[str] = frozenset()
    loose: bool = False

    @classmethod
    def learn(cls, notation: str, rows: Sequence[tuple[Sentence, Net]]) -> Transform:
        if notation == "penman":
            plain = cls(notation)
            names = learn_names((sentence, plain.forward(net, sentence)) for sentence, net in rows)
            tight = cls(notation, spans=True, names=names)
            return replace(tight, loose=_is_loose([tight.forward(net, s) for s, net in rows]))
        if notation != "sparql":
            return cls(notation)
        always: dict[str, bool] = {}
        for _, net in rows:
            apart = {(e.head, e.child) for e in net.edges if e.label == INEQUALITY}
            for e in (e for e in net.edges if e.label != INEQUALITY):
                always[e.label] = always.get(e.label, True) and (e.head, e.child) in apart
        unequal = frozenset(label for label in always if always[label])
        return cls(notation, unequal, learn_conjunctions(rows))

    @property
    def n_levels(self) -> int:
        """How many kinds of position a word has. "Who" may be both a term and a predicate."""
        return 2 if self.notation == "sparql" else 1

    def levels(self, sort: str, n_positions: int) -> list[int]:
        """Which of a word's positions a sort may take."""
        if self.loose and n_positions > 1:  # the second is kept for constants
            variable = Vertex(sort, "").is_variable
            return [i for i in range(n_positions) if (i != 1 if variable else i % 2)]
        step = min(n_positions, self.n_levels)
        return list(range(is_predicate(sort) % step, n_positions, step))

    def forward(self, net: Net, sentence: Sentence, catalog: Catalog | None = None) -> Sketch:
        vertices = [_to_vertex(node, sentence) for node in net.nodes]
        arcs = [Arc(edge.head, edge.child, edge.label) for edge in net.edges]
        if self.notation == "sparql":
            vertices, arcs = group_triples(
                vertices, self._unfiltered(arcs), sentence, self.conjunctions
            )
        elif self.notation == "cogs":
            vertices, arcs = _fold_binders(vertices, arcs)
        elif net.top is not None and self.loose:
            arcs.append(Arc(net.top, net.top, TOP_LOOP))
        elif net.top is not None and _sources(len(vertices), arcs) != [net.top]:
            arcs.append(Arc(len(vertices), net.top, TOP))
            vertices.append(Vertex(TOP, ""))
        if self.spans:
            unplaced = tuple(vertex._replace(word=None) for vertex in vertices)
            vertices, arcs = fold_names(Sketch(unplaced, tuple(arcs)), self.names)
            vertices = place_values(vertices, sentence, catalog or Catalog())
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
            vertices, arcs = multiply_triples(vertices, arcs)
            arcs += [arc._replace(label=INEQUALITY) for arc in arcs if arc.label in self.unequal]
        elif self.notation == "cogs":
            vertices, arcs = _unfold_binders(vertices, arcs)
        else:
            vertices, arcs, top = _find_top(*unfold_names(vertices, arcs))
        nodes = tuple(_to_node(vertex, sentence) for vertex in vertices)
        return Net(nodes, tuple(Edge(*arc) for arc in arcs), top)

    def _unfiltered(self, arcs: list[Arc]) -> list[Arc]:
        implied = Counter(
            arc._replace(label=INEQUALITY) for arc in arcs if arc.label in self.unequal
        )
        return list((Counter(arcs) - implied).elements())


def _is_loose(sketches: Sequence[Sketch]) -> bool:
    """Good and Turing: rows with sites that no other has tell how many new rows will have such."""
    bags = [set(list_bags(sketch)[0]) for sketch in sketches]
    counts = Counter(bag for own in bags for bag in own)
    lone = sum(any(counts[bag] == 1 for bag in own) for own in bags)
    return lone >= max(GRAPHS.loose_rows, GRAPHS.loose_share * len(bags))


def _to_vertex(node: Node, sentence: Sentence) -> Vertex:
    if node.start_char is None or node.end_char is None:
        return Vertex(node.kind.value, node.concept)
    words = sentence.covering(Anchor(node.start_char, node.end_char))
    return Vertex(node.kind.value, node.concept, words[0] if words else None)


def _to_node(vertex: Vertex, sentence: Sentence) -> Node:
    kind = Kind(vertex.sort)
    return Node(
        concept=vertex.concept,
        kind=kind,
        literal=None if vertex.is_variable else vertex.concept,
        literal_kind=None if vertex.is_variable else kind,
        confidence=vertex.doubt,
        copied=vertex.copied,
        **(sentence.anchor(vertex.span)._asdict() if vertex.words else {}),
    )


def _sources(n_vertices: int, arcs: Sequence[Arc]) -> list[int]:
    return sorted(set(range(n_vertices)) - {arc.child for arc in arcs})


def _find_top(vertices: list[Vertex], arcs: list[Arc]) -> tuple[list[Vertex], list[Arc], int]:
    """The variable that a marker points at, or else the first without a head."""
    kept = [i for i, vertex in enumerate(vertices) if vertex.sort not in (TOP, MORE)]
    marked = [kept.index(c) for h, c, x in arcs if (h not in kept or x == TOP_LOOP) and c in kept]
    vertices, arcs = keep(vertices, (arc for arc in arcs if arc.label != TOP_LOOP), kept)
    options = [*marked, *_sources(len(kept), arcs), *range(len(kept))]
    return vertices, arcs, next((i for i in options if vertices[i].is_variable), 0)


def _fold_binders(vertices: list[Vertex], arcs: list[Arc]) -> tuple[list[Vertex], list[Arc]]:
    """The arguments of a lambda are open sites with no word: they go into their head's sort."""
    binders = {i for i, vertex in enumerate(vertices) if vertex.concept.startswith(_BINDER)}
    for head, child, label in sorted(arc for arc in arcs if arc.child in binders):
        sort = f"{vertices[head].sort} {label}={vertices[child].concept}"
        vertices[head] = vertices[head]._replace(sort=sort)
    return keep(vertices, arcs, set(range(len(vertices))) - binders)


def _unfold_binders(vertices: list[Vertex], arcs: list[Arc]) -> tuple[list[Vertex], list[Arc]]:
    for head, vertex in enumerate(tuple(vertices)):
        sort, *sites = vertex.sort.split(" ")
        vertices[head] = vertex._replace(sort=sort)
        for label, binder in (site.split("=") for site in sites):
            arcs.append(Arc(head, len(vertices), label))
            vertices.append(Vertex(Kind.SYMBOL.value, binder, None, vertex.doubt))
    return vertices, arcs
