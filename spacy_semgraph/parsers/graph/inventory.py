"""Everything that a graph parser learns from its training rows, apart from the weights."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ...errors import SemGraphError
from ...notations import Style
from ...program import Kind
from ...text import Catalog, Entry, Sentence, Tidier, conceal, find_slot, read_number
from ..affinity import Table
from ..formalism import Given, Rows
from ..known_words import KnownWords
from ..positions import count_positions, has_room
from .placements import Lexicon, Placement, Tag
from .problem import Shape, components, count_overlaps
from .scores import GraphSizes
from .settings import GRAPHS
from .sketch import MORE, TOP_LOOP, Sketch
from .slots import Place, places_of
from .supertags import Bag, Side, list_bags
from .transforms import Transform
from .values import name_concept
from .word_statistics import find_telling_words, learn_affinities, learn_known_words


@dataclass(frozen=True, kw_only=True, eq=False)
class GraphInventory:
    """Tags, labels and supertags, with the way from a program to them and back.

    places: Where constants were copied, if slots go by role.
    usual: For each familiar tag, by its number, the labels of its sites and of its roots.
    """

    style: Style
    transform: Transform
    tidier: Tidier
    n_positions: int
    lexicon: Lexicon
    tags: dict[Tag, int]
    labels: dict[str, int]
    sites: Side
    roots: Side
    usual: dict[int, tuple[list[str], list[str]]]
    shape: Shape
    affinities: Table
    known_words: KnownWords
    places: list[Place]
    catalog: Catalog = field(default_factory=Catalog)

    @classmethod
    def learn(
        cls, given_rows: Rows, style: Style, given: Given, old: Transform | None = None
    ) -> Self:
        """old: That of a trained network, whose kind of sketch is kept."""
        if given.grammar is not None:
            raise SemGraphError(f"Programs in {style.notation} take no grammar.")
        rows = [(sentence, gold.net) for sentence, gold in given_rows if gold.net]
        telling = find_telling_words(rows if style.notation == "penman" else ())
        tidier = Tidier(telling if given.tidy else None)
        rows = [(tidier(sentence), net) for sentence, net in rows]
        transform = Transform.learn(style.notation, rows)
        if old is not None:
            transform = replace(transform, spans=old.spans, loose=old.loose)
        catalog = Catalog(given.entries)
        pairs = [(sentence, transform.forward(net, sentence, catalog)) for sentence, net in rows]
        lexicon = Lexicon.learn(pairs, transform.spans)
        places: set[Place] = set()
        counts: Counter[Tag] = Counter()
        seen: tuple[Counter[tuple[Tag, Bag]], ...] = Counter(), Counter()
        sample = []
        for number, (sentence, sketch) in enumerate(pairs):
            placements = lexicon.placements(sentence, sketch)
            for i, (tag, _) in enumerate(placements if transform.spans else ()):
                if tag.is_value:
                    places.update(places_of(i, *sketch))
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
        if transform.loose:
            sites, roots = (Side.learn_loose(_by_sort(own)) for own in seen)
        else:
            sites, roots = Side.learn(_by_sort(seen[0])), Side.learn(_by_sort(seen[1]), mutual)
        placed = [(sentence, own) for sentence, _, own in sample]
        had = [_labels_by_tag(own) for own in seen]
        inventory = cls(
            style=style,
            transform=transform,
            tidier=tidier,
            n_positions=GRAPHS.loose_positions if transform.loose else transform.n_levels,
            lexicon=lexicon,
            tags=numbers,
            labels={x: i for i, x in enumerate(sorted({x for bag in sites.bags for x in bag}))},
            sites=sites,
            roots=roots,
            usual={
                number: (sorted(had[0][tag]), _roles_of(tag, had[1]))
                for tag, number in numbers.items()
                if counts[tag] >= GRAPHS.familiar and not transform.loose
            },
            shape=Shape(
                loops=any(h == c and x != TOP_LOOP for _, own in pairs for h, c, x in own.arcs),
                mutual=bool(mutual),
                parts=any(_has_parts(sketch) for _, sketch in pairs),
                **_may_cross((sketch, placements) for _, sketch, placements in sample),
            ),
            affinities=learn_affinities(placed, transform.loose),
            known_words=learn_known_words(placed),
            places=sorted(places),
        )

        def fits(row: tuple[Sentence, Sketch, list[Placement]], count: int) -> bool:
            return has_room(replace(inventory, n_positions=count).allowed_positions(row[0], row[2]))

        count = count_positions(sample, fits, inventory.n_positions, given)
        return replace(inventory, n_positions=count).with_entries(given.entries)

    def to_dict(self) -> dict[str, Any]:
        return {
            "style": self.style.to_dict(),
            "unequal": sorted(self.transform.unequal),
            "conjunctions": sorted(self.transform.conjunctions),
            "name_sorts": sorted(self.transform.names),
            "tidier": self.tidier.to_dict(),
            "n_positions": self.n_positions,
            **self.lexicon.to_dict(),
            "tags": [list(tag) for tag in self.tags],
            "labels": list(self.labels),
            "sites": self.sites.to_dict(),
            "roots": self.roots.to_dict(),
            "usual": [[number, *labels] for number, labels in self.usual.items()],
            "shape": self.shape._asdict(),
            "affinities": self.affinities,
            "known_words": self.known_words,
            "places": [list(place) for place in self.places],
            "catalog": [list(conceal(entry)) for entry in self.catalog],
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        style = Style.from_dict(data["style"])
        return cls(
            style=style,
            transform=Transform(
                style.notation,
                unequal=frozenset(data["unequal"]),
                conjunctions=frozenset(data["conjunctions"]),
                spans=data["spellings"] is not None,
                names=frozenset(data["name_sorts"]),
                loose=data["sites"]["loose"],
            ),
            tidier=Tidier.from_dict(data["tidier"]),
            n_positions=data["n_positions"],
            lexicon=Lexicon.from_dict(data),
            tags={Tag(*tag): i for i, tag in enumerate(data["tags"])},
            labels={label: i for i, label in enumerate(data["labels"])},
            sites=Side.from_dict(data["sites"]),
            roots=Side.from_dict(data["roots"]),
            usual={number: (sites, roots) for number, sites, roots in data["usual"]},
            shape=Shape(**data["shape"]),
            affinities=data["affinities"],
            known_words=data["known_words"],
            places=[Place(*place) for place in data["places"]],
            catalog=Catalog(data["catalog"]),
        )

    @cached_property
    def slots(self) -> dict[str, list[Place]]:
        """The places that each slot stands for."""
        by_sort = (Place(tag.sort) for tag in self.tags if tag.is_value)
        slots = defaultdict(list)
        for place in self.places if self.transform.spans else by_sort:
            for slot in place.slots if self.transform.spans or place.sort in set(Kind) else ():
                slots[slot].append(place)
        return dict(sorted(slots.items()))

    @property
    def slot_names(self) -> tuple[str, ...]:
        return tuple(self.slots)

    def with_entries(self, entries: Iterable[Entry]) -> Self:
        """A copy whose catalog has these entries too."""
        return replace(self, catalog=Catalog([*self.catalog, *self.checked_entries(entries)]))

    def checked_entries(self, entries: Iterable[Entry]) -> list[Entry]:
        """The entries with their slots' full names, if those can have their values."""
        names = self.slot_names
        entries = [(find_slot(slot, names), phrase, value) for slot, phrase, value in entries]
        numeric = {s for s in names if all(p.sort == Kind.NUMBER.value for p in self.slots[s])}
        for slot, phrase, value in entries:
            if slot in numeric and read_number(value or phrase, "en") is None:
                raise SemGraphError(
                    f"A catalog gives {slot!r} the value {value or phrase!r}, which is no number."
                )
        return entries

    @cached_property
    def tag_list(self) -> list[Tag]:
        return list(self.tags)

    @property
    def sizes(self) -> GraphSizes:
        counts = {kind: len(own) for kind, own in self.classes.items()}
        return GraphSizes(self.n_positions, **counts, loose=self.transform.loose)

    @property
    def classes(self) -> dict[str, list[Hashable]]:
        sides = {"sites": list[Hashable](self.sites.bags), "roots": list[Hashable](self.roots.bags)}
        return {"tags": list(self.tags), "labels": list(self.labels), **sides}

    @cached_property
    def concepts(self) -> frozenset[str]:
        """The concepts that were seen: each stem, and each stem with any sense that was."""
        closed = (name for tag in self.tags if not tag.is_open for name in tag.name.split())
        senses = {"", *(tag.name for tag in self.tags if tag.is_open)}
        names, stems = self.lexicon.names.named, self.lexicon.stems.named
        inflected = (stem + sense for stem in stems for sense in senses)
        return frozenset([*closed, *names, *inflected, *map(name_concept, self.transform.names)])

    def knows(self, concept: str) -> bool:
        """Whether a concept was seen. Names that are only copied are held as hashes."""
        return concept in self.concepts or self.lexicon.names.knows(concept)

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

    def allowed_positions(self, sentence: Sentence, placements: Sequence[Placement]) -> np.ndarray:
        """Where each vertex may stand. Shape (vertices, positions)."""
        allowed = np.zeros((len(placements), len(sentence), self.n_positions), dtype=bool)
        further = {words[0] for tag, words in placements if tag.sort == MORE}
        free = [word for word in range(len(sentence)) if word not in further]
        for row, (tag, words) in zip(allowed, placements, strict=True):
            levels = self.transform.levels(tag.sort, self.n_positions)
            row[np.ix_(words or free, levels)] = True
        return allowed.reshape(len(placements), len(sentence) * self.n_positions)


def _by_sort(seen: Counter[tuple[Tag, Bag]]) -> Counter[tuple[str, Bag]]:
    counts: dict[tuple[str, Bag], int] = defaultdict(int)
    for (tag, bag), count in seen.items():
        counts[tag.sort, bag] += count
    return Counter(counts)


def _labels_by_tag(seen: Iterable[tuple[Tag, Bag]]) -> dict[Tag, set[str]]:
    labels: dict[Tag, set[str]] = defaultdict(set)
    for tag, bag in seen:
        labels[tag].update(bag)
    return labels


def _roles_of(tag: Tag, roles: Mapping[Tag, set[str]]) -> list[str]:
    """Those that it had, and those of any tag of its sort that it shares several with."""
    own = roles[tag]
    alike = (x for other, x in roles.items() if other.sort == tag.sort and len(own & x) > 1)
    return sorted(own.union(*alike))


def _mutual_labels(sketch: Sketch) -> list[str]:
    pairs = {arc[:2] for arc in sketch.arcs}
    return [label for head, child, label in sketch.arcs if head != child and (child, head) in pairs]


def _has_parts(sketch: Sketch) -> bool:
    parts = components(len(sketch.vertices), (arc[:2] for arc in sketch.arcs))
    return len(parts) > 1 + sum(vertex.sort == MORE for vertex in sketch.vertices)


def _may_cross(rows: Iterable[tuple[Sketch, list[Placement]]]) -> dict[str, bool]:
    """Judge by the arcs whose two words are certain."""
    counts = np.zeros(3)
    for sketch, placements in rows:
        counts += count_overlaps(
            (placements[h].words[0], placements[c].words[0], label)
            for h, c, label in sketch.arcs
            if len(placements[h].words) == len(placements[c].words) == 1
        )
    may = (counts[0] < GRAPHS.nestings) | (counts[1:] > counts[0] / GRAPHS.nestings)
    return dict(zip(("crossing", "like_crossing"), may.tolist(), strict=True))
