"""The geobase's Prolog facts, as sets, relations and measures."""

import ast
from collections import defaultdict
from typing import Any, NamedTuple

# What is "major" exceeds these, as in the answers of the published executors.
_MAJOR_CITY, _MAJOR_RIVER, _MAJOR_LAKE = 150_000, 750, 5_000


class Entity(NamedTuple):
    """``state`` is the abbreviation that tells a city from its namesakes."""

    kind: str
    name: str
    state: str = ""

    def __str__(self) -> str:
        kind = "place" if self.kind == "lake" else self.kind
        return f"{kind}:{self.name},{self.state}" if self.state else f"{kind}:{self.name}"


USA = Entity("country", "usa")


def read_facts(text: str) -> dict[str, list[tuple[Any, ...]]]:
    """The fields of each fact, by its predicate."""
    facts = defaultdict(list)
    for line in filter(None, map(str.strip, text.splitlines())):
        predicate, _, fields = line.partition("(")
        facts[predicate].append(ast.literal_eval(f"({fields.removesuffix('.')}"))
    return facts


class Geobase:
    """Everything is kept under FunQL's name for it.

    sets: The members of ``state``, ``major`` and the like.
    relations: The pairs of ``loc``, ``traverse`` and the like.
    measures: Each entity's values. A river that is a low point has an elevation in each state.
    """

    def __init__(self, text: str) -> None:
        self.sets: dict[str, set[Entity]] = defaultdict(set)
        self.relations: dict[str, set[tuple[Entity, Entity]]] = defaultdict(set)
        self.measures: dict[str, dict[Entity, list[float]]] = defaultdict(dict)
        facts = read_facts(text)
        for _, population, area in facts["country"]:
            self._add_region(USA, population, area)
        for name, short, capital, population, area, *_ in facts["state"]:
            state, city = Entity("state", name), Entity("city", capital, short)
            self._add(state, "state", [])
            self._add_region(state, population, area)
            self.sets["capital"].add(city)  # it lies in its state only if a city fact says so
            self.relations["capital"].add((state, city))
        for state, short, name, population in facts["city"]:
            city = Entity("city", name, short)
            self._add(city, "city", [state], major=population > _MAJOR_CITY)
            self._measure(city, population=population, size=population)
        for name, _, others in facts["border"]:
            self._relate("next_to", Entity("state", name), others)
        for name, length, states in facts["river"]:
            river = Entity("river", name)
            self._add(river, "river", states, major=length > _MAJOR_RIVER)
            self._measure(river, len=length, size=length)
            self._relate("traverse", river, states)
            self.relations["traverse"].add((river, USA))
            self.relations["next_to"].update((Entity("state", s), river) for s in states)
        for name, area, states in facts["lake"]:
            self._add(Entity("lake", name), "lake", states, major=area > _MAJOR_LAKE)
            self._measure(Entity("lake", name), area=area, size=area)
        self._add_places(facts)
        self.entities = {USA}.union(*self.sets.values())

    def _add_places(self, facts: dict[str, list[tuple[Any, ...]]]) -> None:
        for state, _, high, top, low, bottom in facts["highlow"]:
            for relation, name, elevation in (
                ("high_point", high, top),
                ("low_point", low, bottom),
            ):
                place = Entity("place", name)
                self._add(place, "place", [state])
                self._measure(place, elevation=elevation, size=elevation)
                self.relations[relation].add((Entity("state", state), place))
            self.sets["mountain"].add(Entity("place", high))
        elevations = self.measures["elevation"]
        self.relations["high_point"].add((USA, max(elevations, key=lambda p: max(elevations[p]))))
        self.relations["low_point"].add((USA, min(elevations, key=lambda p: min(elevations[p]))))
        for state, _, name, elevation in facts["mountain"]:
            if Entity("place", f"mount {name}") not in self.sets["place"]:
                self._add(Entity("place", name), "mountain", [state])
                self._measure(Entity("place", name), elevation=elevation, size=elevation)

    def _add(self, entity: Entity, kind: str, states: list[str], major: bool = False) -> None:
        self.sets[kind].add(entity)
        if major:
            self.sets["major"].add(entity)
        self._relate("loc", entity, states)
        self.relations["loc"].add((entity, USA))

    def _add_region(self, region: Entity, population: float, area: float) -> None:
        self._measure(region, population=population, area=area, size=area)
        self._measure(region, density=population / area)

    def _relate(self, relation: str, entity: Entity, states: list[str]) -> None:
        self.relations[relation].update((entity, Entity("state", name)) for name in states)

    def _measure(self, entity: Entity, **values: float) -> None:
        for measure, value in values.items():
            known = self.measures[measure].setdefault(entity, [])
            if value not in known:
                known.append(value)
