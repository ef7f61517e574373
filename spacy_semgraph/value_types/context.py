"""What words such as "tomorrow" are relative to."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timezone, tzinfo
from typing import Literal
from zoneinfo import ZoneInfo

from dateutil import tz

from ..errors import SemGraphError


@dataclass(frozen=True, kw_only=True)
class Context:
    """The time now, the speaker's time zone, and the way to lean.

    ``timezone`` is an IANA name or a ``tzinfo``; by default it is the zone of ``now``, or else
    the machine's. A naive ``now`` is a reading of the clock in that zone. After construction
    ``now`` is aware and in that zone. ``prefer`` says which Friday "Friday" is;
    without it, words whose value depends on that are refused.
    """

    now: datetime = field(default_factory=lambda: datetime.now(_local_zone()))
    timezone: str | tzinfo | None = None
    prefer: Literal["past", "future"] | None = None

    def __post_init__(self) -> None:
        if self.prefer not in ("past", "future", None):
            raise SemGraphError(f"prefer must be 'past' or 'future', not {self.prefer!r}.")
        if not isinstance(self.now, datetime):
            raise SemGraphError(f"now must be a datetime, not {self.now!r}.")
        zone = _find_zone(_zone_of(self.now) if self.timezone is None else self.timezone)
        now = self.now if self.now.tzinfo else self.now.replace(tzinfo=zone)
        object.__setattr__(self, "now", now.astimezone(UTC).astimezone(zone))


def _zone_of(now: datetime) -> tzinfo | None:
    """``astimezone()`` gives the machine's zone as one day's offset, without its rules."""
    if isinstance(now.tzinfo, timezone) and now.tzinfo is not UTC:
        local = now.astimezone(_local_zone())
        if (local.utcoffset(), local.tzname()) == (now.utcoffset(), now.tzname()):
            return local.tzinfo
    return now.tzinfo


def _find_zone(zone: object) -> tzinfo:
    if zone is None:
        return _local_zone()
    zone = getattr(zone, "zone", None) or zone  # A pytz zone is wrong under date arithmetic.
    if isinstance(zone, tzinfo):
        return zone
    try:
        return ZoneInfo(str(zone))
    except (KeyError, ValueError, OSError):
        raise SemGraphError(
            f"Unknown time zone {zone!r}: expected a tzinfo or a name such as 'Europe/Paris'."
        ) from None


def _local_zone() -> tzinfo:
    zone = tz.gettz()
    if zone is None:
        raise SemGraphError("The variable TZ names no time zone: mend it, or pass a timezone.")
    return zone
