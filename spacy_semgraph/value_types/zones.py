"""Time zones: those that words name, and where the speaker's lies."""

import re
import zoneinfo
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

ZONES = {
    **dict.fromkeys(["utc", "gmt"], "UTC"),
    **dict.fromkeys(["eastern", "et", "est", "edt"], "America/New_York"),
    **dict.fromkeys(["central", "ct", "cdt"], "America/Chicago"),  # CST is also China's.
    **dict.fromkeys(["mountain", "mt", "mst", "mdt"], "America/Denver"),
    **dict.fromkeys(["pacific", "pt", "pst", "pdt"], "America/Los_Angeles"),
}
_ALSO_AUSTRALIAN = ("eastern", "est", "edt", "central", "cdt")
# The minus of "9 am UTC - 5 pm" is no offset.
_OFFSET = r"(?:(?<=utc)|(?<=gmt))( ?\+ ?| ?-)(\d\d?)(?::?([0-5]\d))?(?![\d:]| ?[ap]m\b)"
_MENTION = re.compile(
    rf"(?:(?: in)? (?:\( ?)?|(?<=\d))({'|'.join(ZONES)})(?:{_OFFSET})?\b(?: time)?(?: ?\))?"
)


class NamedZone(NamedTuple):
    """A zone that words name. ``keeps`` is the abbreviation that it must have then, if any."""

    zone: tzinfo
    keeps: str | None = None

    def check(self, moment: datetime) -> datetime:
        if self.keeps not in (None, moment.tzname()):
            raise ValueError(f"that zone keeps {moment.tzname()} on that day")
        return moment


def take_zone(text: str, now: datetime) -> tuple[str, NamedZone | None]:
    """If the words name one zone, however often: the other words, and that zone."""
    zones = {_named(found, now) for found in _MENTION.finditer(text)}
    return (without_zones(text), zones.pop()) if len(zones) == 1 else (text, None)


def without_zones(text: str) -> str:
    return _MENTION.sub("", text)


def _named(found: re.Match[str], now: datetime) -> NamedZone:
    name, sign, hours, minutes = found.groups()
    if sign:
        if int(hours) > 14:
            raise ValueError("no zone has that offset")
        offset = timedelta(hours=int(hours), minutes=int(minutes or 0))
        return NamedZone(timezone(-offset if "-" in sign else offset))
    if name in _ALSO_AUSTRALIAN and place_of(now.tzinfo).country == "AU":
        raise ValueError("both Australia and America have a zone of that name")
    keeps = name.upper() if name.endswith(("st", "dt")) else None
    # Arizona keeps MST all year, and Panama EST.
    halves = (datetime(now.year, month, 1, tzinfo=now.tzinfo) for month in (1, 7))
    if now.tzinfo and all(moment.tzname() == keeps for moment in halves) and keeps:
        return NamedZone(now.tzinfo)
    return NamedZone(zoneinfo.ZoneInfo(ZONES[name]), keeps)


class Place(NamedTuple):
    """Where a zone lies. ``country`` is an ISO 3166 code."""

    country: str | None = None
    southern: bool = False


def place_of(zone: tzinfo | None) -> Place:
    """Only a zone with an IANA name has a place."""
    return _places().get(str(zone), Place())


@cache
def _places() -> dict[str, Place]:
    """From the system's zones, or else from the package that stands in for them on Windows."""
    folders = list(map(Path, zoneinfo.TZPATH))
    if (package := find_spec("tzdata")) and package.origin:
        folders.append(Path(package.origin).with_name("zoneinfo"))
    for table in (folder / "zone.tab" for folder in folders):
        if table.is_file():
            rows = re.findall(r"(?m)^(\w\w)\t([-+])\S+\t(\S+)", table.read_text("utf-8"))
            return {name: Place(country, side == "-") for country, side, name in rows}
    return {}
