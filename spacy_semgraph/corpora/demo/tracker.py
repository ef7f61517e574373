"""The functions of the demo grammar. Each runs one query, and every value in it is bound."""

import json
import sqlite3
from collections.abc import Callable
from typing import Annotated, Any, Literal, NewType

from ...value_types import Period

Team = NewType("Team", str)

_LARGEST = 2**63 - 1  # SQLite's limit on integers
_AMONG = "IN (SELECT value FROM json_each(?))"


class _Rows(dict[int, str]):
    """The ids of some rows in order, each with the words that show it."""

    @property
    def ids(self) -> str:
        """The ids as one value to bind."""
        return json.dumps(list(self))


class Issues(_Rows):
    """A set of issues: titles by number."""


class People(_Rows):
    """A set of people: names by id."""


class Tracker:
    """The questions that the user with the id ``me`` may ask of a database."""

    def __init__(self, database: sqlite3.Connection, me: int = 1) -> None:
        self._database = database
        self._me = me

    def functions(self) -> dict[str, Callable[..., Any]]:
        """The methods below, by their names in the grammar."""
        names = [name for name in vars(Tracker) if name[0] != "_" and name != "functions"]
        return {name.rstrip("_"): getattr(self, name) for name in names}

    def _issues(self, condition: str, *values: object) -> Issues:
        query = f"SELECT id, title FROM issues WHERE {condition}"
        return Issues(self._database.execute(query, values))

    def _people(self, condition: str, *values: object) -> People:
        query = f"SELECT id, name FROM people WHERE {condition}"
        return People(self._database.execute(query, values))

    def _during(self, column: str, period: Period) -> Issues:
        start = period.start.timestamp() if period.start else float("-inf")
        end = period.end.timestamp() if period.end else float("inf")
        return self._issues(f"{column} >= ? AND {column} < ?", start, end)

    def _first(self, order: str, issues: Issues, n: int) -> Issues:
        return self._issues(f"id {_AMONG} ORDER BY {order}, id LIMIT ?", issues.ids, _clamp(n))

    def issues(self) -> Issues:
        return self._issues("TRUE")

    def open(self) -> Issues:
        return self._issues("resolved IS NULL")

    def closed(self) -> Issues:
        return self._issues("resolved IS NOT NULL")

    def bugs(self) -> Issues:
        return self._issues("kind = 'bug'")

    def features(self) -> Issues:
        return self._issues("kind = 'feature'")

    def unassigned(self) -> Issues:
        return self._issues("assignee IS NULL")

    def issue(self, number: int) -> Issues:
        return self._issues("id = ?", _clamp(number))

    def priority(self, level: Literal["critical", "high", "medium", "low"]) -> Issues:
        return self._issues("priority = ?", level)

    def labelled(self, label: str) -> Issues:
        return self._issues("id IN (SELECT issue FROM labels WHERE label = lower(?))", label)

    def mentioning(self, words: str) -> Issues:
        return self._issues("instr(lower(title || char(10) || description), lower(?))", words)

    def assigned_to(self, people: People) -> Issues:
        return self._issues(f"assignee {_AMONG}", people.ids)

    def reported_by(self, people: People) -> Issues:
        return self._issues(f"reporter {_AMONG}", people.ids)

    def created(self, period: Period) -> Issues:
        return self._during("created", period)

    def resolved(self, period: Period) -> Issues:
        return self._during("resolved", period)

    def more_comments_than(self, number: float) -> Issues:
        return self._issues("comments > ?", number)

    def all_of(self, first: Issues, *others: Issues) -> Issues:
        sets = [issues.ids for issues in (first, *others)]
        return self._issues(" AND ".join([f"id {_AMONG}"] * len(sets)), *sets)

    def any_of(self, first: Issues, *others: Issues) -> Issues:
        sets = [issues.ids for issues in (first, *others)]
        return self._issues(" OR ".join([f"id {_AMONG}"] * len(sets)), *sets)

    def not_(self, issues: Issues) -> Issues:
        return self._issues(f"id NOT {_AMONG}", issues.ids)

    def newest(self, issues: Issues, n: int = 1) -> Issues:
        return self._first("created DESC", issues, n)

    def oldest(self, issues: Issues, n: int = 1) -> Issues:
        return self._first("created", issues, n)

    def most_commented(self, issues: Issues, n: int = 1) -> Issues:
        return self._first("comments DESC", issues, n)

    def me(self) -> People:
        return self._people("id = ?", self._me)

    def person(self, name: str) -> People:
        """Those with this full name, first name or surname."""
        return self._people("instr(lower(' ' || name || ' '), lower(' ' || ? || ' '))", name)

    def member_of(self, team: Team) -> People:
        return self._people("team = lower(?)", team)

    def assignees(self, issues: Issues) -> People:
        return self._people(f"id IN (SELECT assignee FROM issues WHERE id {_AMONG})", issues.ids)

    def reporters(self, issues: Issues) -> People:
        return self._people(f"id IN (SELECT reporter FROM issues WHERE id {_AMONG})", issues.ids)

    def busiest(self, people: People) -> People:
        load = "(SELECT count(*) FROM issues WHERE assignee = people.id AND resolved IS NULL)"
        return self._people(f"id {_AMONG} ORDER BY {load} DESC, id LIMIT 1", people.ids)

    def team(self, name: str) -> Team:
        return Team(name)

    def period(self, words: Annotated[Period, "past"]) -> Period:
        return words

    def count(self, rows: Issues | People) -> int:
        return len(rows)


def _clamp(number: int) -> int:
    return max(0, min(number, _LARGEST))
