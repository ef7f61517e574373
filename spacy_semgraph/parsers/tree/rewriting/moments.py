"""A datetime is learned as a day and a time, since a sentence may say them far apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import NamedTuple

from ....program import Kind, Term
from ....text import Background, is_spelled_in
from ..settings import RESOLVING
from .forms import zone_of
from .places import Place, keywords, leaves, map_args, places_of

DAY = "@day"  # follows the keyword of the day. The time keeps that of the datetime.
_WRITTEN = re.compile(r"\d{4}-\d\d-\d\d([T ])\d\d:\d\d(:\d\d(?:\.\d+)?)?(Z|[+-]\d\d:\d\d)?")


class Layout(NamedTuple):
    """How a datetime is written.

    zone: "Z", an offset or nothing. If ``zoned``, that holds only where the speaker's is unknown.
    """

    separator: str
    seconds: bool
    fraction: str
    zone: str
    zoned: bool = True

    def read(self, text: str, background: Background) -> datetime | None:
        """As the speaker's clock shows it."""
        with suppress(ValueError, OverflowError):
            moment, zone = datetime.fromisoformat(text), zone_of(background)
            return moment.astimezone(zone) if self.zoned and zone and moment.tzinfo else moment
        return None

    def write(self, moment: datetime, background: Background) -> str:
        zone, suffix = zone_of(background), self.zone
        if suffix and self.zoned and zone:
            moment = moment.replace(tzinfo=zone).astimezone(UTC if suffix == "Z" else zone)
            suffix = "Z" if suffix == "Z" else moment.isoformat()[-len("+00:00") :]
        text = moment.strftime(f"%Y-%m-%d{self.separator}%H:%M" + ":%S" * self.seconds)
        return text + self.fraction + suffix


@dataclass(frozen=True)
class Moments:
    """layouts: For each place whose values are datetimes."""

    layouts: Mapping[str, Layout] = field(default_factory=dict)

    @classmethod
    def learn(
        cls, rows: Iterable[tuple[str, Background, Term]], declared: Sequence[Place]
    ) -> "Moments":
        """declared: The places that the grammar calls datetimes."""
        found: dict[str, Counter[Layout | None]] = defaultdict(Counter)
        resolved = set(map(str, declared))
        for text, background, program in rows:
            for place, leaf, _ in leaves(program):
                if leaf.keyword is not None and leaf.kind is Kind.STRING:
                    found[str(place)][layout := layout_of(leaf.name)] += 1
                    if layout and (background.logged or not is_spelled_in(leaf, text)):
                        resolved.add(str(place))
        layouts = {
            place: max(filter(None, counts), key=counts.__getitem__)
            for place, counts in found.items()
            if place in resolved and counts[None] <= (1 - RESOLVING.written) * counts.total()
        }
        usual = next(iter(layouts.values()), Layout("T", True, "", ""))
        return cls(layouts | {place: usual for place in map(str, declared) if place not in found})

    def unzoned(self) -> "Moments":
        """For a log that writes a zone beside times that are really the speaker's own."""
        return Moments({place: own._replace(zoned=False) for place, own in self.layouts.items()})

    def split(self, program: Term, background: Background) -> Term:
        def change(term: Term, above: Place) -> list[Term]:
            args = []
            for place, arg in places_of(term, above):
                layout = self.layouts.get(str(place)) if arg.keyword else None
                if layout and layout_of(arg.name) and (moment := layout.read(arg.name, background)):
                    day = replace(
                        arg, name=moment.date().isoformat(), keyword=f"{arg.keyword}{DAY}"
                    )
                    args += [day, replace(arg, name=moment.strftime("%H:%M:%S"))]
                else:
                    args.append(arg)
            return args

        return map_args(program, change) if self.layouts else program

    def join(self, program: Term, background: Background, missing: list[str]) -> Term:
        """missing: Gets the keyword of each datetime that lacks one of its parts."""

        def change(term: Term, above: Place) -> list[Term]:
            args, given = [], keywords(term)
            for place, arg in places_of(term, above):
                name, layout = place.key.removesuffix(DAY), self.layouts.get(str(place))
                if place.key != name:
                    missing.extend([name] * (name not in given))
                elif layout is None or arg.kind is not Kind.STRING:
                    args.append(arg)
                else:
                    try:  # a part may be absent, or be that of a call before in another form
                        moment = datetime.fromisoformat(f"{given[name + DAY].name}T{arg.name}")
                        args.append(replace(arg, name=layout.write(moment, background)))
                    except (KeyError, OverflowError, ValueError):
                        missing.append(name)
            return args

        return map_args(program, change) if self.layouts else program


def layout_of(text: str) -> Layout | None:
    if not (found := _WRITTEN.fullmatch(text)):
        return None
    separator, seconds, zone = found.groups("")
    return Layout(separator, bool(seconds), re.sub(r"\d", "0", seconds[3:]), zone)
