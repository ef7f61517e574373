"""The values for which the standard library has no type."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal


@dataclass(frozen=True)
class Period:
    """The time from ``start`` up to but not including ``end``. An open end is None."""

    start: datetime | None
    end: datetime | None

    def __contains__(self, moment: datetime) -> bool:
        # Datetimes of one zone compare by the clock, which repeats an hour every year.
        instant = moment.timestamp()
        return (self.start is None or self.start.timestamp() <= instant) and (
            self.end is None or instant < self.end.timestamp()
        )


@dataclass(frozen=True)
class Money:
    """An amount, with the ISO 4217 code of its currency if the words give one."""

    amount: Decimal
    currency: str | None = None
