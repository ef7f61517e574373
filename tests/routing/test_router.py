import asyncio
import multiprocessing
import os
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from home_tools import MESSAGE, SURE, TOOLS, UNSURE, calls, chat, rows, tool
from openai.types.chat import ChatCompletionMessage

from spacy_semgraph import ModelError, Router, SemGraphError
from spacy_semgraph.pipeline.pairs import read_pairs
from spacy_semgraph.routing import dispatch, local

BOTH = "start the fan and stop the tv"


def fallback(messages):
    return MESSAGE


async def afallback(messages):
    return MESSAGE


def broken(messages):
    raise ConnectionError


def timer(minutes):
    return chat(f"set a timer for {minutes} minutes")


def named(name):
    return {"type": "function", "function": {"name": name}}


def allowed(name):
    return {"type": "allowed_tools", "allowed_tools": {"mode": "auto", "tools": [named(name)]}}


@pytest.fixture
def batches(monkeypatch):
    seen, parse = [], local.parse_chats

    def spy(nlp, chats, **options):
        seen.append((chats, options))
        if "boom" in str(chats):
            raise RuntimeError("boom")
        return parse(nlp, chats, **options)

    monkeypatch.setattr(local, "parse_chats", spy)
    return seen


def test_it_answers_when_sure_and_else_falls_back(tools_path):
    router = Router(tools_path, fallback=fallback)
    words = len(router._model.nlp.vocab.strings)
    reply = router.route(chat(BOTH))
    assert reply.local and reply.graph.text == BOTH
    assert calls(reply.message) == [("start", {"device": "fan"}), ("stop", {"device": "tv"})]
    assert len({call["id"] for call in reply.message["tool_calls"]}) == 2
    assert reply.message.keys() == {"role", "content", "tool_calls"}
    reply = router.route(chat(UNSURE))
    assert (reply.message, reply.local, reply.graph.status) == (MESSAGE, False, "rejected")
    assert len(router._model.nlp.vocab.strings) == words


@pytest.mark.parametrize("ask", [fallback, afallback, lambda messages: afallback(messages)])
def test_aroute(nlp, ask):
    router = Router(nlp, ask)
    assert asyncio.run(router.aroute(chat(SURE))).local
    assert asyncio.run(router.aroute(chat(UNSURE))).message == MESSAGE


@pytest.mark.parametrize("ask", [afallback, lambda m: afallback(m), lambda m: "Hello"])
def test_a_fallback_that_gives_no_message_is_an_error(ask):
    with pytest.raises(SemGraphError, match="aroute"):
        Router(None, ask).route(chat(SURE))


@pytest.mark.parametrize(
    ("text", "options", "reason"),
    [
        (SURE, {"tools": TOOLS[:1], "tool_choice": "required"}, "sure"),
        (SURE, {"tool_choice": named("start"), "parallel_tool_calls": False}, "sure"),
        (SURE, {"tool_choice": allowed("start")}, "sure"),
        (BOTH, {"tools": TOOLS}, "sure"),
        (BOTH, {"parallel_tool_calls": False}, "not_allowed"),
        (BOTH, {"tool_choice": named("start")}, "not_allowed"),
        (SURE, {"tool_choice": named("stop")}, "not_allowed"),
        (SURE, {"tool_choice": allowed("stop")}, "not_allowed"),
        (SURE, {"tool_choice": "whatever"}, "not_allowed"),
        (SURE, {"tools": TOOLS[1:]}, "not_allowed"),
        (SURE, {"tools": TOOLS, "tool_choice": "none"}, "no_tools"),
        (SURE, {"tools": []}, "no_tools"),
        (SURE, {"tools": [*TOOLS, tool("pay")]}, "other_tools"),
        (SURE, {"tools": [tool("start", device={"type": "string"})]}, "other_tools"),
        (SURE, {"exclude": iter(["start"])}, "unsure"),
        (SURE, {"catalogs": {"no such slot": ["a"]}}, "error"),
        ("start " * 1000, {}, "too_long"),
        ([{"type": "text", "text": SURE}], {}, "sure"),
        ([{"type": "text", "text": SURE}, {"type": "image_url"}], {}, "not_user_text"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_who_answers(nlp, text, options, reason):
    reply = Router(nlp, fallback).route(chat(text), **options)
    assert (reply.reason, reply.local) == (reason, reason == "sure")


def test_a_program_that_is_no_tool_call_falls_back(home):
    reply = Router(home, fallback, threshold=0.01).route(chat("lock the door"))
    assert (str(reply.graph), reply.reason) == ("lock(door())", "not_allowed")


def test_a_threshold_of_0_or_a_provisional_one_only_shadows(nlp, monkeypatch, caplog):
    def reason(**settings):
        return Router(nlp, fallback, **settings).route(chat(SURE)).reason

    assert (reason(threshold=0), reason(threshold=1)) == ("shadow", "unsure")
    parser = nlp.get_pipe("semgraph")
    monkeypatch.setitem(parser.cfg, "provisional", True)
    assert (reason(), reason(threshold=0.01)) == ("shadow", "sure")
    monkeypatch.setitem(parser.cfg, "provisional", False)
    monkeypatch.setattr(parser, "threshold", 0.0)
    assert reason() == "shadow"
    assert "model-written" in caplog.text and "threshold of 0" in caplog.text
    with pytest.raises(SemGraphError, match="from 0 to 1"):
        reason(threshold=95)


def test_shadowing_counts_agreement(nlp, log):
    router = Router(nlp, fallback, log, shadow=True)
    assert not any(router.route(chat(text)).local for text in (SURE, SURE, BOTH, UNSURE))
    assert (router.counts["agreed"], router.counts["disagreed"]) == (2, 1)
    found = [(row["chance"], row.get("agreed")) for row in rows(log)]
    assert found == [(1, True), (1, True), (1, False), (1, None)]


def test_the_running_check_is_as_likely_as_the_log_says(nlp, log, monkeypatch):
    draws = iter([0.019, 0.021, 0.0, 0.0])
    monkeypatch.setattr(dispatch._random, "random", lambda: next(draws))
    router = Router(nlp, fallback, log)
    for text in (SURE, SURE, UNSURE):
        router.route(chat(text))
    found = [(row["reason"], row["chance"], row["messages"][-1]["weight"]) for row in rows(log)]
    assert found == [("check", 0.02, 1), ("sure", 0.02, 0), ("unsure", 1, 1)]
    assert Router(nlp, fallback).route(chat(SURE)).local  # with no log, a check would teach nothing
    failing = Router(nlp, broken, log)
    assert failing.route(chat(SURE)).local
    with pytest.raises(ConnectionError):
        failing.route(chat(UNSURE))


def test_train_reads_the_fallbacks_answers_and_never_the_routers(nlp, log):
    def ask(messages):
        messages.append(reply := ChatCompletionMessage(**MESSAGE))
        return reply

    router = Router(nlp, ask, log, check=0)
    own = router.route(chat("stop the tv")).message
    result = {"role": "tool", "tool_call_id": own["tool_calls"][0]["id"], "content": "ok"}
    router.route([*chat("stop the tv"), ChatCompletionMessage(**own), result])
    router.route(chat("start the fan again"), tool_choice="none")
    assert calls(router.route(chat(f"{SURE} now"), exclude="start").message) == calls(MESSAGE)
    weights = [[message.get("weight") for message in row["messages"]] for row in rows(log)]
    assert weights == [[None, 0], [None, 0, None, 1], [None, 0], [None, 1]]
    assert "weight" not in own
    pairs = read_pairs(log)
    assert ([pair.text for pair in pairs.rows if pair.graph], list(pairs.problems)) == (
        [f"{SURE} now"],
        [],
    )


def test_the_time_reaches_the_parser_and_the_log(nlp, log, batches):
    router = Router(nlp, fallback, log, check=0)
    router.route(chat(SURE), now=datetime(2026, 4, 8, 7, 30, tzinfo=UTC), timezone="Europe/Rome")
    (row,), options = batches[-1]
    assert row["timestamp"] == rows(log)[0]["timestamp"] == "2026-04-08T09:30:00+02:00"
    assert options == {"timezone": "Europe/Rome"}
    router.route(chat(SURE))
    assert batches[-1] == ([{"messages": chat(SURE)}], {})
    assert datetime.fromisoformat(rows(log)[1]["timestamp"]).tzinfo
    replay = [{"role": "system", "content": "Today is Friday, 2013-03-01."}, *chat(SURE)]
    router.route(replay)
    router.route(replay, now=datetime(2026, 4, 8))
    assert [row["timestamp"][:11] for row in rows(log)[2:]] == ["2013-03-01T", "2026-04-08T"]


def test_waiting_requests_share_a_batch_and_one_error_spoils_no_other(nlp, batches):
    router, free = Router(nlp, afallback), threading.Event()

    async def together(*chats):
        free.clear()
        local._worker(os.getpid()).submit(free.wait, 30)
        tasks = [asyncio.create_task(router.aroute(own)) for own in (chat(SURE), *chats)]
        await asyncio.sleep(0)
        tasks.pop(0).cancel()
        await asyncio.sleep(0.01)
        free.set()
        return await asyncio.gather(*tasks)

    replies = asyncio.run(together(*map(timer, range(10, 30))))
    assert [calls(r.message)[0][1]["minutes"] for r in replies] == list(range(10, 30))
    assert len(batches[-1][0]) == router.counts["parsed"] == 20
    assert router.counts["batches"] == 1
    replies = asyncio.run(together(timer(5), chat("boom"), timer(3)))
    assert [reply.reason for reply in replies] == ["sure", "error", "sure"]


def test_threads_get_their_own_answers_while_the_model_changes(tools_path, log):
    router = Router(tools_path, fallback, log, check=0)

    def ask(minutes):
        if minutes == 30:
            router.reload()
        return calls(router.route(timer(minutes)).message)[0][1]["minutes"]

    numbers = random.sample(range(10, 74), 64)
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(ask, numbers)) == numbers
    assert len(rows(log)) == router.counts["local"] == 64


def test_a_new_model_takes_over_only_if_it_loads(nlp, home, tmp_path):
    router = Router(None, fallback, threshold=0.01)
    assert (router.mode, router.route(chat(SURE)).reason) == ("collect", "no_model")
    router.reload(nlp)
    with pytest.raises(ModelError):
        router.reload(tmp_path)
    assert calls(router.route(chat(SURE)).message)[0][0] == "start"
    router.reload(home)
    assert calls(router.route(chat(SURE)).message)[0][0] == "switch"


def test_a_forked_process_can_route(nlp):
    router = Router(nlp, fallback)
    router.route(chat(SURE))
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(7 if router.route(chat(SURE)).local else 1)
    )
    child.start()
    child.join(30)
    child.kill()
    assert child.exitcode == 7
