"""With no ``prefer``, words are refused where the past and the future differ."""

from datetime import datetime

import catalogue
import pytest

from spacy_semgraph.value_types import Context, ResolutionError, resolve, value_types

CONTEXT = Context(now=datetime(2025, 5, 14, 10, 20), timezone="America/New_York")  # A Wednesday.


@pytest.mark.parametrize(
    ("type_name", "words"),
    [
        ("date", "Friday"),
        ("date", "the 13th"),
        ("period", "in March"),
        ("period", "before Friday"),
        ("period", "within 3 days"),
        ("time", "at 5"),
        ("datetime", "at 5 pm"),
    ],
)
def test_a_side_that_nobody_chose_is_refused(type_name, words):
    with pytest.raises(ResolutionError, match=r"it could be .* or .*prefer='past'"):
        resolve(type_name, words, CONTEXT)


@pytest.mark.parametrize(
    ("type_name", "words", "shown"),
    [
        ("date", "last Friday", "2025-05-09"),
        ("date", "tomorrow", "2025-05-15"),
        ("date", "March 3 2021", "2021-03-03"),
        ("date", "Wednesday", "2025-05-14"),
        ("date", "Friday May 30", "2025-05-30"),
        ("date", "Tuesday the 13th", "2025-05-13"),
        ("time", "5 pm", "17:00:00"),
        ("datetime", "in an hour", "2025-05-14 11:20:00-04:00"),
    ],
)
def test_words_that_settle_the_side_need_no_choice(type_name, words, shown):
    assert str(resolve(type_name, words, CONTEXT)) == shown


def test_a_refusal_on_one_side_does_not_choose_the_other():
    eve = Context(now=datetime(2025, 3, 8, 12), timezone="America/New_York")
    with pytest.raises(ResolutionError, match="prefer"):
        resolve("datetime", "2:30 am", eve)  # The clocks skip the next one.


def test_a_type_of_ones_own_is_asked_twice_only_if_it_looks_at_the_side(monkeypatch):
    monkeypatch.setattr(catalogue, "REGISTRY", dict(catalogue.REGISTRY))
    calls = []
    value_types.register("sprint", func=lambda _, context: 14 + (context.prefer == "future"))
    value_types.register("fee", func=lambda w, context: calls.append(resolve("money", w, context)))
    with pytest.raises(ResolutionError, match="14 or 15"):
        resolve("sprint", "the sprint", CONTEXT)
    resolve("fee", "5", CONTEXT)
    assert len(calls) == 1
