"""From a model-written log of chats to a model that answers chats."""

import itertools
import json
from datetime import date, datetime, timedelta

import pytest
import spacy
import toy

from spacy_semgraph import SemGraph, SemGraphError, parse_chats
from spacy_semgraph.parsers.verdict import at_any_doubt

CITIES = ["Oslo", "Rome", "Lima", "Bern", "Cairo"]
DAYS = {"today": 0, "tomorrow": 1, "day after tomorrow": 2, "in 5 days": 5}
FIELDS = {"city": {"type": "string"}, "date": {"type": "string"}, "seats": {"type": "integer"}}
TOOLS = [
    {"name": "bus", "parameters": {"properties": FIELDS}},
    {
        "name": "weather",
        "parameters": {"properties": {"city": FIELDS["city"]}, "required": ["city"]},
    },
]


def user(text):
    return {"role": "user", "content": text}


def says(text):
    return {"role": "assistant", "content": text}


def call(name, **arguments):
    return {"role": "assistant", "tool_calls": [{"name": name, "arguments": arguments}]}


def chats():
    for n, (city, words) in enumerate(itertools.product(CITIES, DAYS)):
        today, other = date(2026, 3, 1) + timedelta(n), list(DAYS)[(n + 1) % len(DAYS)]
        first, later = (str(today + timedelta(DAYS[own])) for own in (words, other))
        system = {"role": "system", "content": f"Today is {today}."}
        yield [
            *(system, user(f"a bus to {city} {words}"), call("bus", city=city, date=first)),
            *(says("How many?"), user(f"for {n % 4 + 1} people")),
            call("bus", city=city, date=first, seats=n % 4 + 1),
            *(user(f"make it {other}"), call("bus", city=city, date=later, seats=n % 4 + 1)),
            *(user("tell me a joke"), says("I cannot.")),
        ]
        yield [system, user(f"the weather in {city}"), call("weather", city=city)]
    for city in CITIES:
        yield [user("the weather"), says("Where?"), user(f"in {city}"), call("weather", city=city)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, invoke):
    folder = tmp_path_factory.mktemp("log")
    (folder / "log.jsonl").write_text("".join(json.dumps({"messages": c}) + "\n" for c in chats()))
    (folder / "tools.json").write_text(json.dumps(TOOLS))
    flags = "--grammar", folder / "tools.json", "--training.max_steps", 300, *toy.FLAGS
    invoke("train", folder / "log.jsonl", "-o", folder, *flags)
    return folder


@pytest.fixture(scope="module")
def nlp(folder):
    return spacy.load(folder / "model-best")


def parse(nlp, text, **options):
    return nlp(text, component_cfg={"semgraph": options})._.semgraph


def test_values_are_resolved_at_the_callers_time(nlp):
    now = datetime.fromisoformat("2031-12-31T23:30+00:00")
    for zone, day in [("UTC", "2032-01-01"), ("Europe/Rome", "2032-01-02")]:
        graph = parse(nlp, "a bus to Lima tomorrow", now=now, timezone=zone)
        assert graph == SemGraph.from_python(f"bus(city='Lima', date='{day}')")


def test_words_that_resolve_alike_give_one_alternative(nlp):
    graph = parse(nlp, "a bus to Lima in 5 days", now=datetime(2030, 5, 5), k=8)
    assert len(set(graph.alternatives)) == len(graph.alternatives) > 3


def test_a_follow_up_gives_the_whole_call_and_a_new_request_starts_afresh(nlp):
    previous = SemGraph.from_python("bus(city='Quito', date='2020-01-01', seats=9)")
    graph = parse(nlp, "make it tomorrow", previous=previous, now=datetime(2030, 5, 5))
    assert graph == SemGraph.from_python("bus(city='Quito', date='2030-05-06', seats=9)")
    assert str(parse(nlp, "the weather in Bern", previous=previous)).count("Quito") == 0
    assert parse(nlp, "make it tomorrow").status == "rejected"
    assert not parse(nlp, "make it tomorrow", previous=previous, exclude=["bus"])


def test_a_reply_is_read_with_the_earlier_words(nlp):
    graph = parse(nlp, "in Rome", earlier="the weather", asked="Where?")
    assert graph == SemGraph.from_python("weather(city='Rome')")
    assert (graph.nodes[1].start_char, graph.nodes[1].start) == (3, 1)


def test_a_refusal_holds_at_any_threshold_but_0_and_names_its_words(nlp):
    graph = parse(nlp, "tell me a joke", threshold=1e-300)
    assert graph.status == "rejected" and graph.unused_spans
    assert at_any_doubt(graph) == parse(nlp, "tell me a joke", threshold=0)


def test_a_function_may_need_more_confidence_than_others(nlp, tmp_path):
    own = spacy.load(nlp.path)
    own.get_pipe("semgraph").thresholds["bus"] = 1.0
    own.to_disk(tmp_path)
    own = spacy.load(tmp_path)
    assert parse(own, "the weather in Bern") and not parse(own, "a bus to Bern today")
    assert parse(own, "a bus to Bern today", threshold=0)
    own.get_pipe("semgraph").thresholds = {"buss": 1.0}
    with pytest.raises(SemGraphError, match="'buss'"):
        own("a bus")


def test_chats_of_different_days_share_a_batch(nlp, folder, run):
    asked = [{"messages": chat[:2]} for chat in list(chats())[:8:2]]
    expected = [chat[2]["tool_calls"] for chat in list(chats())[:8:2]]
    assert [json.loads(graph.to_calls()) for graph in parse_chats(nlp, asked)] == expected
    lines = "\n".join([*map(json.dumps, asked), "{broken", json.dumps({"messages": [says("x")]})])
    printed = run("parse", folder, "--chats", stdin=lines).stdout.splitlines()
    assert [json.loads(line)["calls"] for line in printed] == [*expected, None, None]


def test_the_commands_show_the_kinds_of_turn_apart(folder, run):
    shown = run("check", folder / "log.jsonl", "--grammar", folder / "tools.json").stdout
    assert "40 first turns, 45 follow-ups and 25 turns with no call" in shown
    assert "bus.date: a date" in shown and "85 of 85 good rows" in shown
    run("evaluate", folder, folder / "log.jsonl", "-o", folder / "scores.json")
    scores = json.loads((folder / "scores.json").read_text())
    assert min(scores[f"{kind}_exact"] for kind in ("first_turns", "follow_ups")) > 0.9


def test_a_converted_log_keeps_its_context(folder, run):
    from spacy_semgraph.pipeline.pairs import read_pairs

    rows = read_pairs(folder / "log.jsonl").rows
    for name in ("out.jsonl", "out.spacy"):
        run("convert", folder / "log.jsonl", folder / name)
        again = read_pairs(folder / name).rows
        assert [(r.said, r.graph) for r in again] == [(r.said, r.graph) for r in rows]


def test_too_few_rows_store_no_hopeful_threshold(folder, run, tmp_path):
    flags = "--from", folder, "--precision", 0.95, "--training.max_steps", 2
    assert "too few" in run("train", folder / "log.jsonl", "-o", tmp_path, *flags).stderr
    assert spacy.load(tmp_path / "model-best").get_pipe("semgraph").threshold == 1
