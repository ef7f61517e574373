"""Catalogs for general graphs: their phrases steer the concepts, and give constants a value."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import product

import numpy as np

from ...program import Kind, Unresolved
from ...text import Match, Span, read_number
from ..request import Request
from ..softmax import log_sum_exp
from .inventory import GraphInventory
from .placements import Tag
from .scores import GraphScores
from .settings import GRAPHS
from .sketch import MORE, Arc, Vertex
from .slots import Place, slots_of
from .values import is_name


class Mentions:
    """The phrases of the stored catalog, and of the call's, that one sentence has.

    scores: The network's, with each phrase that is taken for a value tagged as one.
    phrases: For the position of each of those, its words.
    """

    def __init__(self, request: Request, inventory: GraphInventory, scores: GraphScores) -> None:
        self._request, self._inventory, sentence = request, inventory, request.sentence
        self._stored = inventory.catalog.matches(sentence)
        self._names = request.names.matches(sentence)
        named, by_span = {match.span for match in self._names}, defaultdict(list)
        for match in (*self._names, *(m for m in self._stored if m.span not in named)):
            by_span[match.span].append(match)
        self.scores = GraphScores(*map(np.array, scores)) if by_span else scores
        self.phrases: dict[int, Span] = {}
        # Exact phrases go before typos, and then the longest first.
        typos = {span: not any(match.exact for match in own) for span, own in by_span.items()}
        for span in sorted(by_span, key=lambda span: (typos[span], span[0] - span[1], span)):
            bonus = GRAPHS.name_bonus if span in named else GRAPHS.catalog_bonus
            places = [
                place
                for match in by_span[span]
                for place in inventory.slots.get(match.slot, ())
                if place.sort != Kind.NUMBER.value or read_number(_value(match), sentence.lang)
            ]
            free = all(span[1] < first or last < span[0] for first, last in self.phrases.values())
            if free and places and self._copied(span) + bonus > GRAPHS.typo_cost * typos[span]:
                self._tag(span, places)

    def _words(self, span: Span) -> np.ndarray:
        """A view of the concepts' scores. Shape (words, positions of a word, tags)."""
        concepts, k = self.scores.concepts, self._inventory.n_positions
        return concepts.reshape(-1, k, concepts.shape[1])[span[0] : span[1] + 1]

    @cached_property
    def _places(self) -> set[Place]:
        return {place for own in self._inventory.slots.values() for place in own}

    @cached_property
    def _values(self) -> list[int]:
        return self._numbers([Tag(MORE, "", False), *(Tag(p.sort, "", True) for p in self._places)])

    @cached_property
    def _stems(self) -> list[int]:
        return self._numbers(tag for tag in self._inventory.tags if tag.is_open and tag.is_variable)

    def _copied(self, span: Span) -> float:
        """The log of the best chance that one of its words is in a value, or is a new concept."""
        words, seen = self._words(span), self._inventory.lexicon.stems.seen
        shares = words - np.logaddexp(0, log_sum_exp(words))
        new = [not seen(word) for word in self._request.sentence.words[span[0] : span[1] + 1]]
        as_stem = shares[new][..., self._stems].max(initial=-np.inf)
        return float(max(shares[..., self._values].max(), as_stem))

    def _tag(self, span: Span, places: Sequence[Place]) -> None:
        """Make a phrase a value, of the sort and on the position that the network likes best."""
        inventory, words = self._inventory, self._words(span)
        tags = self._numbers(Tag(place.sort, "", True) for place in places)
        levels = inventory.transform.levels(places[0].sort, inventory.n_positions)
        level, tag = max(product(levels, tags), key=words[0].__getitem__)
        sort, start = inventory.tag_list[tag].sort, span[0] * inventory.n_positions
        self._tag_head(span, [place for place in places if place.sort == sort], level)
        same_sort = self._numbers(tag for tag in inventory.tags if tag.sort == sort)
        words[1:] = -np.inf
        words[..., self._values + self._stems + same_sort] = words[0, level] = -np.inf
        words[0, level, tag] = GRAPHS.catalog_score
        self.phrases[start + level] = span

    def _tag_head(self, span: Span, places: Sequence[Place], level: int) -> None:
        """If the concept that has the value stands on its words, make it one that the slots have.

        A name always has one there, unless a word of its own gives it.
        """
        inventory, words, role = self._inventory, self._words(span), places[0].role
        rivals, wanted = (
            self._numbers(Tag(Kind.CALL.value, p.head, False) for p in some if p.role == role)
            for some in (self._places, places)
        )
        if not role or not wanted or inventory.n_positions == 1:
            return
        as_any = np.logaddexp.reduce(words[0][:, rivals], axis=1)
        levels = inventory.transform.levels(Kind.CALL.value, inventory.n_positions)
        at = max((own for own in levels if own != level), key=as_any.__getitem__)
        sentence, score = self._request.sentence, as_any[at]
        said = map(
            inventory.lexicon.stems, sentence.words[: span[0]] + sentence.words[span[1] + 1 :]
        )
        if is_name(places[0].sort) and {place.head for place in places}.isdisjoint(said):
            start, score = span[0] * inventory.n_positions, GRAPHS.catalog_score
            self.scores.arcs[start + at, start + level, inventory.labels[role]] += score
        scores = words[0, at, wanted]
        words[..., rivals] = -np.inf
        words[0, at, wanted] = scores - scores.max() + score

    def _numbers(self, tags: Iterable[Tag]) -> list[int]:
        return sorted({self._inventory.tags[tag] for tag in tags if tag in self._inventory.tags})

    def resolve(
        self, vertices: Sequence[Vertex], arcs: Sequence[Arc]
    ) -> tuple[list[Vertex], tuple[Unresolved, ...]]:
        """Give the constants their catalogs' values, and name those that a call's catalogs lack."""
        resolved, unresolved, request = list(vertices), [], self._request
        for i, vertex in enumerate(vertices if self._stored or request.closed else ()):
            slots = slots_of(i, vertices, arcs, self._inventory.transform.spans)
            stored = _values_at(vertex, slots, self._stored)
            options = stored[:1] or [vertex.concept]
            if closed := [slot for slot in slots if slot in request.closed]:
                options = _values_at(vertex, slots, self._names) or _look_up(
                    options[0], closed, request
                )
            if len(options) != 1:
                unresolved.append(_lacking(vertex, closed[0], options, request))
            elif stored or closed:
                resolved[i] = _with_value(vertex, options[0])
        return resolved, tuple(unresolved)


def _value(match: Match) -> str:
    return match.value or match.phrase


def _values_at(vertex: Vertex, slots: Sequence[str], matches: Sequence[Match]) -> list[str]:
    """From the first of the slots that has an entry for the words of a copied constant."""
    own = [match for match in matches if vertex.copied and match.span == vertex.span]
    by_slot = ([_value(match) for match in own if match.slot == slot] for slot in slots)
    return list(dict.fromkeys(next(filter(None, by_slot), ())))


def _look_up(name: str, slots: Sequence[str], request: Request) -> list[str]:
    entries = filter(None, (request.names.look_up(s, name, request.sentence.lang) for s in slots))
    return [value or phrase for phrase, value in entries][:1]


def _lacking(vertex: Vertex, slot: str, options: Sequence[str], request: Request) -> Unresolved:
    text = request.sentence.surface(vertex.span)
    options = options or [value or phrase for phrase, value in request.names.suggest(slot, text)]
    return Unresolved(slot, text, tuple(dict.fromkeys(options)))


def _with_value(vertex: Vertex, value: str) -> Vertex:
    """A catalog writes a number as programs do, whatever the sentence's language."""
    digits = vertex.sort == Kind.NUMBER.value and read_number(value, "en")
    return vertex._replace(concept=digits or value)
