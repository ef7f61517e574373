"""An application that the tests both import and read as text."""

from __future__ import annotations

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import TYPE_CHECKING, Annotated, Literal, NewType, NotRequired, Optional, TypedDict

if TYPE_CHECKING:
    from datetime import timedelta

Room = Literal["hall", "kitchen"]
UserId = NewType("UserId", int)


class Colour(Enum):
    RED = "red"
    WARM = "warm white"


class Speed(IntEnum):
    LOW = auto()
    HIGH = auto()


class Device:
    pass


class Lamp(Device):
    pass


@dataclass
class Task:
    title: str
    parts: list[Task] = field(default_factory=list)


class Address(TypedDict):
    city: str
    floor: NotRequired[int]


def dim(room: Room, level: int = 50, *, colour: Optional[Colour] = None):  # noqa: UP045
    return room, level, colour


def fan(speed: Speed, /, quiet: bool = False):
    return speed, quiet


def play(*songs: str, volume: float | Literal["max"] = 1):
    return songs, volume


def tag(labels: Sequence[str], at: tuple[int, str] | None = None):
    return labels, at


def lamp(name: Annotated[str, "What the user calls it"]) -> Lamp:
    return Lamp()


def user(name: str) -> UserId:
    return UserId(len(name))


def lend(device: Device, to: UserId):
    return type(device), to


def remind(day: dt.date, every: timedelta | None = None, share: Annotated[float, "percent"] = 1):
    return day, every, share


def plan(task: Task, where: Address | None = None):
    return task, where


def _private(x: int):
    return x


FUNCTIONS = [dim, fan, play, tag, lamp, user, lend, remind, plan]
