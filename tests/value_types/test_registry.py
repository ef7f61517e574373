import pickle
import random
from collections import Counter
from contextlib import suppress
from datetime import UTC, date, datetime
from importlib.metadata import EntryPoint

import catalogue
import pytest

from spacy_semgraph.errors import SemGraphError
from spacy_semgraph.value_types import Context, ResolutionError, resolve, value_types

SHIPPED = ["date", "time", "datetime", "period", "duration", "money", "percent"]


def test_a_type_of_ones_own(monkeypatch):
    monkeypatch.setattr(catalogue, "REGISTRY", dict(catalogue.REGISTRY))
    value_types.register("hex", func=lambda words, context: int(words, 16))
    assert resolve("hex", "ff", Context()) == 255
    with pytest.raises(ResolutionError, match="the hex 'blue'") as caught:
        resolve("hex", "blue", Context())
    assert pickle.loads(pickle.dumps(caught.value)).words == "blue"


def test_installed_types_are_found_and_searched_for_once(monkeypatch):
    searches, point = [], EntryPoint("bigger", "builtins:max", "spacy_semgraph_value_types")
    monkeypatch.setattr(value_types, "_get_entry_points", lambda: searches.append(1) or [point])
    assert value_types.get("bigger") is value_types.get("bigger") is max
    assert len(searches) == 1
    value_types.get_entry_point.cache_clear()


def test_an_unknown_type_lists_the_known():
    with pytest.raises(ResolutionError, match="duration, money"):
        resolve("colour", "red", Context())


def test_the_zone_decides_what_today_is():
    now = datetime(2025, 5, 14, 23, tzinfo=UTC)
    assert resolve("date", "today", Context(now=now)) == date(2025, 5, 14)
    assert resolve("date", "today", Context(now=now, timezone="Asia/Tokyo")) == date(2025, 5, 15)
    assert resolve("datetime", "in an hour", Context()).utcoffset() is not None


@pytest.mark.parametrize("bad", [{"timezone": "Mars"}, {"prefer": "soon"}, {"now": "today"}])
def test_a_bad_context(bad):
    with pytest.raises(SemGraphError):
        Context(**bad)


def test_random_words_raise_nothing_but_resolution_errors():
    pool = "the last next of to from between and in at 0 5 31st 9999 1/2 pm may friday night week"
    words = [*pool.split(), "half", "a", "hour", "ago", "$", "cents", "-", "", "\ud800", "utc"]
    words += ["two hours", "tomorrow", "tomorrow at noon", "may 5"]
    rng, context = random.Random(0), Context(timezone="Europe/London")
    resolved = Counter()
    for name in rng.choices(SHIPPED, k=3000):
        with suppress(ResolutionError):
            resolve(name, " ".join(rng.choices(words, k=rng.randint(0, 4))), context)
            resolved[name] += 1
    assert set(resolved) == set(SHIPPED)
    assert resolved.total() < 3000 / 2
