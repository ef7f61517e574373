import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import home_tools
import httpx2
import openai
import pytest
from home_tools import BODY, EVENTS, MESSAGE, SURE, TOOLS, UNSURE, calls, chat, rows, tool
from spacy.cli._util import app
from typer.testing import CliRunner

import spacy_semgraph.cli  # noqa: F401
from spacy_semgraph.routing import server, wire
from spacy_semgraph.routing.dispatch import Dispatcher
from spacy_semgraph.routing.upstream import Upstream

BY, REASON = "x-semgraph-answered-by", "x-semgraph-reason"
STREAMING = pytest.mark.parametrize("stream", [False, True])


@pytest.fixture(scope="module")
def http():
    with httpx2.Client(timeout=60) as client:
        yield client


@pytest.fixture
def upstream():
    with home_tools.Upstream() as mock:
        threading.Thread(target=mock.serve_forever, args=[0.01]).start()
        yield mock
        mock.release.set()
        mock.shutdown()


@pytest.fixture
def serve(nlp, upstream, log):
    """Starts the server in a thread, and gives its base URL."""

    def start(model=nlp, url=upstream.url, key=None, theirs=None, timeout=60, check=0, **settings):
        dispatcher = Dispatcher(model, log=log, check=check, **settings)
        service = server.Service(dispatcher, Upstream(url, theirs, timeout), key, 20_000)
        listener = stack.enter_context(server.listen("127.0.0.1", 0))
        running = server.make_server(service.app)
        thread = threading.Thread(target=running.run, args=[[listener]])
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, running, "should_exit", True)
        stack.callback(upstream.release.set)
        return f"http://127.0.0.1:{listener.getsockname()[1]}/v1"

    with ExitStack() as stack:
        yield start


@pytest.fixture
def post(http):
    def send(url, text=SURE, headers=None, **fields):
        body = {"model": "m", "messages": chat(text), "tools": TOOLS, **fields}
        return http.post(f"{url}/chat/completions", json=body, headers=headers)

    return send


@pytest.fixture
def ask(http):
    """The message that the official client gets."""

    def send(url, text=SURE, model="m", stream=False, key="sk-client"):
        client = openai.OpenAI(base_url=url, api_key=key, max_retries=0, http_client=http)
        request = {"model": model, "messages": chat(text), "tools": TOOLS}
        if not stream:
            return client.chat.completions.create(**request).choices[0].message.model_dump()
        with client.chat.completions.stream(**request, stream_options={"include_usage": True}) as s:
            (choice,) = s.get_final_completion().choices
        assert choice.finish_reason == "tool_calls"
        return choice.message.model_dump()

    return send


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@STREAMING
def test_the_official_client(serve, ask, upstream, log, stream):
    url = serve()
    own = ask(url, "start the lamp and stop the tv", stream=stream)
    assert calls(own) == [("start", {"device": "lamp"}), ("stop", {"device": "tv"})]
    assert not upstream.seen
    assert calls(ask(url, UNSURE, stream=stream)) == calls(MESSAGE)
    assert [row["answered_by"] for row in rows(log)] == ["local", "upstream"]
    assert rows(log)[1]["messages"] == [*chat(UNSURE), {**MESSAGE, "weight": 1}]


def test_what_it_does_not_answer_goes_and_comes_back_unchanged(serve, post, http, upstream):
    url = serve()
    changed = [tool("start", device={"type": "string"})]
    for reason, fields in [
        ("unsure", {"text": UNSURE}),
        ("not_user_text", {"messages": [*chat(SURE), MESSAGE, {"role": "tool", "content": "ok"}]}),
        ("not_user_text", {"messages": "start"}),
        ("not_user_text", {"messages": [{"role": "user", "content": [{}]}, None]}),
        ("no_tools", {"tools": None}),
        ("no_tools", {"tool_choice": "none"}),
        ("other_tools", {"tools": [*TOOLS, tool("pay")]}),
        ("other_tools", {"tools": changed}),
        ("not_allowed", {"tools": TOOLS[1:]}),
        ("not_allowed", {"tool_choice": {"type": "function", "function": {"name": "stop"}}}),
        ("not_allowed", {"text": "start the fan and stop the tv", "parallel_tool_calls": False}),
        ("options", {"n": 2}),
    ]:
        response = post(url, **fields)
        assert (response.headers[BY], response.headers[REASON]) == ("upstream", reason)
        assert (response.content, upstream.seen[-1][2]) == (BODY, response.request.content)
    assert post(url).headers[BY] == "local"
    assert post(url, UNSURE, stream=True).content == b"".join(EVENTS)
    for stream in (False, True):
        response = post(url, UNSURE, model="429", stream=stream)
        assert (response.status_code, response.headers["retry-after"]) == (429, "7")
        assert response.content == b'{"error": null}'
    for body in (b"{", b"[1]", b"\xff", b"[" * 15_000):
        assert http.post(f"{url}/chat/completions", content=body).status_code == 400
        assert upstream.seen[-1][2] == body
    http.cookies.clear()
    assert http.get(f"{url}/models/a%2Fb?limit=1").content == BODY
    assert (upstream.seen[-1][0], upstream.seen[-1][1]["Cookie"]) == (
        "/v1/models/a%2Fb?limit=1",
        None,
    )
    assert http.get(f"{url}/%2e%2e/admin").status_code == 404


def test_a_stream_is_passed_on_as_it_comes(serve, http, upstream):
    body = {"model": "stalled", "stream": True, "messages": chat(SURE)}
    with http.stream("POST", f"{serve()}/chat/completions", json=body) as response:
        lines = response.iter_lines()
        assert next(lines) == ": waiting"
        upstream.release.set()
        assert "data: [DONE]" in lines


@pytest.mark.parametrize("size", [1, 2, 3, 7, 1000])
def test_events_are_read_wherever_the_bytes_are_split(size):
    whole, reader = b"".join(EVENTS), wire.StreamReader()
    parts = [reader.feed(whole[i : i + size]) for i in range(0, len(whole), size)]
    assert b"".join(parts) == whole
    assert reader.ended and reader.reply == (MESSAGE, True)


def test_a_reply_that_was_cut_short_is_no_lesson(serve, post, log, monkeypatch):
    monkeypatch.setattr(home_tools, "BODY", BODY.replace(b': "tool_calls"', b': "length"'))
    post(serve(), UNSURE)
    assert rows(log)[0]["messages"][-1]["weight"] == 0


@STREAMING
def test_an_upstream_that_is_down(serve, ask, log, stream):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = serve(url=f"http://127.0.0.1:{closed.getsockname()[1]}", check=1)
        with pytest.raises(openai.APIStatusError) as error:
            ask(url, UNSURE, stream=stream)
        assert (error.value.status_code, error.value.code) == (502, "upstream_down")
        assert calls(ask(url, "stop the tv", stream=stream)) == [("stop", {"device": "tv"})]
    assert [row["answered_by"] for row in rows(log)] == ["local"]


@pytest.mark.parametrize(
    ("how", "stream", "code"),
    [
        ("slow", False, "upstream_slow"),
        ("slow", True, "upstream_slow"),
        ("stalled", True, "upstream_slow"),
        ("cut", False, "upstream_cut"),
        ("cut", True, "upstream_cut"),
        ("closed", True, "upstream_cut"),
    ],
)
def test_an_upstream_that_is_slow_or_cut(serve, ask, log, how, stream, code):
    url = serve(timeout=0.3 if code == "upstream_slow" else 60)
    with pytest.raises(openai.APIError) as error:
        ask(url, UNSURE, how, stream)
    assert error.value.code == code
    ask(url)
    assert [row["answered_by"] for row in rows(log)] == ["local"]


def test_local_answers_go_on_while_the_upstream_is_slow(serve, post, upstream):
    url = serve()
    with ThreadPoolExecutor(32) as pool:
        slow = pool.submit(post, url, UNSURE, model="slow")
        assert upstream.holding.wait(60)
        replies = pool.map(lambda n: post(url, f"set a timer for {n} minutes"), range(10, 74))
        found = [calls(reply.json()["choices"][0]["message"])[0][1]["minutes"] for reply in replies]
        assert found == list(range(10, 74)) and not slow.done()
        upstream.release.set()
        assert slow.result().content == BODY


@STREAMING
def test_a_client_that_leaves_frees_the_upstream(serve, http, upstream, stream):
    url, body = serve(), {"model": "endless", "stream": stream}
    with pytest.raises(httpx2.ReadTimeout):
        http.post(f"{url}/chat/completions", json=body, timeout=0.5)
    assert upstream.hung_up.wait(30)


@pytest.mark.parametrize(
    ("settings", "mode", "reason"),
    [
        ({"shadow": True}, "shadow", "shadow"),
        ({"check": 1}, "answer", "check"),
        ({"model": None}, "collect", "no_model"),
    ],
)
def test_modes_health_and_metrics(serve, post, http, log, settings, mode, reason):
    url, now = serve(**settings), "2026-04-08T09:30:00+02:00"
    assert post(url, headers={"X-Semgraph-Now": now}).headers[REASON] == reason
    assert post(url, "stop the tv", stream=True).content == b"".join(EVENTS)
    assert post(url, headers={"X-Semgraph-Now": "Monday"}).status_code == 400
    assert (rows(log)[0]["timestamp"], rows(log)[0]["chance"]) == (now, 1)
    assert http.get(url.replace("v1", "health")).json()["mode"] == mode
    metrics, compared = http.get(url.replace("v1", "metrics")).text, mode != "collect"
    for event, count in [
        ("upstream", 2),
        ("local", 0),
        ("agreed", compared),
        ("disagreed", compared),
    ]:
        assert f'semgraph_events_total{{event="{event}"}} {count:.1f}' in metrics
    assert 'semgraph_response_seconds_count{answered_by="upstream"} 2.0' in metrics


def test_the_size_limit(serve, http, upstream):
    url = f"{serve()}/chat/completions"
    for content in (b" " * 20_001, iter([b" " * 15_000] * 2)):
        response = http.post(url, content=content)
        assert (response.status_code, response.json()["error"]["code"]) == (
            413,
            "request_too_large",
        )
    assert not upstream.seen
    assert http.post(url, content=b"{}".ljust(20_000)).content == BODY


def test_keys(serve, ask, post, http, upstream):
    for settings, sent in [
        ({}, "Bearer sk-client"),
        ({"key": "sk-client"}, None),
        ({"key": "sk-client", "theirs": "sk-theirs"}, "Bearer sk-theirs"),
    ]:
        ask(url := serve(**settings), UNSURE)
        assert upstream.seen.pop()[1]["Authorization"] == sent
    with pytest.raises(openai.AuthenticationError):
        ask(url, key="sk-other")
    paths = ("v1/models", "metrics", "health")
    assert [http.get(url.replace("v1", path)).status_code for path in paths] == [401, 401, 200]
    assert not upstream.seen


def test_without_a_key_no_web_page_gets_in(serve, post):
    url = serve()
    assert post(url, headers={"Origin": "https://page.invalid"}).status_code == 403
    assert post(url, headers={"Origin": "null"}).status_code == 403
    assert post(url, headers={"Host": "page.invalid:8000"}).status_code == 403
    assert post(url, headers={"Origin": "http://localhost:3000"}).status_code == 200


def test_what_the_command_refuses(upstream, monkeypatch, request):
    other = home_tools.Upstream()
    request.addfinalizer(other.server_close)
    monkeypatch.delenv("SEMGRAPH_API_KEY", raising=False)
    taken = ["--port", str(upstream.server_port)]  # so that none of these could start a server
    for flags, cause in [
        (["--host", "0.0.0.0"], "set SEMGRAPH_API_KEY"),
        (["--upstream", "127.0.0.1:8080"], "must be a URL"),
        (["--shadow"], "need a MODEL"),
        ([], "own address"),
        (["--upstream", f"http://127.0.0.1:{other.server_port}"], "Cannot listen"),
    ]:
        command = ["semgraph", "serve", "--upstream", upstream.url, *taken, *flags]
        result = CliRunner().invoke(app, command, catch_exceptions=False)
        assert result.exit_code == 1 and cause in result.output


def test_the_command_reloads_stops_cleanly_and_shows_no_key(
    tools_path, upstream, log, tmp_path, post, http
):
    model, output = shutil.copytree(tools_path, tmp_path / "model"), tmp_path / "output"
    keys = {"SEMGRAPH_API_KEY": "secret-ours", "SEMGRAPH_UPSTREAM_KEY": "secret-theirs\n"}
    flags = ["--upstream", f"{upstream.url}?key=secret-url", "--log", log, "--port", "0"]
    with output.open("w") as file:
        command = [sys.executable, "-m", "spacy", "semgraph", "serve", model, *flags]
        process = subprocess.Popen(command, stdout=file, stderr=file, env=os.environ | keys)
    try:
        until(lambda: "Listening on" in output.read_text() or process.poll() is not None)
        url = output.read_text().split("Listening on ")[1].split()[0]
        assert url.startswith("http://127.0.0.1:") and "running check, 2%" in output.read_text()
        headers, answered = {"Authorization": "Bearer secret-ours"}, []

        def busy_until(condition):
            until(lambda: answered.append(post(url, headers=headers).status_code) or condition())

        process.send_signal(signal.SIGHUP)
        busy_until(lambda: http.get(url.replace("v1", "health")).json()["models_loaded"] == 2)
        (model / "config.cfg").unlink()
        process.send_signal(signal.SIGHUP)
        busy_until(lambda: "The old model stays" in output.read_text())
        assert set(answered) == {200}
        assert "secret-theirs" in post(url, UNSURE, headers, model="401").text
        assert upstream.seen[-1][0] == "/v1/chat/completions?key=secret-url"
        assert post(url, UNSURE, headers, model="cut").status_code == 502
        assert http.get(f"{url}/models?key=secret-query").status_code == 401
        with ThreadPoolExecutor(1) as pool:
            slow = pool.submit(post, url, UNSURE, headers, model="slow")
            assert upstream.holding.wait(60)
            process.terminate()
            time.sleep(0.5)
            upstream.release.set()
            assert slow.result().content == BODY
        assert process.wait(60) == 0
    finally:
        process.kill()
    assert len(rows(log)) == len(answered) + 1
    said = output.read_text()
    assert "Stopped" in said and "Traceback" not in said
    assert "secret" not in said + log.read_text()
