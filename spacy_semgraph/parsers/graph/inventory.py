"""Everything that a graph parser learns from its training rows, apart from the weights."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from ...errors import SemGraphError
from ...notations import Style
from ...text import Sentence, Tidier
from ..affinity import Table, estimate_affinities
from ..formalism import Given, Rows
from ..known_words import KnownWords, count_known_words
from ..positions import count_positions, has_room
from .lemmas import Lemmas, split_sense
from .problem import Shape, components, count_overlaps
from .scores import GraphSizes
from .settings import GRAPHS
from .sketch import Sketch, Vertex
from .supertags import Bag, Side, list_bags
from .transforms import Transform


class Tag(NamedTuple):
    """What a position can hold. The name of an open tag follows the stem of its word."""

    sort: str
    name: str
    is_open: bool


class Placement(NamedTuple):
    """The tag of a gold vertex, and the words that it may stand on: none for any."""

    tag: Tag
    words: tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class GraphInventory:
    """Tags, labels and supertags, with the way from a program to them and back.

    lemmas: For constants, and for variables.
    usual: For each familiar tag, by its number, the labels of its sites and of its roots.
    """

    style: Style
    transform: Transform
    tidier: Tidier
    n_positions: int
    lemmas: tuple[Lemmas, Lemmas]
    tags: dict[Tag, int]
    labels: dict[str, int]
    sites: Side
    roots: Side
    usual: dict[int, tuple[list[str], list[str]]]
    shape: Shape
    affinities: Table
    known_words: KnownWords

    @classmethod
    def learn(cls, given_rows: Rows, style: Style, given: Given) -> Self:
        if given.grammar is not None or given.entries:
            raise SemGraphError(
                f"Programs in {style.notation} take neither a grammar nor a catalog."
            )
        tidier = Tidier(frozenset() if given.tidy else None)
        rows = [(tidier(sentence), gold.net) for sentence, gold in given_rows if gold.net]
        transform = Transform.learn(style.notation, rows)
        pairs = [(sentence, transform.forward(net, sentence)) for sentence, net in rows]
        lemmas = Lemmas.learn(pairs, False), Lemmas.learn(pairs, True)
        counts: Counter[Tag] = Counter()
        seen: tuple[Counter[tuple[Tag, Bag]], ...] = Counter(), Counter()
        sample = []
        for number, (sentence, sketch) in enumerate(pairs):
            placements = [_read(vertex, sentence, lemmas) for vertex in sketch.vertices]
            tags = [placement.tag for placement in placements]
            counts.update(tags)
            for counter, bags in zip(seen, list_bags(sketch), strict=True):
                counter.update(zip(tags, bags, strict=True))
            if (
                not number % (len(pairs) // GRAPHS.sample + 1)
                or min(map(counts.__getitem__, tags)) <= GRAPHS.per_tag
            ):
                sample.append((sentence, sketch, placements))
        numbers = {tag: i for i, tag in enumerate(sorted(counts))}
        # A modifier that points back at its head adds a root to whatever that head has.
        mutual = {label for _, sketch in pairs for label in _mutual_labels(sketch)}
        sites = Side.learn(_by_sort(seen[0]))
        inventory = cls(
            style=style,
            transform=transform,
            tidier=tidier,
            n_positions=transform.n_levels,
            lemmas=lemmas,
            tags=numbers,
            labels={x: i for i, x in enumerate(sorted({x for bag in sites.bags for x in bag}))},
            sites=sites,
            roots=Side.learn(_by_sort(seen[1]), mutual),
            usual={
                number: (_labels_of(tag, seen[0]), _labels_of(tag, seen[1]))
                for tag, number in numbers.items()
                if counts[tag] >= GRAPHS.familiar
            },
            shape=Shape(
                loops=any(arc.head == arc.child for _, own in pairs for arc in own.arcs),
                mutual=bool(mutual),
                parts=any(_has_parts(sketch) for _, sketch in pairs),
                crossing=_may_cross((sketch, placements) for _, sketch, placements in sample),
            ),
            affinities=estimate_affinities(
                Counter((tuple(free_words(s, own)), tuple(_closed(own))) for s, _, own in sample)
            ),
            known_words=count_known_words(
                [(set(free_words(s, own)), set(_closed(own))) for s, _, own in sample]
            ),
        )

        def fits(row: tuple[Sentence, Sketch, list[Placement]], count: int) -> bool:
            return has_room(replace(inventory, n_positions=count).allowed_positions(row[0], row[2]))

        count = count_positions(sample, fits, inventory.n_positions, given)
        return replace(inventory, n_positions=count)

    def to_dict(self) -> dict[str, Any]:
        return {
            "style": self.style.to_dict(),
            "unequal": sorted(self.transform.unequal),
            "conjunctions": sorted(self.transform.conjunctions),
            "tidier": self.tidier.to_dict(),
            "n_positions": self.n_positions,
            "names": self.lemmas[0].to_dict(),
            "lemmas": self.lemmas[1].to_dict(),
            "tags": [list(tag) for tag in self.tags],
            "labels": list(self.labels),
            "sites": self.sites.to_dict(),
            "roots": self.roots.to_dict(),
            "usual": [[number, *labels] for number, labels in self.usual.items()],
            "shape": self.shape._asdict(),
            "affinities": self.affinities,
            "known_words": self.known_words,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        style = Style.from_dict(data["style"])
        return cls(
            style=style,
            transform=Transform(
                style.notation, frozenset(data["unequal"]), frozenset(data["conjunctions"])
            ),
            tidier=Tidier.from_dict(data["tidier"]),
            n_positions=data["n_positions"],
            lemmas=(Lemmas.from_dict(data["names"]), Lemmas.from_dict(data["lemmas"])),
            tags={Tag(*tag): i for i, tag in enumerate(data["tags"])},
            labels={label: i for i, label in enumerate(data["labels"])},
            sites=Side.from_dict(data["sites"]),
            roots=Side.from_dict(data["roots"]),
            usual={number: (sites, roots) for number, sites, roots in data["usual"]},
            shape=Shape(**data["shape"]),
            affinities=data["affinities"],
            known_words=data["known_words"],
        )

    @cached_property
    def tag_list(self) -> list[Tag]:
        return list(self.tags)

    @property
    def sizes(self) -> GraphSizes:
        return GraphSizes(self.n_positions, **{k: len(own) for k, own in self.classes.items()})

    @property
    def classes(self) -> dict[str, list[Hashable]]:
        sides = {"sites": list[Hashable](self.sites.bags), "roots": list[Hashable](self.roots.bags)}
        return {"tags": list(self.tags), "labels": list(self.labels), **sides}

    @cached_property
    def concepts(self) -> frozenset[str]:
        """The concepts that were seen: each stem, and each stem with any sense that was."""
        closed = (name for tag in self.tags if not tag.is_open for name in tag.name.split())
        senses = {"", *(tag.name for tag in self.tags if tag.is_open)}
        names, stems = (own.named for own in self.lemmas)
        return frozenset([*closed, *names, *(stem + sense for stem in stems for sense in senses)])

    def knows(self, concept: str) -> bool:
        """Whether a concept was seen. Names that are only copied are held as hashes."""
        return concept in self.concepts or self.lemmas[0].knows(concept)

    @cached_property
    def sides(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """For sites and for roots: whether each tag may have each bag, and the bags' bounds."""
        sides = []
        for i, side in enumerate((self.sites, self.roots)):
            allowed = np.zeros((len(self.tags), len(side.bags)), dtype=bool)
            for tag, number in self.tags.items():
                usual = set(self.usual[number][i] if number in self.usual else self.labels)
                bags = (bag for bag in side.by_sort[tag.sort] if usual.issuperset(bag))
                allowed[number, [side.bags[bag] for bag in bags]] = True
            sides.append((allowed, side.bounds(list(self.labels))))
        return sides

    def placements(self, sentence: Sentence, sketch: Sketch) -> list[Placement]:
        return [_read(vertex, sentence, self.lemmas) for vertex in sketch.vertices]

    def vertex(self, tag: Tag, sentence: Sentence, word: int) -> Vertex:
        vertex = Vertex(tag.sort, tag.name, word)
        stem = self.lemmas[vertex.is_variable](sentence.words[word]) if tag.is_open else ""
        taught = vertex.is_variable and self.lemmas[1].knows(stem)
        return vertex._replace(concept=stem + tag.name, copied=tag.is_open and not taught)

    def allowed_positions(self, sentence: Sentence, placements: Sequence[Placement]) -> np.ndarray:
        """Where each vertex may stand. Shape (vertices, positions)."""
        allowed = np.zeros((len(placements), len(sentence), self.n_positions), dtype=bool)
        step = min(self.n_positions, self.transform.n_levels)
        for row, (tag, words) in zip(allowed, placements, strict=True):
            row[list(words) or slice(None), self.transform.level(tag.sort) % step :: step] = True
        return allowed.reshape(len(placements), len(sentence) * self.n_positions)


def free_words(sentence: Sentence, placements: Sequence[Placement]) -> list[str]:
    """The words' keys, with one mark for all that give open concepts."""
    taken = {word for tag, words in placements if tag.is_open for word in words}
    return ["<>" if word in taken else key for word, key in enumerate(sentence.keys)]


def tag_name(tag: Tag) -> str:
    return f"{tag.sort} {tag.name}"


def _closed(placements: Sequence[Placement]) -> list[str]:
    return [tag_name(tag) for tag, _ in placements if not tag.is_open]


def _read(vertex: Vertex, sentence: Sentence, lemmas: tuple[Lemmas, Lemmas]) -> Placement:
    stem, sense = split_sense(vertex)
    given = () if vertex.word is None else (vertex.word,)
    seen, words = lemmas[vertex.is_variable].seen, sentence.words
    spelling = tuple(
        word
        for word in given or range(len(words))
        if (seen(words[word]) or words[word]) == stem and any(map(str.isalnum, stem))
    )
    if spelling:
        return Placement(Tag(vertex.sort, sense, True), spelling)
    return Placement(Tag(vertex.sort, vertex.concept, False), given)


def _by_sort(seen: Counter[tuple[Tag, Bag]]) -> Counter[tuple[str, Bag]]:
    counts: dict[tuple[str, Bag], int] = defaultdict(int)
    for (tag, bag), count in seen.items():
        counts[tag.sort, bag] += count
    return Counter(counts)


def _labels_of(tag: Tag, seen: Iterable[tuple[Tag, Bag]]) -> list[str]:
    return sorted({label for other, bag in seen if other == tag for label in bag})


def _mutual_labels(sketch: Sketch) -> list[str]:
    pairs = {arc[:2] for arc in sketch.arcs}
    return [label for head, child, label in sketch.arcs if head != child and (child, head) in pairs]


def _has_parts(sketch: Sketch) -> bool:
    return len(components(len(sketch.vertices), (arc[:2] for arc in sketch.arcs))) > 1


def _may_cross(rows: Iterable[tuple[Sketch, list[Placement]]]) -> bool:
    """Judge by the arcs whose two words are certain."""
    counts = np.zeros(2)
    for sketch, placements in rows:
        ends = (
            placements[h].words + placements[c].words
            for h, c, _ in sketch.arcs
            if placements[h].words and placements[c].words
        )
        counts += count_overlaps((words[0], words[1]) for words in ends if len(words) == 2)
    return bool(counts[0] < GRAPHS.nestings or counts[1] > counts[0] / GRAPHS.nestings)
