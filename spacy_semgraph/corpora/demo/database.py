"""A small made-up issue tracker in SQLite."""

import random
import sqlite3
from datetime import UTC, datetime, timedelta

N_ISSUES = 400
TEAMS = {
    "mobile": ["Maya Iyer", "Liam Walsh", "Keiko Sato", "Carlos Vega"],
    "backend": ["Deepak Rao", "Anna Schmidt", "Jonas Lind", "Grace Liu"],
    "frontend": ["Alice Moreau", "Kwame Mensah", "Lucy Chen"],
    "design": ["Aisha Bello", "Henry Adams"],
    "growth": ["Maria Lopez", "Ben Carter"],
    "data science": ["Elena Petrova", "Daniel Kim"],
}
LABELS = [
    *("accessibility", "android", "api", "backlog", "beta", "blocked", "documentation"),
    *("duplicate", "flaky", "good first issue", "hotfix", "login"),
]
_PRIORITIES = {"critical": 1, "high": 3, "medium": 4, "low": 2}
_TOPICS = {
    "bug": ["Memory leak", "Crash on startup", "Blank screen", "Error 500", "Deadlock"],
    "feature": ["Dark mode", "CSV export", "Keyboard shortcuts", "Bulk edit", "Audit log"],
}
_AREAS = ["the login page", "the checkout flow", "calendar sync", "image upload", "invoices"]
_CLIENTS = ["Firefox", "Chrome", "Android", "macOS", "Docker"]

_SCHEMA = """
CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT NOT NULL, team TEXT NOT NULL);
CREATE TABLE issues (
    id INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    kind TEXT NOT NULL,
    priority TEXT NOT NULL,
    reporter INTEGER NOT NULL REFERENCES people,
    assignee INTEGER REFERENCES people,
    comments INTEGER NOT NULL,
    created REAL NOT NULL,  -- seconds since 1970
    resolved REAL           -- NULL while the issue is open
);
CREATE TABLE labels (issue INTEGER NOT NULL REFERENCES issues, label TEXT NOT NULL);
"""


def create_database(now: datetime | None = None) -> sqlite3.Connection:
    """A tracker in memory, whose issues date from the two years before ``now``."""
    rng = random.Random(0)
    end = (now or datetime.now(UTC)).timestamp()
    database = sqlite3.connect(":memory:")
    database.executescript(_SCHEMA)
    people = [(name, team) for team, names in TEAMS.items() for name in names]
    database.executemany("INSERT INTO people (name, team) VALUES (?, ?)", people)
    span = timedelta(days=730).total_seconds()
    ages = sorted((span * rng.random() ** 2 for _ in range(N_ISSUES)), reverse=True)
    for number, age in enumerate(ages, 1):
        kind = rng.choice(["bug", "bug", "feature"])
        row = (
            number,
            f"{rng.choice(_TOPICS[kind])} in {rng.choice(_AREAS)}",
            f"Raised by a customer who uses {rng.choice(_CLIENTS)}.",
            kind,
            rng.choices(list(_PRIORITIES), list(_PRIORITIES.values()))[0],
            rng.randint(1, len(people)),
            rng.randint(1, len(people)) if rng.random() < 0.8 else None,
            int(rng.expovariate(1 / 8)),
            end - age,
            end - age * rng.random() if rng.random() < 0.6 else None,
        )
        database.execute("INSERT INTO issues VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        labels = [(number, label) for label in rng.sample(LABELS, rng.randint(0, 2))]
        database.executemany("INSERT INTO labels VALUES (?, ?)", labels)
    database.commit()
    database.execute("PRAGMA query_only = ON")
    return database
